"""Contracts and invariants, from which the prover shows the algorithms right for all sizes."""
