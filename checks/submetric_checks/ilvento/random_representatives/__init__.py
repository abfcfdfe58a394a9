"""Lemma 6 and Corollary 6.1."""
