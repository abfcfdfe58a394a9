"""Record what the installed checkout offers. In proofs_tests: `python -m released.record`."""

import re
import subprocess
import sys
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import submetric
from submetric_spec.catalogue import all_claims

from . import commands, names, page, protocol, records, reports

CHECKOUT = Path(submetric.__file__).parents[2]

#: What the manual's prose tells a user to use, and neither its API pages nor its examples show.
IN_THE_PROSE = {
    "submetric_spec.claims": "Erratum Expected Flaw Paper Reading",
    "submetric_spec.papers": "ILVENTO TSEPENEKAS",
    "submetric_checks.engines.kit": "Exhaust Explore Given Repair Sample Search Stated Witness",
    "submetric_checks.engines.settings": "Profile",
}


def _in_the_manual():
    pages = [CHECKOUT / "README.md", *CHECKOUT.glob("docs/**/*.md")]
    text = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    imports = re.findall(r"(?m)^(?:>>> )?from (submetric\S*) import ([\w, ]+)", text)
    return {
        f"{module}.{name}"
        for module, listed in [*imports, *IN_THE_PROSE.items()]
        for name in re.findall(r"\w+", listed)
    }


def _promised(dotted, description):
    """A user only makes the objects of the kit, except for a `Given`, which an engine makes."""
    if isinstance(description, str):  # a second name
        return description
    if dotted.startswith("submetric_spec.papers."):  # a citation may be corrected
        return {}
    if dotted.startswith(("submetric_checks.engines.kit.", "submetric_checks.kit.")):
        key = "members" if dotted.endswith(".Given") else "parameters"
        return {key: description[key]} if key in description else {}
    return description


def _names():
    """A second name for the same thing is recorded as the first name."""
    paged, first_names, record = names.on_the_pages(), {}, {"pages": {}, "manual": {}}
    for dotted in sorted(paged | _in_the_manual(), key=lambda name: (name.count("."), name)):
        thing = names.resolve(dotted)
        first = first_names.setdefault(id(thing), dotted) if callable(thing) else dotted
        description = names.look_up(dotted) if first == dotted else first
        record["pages" if dotted in paged else "manual"][dotted] = _promised(dotted, description)
    return {part: dict(sorted(found.items())) for part, found in record.items()}


@contextmanager
def _empty_folder():
    with TemporaryDirectory() as folder, chdir(folder):
        yield Path(folder)


def _exchanges():
    with _empty_folder() as folder:
        records.write(folder, "exchanges", {})
        for case, tasks in protocol.CASES.items():
            status, output = protocol.conform("record", folder / "exchanges.json", case, tasks)
            assert status == 0, output
        return records.read(folder, "exchanges")


def _adapter():
    ends = protocol.last_messages(protocol.OTHER_INPUTS)
    return {
        name: {"input": given, "keys": reports.describe([ends[name]])}
        for name, given in protocol.OTHER_INPUTS.items()
    }


def _page():
    with _empty_folder(), page.served() as client:
        return page.observe(client)


def _report(lines):
    with _empty_folder():
        return {"commands": lines, "keys": reports.observe(lines)}


def _git(*arguments):
    return subprocess.check_output(["git", *arguments], cwd=CHECKOUT, text=True).strip()


def main():
    release = records.HERE / _git("rev-parse", "--short=7", "HEAD")
    if release.exists():
        sys.exit(f"{release} exists, and a release is recorded only once.")
    if _git("status", "--porcelain", "--untracked-files=no"):
        sys.exit(f"{CHECKOUT} has changes that are not committed.")
    sys.path.insert(0, str(CHECKOUT / "docs" / "_ext"))
    parts = {
        "names": _names(),
        "claims": sorted(all_claims()),
        "commands": commands.installed(),
        "page": _page(),
        "exchanges": _exchanges(),
        "adapter": _adapter(),
        "reports": {name: _report(lines) for name, lines in reports.RUNS.items()},
    }
    release.mkdir()
    for part, record in parts.items():
        records.write(release, part, record)
    print(f"Recorded {release}")


if __name__ == "__main__":
    main()
