"""Workers that belong to a Dask cluster, which somebody else has started."""

import asyncio
import logging
import pickle
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import z3
from distributed import Client, KilledWorker

from submetric_checks.suite.processes import require_alike
from submetric_checks.suite.provenance import differences, versions
from submetric_checks.suite.tasks import Task, perform
from submetric_checks.suite.workers import Workers, WorkersError

SECONDS_TO_CONNECT = 10

_REMEDY = "Give it the same installation as this one, and restart it"


@contextmanager
def cluster(address: str, remark: Callable[[str], None]) -> Iterator[Workers]:
    """Workers may come and go. Dask runs the tasks of one that dies again elsewhere."""
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # we say what went wrong
    try:
        client = Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WorkersError(
            f"cannot reach a Dask scheduler at {address} ({error}). Start one with "
            "`dask scheduler`, and give the address that it prints, such as tcp://HOST:8786"
        ) from None
    with client:
        watched = _Cluster(client, address, remark)
        yield Workers(watched.perform, watched.count)


class _Cluster:
    def __init__(self, client: Any, address: str, remark: Callable[[str], None]) -> None:
        self._client, self._address, self._remark = client, address, remark
        self._executor = client.get_executor(pure=False)
        self._known: dict[str, int] | None = None

    def count(self) -> int:
        """It also looks over each worker that is new."""
        try:
            threads: dict[str, int] = self._client.nthreads()
            if new := [worker for worker in threads if worker not in (self._known or ())]:
                self._require_alike(new)
        except (OSError, RuntimeError, AttributeError):  # the last, once the client has given up
            raise self._lost() from None
        if not threads and self._known != {}:
            self._remark(f"The scheduler at {self._address} has no worker. Waiting for one.")
        if any(n > 1 for n in threads.values()) and not self._known:
            self._remark("A worker does one task at a time. Use `--nthreads 1` and more workers.")
        self._known = threads
        return len(threads)

    async def perform(self, task: Task) -> Any:
        try:
            sent = self._executor.submit(_calling("work"), versions(), pickle.dumps(task))
            found = await asyncio.wrap_future(sent)
        except KilledWorker:
            raise WorkersError(
                f"several workers died while they ran {task.claim_id}: {task.clause}. They may "
                "have run out of memory"
            ) from None
        except ImportError as error:
            raise WorkersError(f"a worker lacks this submetric ({error}). {_REMEDY}") from None
        except (asyncio.CancelledError, Exception):
            if self._client.status == "running":
                raise
            raise self._lost() from None
        return pickle.loads(found)

    def _require_alike(self, workers: list[str]) -> None:
        replies = self._client.run(_calling("versions"), workers=workers, on_error="return")
        for worker, reply in replies.items():
            if isinstance(reply, OSError):  # it has died since
                continue
            if isinstance(reply, BaseException):
                unlike = f"no submetric, or another version of it ({reply})"
            else:
                unlike = differences(reply, versions())
            if unlike:
                raise WorkersError(f"the worker at {worker} has {unlike}. {_REMEDY}")

    def _lost(self) -> WorkersError:
        return WorkersError(f"the connection to the Dask scheduler at {self._address} was lost")


def _calling(name: str) -> Callable[..., object]:
    """A function that travels whole, so that the scheduler need not import submetric to pass it."""
    module = __name__

    def submetric(*arguments: object) -> object:
        from importlib import import_module

        return getattr(import_module(module), name)(*arguments)

    return submetric


def work(expected: Mapping[str, str | None], task: bytes) -> bytes:
    require_alike(expected)  # first, since another version may not even read the task
    # The worker's other threads collect garbage too, and Z3's terms may be among it.
    z3.Z3_enable_concurrent_dec_ref(z3.main_ctx().ref())
    return pickle.dumps(perform(pickle.loads(task)))
