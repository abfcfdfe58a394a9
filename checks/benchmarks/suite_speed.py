"""How much a second process speeds up `submetric check`. Exits 1 if the target is missed.

Further arguments go to `check`, such as `--profile deep`.
"""

import sys

from measuring import timed_command

TARGET = 1.6


def timed_check(jobs: int) -> tuple[float, bytes]:
    seconds, report = timed_command("check", "--jobs", str(jobs), *sys.argv[1:])
    print(f"--jobs {jobs}: {seconds:.0f} s", flush=True)
    return seconds, report


def main() -> int:
    (alone, first), (together, second) = timed_check(1), timed_check(2)
    speed_up = alone / together
    print(f"speed-up {speed_up:.2f}, target {TARGET}{'  MISSED' if speed_up < TARGET else ''}")
    print("the two reports are the same" if first == second else "THE TWO REPORTS DIFFER")
    return int(speed_up < TARGET or first != second)


if __name__ == "__main__":
    sys.exit(main())
