"""`conform` on the JavaScript port, against the quick `check`. Exits 1 if the target is missed.

Further arguments go to `check`. A few claims take less time than all, so the ratio only rises.
"""

import subprocess
import sys
import time
from pathlib import Path

TARGET = 0.1
PORT = Path(__file__).parents[2] / "docs" / "port" / "port.js"


def timed(*arguments: str) -> float:
    command = [str(Path(sys.executable).with_name("submetric")), *arguments]
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - start
    print(f"{arguments[0]}: {seconds:.1f} s", flush=True)
    return seconds


def main() -> int:
    ratio = timed("conform", "--", "node", str(PORT)) / timed("check", *sys.argv[1:])
    print(f"ratio {ratio:.3f}, target {TARGET}{'  MISSED' if ratio > TARGET else ''}")
    return int(ratio > TARGET)


if __name__ == "__main__":
    sys.exit(main())
