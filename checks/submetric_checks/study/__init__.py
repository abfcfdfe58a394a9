"""Checkers for the audit."""
