"""Deferring signals while a child process starts, so that none can leave it orphaned."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import current_thread, main_thread

_ENDINGS = [ending for ending in signal.Signals if ending.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def signals_put_off() -> Iterator[None]:
    """A signal that ended us while a process was starting would leave nobody to kill it."""
    received: list[int] = []
    with ExitStack() as undo:
        for ending in _ENDINGS:
            if callable(before := signal.getsignal(ending)) and current_thread() is main_thread():
                undo.callback(signal.signal, ending, before)
                signal.signal(ending, lambda number, _: received.append(number))
        yield
    for number in received:
        signal.raise_signal(number)
