"""Results in words and pictures, for a person to read."""
