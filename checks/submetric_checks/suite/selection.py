"""From what a user types to claims."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase

from submetric_spec.catalogue import all_claims
from submetric_spec.claims import Claim

_SPELLED_OUT = {
    "algorithm": "alg",
    "corollary": "cor",
    "definition": "def",
    "observation": "obs",
    "proposition": "prop",
    "section": "sec",
    "theorem": "thm",
}


class UnknownClaimError(LookupError):
    pass


@dataclass(frozen=True)
class OwnClaim(Claim):
    """A claim from a user's own file. `place` is that file and the line."""

    place: str = ""

    @property
    def file(self) -> str:
        return self.place.rpartition(", line")[0]


def select(patterns: Sequence[str], own: Mapping[str, Claim] | None = None) -> list[Claim]:
    """The claims that fit any id or glob, in the papers' order; with none given, all of them.

    The paper's name may be left out, and a result may be named as the paper names it. A number
    from a paper's later version is tried only if no id fits. A user's `own` claims come last.

    >>> [claim.id for claim in select(["Theorem 14", "ilvento.cor-10.*"])]
    ['ilvento.cor-10.1', 'ilvento.cor-10.2', 'ilvento.thm-14']
    """
    known = {**all_claims(), **(own or {})}
    chosen = {claim_id for pattern in patterns for claim_id in _matches(pattern, known)}
    return [claim for claim in known.values() if claim.id in chosen or not patterns]


def _as_id(typed: str) -> str:
    pattern = re.sub(r"[a-z]+", lambda word: _SPELLED_OUT.get(word[0], word[0]), typed.lower())
    return re.sub(r"(?<=[a-z])[ _]*(?=\d)", "-", pattern.strip())


def _has_later_number(claim: Claim, pattern: str) -> bool:
    """`later_number` may list several names, with commas between."""
    names = [_as_id(name) for name in claim.later_number.split(",")] if claim.later_number else []
    return pattern.removeprefix(f"{claim.id.partition('.')[0]}.") in names


def fitting(typed: str, claims: Mapping[str, Claim]) -> list[str]:
    """The ids of those claims that an id or a glob fits."""
    if typed in claims:
        return [typed]
    pattern = _as_id(typed)
    found = [i for i in claims if any(fnmatchcase(_as_id(name), pattern) for name in _names(i))]
    return found or [i for i, claim in claims.items() if _has_later_number(claim, pattern)]


def _names(claim_id: str) -> tuple[str, str]:
    return claim_id, claim_id.partition(".")[2] or claim_id


def _matches(typed: str, claims: Mapping[str, Claim]) -> list[str]:
    if found := fitting(typed, claims):
        return found
    spellings = {name: claim_id for claim_id in claims for name in _names(claim_id)}
    close = get_close_matches(_as_id(typed), spellings, n=3, cutoff=0.5)
    nearest = " or ".join(dict.fromkeys(spellings[name] for name in close))
    hint = f"Did you mean {nearest}? " if nearest else ""
    raise UnknownClaimError(
        f"no claim fits {typed!r}. {hint}`submetric list` shows them all. For claims of your own, "
        "name a .py file, or a folder with an __init__.py."
    )
