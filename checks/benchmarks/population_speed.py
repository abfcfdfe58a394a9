"""How a study of the columns method grows with its people. Exits 1 if a target is missed."""

import shutil
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from measuring import measured_command, met

from submetric.study import Study

SIZES = (5_000, 50_000, 500_000)
TARGET_MIB = 1024


def write_tables(folder: Path, size: int) -> None:
    """Nine numbers and three categories, some cells missing, and a model that uses a category."""
    rng = np.random.default_rng(0)
    people = pd.DataFrame(rng.lognormal(9, 1, (size, 9)).round(), columns=list("abcdefghi"))
    for name in "jkl":
        people[name] = rng.choice(["north", "south", "east", "west", ""], size)
    people.loc[::17, "b"] = np.nan
    people.to_csv(folder / "people.csv", index_label="id")
    scores = 0.4 * people["a"].rank(pct=True) + 0.5 * (people["j"] == "north")
    scores.rename("s").to_csv(folder / "scores.csv", index_label="id")


def question_seconds(folder: Path) -> tuple[float, float]:
    """The median and the longest processor time from giving an answer to seeing the next."""
    study, times = Study.open(folder / "study"), []
    prompt = study.prompt()
    while prompt is not None:
        start = time.process_time()
        study.submit(prompt.token, 0.5 if len(prompt.pairs) == 1 else "first", "rater")
        prompt = study.prompt()
        times.append(time.process_time() - start)
    return median(times), max(times)


def measure(folder: Path, size: int) -> tuple[float, float, float]:
    # A child's peak counts what its parent held when it began, so the parent must stay small.
    with ProcessPoolExecutor(1) as pool:
        pool.submit(write_tables, folder, size).result()
        new = measured_command(
            folder, "study new study --people people.csv --id id --method columns"
        )
        shutil.copy(folder / "study", folder / "simulated")
        usual, longest = pool.submit(question_seconds, folder).result()
    measured_command(folder, "study simulate simulated --weights a=3,b=2,k=1")
    audit = measured_command(
        folder, "study audit simulated --scores scores.csv --column s --max-unfair 0.01", status=1
    )
    print(
        f"  {size:>7,} people: new {new.seconds:.1f} s and {new.mebibytes:.0f} MiB; a question "
        f"{1000 * usual:.2f} ms, at most {1000 * longest:.0f}; audit {audit.seconds:.1f} s and "
        f"{audit.mebibytes:.0f} MiB"
    )
    return usual, *audit


def main() -> int:
    rows = []
    for size in SIZES:
        with TemporaryDirectory() as folder:
            rows.append(measure(Path(folder), size))
    question, audit, memory = zip(*rows, strict=True)
    slower, growth = question[2] / question[0], audit[2] / audit[1]
    results = [
        met(f"a question at 100 times the people takes {slower:.2f} times as long", slower <= 2),
        met(f"an audit of 10 times the people takes {growth:.1f} times as long", growth <= 10),
        met(f"the audit takes {memory[2] / TARGET_MIB:.2f} of 1 GiB", memory[2] <= TARGET_MIB),
    ]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
