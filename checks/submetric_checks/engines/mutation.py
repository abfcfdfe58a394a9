"""Mutants and repairs: other arguments for a checker, to show that it tells right from wrong."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from textwrap import dedent
from types import CodeType, FunctionType

from submetric_checks.engines.evidence import BrokenTrialError


class Variant:
    """Other values for some of a checker's keyword arguments. An `Edit` alters the default."""

    def __init__(self, name: str, /, **arguments: object) -> None:
        self.name = name
        self.arguments = arguments

    def arguments_for(self, checker: Callable[..., object]) -> dict[str, object]:
        parameters = inspect.signature(checker).parameters
        return {
            name: value.applied_to(parameters[name].default) if isinstance(value, Edit) else value
            for name, value in self.arguments.items()
        }


class Mutant(Variant):
    """Slightly wrong code, too strong a constant or a dropped premise. It must be refuted."""


class Repair(Variant):
    """The repaired form of something that fails as printed. It must pass the same witnesses."""


@dataclass(frozen=True)
class Edit:
    """One replacement in the source of the shipping code, so that a mutant differs by that alone.

    `inside` is the function to edit, if it is not the argument itself but one that the argument
    calls or, for a class, a method. The original is untouched.

    >>> from submetric_spec.logic import between
    >>> Edit("value <= high", "value < high").applied_to(between)(0, 1, 1), between(0, 1, 1)
    (False, True)
    """

    old: str
    new: str
    inside: Callable[..., object] | None = None

    def applied_to(self, original: object) -> object:
        target = self.inside or original
        if not isinstance(target, FunctionType):
            raise BrokenTrialError(f"only a plain function can be edited, not {target!r}")
        name, source = target.__name__, dedent(inspect.getsource(target))
        if source.count(self.old) != 1:
            raise BrokenTrialError(
                f"{self.old!r} occurs {source.count(self.old)} times in {name}, not once"
            )
        source = source.replace(self.old, self.new)
        namespace = target.__globals__ | {"__source__": source}  # for a proof to read
        exec(compile(source, "<mutant>", "exec"), namespace)
        edited = namespace[name]
        if isinstance(original, type) and getattr(original, name, None) is target:
            return type(original.__name__, (original,), {name: edited})
        result = _rewired(original, {target: edited})
        if result is original:
            raise BrokenTrialError(f"{original!r} never calls {name}")
        return result


def _rewired(function: object, copies: dict[FunctionType, object]) -> object:
    """A copy of `function` that calls the copies, or `function` itself if it reaches none."""
    if not isinstance(function, FunctionType):
        return function
    if function not in copies:
        copies[function] = function
        scope = function.__globals__
        used = {
            name: _rewired(scope[name], copies)
            for name in _names(function.__code__)
            if name in scope
        }
        if any(value is not scope[name] for name, value in used.items()):
            copies[function] = copy = FunctionType(
                function.__code__, scope | used, None, function.__defaults__, function.__closure__
            )
            copy.__kwdefaults__ = function.__kwdefaults__
    return copies[function]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
