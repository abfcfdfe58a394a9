"""What made a report: the versions of our code, of the solvers and of the libraries."""

import sys
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from submetric_checks.engines.settings import Profile

PACKAGES = "submetric_spec", "submetric", "submetric_checks", "submetric_app"

#: These draw or fit what the claims are tried on, so another version may give another report.
_LIBRARIES = "hypothesis", "numpy", "scikit-learn", "scipy"


def provenance(seed: int, profile: Profile | None = None) -> dict[str, object]:
    """The keys that every JSON report has. Only a check of claims has a profile."""
    return {"versions": versions(), "seed": seed, "profile": profile and profile.value}


def versions() -> dict[str, str | None]:
    """By name. `source` tells apart any two states of our code, and cvc5 is None if missing."""
    return dict(_versions())


def differences(theirs: Mapping[str, str | None], ours: Mapping[str, str | None]) -> str:
    """What another process has that this one has not, in words. It is empty if they are alike."""
    unlike = {name: theirs.get(name) for name in ours if theirs.get(name) != ours[name]}
    called = {"source": "another version of submetric's code, with the digest"}
    return "; ".join(
        f"{called.get(name, name)} {found or 'missing'}, where this run has {ours[name] or 'none'}"
        for name, found in unlike.items()
    )


@cache  # a process keeps the code that it has imported, whatever happens to the files
def _versions() -> dict[str, str | None]:
    import z3

    return {
        "submetric": version("submetric"),
        "source": _source_digest(),
        "z3": z3.get_version_string(),
        "cvc5": version("cvc5") if find_spec("cvc5") else None,
        "python": f"{sys.version_info.major}.{sys.version_info.minor}",
        **{library: version(library) for library in _LIBRARIES},
    }


def _source_digest() -> str:
    digest = sha256()
    for spec in filter(None, map(find_spec, PACKAGES)):
        folder = Path(str(spec.origin)).parent
        for name in sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.py")):
            digest.update(ascii((spec.name, name, (folder / name).read_text("utf-8"))).encode())
    return digest.hexdigest()[:16]
