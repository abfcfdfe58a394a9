"""Starting a process with no moment at which a signal would orphan it."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import current_thread, main_thread

_ENDINGS = [ending for ending in signal.Signals if ending.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def signals_put_off() -> Iterator[None]:
    """A signal that ended us while a process was starting would leave nobody to kill it."""
    heard: list[int] = []
    with ExitStack() as undo:
        for ending in _ENDINGS:
            if callable(before := signal.getsignal(ending)) and current_thread() is main_thread():
                undo.callback(signal.signal, ending, before)
                signal.signal(ending, lambda number, _: heard.append(number))
        yield
    for number in heard:
        signal.raise_signal(number)
