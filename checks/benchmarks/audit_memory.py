"""Peak memory of `submetric study audit` on all pairs of 10,000 people. Exits 1 past 1 GiB."""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import measured_command
from study_speed import made_up_study

from submetric.ruler import NoisyRuler
from submetric.study import Answer, storage, tables
from submetric.study.answers import reply_for
from submetric.study.own_ruler import DELTA

SIZES = (1_000, 10_000)
ANSWERS_EACH = 10
TARGET_MIB = 1024


def prepare(folder: Path, size: int) -> None:
    """Answers stored as a person's, but in one transaction; and scores of 0 and 1 by turns."""
    study, expert = made_up_study(folder / "study", size, ANSWERS_EACH * size)
    ruler = NoisyRuler(study.people.ids, budget=study.budget, delta=DELTA)
    ruler.run(expert)
    answers = (
        Answer(
            number, tables.now(), "simulation", asked, asked.pairs, reply_for(asked, float(value))
        )
        for number, (asked, value) in enumerate(ruler.answers, 1)
        if value is not None
    )
    with storage.transaction(study.path, write=True) as database:
        tables.write_answers(database, answers)
    rows = (f"{person},{index % 2}\n" for index, person in enumerate(study.people.ids))
    (folder / "scores.csv").write_text("id,s\n" + "".join(rows))


def measure(folder: Path, size: int) -> float:
    # A child's peak counts what its parent held when it began, so the parent must stay small.
    with ProcessPoolExecutor(1) as pool:
        pool.submit(prepare, folder, size).result()
    # With this constant, every pair of a 0 and a 1 is a violation: half of all pairs.
    arguments = "study audit study --scores scores.csv --column s --lipschitz 0.5 --json audit.json"
    seconds, peak = measured_command(folder, arguments, status=1)
    with (folder / "audit.json").open() as file:
        violations = sum(line.lstrip().startswith('{"a"') for line in file)
    listing, report = ((folder / n).stat().st_size for n in ("audit.json", "study-audit.html"))
    print(
        f"  {size:>6,} people, {ANSWERS_EACH * size:,} answers: {peak:.0f} MiB, "
        f"{seconds:.1f} s; {violations:,} violations in "
        f"{listing / 1e6:.0f} MB of JSON, and a report of {report / 1e3:.0f} kB"
    )
    return peak


def main() -> int:
    peaks = []
    for size in SIZES:
        with TemporaryDirectory() as folder:
            peaks.append(measure(Path(folder), size))
    missed = peaks[1] >= TARGET_MIB
    print(
        f"  {peaks[1] / peaks[0]:.1f} times the memory for 100 times the pairs, and "
        f"{peaks[1] / TARGET_MIB:.2f} of the target of 1 GiB{'  MISSED' * missed}"
    )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
