"""Running many claims: in this process, or as tasks that are handed out to workers."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from heapq import heappop, heappush
from itertools import count
from typing import Any, TypeAlias

from submetric_checks.engines.settings import Settings
from submetric_checks.suite.own.files import Files
from submetric_checks.suite.results import ClaimResult, ClauseResult, Times
from submetric_checks.suite.running import import_checkers, run_check
from submetric_checks.suite.selection import OwnClaim
from submetric_checks.suite.splitting import Rank, Strand, run_in_tasks
from submetric_checks.suite.tasks import Task, check_of, processor_time
from submetric_checks.suite.workers import Workers
from submetric_spec.claims import Claim, Clause

#: A claim's id and a clause's name.
Key: TypeAlias = tuple[str, str]
_Finish: TypeAlias = Callable[[Task, ClauseResult], None]

_SECONDS_BETWEEN_COUNTS = 2


def run_claims(
    claims: Sequence[Claim],
    settings: Settings,
    *,
    mutants: bool = False,
    files: Files | None = None,
    workers: AbstractContextManager[Workers] | None = None,
    finished: Mapping[Key, ClauseResult] | None = None,
    on_clause: Callable[[str, ClauseResult], None] = lambda claim_id, result: None,
) -> list[ClaimResult]:
    """The results, which do not depend on the workers. With none, this process does the work.

    `files` hold the user's own claims. Clauses that are `finished` are not run again, and
    `on_clause` is called as each of the others ends.
    """
    done = dict(finished or {})
    left = [
        (clause, Task(c.id, clause.name, settings, files if isinstance(c, OwnClaim) else None))
        for c in claims
        for clause in c.clauses
        if (c.id, clause.name) not in done
    ]

    def finish(task: Task, result: ClauseResult) -> None:
        done[task.claim_id, task.clause] = result
        on_clause(task.claim_id, result)

    if workers is None:
        for clause, task in left:
            finish(task, _run_whole(clause, task, mutants))
    else:
        with workers as started:
            asyncio.run(_run_all(left, mutants, started, finish))
    return [ClaimResult(c, [done[c.id, clause.name] for clause in c.clauses]) for c in claims]


def _run_whole(clause: Clause, task: Task, mutants: bool) -> ClauseResult:
    import_checkers()
    began = processor_time()
    with check_of(task) as check:
        result = run_check(clause, check, task.settings, mutants)
    seconds = processor_time() - began
    return replace(result, times=Times(seconds, seconds, 1))


async def _run_all(
    clauses: Sequence[tuple[Clause, Task]], mutants: bool, workers: Workers, finish: _Finish
) -> None:
    queue = _Queue(workers)

    async def one(number: int, clause: Clause, task: Task) -> None:
        finish(task, await run_in_tasks(Strand(queue.send, (number,)), clause, task, mutants))

    everything = asyncio.gather(*(one(number, *pair) for number, pair in enumerate(clauses)))
    # If this ends early, the tasks that are left have nothing to add to the first error.
    asyncio.get_running_loop().set_exception_handler(lambda *_: None)
    while not everything.done():
        queue.make_room(2 * workers.count())  # each has its next task at hand
        await asyncio.wait([everything], timeout=_SECONDS_BETWEEN_COUNTS)
    await everything


class _Queue:
    """It hands out the earliest tasks first.

    So clauses finish in order, which an interrupted run can resume from, and little work is spent
    on the paths that follow a witness.
    """

    def __init__(self, workers: Workers) -> None:
        self._workers, self._room, self._arrivals = workers, 0, count()
        self._waiting: list[tuple[Rank, int, Task, asyncio.Future[Any]]] = []
        self._running: set[asyncio.Task[None]] = set()

    def send(self, rank: Rank, task: Task) -> asyncio.Future[Any]:
        outcome = asyncio.get_running_loop().create_future()
        heappush(self._waiting, (rank, next(self._arrivals), task, outcome))
        self._hand_out()
        return outcome

    def make_room(self, tasks: int) -> None:
        self._room = tasks
        self._hand_out()

    def _hand_out(self) -> None:
        while self._waiting and len(self._running) < self._room:
            *_, task, outcome = heappop(self._waiting)
            if not outcome.cancelled():
                self._running.add(running := asyncio.create_task(self._run(task, outcome)))
                running.add_done_callback(self._release)

    def _release(self, running: asyncio.Task[None]) -> None:
        self._running.remove(running)
        if not running.cancelled():
            self._hand_out()

    async def _run(self, task: Task, outcome: asyncio.Future[Any]) -> None:
        try:
            found = await self._workers.perform(task)
        except Exception as error:
            if not outcome.done():
                outcome.set_exception(error)
        else:
            if not outcome.done():
                outcome.set_result(found)
