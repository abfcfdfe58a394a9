"""How many random slips in the papers' algorithms the claims catch. Exits 1 below 19 in 20.

The unchanged code must pass first. That run also shows which functions each trial runs or reads,
and what it costs. Each slip is then made in the memory of a process of its own, and meets the
trials of its function, the cheapest first, until one fails. Proofs by induction come last.
"""

import argparse
import cProfile
import linecache
import multiprocessing
import signal
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from importlib import import_module
from itertools import chain
from math import inf
from operator import attrgetter
from pathlib import Path
from random import Random
from textwrap import shorten
from types import CodeType, ModuleType
from typing import TypeVar
from unittest.mock import patch

from hypothesis import strategies
from measuring import met
from slips import PACKAGES, Slip, all_slips

import submetric
from submetric_checks.engines.evidence import Evidence, Kind
from submetric_checks.engines.guard import guarded
from submetric_checks.engines.kernel.python import source
from submetric_checks.engines.kit import Derive, Guarantee, Search, Verdict, Verify
from submetric_checks.engines.settings import Settings
from submetric_checks.suite.results import ClauseResult
from submetric_checks.suite.running import find_check, import_checkers
from submetric_spec.catalogue import all_claims
from submetric_spec.claims import Expected

Item = TypeVar("Item")
Result = TypeVar("Result")

PACKAGE = Path(submetric.__file__).parent
TARGET = 19 / 20

_BY_INDUCTION = Verify, Derive, Guarantee


class Outcome(StrEnum):
    REFUTED = "refuted by a witness"
    BROKEN = "crashed, did not end, or spoilt a finding's witness"
    LOST = "only lost a proof"
    MISSED = "missed"


@dataclass(frozen=True)
class Control:
    """A trial's run on the unchanged code. Each function is a file and a name, as in a `Slip`.

    A proof by induction gives no witness. A trial that outlasts its `limit` counts as endless.
    """

    claim: str
    clause: str
    index: int
    by_induction: bool
    seconds: float
    limit: float
    functions: frozenset[tuple[str, str]]


def in_forks(
    work: Callable[[Item], Result], items: Iterable[Item], jobs: int | None
) -> Iterator[Result]:
    """Each item gets a process of its own, so that no slip or cached result reaches the next."""
    import_checkers()  # this, and the next three lines, would otherwise be paid for in each process
    for library in "scipy.optimize", "scipy.spatial.distance", "scipy.special":
        import_module(library)
    Search(Verdict, lambda _: strategies.integers(0, 9).map(bool), "", (1, 1), (9, 9)).run(
        Settings()
    )
    with multiprocessing.get_context("fork").Pool(jobs, maxtasksperchild=1) as pool:
        yield from pool.imap(work, items)


def clauses() -> list[tuple[str, str]]:
    return [
        (claim.id, clause.name)
        for claim in all_claims().values()
        if claim.paper or any(name.split(".")[1] in PACKAGES for name in claim.code)
        for clause in claim.clauses
    ]


def run_control(key: tuple[str, str]) -> list[Control]:
    check, settings = find_check(*key), Settings()
    assert check is not None
    trials, setup, shared = _watched(partial(check.trials, settings, None))
    if isinstance(trials, Evidence):
        raise RuntimeError(f"the unchanged code gives {key} no trials: {trials}")
    runs = [_watched(partial(guarded, partial(t.run, settings), settings.seconds)) for t in trials]
    result = ClauseResult(all_claims()[key[0]].clause(key[1]), tuple(run[0] for run in runs))
    if not result.ok:
        raise RuntimeError(f"the unchanged code fails {key}: {result.problems}")
    whole = setup + sum(seconds for _, seconds, _ in runs)  # trials may share what they cache
    controls = []
    for index, (_, seconds, functions) in enumerate(runs):
        by_induction = isinstance(trials[index], _BY_INDUCTION)
        limit = (60 if by_induction else 2) + 4 * whole
        controls += [Control(*key, index, by_induction, setup + seconds, limit, shared | functions)]
    return controls


def _watched(work: Callable[[], Result]) -> tuple[Result, float, frozenset[tuple[str, str]]]:
    """The result, its processor seconds, and the functions that ran or that the prover read."""
    start = time.process_time()
    with (
        patch.object(source, "_definition", wraps=source._definition) as reading,
        cProfile.Profile(subcalls=False, builtins=False) as profile,
    ):
        # Profiling is slow, and a trial soon has run all its functions.
        signal.signal(signal.SIGPROF, lambda *_: profile.disable())
        signal.setitimer(signal.ITIMER_PROF, 0.3)
        result = work()
        signal.setitimer(signal.ITIMER_PROF, 0)
    ran = [entry.code for entry in profile.getstats() if isinstance(entry.code, CodeType)]
    functions = frozenset(
        (file.relative_to(PACKAGE).as_posix(), code.co_qualname.partition(".<locals>")[0])
        for code in (*ran, *(call.args[0] for call in reading.call_args_list))
        if (file := Path(code.co_filename)).is_relative_to(PACKAGE)
    )
    return result, time.process_time() - start, functions


