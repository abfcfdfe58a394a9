"""A clause gives the same result whole, in parts, and as tasks that finish in any order."""

import asyncio
import pickle
from contextlib import nullcontext
from random import Random

import pytest

from submetric_checks.engines import parts
from submetric_checks.engines.checker import Check
from submetric_checks.engines.evidence import Kind
from submetric_checks.engines.kit import Explore, Mutant, Verdict
from submetric_checks.engines.paths import Walk
from submetric_checks.engines.settings import Settings
from submetric_checks.suite import tasks
from submetric_checks.suite.scheduling import run_claims
from submetric_checks.suite.workers import Workers
from submetric_spec.claims import Claim, Clause, Subject

CLAIM = Claim("x.y", title="y", statement="Y.", clauses=(Clause("holds", Subject.CODE, "Y."),))


def explorer(fault=None):
    """Each size doubles the paths by a branch. A fault shows only on the very last path."""

    def instance(given, size):
        return given, [given.unit(f"x{n}") for n in range(size)]

    def judge(pair):
        given, values = pair
        is_last = [bool(value > 0) for value in values] == [False] * 3
        given.choice("late", "abc")  # no option may count as discarded by the part that lacks it
        if is_last and fault == "premise":
            given.assume(given.real("y") > values[0])
        if is_last and fault == "leak":
            f"{values[0]}".strip()
        return Verdict(not (is_last and fault == "wrong"), first=values[0])

    return [Explore(judge, instance, "all", (3, 3))]


def in_tasks(settings, seconds=1.0):
    """Each task takes that many seconds, and waits for a random number of turns."""
    rng = Random(0)

    async def perform(task):
        for _ in range(rng.randrange(30)):
            await asyncio.sleep(0)
        found, _ = tasks.perform(pickle.loads(pickle.dumps(task)))
        return pickle.loads(pickle.dumps(found)), seconds

    workers = nullcontext(Workers(perform, lambda: 4))
    return run_claims([CLAIM], settings, mutants=True, workers=workers)[0].clauses[0]


@pytest.fixture(autouse=True)
def _small_parts(monkeypatch):
    mutants = tuple(Mutant(fault, fault=fault) for fault in ("wrong", "premise", "leak"))
    monkeypatch.setattr(tasks, "find_check", lambda *_: Check(explorer, mutants))
    monkeypatch.setattr(parts, "PATHS_OF_A_PART", 2)


def test_the_parts_hold_every_path_once():
    (trial,) = explorer()
    walks = (Walk(lambda g, n=n: trial._theorem(n, g), Settings(), 0) for n in (1, 2, 3))
    assert trial.run(Settings()).facts["paths"] == sum(1 for w in walks for _ in w.paths()) == 42


def test_tasks_give_the_result_of_one_process(monkeypatch):
    split, in_turn = in_tasks(Settings()), run_claims([CLAIM], Settings(), mutants=True)
    monkeypatch.setattr(parts, "PATHS_OF_A_PART", 1000)
    whole = run_claims([CLAIM], Settings(), mutants=True)
    assert split == in_turn[0].clauses[0] == whole[0].clauses[0]
    kinds = [mutant.trials[0].kind for mutant in split.mutants]
    assert (split.evidence.kind, kinds) == (Kind.PROVED_UP_TO, [Kind.REFUTED, *[Kind.ERROR] * 2])
    assert split.times.seconds == split.times.tasks > 3 * split.times.longest_chain > 0


def test_the_time_limit_is_on_all_the_parts_of_a_trial():
    assert in_tasks(Settings(timeout=100), seconds=30).evidence.account == "no result within 100 s"
