"""A function's parameters as text, and whether every call that fitted them still means the same."""

import dataclasses
import inspect
import re
from enum import Enum
from functools import partial
from inspect import Parameter

_STARS = {Parameter.VAR_POSITIONAL: "*", Parameter.VAR_KEYWORD: "**"}


def literal(value):
    """A default or a constant, as text that does not depend on where its code lives."""
    if isinstance(value, Enum):
        return repr(value.value)
    if isinstance(value, partial):
        return _call(literal(value.func), value.args, value.keywords)
    if inspect.isroutine(value) or inspect.isclass(value):
        return value.__name__
    if dataclasses.is_dataclass(value):
        given = {
            field.name: getattr(value, field.name)
            for field in dataclasses.fields(value)
            if getattr(value, field.name) != field.default
        }
        return _call(type(value).__name__, (), given)
    return re.sub(r"<(?:\S+\.)?(\w+) object at \w+>", r"<\1>", repr(value))


def _call(name, arguments, keywords):
    named = (f"{key}={literal(value)}" for key, value in keywords.items())
    return f"{name}({', '.join([*map(literal, arguments), *named])})"


def describe(function):
    """The parameters as a `def` would list them, such as ["a", "/", "b=1", "*", "c=2"]."""
    words, parameters = [], inspect.signature(function).parameters.values()
    for parameter in parameters:
        if parameter.kind is Parameter.KEYWORD_ONLY and not any(w[0] == "*" for w in words):
            words.append("*")
        default = "" if parameter.default is Parameter.empty else f"={literal(parameter.default)}"
        words.append(_STARS.get(parameter.kind, "") + parameter.name + default)
    if unnamed := sum(parameter.kind is Parameter.POSITIONAL_ONLY for parameter in parameters):
        words.insert(unnamed, "/")
    return words


@dataclasses.dataclass(frozen=True)
class _Slot:
    name: str
    position: int | None
    by_keyword: bool
    default: str


def _slots(words):
    listed = [word for word in words if word != "/"]
    for index, word in enumerate(listed):
        if word[0] != "*":
            name, _, default = word.partition("=")
            after_star = any(earlier[0] == "*" for earlier in listed[:index])
            by_keyword = "/" not in words[words.index(word) :]
            yield _Slot(name, None if after_star else index, by_keyword, default)


def _takes_any(stars, words):
    return any(re.fullmatch(rf"{re.escape(stars)}\w+", word) for word in words)


def breaks(released, current):
    """A sentence for each change that would break a call."""
    unmatched = list(_slots(current))
    for old in _slots(released):
        key = "name" if old.by_keyword else "position"
        new = next((slot for slot in unmatched if getattr(slot, key) == getattr(old, key)), None)
        if new is None:
            yield f"the parameter {old.name} is gone"
            continue
        unmatched.remove(new)
        if old.position not in (None, new.position):
            yield f"{old.name} is no longer argument number {old.position + 1}"
        if old.by_keyword and not new.by_keyword:
            yield f"{old.name} can no longer be given by keyword"
        if old.default not in ("", new.default):
            yield f"the default of {old.name} was {old.default}, and is {new.default or 'gone'}"
    for new in unmatched:
        if not new.default:
            yield f"the new parameter {new.name} is required"
        elif new.position is not None and _takes_any("*", released):
            yield f"the new parameter {new.name} takes one of the *arguments"
    for stars in _STARS.values():
        if _takes_any(stars, released) and not _takes_any(stars, current):
            yield f"it no longer takes {stars}arguments"
