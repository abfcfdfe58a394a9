"""Checkers for Ilvento's claims, in a module or package for each module of the spec.

Four packages support them: `instances`, `judging`, `mutants` and `printed`.
"""
