"""`submetric check --smtlib DIR`: writing the obligations, and replacing an earlier export."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from submetric_app.cli.messages import refuse
from submetric_app.cli.outputs import make_folder, write_files, write_json
from submetric_checks.suite.results import ClaimResult
from submetric_checks.suite.smtlib import proofs_without_scripts, scripts

INDEX = "index.json"


def prepare_folder(folder: Path) -> Path:
    """Refuse, before the run, a folder in which a file of the user's could be replaced.

    Return the path of its index.
    """
    make_folder(folder, "name another folder")
    if others := sorted({*folder.glob("*/*.smt2")} - _earlier_export(folder)):
        refuse(f"{others[0]} is not as an earlier export left it; name another folder")
    return folder / INDEX


def write_obligations(
    folder: Path, results: Sequence[ClaimResult], heading: Mapping[str, object]
) -> int:
    """Return how many there are."""
    earlier, found = _earlier_export(folder), [*scripts(results)]
    index = {
        "format": 1,
        **heading,
        "obligations": [script.entry for script in found],
        "proofs_without_scripts": proofs_without_scripts(results),
    }
    try:
        for path in earlier:
            path.unlink()
            with suppress(OSError):  # it is not empty yet
                path.parent.rmdir()
    except OSError as error:
        refuse(f"cannot replace {error.filename}: {error.strerror}")
    write_json(folder / INDEX, index)  # first, so that an interrupted export can be replaced
    for script in found:
        make_folder((folder / script.path).parent, "name another folder")
        write_files({folder / script.path: script.text.encode()})
    return len(found)


def _earlier_export(folder: Path) -> set[Path]:
    """The files that its index lists, and that nobody has changed."""
    if not (folder / INDEX).exists():
        return set()
    try:
        entries = json.loads((folder / INDEX).read_bytes())["obligations"]
        listed = {folder / entry["file"]: entry["sha256"] for entry in entries}
        present = folder.glob("*/*.smt2")
        return {p for p in present if listed.get(p) == sha256(p.read_bytes()).hexdigest()}
    except (OSError, ValueError, KeyError, TypeError):
        refuse(f"{folder / INDEX} exists, and is not an earlier export; name another folder")
