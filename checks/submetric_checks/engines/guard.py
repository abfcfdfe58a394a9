"""Turning a crash or a time-out into evidence, which is never a pass."""

import ctypes
import gc
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar

from submetric_checks.engines.evidence import BrokenTrialError, Evidence, Kind, Leak, Undecided

Result = TypeVar("Result")


#: Where in a user's own files an error arose, if it did.
locate: ContextVar[Callable[[BaseException], str]] = ContextVar("locate", default=lambda error: "")


class _OutOfTime(BaseException):
    pass


def guarded(work: Callable[[], Result], seconds: float) -> Result | Evidence:
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            _few_collections(),
            _quiet_time_outs(),
            _time_limit(seconds),
        ):
            return work()
    except Undecided as reason:
        return Evidence(Kind.INCONCLUSIVE, "", str(reason))
    except (BrokenTrialError, Leak) as reason:
        return _error(reason, str(reason))
    except (Exception, SystemExit, _OutOfTime) as crash:
        # ctypes wraps whatever interrupts it as it reads arguments.
        if isinstance(crash, ctypes.ArgumentError) and "KeyboardInterrupt" in str(crash):
            raise KeyboardInterrupt from None
        if _is_time_out(crash):
            return out_of_time(seconds)
        frame = traceback.extract_tb(crash.__traceback__)[-1]
        where = f"{Path(frame.filename).name}, in {frame.name}"
        return _error(crash, f"{type(crash).__name__}: {crash} ({where})")


def out_of_time(seconds: float) -> Evidence:
    return Evidence(Kind.INCONCLUSIVE, "", f"no result within {seconds:g} s")


def _error(error: BaseException, account: str) -> Evidence:
    place = locate.get()(error)
    return Evidence(Kind.ERROR, "", f"{place}: {account}" if place else account)


def _is_time_out(error: BaseException | None) -> bool:
    """Whether it is our interruption, or the error that ctypes wrapped around that."""
    return isinstance(error, _OutOfTime) or _OutOfTime.__name__ in str(error)


@contextmanager
def _few_collections() -> Iterator[None]:
    """A trial makes millions of short-lived objects, and hardly a cycle for the collector."""
    earlier = gc.get_threshold()
    gc.set_threshold(50_000)
    try:
        yield
    finally:
        gc.set_threshold(*earlier)


@contextmanager
def _quiet_time_outs() -> Iterator[None]:
    """Python would print a time-out that lands in a finaliser or a garbage collection callback."""
    earlier = sys.unraisablehook

    def hook(unraisable: "sys.UnraisableHookArgs") -> None:
        if not _is_time_out(unraisable.exc_value):
            earlier(unraisable)

    sys.unraisablehook = hook
    try:
        yield
    finally:
        if sys.unraisablehook is hook:  # Ctrl-C installs its own, which must stay
            sys.unraisablehook = earlier


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Interrupt Python code that runs too long. Unlike an alarm signal, it works in any thread."""
    worker = ctypes.c_ulong(threading.get_ident())
    finished = threading.Lock()
    finished.acquire()
    raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc

    def watch() -> None:
        wait = seconds
        while not finished.acquire(timeout=wait):
            raise_in(worker, ctypes.py_object(_OutOfTime))
            wait = 1  # and again, since Python drops an exception that lands in a finaliser

    watcher = threading.Thread(target=watch, daemon=True)
    try:
        watcher.start()
        yield
    finally:
        finished.release()
        watcher.join()
