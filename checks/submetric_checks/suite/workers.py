"""Running tasks in worker processes, which end when their caller is interrupted."""

import os
import signal
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing import resource_tracker
from typing import Any

from submetric_checks.suite.signals import signals_put_off


class WorkersError(Exception):
    """The workers cannot be used. The message says why, and what to do."""


@dataclass(frozen=True)
class Workers:
    """`perform` takes a `Task` to one of them, and `count` says how many there are now."""

    perform: Callable[[Any], Awaitable[Any]]
    count: Callable[[], int]


@contextmanager
def in_parallel(tasks: Iterable[object], jobs: int) -> Iterator[Iterator[Any]]:
    """The results of joblib's delayed calls, in order. With one job, they run in this process."""
    from joblib import Parallel  # slow to import, and every command imports this module

    results = None
    with Parallel(jobs, return_as="generator", batch_size=1) as parallel:
        try:
            with signals_put_off(), workers_ignore_ctrl_c(jobs):
                results = parallel(tasks)
            yield results
        except BaseException as error:
            if results is not None:
                results.throw(error)  # joblib then kills the workers
            raise


@contextmanager
def workers_ignore_ctrl_c(jobs: int) -> Iterator[None]:
    """Ctrl-C reaches the workers too, and each would print a traceback. They inherit this mask."""
    if jobs == 1 or os.name != "posix":
        yield
        return
    resource_tracker.ensure_running()  # starting it clears the mask, so that must come first
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
