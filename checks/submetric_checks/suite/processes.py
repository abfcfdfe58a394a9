"""Workers that are processes of this machine."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor, process_executor

from submetric_checks.suite.provenance import differences, versions
from submetric_checks.suite.signals import signals_put_off
from submetric_checks.suite.tasks import Task, perform
from submetric_checks.suite.workers import Workers, WorkersError, workers_ignore_ctrl_c

_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


@contextmanager
def processes(count: int) -> Iterator[Workers]:
    """They are killed when the block ends, however it ends."""
    pool = ProcessPoolExecutor(count, initializer=_keep_what_is_proved, env=_ONE_THREAD)

    async def send(task: Task) -> Any:
        try:
            return await asyncio.wrap_future(pool.submit(_work, versions(), task))
        except BrokenProcessPool:
            raise WorkersError(
                "a worker process died. It may have run out of memory, so try fewer --jobs"
            ) from None

    try:
        with signals_put_off(), workers_ignore_ctrl_c(count):
            pool.submit(int)  # this starts them all
        yield Workers(send, lambda: count)
    finally:
        pool.shutdown(kill_workers=True)


def _keep_what_is_proved() -> None:
    """loky would take 300 MB of kept proofs for a leak, warn of it, and replace the worker."""
    process_executor._MAX_MEMORY_LEAK_SIZE = 2 * 10**9


def _work(expected: Mapping[str, str | None], task: Task) -> tuple[Any, float]:
    require_alike(expected)
    return perform(task)


def require_alike(expected: Mapping[str, str | None]) -> None:
    """A report records one set of versions, so each of its tasks must have run on those."""
    if unlike := differences(versions(), expected):
        raise WorkersError(f"a worker has {unlike}. Give it the same installation, and restart it")
