"""From what a user types to claims."""

import re
from collections.abc import Sequence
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


def select(patterns: Sequence[str]) -> list[Claim]:
    """The claims that fit any id or glob, in the papers' order; with none given, all of them.

    The paper's name may be left out, and a result may be named as the paper names it. A number
    from a paper's later version is tried only if no id fits.

    >>> [claim.id for claim in select(["Theorem 14", "ilvento.cor-10.*"])]
    ['ilvento.cor-10.1', 'ilvento.cor-10.2', 'ilvento.thm-14']
    """
    chosen = {claim_id for pattern in patterns for claim_id in _matches(pattern)}
    return [claim for claim in all_claims().values() if claim.id in chosen or not patterns]


def _as_id(typed: str) -> str:
    pattern = re.sub(r"[a-z]+", lambda word: _SPELLED_OUT.get(word[0], word[0]), typed.lower())
    return re.sub(r"(?<=[a-z])[ _]*(?=\d)", "-", pattern.strip())


def _has_later_number(claim: Claim, pattern: str) -> bool:
    """`later_number` may list several names, with commas between."""
    names = [_as_id(name) for name in claim.later_number.split(",")] if claim.later_number else []
    return pattern.removeprefix(f"{claim.id.partition('.')[0]}.") in names


def _matches(typed: str) -> list[str]:
    pattern = _as_id(typed)
    names = {claim_id: (claim_id, claim_id.partition(".")[2]) for claim_id in all_claims()}
    found = [i for i, both in names.items() if any(fnmatchcase(name, pattern) for name in both)]
    found = found or [i for i, claim in all_claims().items() if _has_later_number(claim, pattern)]
    if found:
        return found
    spellings = {name: claim_id for claim_id, both in names.items() for name in both}
    close = get_close_matches(pattern, spellings, n=3, cutoff=0.5)
    nearest = " or ".join(dict.fromkeys(spellings[name] for name in close))
    hint = f"Did you mean {nearest}? " if nearest else ""
    raise UnknownClaimError(f"no claim fits {typed!r}. {hint}`submetric list` shows them all.")
