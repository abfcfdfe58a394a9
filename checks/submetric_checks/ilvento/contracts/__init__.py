"""Contracts and invariants for the reference, as docs/reference/proofs.md explains."""
