"""Definitions 7 and 8, and the confidence bounds on what they measure."""
