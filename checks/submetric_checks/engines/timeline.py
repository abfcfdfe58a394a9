"""When, among a theorem's inputs and premises, the code under check was at work.

Moment n is the time between the nth input or premise and the next. A set of moments is held as the
bits of an integer, since every term carries the moments at which it was computed.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from types import FrameType

_REFERENCE = "submetric."
_HELPERS = "submetric_spec.", "submetric_checks.engines."  # they compute for whoever calls them


@dataclass
class Timeline:
    now: int = 1  # the present moment's bit
    ran: int = 0

    def advance(self) -> None:
        """An input is drawn, or a premise stated."""
        self.now <<= 1

    def ran_at(self, moment: int) -> bool:
        return bool(self.ran >> moment & 1)

    def note_a_request(self) -> None:
        """If the reference is waiting for an input, it is running."""
        if any(module.startswith(_REFERENCE) for module in _callers()):
            self.ran |= self.now

    @contextmanager
    def recording(self) -> Iterator[None]:
        token = _timeline.set(self)
        try:
            yield
        finally:
            _timeline.reset(token)


_timeline: ContextVar[Timeline] = ContextVar("timeline")


def note_a_computation() -> int:
    """The present moment. If the reference is computing, it is running."""
    timeline = _timeline.get(None) or Timeline()
    if not timeline.ran & timeline.now:
        author = next(module for module in _callers() if not module.startswith(_HELPERS))
        if author.startswith(_REFERENCE):
            timeline.ran |= timeline.now
    return timeline.now


def _callers() -> Iterator[str]:
    frame: FrameType | None = sys._getframe(2)
    while frame is not None:
        yield frame.f_globals.get("__name__", "")
        frame = frame.f_back
