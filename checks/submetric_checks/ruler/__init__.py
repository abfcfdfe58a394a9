"""Checkers for the ruler."""
