"""When the code under check ran, relative to a theorem's inputs and premises.

Moment n is the time between the nth input or premise and the next. A set of moments is held as the
bits of an integer, since every term carries the moments at which it was computed.
"""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from types import FrameType
from typing import TypeVar

Value = TypeVar("Value")

_REFERENCE = "submetric."
_HELPERS = "submetric_spec.", "submetric_checks.engines."  # they compute for whoever calls them


@dataclass
class Timeline:
    now: int = 1  # the present moment's bit
    ran: int = 0  # the moments at which the code under check ran
    asked: int = 0  # the moments that ended with the reference asking for an input

    def advance(self) -> None:
        """An input is drawn, or a premise stated."""
        self.now <<= 1

    def ran_at(self, moment: int) -> bool:
        return bool(self.ran >> moment & 1)

    def asked_at(self, moment: int) -> bool:
        return bool(self.asked >> moment & 1)

    def note_a_request(self) -> None:
        """Mark the present moment as running if the reference is the one that asks for an input."""
        frame: FrameType | None = sys._getframe(1)
        while frame and not _module(frame).startswith(_REFERENCE):
            frame = frame.f_back
        if frame:
            self.ran |= self.now
            self.asked |= self.now

    def recording(self) -> AbstractContextManager[None]:
        return set_within(_timeline, self)


@contextmanager
def set_within(variable: ContextVar[Value], value: Value) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


_timeline: ContextVar[Timeline] = ContextVar("timeline")


def note_a_computation() -> int:
    """Return the present moment, and mark it as running if the reference did the computation."""
    timeline = _timeline.get(None) or Timeline()
    if not timeline.ran & timeline.now:
        frame = sys._getframe(2)
        while (author := frame.f_globals.get("__name__", "")).startswith(_HELPERS) and frame.f_back:
            frame = frame.f_back
        if author.startswith(_REFERENCE):
            timeline.ran |= timeline.now
    return timeline.now


def is_called_from(module: str) -> bool:
    """Whether the function that asks this was called directly by that module."""
    return _module(sys._getframe(2)) == module


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", ""))
