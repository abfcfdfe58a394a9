"""What the benchmarks share: running the command, counting queries, and reporting a target."""

import subprocess
import sys
import time
from pathlib import Path

from submetric import CountingArbiter

COMMAND = str(Path(sys.executable).with_name("submetric"))


def timed_command(*arguments: str) -> tuple[float, bytes]:
    """Run `submetric`, which must succeed. Return the seconds by the clock, and its output."""
    start = time.perf_counter()
    output = subprocess.check_output([COMMAND, *arguments])
    return time.perf_counter() - start, output


def questions_of(counted: CountingArbiter[int]) -> int:
    return counted.real_queries + counted.triplet_queries + counted.quad_queries


def met(target: str, *conditions: bool) -> bool:
    """Print whether all the conditions of a target hold, and return that."""
    print(f"  target: {target}: {'met' if all(conditions) else 'MISSED'}", flush=True)
    return all(conditions)
