"""Slightly wrong code that is more than an edit of one line."""
