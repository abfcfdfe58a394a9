"""How much a second Dask worker speeds up `submetric check`, and how many workers still help.

It starts a cluster of its own on loopback. Further arguments go to `check`, such as `--mutants`.
With `--report FILE` it runs nothing, and reads the report of `check --times --json FILE`.
It exits 1 if a target is missed.
"""

import argparse
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from measuring import met, timed_command

SPEED_UP, WORKERS = 1.7, 16


def timed_check(workers: int, arguments: list[str]) -> tuple[float, Any]:
    """The workers have imported nothing of ours yet, so the time includes that."""
    from distributed import Client

    loopback: dict[str, Any] = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        Client(
            n_workers=workers,
            threads_per_worker=1,
            scheduler_kwargs={"dashboard": False},
            **loopback,
        ) as client,
        TemporaryDirectory() as folder,
    ):
        report = Path(folder, "report.json")
        options = "--scheduler", client.cluster.scheduler_address, "--times", "--json", str(report)
        seconds, _ = timed_command("check", *options, *arguments)
        print(f"{workers} of Dask's workers: {seconds:.0f} s", flush=True)
        return seconds, json.loads(report.read_text(encoding="utf-8"))


def take_times(report: Any) -> dict[str, Any]:
    """Remove each clause's times from the report, and return them."""
    clauses = [(claim["id"], clause) for claim in report["claims"] for clause in claim["clauses"]]
    if not all("times" in clause for _, clause in clauses):
        sys.exit("The report has no times. Make it with `submetric check --times --json FILE`.")
    return {f"{claim}: {clause['name']}": clause.pop("times") for claim, clause in clauses}


def enough_workers_help(times: dict[str, Any]) -> bool:
    """No run is shorter than its longest chain of tasks, nor than its work over its workers."""
    total, tasks = (sum(each[key] for each in times.values()) for key in ("seconds", "tasks"))
    print(f"{total:.0f} s of processor time, in {len(times)} clauses and {tasks} tasks")
    for name in sorted(times, key=lambda name: -times[name]["longest_chain"])[:5]:
        print(
            "  a chain of {longest_chain:.1f} s, out of {seconds:.1f} s:".format(**times[name]),
            name,
        )
    whole, split = (
        total / max(each[key] for each in times.values()) for key in ("seconds", "longest_chain")
    )
    print(f"workers that still help: {int(split)}; with one task a clause it would be {int(whole)}")
    return met(f"at least {WORKERS} workers help", split >= WORKERS)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--report", type=Path)
    options, arguments = parser.parse_known_args()
    if options.report:
        return int(not enough_workers_help(take_times(json.loads(options.report.read_bytes()))))
    (alone, first), (together, second) = timed_check(1, arguments), timed_check(2, arguments)
    times, _ = take_times(first), take_times(second)
    print(f"speed-up {alone / together:.2f}")
    outcomes = [
        met(f"two workers are {SPEED_UP} times as fast as one", alone >= SPEED_UP * together),
        met("the two reports are the same", first == second),
        enough_workers_help(times),
    ]
    return int(not all(outcomes))


if __name__ == "__main__":
    sys.exit(main())
