"""Ctrl-C and SIGTERM: the command unwinds, which ends its workers and removes its drafts.

One KeyboardInterrupt is not enough for that. Python drops an exception that lands in a finaliser,
and raises none during a long call into a solver. So a thread repeats the signal until the command
has ended, and ends the process itself if Python does not get to handle it.
"""

import _thread
import os
import signal
import socket
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

CTRL_C = 128 + signal.SIGINT

_ENDINGS = (signal.SIGINT, signal.SIGTERM)
_SECONDS_TO_HANDLE = 0.5
_CLEAR_PROGRESS_BAR = b"\r\x1b[K\x1b[?25h"  # and show the cursor, which it hides

_heard: list[int] = []
_handled = threading.Event()
_unwinding_needed = threading.RLock()


@contextmanager
def watched() -> Iterator[None]:
    """Either signal raises KeyboardInterrupt in the block. Afterwards both are ignored."""
    listener, bell = socket.socketpair()
    bell.setblocking(False)
    signal.set_wakeup_fd(bell.detach(), warn_on_full_buffer=False)
    threading.Thread(target=_watch, args=[listener, threading.get_ident()], daemon=True).start()
    try:
        for ending in _ENDINGS:
            if signal.getsignal(ending) != signal.SIG_IGN:  # as in a script's background job
                signal.signal(ending, _interrupt)
        yield
    finally:
        for ending in _ENDINGS:
            signal.signal(ending, signal.SIG_IGN)


def heard() -> bool:
    return bool(_heard)


def announce() -> int:
    """Say that the command was stopped, and return the exit status for that."""
    with suppress(OSError):
        clearing = _CLEAR_PROGRESS_BAR if os.isatty(2) else b""
        os.write(2, clearing + b"Interrupted before the command had finished.\n")
    return 128 + _heard[0] if _heard else CTRL_C


def expect_ctrl_c() -> None:
    """For a command whose usual end is Ctrl-C, and which catches the KeyboardInterrupt itself."""
    if signal.getsignal(signal.SIGINT) is _interrupt:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@contextmanager
def always_unwound() -> Iterator[None]:
    """For a block that must tidy up after itself, however long an interrupt then takes."""
    with _unwinding_needed:
        yield


def _interrupt(number: int, _: FrameType | None) -> None:
    _heard.append(number)
    _handled.set()
    # Whatever breaks from here on is the interrupt's doing.
    sys.unraisablehook = lambda _: None
    warnings.simplefilter("ignore")
    error = sys.exception()
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    if error is None:  # or else we are tidying up after an earlier one
        raise KeyboardInterrupt


def _watch(listener: socket.socket, main_thread: int) -> None:
    while signal.getsignal(number := listener.recv(1)[0]) is not _interrupt:
        pass
    _heard.append(number)
    while True:
        time.sleep(_SECONDS_TO_HANDLE)
        if signal.getsignal(number) is not _interrupt:
            return
        is_in_compiled_code = not _handled.is_set()
        if is_in_compiled_code and _unwinding_needed.acquire(blocking=False):
            os._exit(announce())
        _handled.clear()
        if sys.platform == "win32":
            _thread.interrupt_main(number)
        else:  # a real signal also ends a wait
            signal.pthread_kill(main_thread, number)
