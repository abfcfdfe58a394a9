"""Proofs about Python functions, for all sizes, made from their source."""
