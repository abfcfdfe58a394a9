"""Checkers for Ilvento's claims, in a module or package for each module of the spec.

Six packages support them: `instances` has the inputs, `judging` the shared conclusions, `mutants`
the shared wrong code, and `printed` the algorithms as the paper prints them. `contracts` has the
proofs of the algorithms for all sizes, and `chance` those of the theorems about nets and learners.
"""