def make(slip: Slip) -> None:
    """Change the function in place, for all who hold it, and the source that the prover reads."""
    module = import_module(f"submetric.{slip.file.removesuffix('.py').replace('/', '.')}")
    file, copy = str(PACKAGE / slip.file), ModuleType(module.__name__)
    exec(compile(slip.source, file, "exec"), vars(copy))
    function, slipped = map(attrgetter(slip.function), (module, copy))
    for part in "__code__", "__defaults__", "__kwdefaults__":
        setattr(function, part, getattr(slipped, part))
    linecache.cache[file] = len(slip.source), None, slip.source.splitlines(keepends=True), file


def try_slip(controls: Sequence[Control], patience: float, slip: Slip) -> tuple[Outcome, str]:
    """The outcome, and what gave it. The slip stays in this process."""
    make(slip)
    concerned = [control for control in controls if (slip.file, slip.function) in control.functions]
    concerned.sort(key=lambda control: control.seconds)
    skipped = 0
    for by_induction in False, True:
        end = time.process_time() + patience
        for control in (each for each in concerned if each.by_induction == by_induction):
            if time.process_time() > end:
                skipped += 1
            elif failure := _failure(control):
                return failure
    return Outcome.MISSED, f"{len(concerned) - skipped} of its {len(concerned)} trials ran"


def _failure(control: Control) -> tuple[Outcome, str] | None:
    check, settings = find_check(control.claim, control.clause), Settings()
    assert check is not None
    signal.signal(signal.SIGPROF, _give_up)
    signal.setitimer(signal.ITIMER_PROF, control.limit, 1)
    try:
        found = check.trials(settings, None)
        if not isinstance(found, Evidence):
            found = guarded(partial(found[control.index].run, settings), settings.seconds)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    where = f"{control.claim}, {control.clause}"
    if all_claims()[control.claim].clause(control.clause).expected is Expected.REFUTED:
        return None if found.kind is Kind.REFUTED else (Outcome.BROKEN, where)
    if found.kind is Kind.REFUTED:
        return Outcome.REFUTED, where
    outcome = Outcome.LOST if control.by_induction else Outcome.BROKEN
    return None if found.kind.supports else (outcome, f"{where}: {shorten(found.account, 100)}")


def _give_up(*_: object) -> None:
    raise TimeoutError("it takes several times as long as the unchanged code")


def sample(seed: int, part: int, parts: int) -> list[Slip]:
    """One of several parts that share no slip. A slip stays in its part when other code changes."""
    slips = all_slips(PACKAGE)
    return [slip for slip in slips if Random(f"{seed} {slip.name}").randrange(parts) == part - 1]


def report(
    slips: Sequence[Slip], controls: Sequence[Control], patience: float, jobs: int | None
) -> bool:
    counts = Counter[Outcome]()
    outcomes = in_forks(partial(try_slip, controls, patience), slips, jobs)
    for slip, (outcome, cause) in zip(slips, outcomes, strict=True):
        print(f"{outcome.name.lower():8}{slip.name} ({cause})", flush=True)
        counts[outcome] += 1
    for outcome in Outcome:
        print(f"{counts[outcome]:4} {outcome}")
    caught = len(slips) - counts[Outcome.MISSED]
    print(f"caught {caught} of {len(slips)}")
    return met(f"{TARGET:.0%}", caught >= TARGET * len(slips))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", type=int, default=4, help="deal all slips into this many parts")
    parser.add_argument("--part", type=int, default=1, help="the part to try, counted from 1")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the deal")
    parser.add_argument("--jobs", type=int, help="processes; by default, one a core")
    parser.add_argument(
        "--patience",
        type=float,
        default=inf,
        help="processor seconds for a slip's trials, and as many for its proofs",
    )
    options = parser.parse_args()
    if not (slips := sample(options.seed, options.part, options.parts)):
        parser.error("that part has no slips")
    controls = list(chain.from_iterable(in_forks(run_control, clauses(), options.jobs)))
    print(f"the unchanged code passes {len(controls)} trials", flush=True)
    return int(not report(slips, controls, options.patience, options.jobs))


if __name__ == "__main__":
    sys.exit(main())
