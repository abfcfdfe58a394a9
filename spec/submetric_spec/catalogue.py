"""Every claim, found by walking this package, in the order of the papers' sections."""

import pkgutil
import re
from collections.abc import Mapping
from functools import cache
from importlib import import_module

import submetric_spec
from submetric_spec.claims import Claim
from submetric_spec.papers import PAPERS

# Within a section: definitions, algorithms, numbered results (which share a counter), then prose.
_RANK = {"def": 0, "assumption": 1, "alg": 1, "remark": 3, "sec": 3}


@cache
def all_claims() -> Mapping[str, Claim]:
    """The claims by id.

    >>> all_claims()["ilvento.lemma-1"].section
    '1.4'
    """
    found: dict[str, Claim] = {}
    for module in pkgutil.walk_packages(submetric_spec.__path__, "submetric_spec."):
        for value in vars(import_module(module.name)).values():
            if isinstance(value, Claim) and found.setdefault(value.id, value) is not value:
                raise ValueError(f"two claims have the id {value.id}")
    return {claim.id: claim for claim in sorted(found.values(), key=_place)}


def repairs_used(claim: Claim) -> list[str]:
    """The repaired claims that this one rests on, directly or not.

    >>> repairs_used(all_claims()["ilvento.lemma-12"])
    ['ilvento.alg-3']
    """
    used, waiting = set(), list(claim.uses)
    while waiting:
        if (claim_id := waiting.pop()) not in used:
            used.add(claim_id)
            waiting += all_claims()[claim_id].uses
    return [c.id for c in all_claims().values() if c.id in used and c.erratum]


def _place(claim: Claim) -> tuple[int, int, int, list[int], str]:
    if claim.paper is None or claim.section is None:
        return len(PAPERS), 0, 0, [], claim.id
    name, order = claim.id.partition(".")[2], claim.paper.order.get(claim.section, "").split()
    kind, _, number = name.partition("-")
    return (
        PAPERS.index(claim.paper),
        list(claim.paper.sections).index(claim.section),
        order.index(name) if name in order else len(order) + _RANK.get(kind, 2),
        [int(part) for part in re.findall(r"\d+", number)],
        claim.id,
    )
