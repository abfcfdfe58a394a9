"""Algorithms 9 and 10, and Theorems 21 and 22."""
