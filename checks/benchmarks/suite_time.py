"""The processor time of `submetric check` at HEAD, against that at the first release.

Exits 1 if the target is missed. Further arguments go to `check`, such as `--jobs 1`.
"""

import compileall
import os
import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from measuring import met

ROOT = Path(__file__).resolve().parents[2]
RELEASE = "4cdfcbe"
TARGET = 0.6


def processor_time(commit: str) -> float:
    """Of all its processes, with today's libraries. Every claim must be ok."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(["git", "archive", "-o", folder / "code.zip", commit], cwd=ROOT, check=True)
        with ZipFile(folder / "code.zip") as archive:
            archive.extractall(folder)
        compileall.compile_dir(folder, quiet=2)
        project = tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]
        module, function = project["scripts"]["submetric"].split(":")
        layers = (str(folder / layer) for layer in ("spec", "reference", "checks", "app"))
        command = [sys.executable, "-c", f"from {module} import {function}; {function}()", "check"]
        before = os.times()
        done = subprocess.run(
            command + sys.argv[1:],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(layers)},
            cwd=folder,
            stdout=subprocess.PIPE,
            text=True,
        )
        after = os.times()
    seconds = after.children_user + after.children_system
    seconds -= before.children_user + before.children_system
    print(f"{commit}: {seconds:.0f} s; {done.stdout.splitlines()[-1]}", flush=True)
    done.check_returncode()
    return seconds


def main() -> int:
    released = processor_time(RELEASE)
    ratio = processor_time("HEAD") / released
    print(f"ratio {ratio:.2f}")
    return int(not met(f"at most {TARGET}", ratio <= TARGET))


if __name__ == "__main__":
    sys.exit(main())
