"""A person's wait for the next question, at 1,000 and 10,000 people. Exits 1 on a missed target."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

from submetric import families
from submetric.ruler import NoisyArbiter, Question
from submetric.study import People, Study
from submetric.study.answers import reply_for

SIZES = (1_000, 10_000)
BUDGET, STAGES, TIMED, COLUMNS = 5_000, (500, 4_000), 500, 10
RATIO, INSTANT_MS = 2, 100


def made_up_study(path: Path, size: int, budget: int) -> tuple[Study, NoisyArbiter[str]]:
    """A study with no answers, and an expert who errs in both ways."""
    rng = np.random.default_rng(0)
    metric, cells = families.plane(size, rng), rng.integers(1000, size=(size, COLUMNS)).astype(str)
    rows = {str(person): row for person, row in enumerate(cells.tolist())}
    people = People([f"column {index}" for index in range(COLUMNS)], rows)
    expert = NoisyArbiter[str](lambda u, v: metric(int(u), int(v)), rng, flip=0.05, noise=0.03)
    return Study.create(path, people, budget=budget), expert


def answer_one(study: Study, expert: NoisyArbiter[str]) -> float:
    """Milliseconds by the clock, since the wait for the disk is part of what a person feels."""
    start = perf_counter()
    prompt = study.prompt()
    study.progress()
    assert prompt is not None
    shown = Question(*prompt.pairs)
    value = shown.put_to(expert)
    assert value is not None
    stored = study.submit(prompt.token, reply_for(shown, float(value)), "simulation")
    assert stored
    return 1000 * (perf_counter() - start)


def seconds_to_open(path: Path) -> float:
    start = perf_counter()
    Study.open(path).prompt()
    return perf_counter() - start


def main() -> int:
    missed = False
    with TemporaryDirectory() as folder:
        pairs = [made_up_study(Path(folder, str(size)), size, BUDGET) for size in SIZES]
        # In turns, so that a busy machine slows both alike.
        for stage in STAGES:
            for _ in range(stage - pairs[0][0].progress().answered):
                for study, expert in pairs:
                    answer_one(study, expert)
            opening = [min(seconds_to_open(study.path) for _ in range(3)) for study, _ in pairs]
            times = np.array([[answer_one(*pair) for pair in pairs] for _ in range(TIMED)])
            print(f"Answers {stage + 1:,} to {stage + TIMED:,} of {BUDGET:,}")
            for size, own, seconds in zip(SIZES, times.T, opening, strict=True):
                print(
                    f"  {size:>6,} people: mean {own.mean():.2f} ms, median {np.median(own):.2f} ms"
                    f", slowest {own.max():.0f} ms; {seconds:.2f} s from opening to a question"
                )
            small, large = times.mean(axis=0)
            miss = large > RATIO * small or large > INSTANT_MS
            print(f"  ratio of means {large / small:.2f}, target {RATIO}{'  MISSED' * int(miss)}")
            missed |= miss
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
