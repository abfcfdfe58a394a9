"""Section 6.1: what `representative_gps` guarantees, and that it gives nothing away."""
