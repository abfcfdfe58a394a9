"""One clause as many tasks. It does what `run_check` does, and gives the same result.

Trials run side by side, and then mutants do. An explorer's long walk is split into its parts.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeAlias

from submetric_checks.engines.evidence import Evidence, Kind
from submetric_checks.engines.explorer import Progress
from submetric_checks.engines.guard import out_of_time
from submetric_checks.engines.parts import Walked
from submetric_checks.suite.results import ClauseResult, Times, VariantResult
from submetric_checks.suite.tasks import Plan, Task
from submetric_spec.claims import Clause, Expected

#: A task's place in the order in which one process would do them all.
Rank: TypeAlias = tuple[int, ...]
Send: TypeAlias = Callable[[Rank, Task], Awaitable[tuple[Any, float]]]


@dataclass
class Strand:
    """Tasks that wait for each other. `chain` is the processor time of the longest such sequence.

    `seconds` holds the time of every task of the clause, and is shared by its strands.
    """

    send: Send
    rank: Rank
    chain: float = 0
    seconds: list[tuple[Task, float]] = field(default_factory=list)

    async def run(self, task: Task) -> Any:
        found, seconds = await self.send(self.rank, task)
        self.seconds.append((task, seconds))
        self.chain += seconds
        return found

    async def each(
        self,
        work: Callable[[Self, Any], Awaitable[Any]],
        items: Iterable[object],
        until: Callable[[Any], bool] = lambda result: False,
    ) -> list[Any]:
        """Work on all the items at once. The results are in order, up to one that ends them."""
        results, strands = (
            [],
            [(replace(self, rank=(*self.rank, n)), i) for n, i in enumerate(items)],
        )
        running = [asyncio.ensure_future(work(strand, item)) for strand, item in strands]
        try:
            for (strand, _), future in zip(strands, running, strict=True):
                results.append(await future)
                self.chain = max(self.chain, strand.chain)
                if until(results[-1]):
                    break
        finally:
            for future in running:
                future.cancel()
        return results

    def seconds_of(self, trial: Task) -> float:
        key = trial.variant, trial.trial
        return sum(seconds for task, seconds in self.seconds if (task.variant, task.trial) == key)


async def run_in_tasks(strand: Strand, clause: Clause, task: Task, mutants: bool) -> ClauseResult:
    plan: Plan = await strand.run(task)
    trials = await _all_trials(strand, task, plan)
    proofs = [index for index, trial in enumerate(trials) if trial.kind is Kind.PROVED]

    async def variant(strand: Strand, index: int) -> VariantResult:
        name, varied = plan.variants[index], replace(task, variant=index)
        own_plan = await strand.run(varied)
        if clause.expected is Expected.REFUTED:
            return VariantResult(name, await _all_trials(strand, varied, own_plan))
        found = await _until_refuted(strand, varied, own_plan, last=proofs)
        return VariantResult(name, tuple(found.values()), tuple(found))

    variants = await strand.each(variant, range(len(plan.variants) if mutants else 0))
    seconds = [seconds for _, seconds in strand.seconds]
    times = Times(sum(seconds), strand.chain, len(seconds))
    if clause.expected is Expected.REFUTED:
        return ClauseResult(clause, trials, repairs=variants, times=times)
    return ClauseResult(clause, trials, mutants=variants, times=times)


async def _all_trials(strand: Strand, task: Task, plan: Plan) -> tuple[Evidence, ...]:
    if isinstance(plan.trials, Evidence):
        return (plan.trials,)
    return tuple(await strand.each(_trial, (replace(task, trial=n) for n in range(plan.trials))))


async def _until_refuted(
    strand: Strand, task: Task, plan: Plan, last: Sequence[int]
) -> dict[int, Evidence]:
    if isinstance(plan.trials, Evidence):
        return {0: plan.trials}
    found = {}
    for index in sorted(range(plan.trials), key=lambda index: index in last):
        found[index] = await _trial(strand, replace(task, trial=index))
        if found[index].kind is Kind.REFUTED:
            break
    return found


async def _trial(strand: Strand, task: Task) -> Evidence:
    found: Evidence | Progress = await strand.run(task)
    while isinstance(found, Progress):
        walked = await _rest(strand, task, found.size, found.walked)
        if isinstance(walked, Evidence):
            return walked
        found = await strand.run(replace(task, start=replace(found, walked=walked)))
    return found


async def _rest(strand: Strand, task: Task, size: int, walked: Walked) -> Evidence | Walked:
    """All that a part has left, and all that those parts leave."""

    async def part(strand: Strand, bookmark: Any) -> Evidence | Walked:
        found = await strand.run(replace(task, start=(size, bookmark)))
        return found if isinstance(found, Evidence) else await _rest(strand, task, size, found)

    if walked.rest and strand.seconds_of(task) > task.settings.seconds:
        return out_of_time(task.settings.seconds)
    for found in await strand.each(part, walked.rest, lambda found: isinstance(found, Evidence)):
        if isinstance(found, Evidence):
            return found
        walked += found
    return walked
