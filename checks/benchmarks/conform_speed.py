"""`conform` on the JavaScript port, against the quick `check`. Exits 1 if the target is missed.

Further arguments go to `check`. A few claims take less time than all, so the ratio only rises.
"""

import sys
from pathlib import Path

from measuring import timed_command

TARGET = 0.1
PORT = Path(__file__).parents[2] / "docs" / "port" / "port.js"


def main() -> int:
    conform, _ = timed_command("conform", "--", "node", str(PORT))
    print(f"conform: {conform:.1f} s", flush=True)
    check, _ = timed_command("check", *sys.argv[1:])
    print(f"check: {check:.1f} s", flush=True)
    ratio = conform / check
    print(f"ratio {ratio:.3f}, target {TARGET}{'  MISSED' if ratio > TARGET else ''}")
    return int(ratio > TARGET)


if __name__ == "__main__":
    sys.exit(main())
