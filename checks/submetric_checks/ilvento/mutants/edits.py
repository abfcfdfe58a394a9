"""Mutants that each replace one piece of a function's source."""

from collections.abc import Callable

from submetric_checks.engines.kit import Edit, Mutant


def editing(argument: str, function: Callable[..., object]) -> Callable[[str, str, str], Mutant]:
    """Makes mutants from a name, the old source and the new, for edits of `function`.

    `argument` names the checker's parameter whose default calls that function.
    """
    return lambda name, old, new: Mutant(name, **{argument: Edit(old, new, function)})
