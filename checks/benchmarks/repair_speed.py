"""How `study repair` grows with its people. Exits 1 if a target is missed."""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import Usage, measured_command, met
from population_speed import TARGET_MIB, write_tables


def measure(size: int) -> Usage:
    with TemporaryDirectory() as name:
        folder = Path(name)
        with ProcessPoolExecutor(1) as pool:  # a child's peak counts what its parent held
            pool.submit(write_tables, folder, size).result()
        new = "study new study --people people.csv --id id --method columns --sensitive j"
        measured_command(folder, new)
        measured_command(folder, "study simulate study --weights a=3,b=2,k=1")
        usage = measured_command(
            folder, "study repair study --scores scores.csv --column s --csv repaired.csv"
        )
    print(f"  {size:>7,} people: {usage.seconds:.1f} s and {usage.mebibytes:.0f} MiB", flush=True)
    return usage


def main() -> int:
    few, many = measure(50_000), measure(500_000)
    growth, share = many.seconds / few.seconds, many.mebibytes / TARGET_MIB
    results = [
        met(f"10 times the people take {growth:.1f} times as long", growth <= 10),
        met(f"the repair takes {share:.2f} of 1 GiB", share <= 1),
    ]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
