"""The theorems about chance, for any two finite distributions."""
