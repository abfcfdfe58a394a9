"""What the benchmarks share: running the command, counting queries, and reporting a target."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from submetric import CountingArbiter

COMMAND = str(Path(sys.executable).with_name("submetric"))


def timed_command(*arguments: str) -> tuple[float, bytes]:
    """Run `submetric`, which must succeed. Return the seconds by the clock, and its output."""
    start = time.perf_counter()
    output = subprocess.check_output([COMMAND, *arguments])
    return time.perf_counter() - start, output


class Usage(NamedTuple):
    seconds: float  # of processor time
    mebibytes: float  # at the peak


def measured_command(folder: Path, arguments: str, status: int = 0) -> Usage:
    """Run `submetric` in the folder. It must end with this exit status."""
    process = subprocess.Popen([COMMAND, *arguments.split()], cwd=folder, stdout=subprocess.DEVNULL)
    _, ending, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(ending)
    if process.returncode != status:
        raise SystemExit(f"{arguments} should exit {status}, but it exited {process.returncode}")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Usage(usage.ru_utime + usage.ru_stime, peak)


def questions_of(counted: CountingArbiter[int]) -> int:
    return counted.real_queries + counted.triplet_queries + counted.quad_queries


def met(target: str, *conditions: bool) -> bool:
    """Print whether all the conditions of a target hold, and return that."""
    print(f"  target: {target}: {'met' if all(conditions) else 'MISSED'}", flush=True)
    return all(conditions)
