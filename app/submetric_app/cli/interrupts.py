"""Ctrl-C and SIGTERM: the command unwinds, ending its workers and removing temporary files.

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

_received: list[int] = []
_handled = threading.Event()
_unwinding_needed = threading.RLock()


@contextmanager
def watched() -> Iterator[None]:
    """Either signal raises KeyboardInterrupt in the block. Afterwards both are ignored."""
    listener, wakeup = socket.socketpair()
    wakeup.setblocking(False)
    signal.set_wakeup_fd(wakeup.detach(), warn_on_full_buffer=False)
    threading.Thread(target=_watch, args=[listener, threading.get_ident()], daemon=True).start()
    try:
        for ending in _ENDINGS:
            if signal.getsignal(ending) != signal.SIG_IGN:  # as in a script's background job
                signal.signal(ending, _interrupt)
        yield
    finally:
        for ending in _ENDINGS:
            signal.signal(ending, signal.SIG_IGN)


def received() -> bool:
    return bool(_received)


def announce() -> int:
    """Say that the command was stopped, and return the exit status for that."""
    with suppress(OSError):
        clearing = _CLEAR_PROGRESS_BAR if os.isatty(2) else b""
        os.write(2, clearing + b"Interrupted before the command had finished.\n")
    return 128 + _received[0] if _received else CTRL_C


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
    _received.append(number)
    _handled.set()
    # Any error or warning from here on is caused by the interrupt, so none is shown.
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
    _received.append(number)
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
