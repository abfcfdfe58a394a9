"""Where a symbolic checker gets its inputs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from submetric_spec.logic import Number, between

Option = TypeVar("Option")


@dataclass
class Given:
    """The "for all" and the "if" of a theorem.

    A checker runs once for each path with solver terms for its inputs, and again with fractions. It
    cannot tell which. `inputs` records them for a witness.

    `assume` states a premise, which must be about inputs. So state it before the code runs. An
    input that the running reference asks for, such as an arbiter's noise, may be followed at once
    by its own premise, provided that some value satisfies it whatever the earlier inputs are.
    premises.py has the full rule.
    """

    _real: Callable[[str], Number]
    _index: Callable[[str, int], int]
    assume: Callable[[bool], None]
    inputs: dict[str, object] = field(default_factory=dict)

    def real(self, name: str) -> Number:
        """Any real number."""
        self.inputs[self._unused(name)] = value = self._real(name)
        return value

    def nonnegative(self, name: str) -> Number:
        """Any real number, 0 or more."""
        self.assume((value := self.real(name)) >= 0)
        return value

    def positive(self, name: str) -> Number:
        """Any real number above 0."""
        self.assume((value := self.real(name)) > 0)
        return value

    def unit(self, name: str) -> Number:
        """Any real number from 0 to 1."""
        value = self.real(name)
        self.assume(between(0, value, 1))
        return value

    def choice(self, name: str, options: Sequence[Option]) -> Option:
        """Any one of the options."""
        self.inputs[name] = chosen = options[self._index(self._unused(name), len(options))]
        return chosen

    def _unused(self, name: str) -> str:
        if name in self.inputs:  # two inputs would be one variable, and the theorem a special case
            raise ValueError(f"two inputs are named {name!r}")
        return name
