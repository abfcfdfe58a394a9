"""Lemmas 18 and 5, with their corollaries."""
