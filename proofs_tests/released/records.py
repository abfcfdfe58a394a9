"""The releases' folders, and the JSON files in them."""

import json
from pathlib import Path

HERE = Path(__file__).parent
RELEASES = sorted(found.parent for found in HERE.glob("*/names.json"))


def read(release, part):
    return json.loads((release / f"{part}.json").read_text(encoding="utf-8"))


def write(release, part, record):
    (release / f"{part}.json").write_text(_laid_out(record) + "\n", encoding="utf-8")


def _laid_out(value, indent=""):
    """An inner list stays on one line, and so does an object that is short."""
    line = json.dumps(value)
    if isinstance(value, list) and not indent:
        return json.dumps(value, indent=1)
    if not isinstance(value, dict) or len(line) < 80:
        return line
    inner = indent + " "
    entries = (f"{inner}{json.dumps(key)}: {_laid_out(each, inner)}" for key, each in value.items())
    return "{\n" + ",\n".join(entries) + f"\n{indent}}}"
