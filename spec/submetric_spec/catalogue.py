"""Every claim, found by walking this package, in the order of the papers' sections."""

import pkgutil
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from importlib import import_module

import submetric_spec
from submetric_spec.claims import Claim, Finding
from submetric_spec.papers import PAPERS

# Within a section: definitions, algorithms, numbered results (which share a counter), then prose.
_RANK = {"def": 0, "assumption": 1, "alg": 1, "remark": 3, "sec": 3}
_RESULT = re.compile(r"\w+\.(thm|lemma|cor|prop|obs)-(a\.)?[\d.]+")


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
    return {claim.id: claim for claim in sorted(found.values(), key=_sort_key)}


def numbered_results() -> list[Claim]:
    """The papers' theorems, lemmas, corollaries, propositions and observations.

    >>> len(numbered_results()), sum(".thm-" in claim.id for claim in numbered_results())
    (49, 19)
    """
    return [claim for claim in all_claims().values() if _RESULT.fullmatch(claim.id)]


def all_findings() -> Mapping[Finding, list[Claim]]:
    """Each finding with the claims that point to it: the most serious first, then by section.

    >>> finding, claims = next(iter(all_findings().items()))
    >>> finding.id, [claim.id for claim in claims]
    ('real-query-count', ['ilvento.thm-2', 'ilvento.lemma-13', 'ilvento.thm-14'])
    """
    found = defaultdict(list)
    for claim in all_claims().values():
        for finding in claim.findings:
            found[finding].append(claim)
    return {finding: found[finding] for finding in sorted(found, key=lambda f: f.grade.rank)}


def inherited_findings(claim: Claim) -> list[Finding]:
    """The findings of the claims that this one uses, directly or not, other than its own.

    >>> [finding.id for finding in inherited_findings(all_claims()["ilvento.lemma-1"])]
    ['strict-submetric']
    """
    found = {finding for used in _all_used(claim) for finding in used.findings}
    return [f for f in all_findings() if f in found and f not in claim.findings]


def repairs_used(claim: Claim) -> list[str]:
    """The repaired algorithms that this claim uses, directly or not.

    Only algorithms count: a claim still holds as printed if it uses a definition that we had to
    interpret, or a result whose proof has a slip.

    >>> [repairs_used(all_claims()[f"ilvento.lemma-{number}"]) for number in (12, 1)]
    [['ilvento.alg-3'], []]
    """
    algorithms = (used for used in _all_used(claim) if ".alg-" in used.id)
    return [used.id for used in algorithms if used.grade and used.grade.is_error]


def _all_used(claim: Claim) -> list[Claim]:
    used, waiting = set(), list(claim.uses)
    while waiting:
        if (claim_id := waiting.pop()) not in used and claim_id in all_claims():  # or a user's
            used.add(claim_id)
            waiting += all_claims()[claim_id].uses
    return [other for other in all_claims().values() if other.id in used]


def _sort_key(claim: Claim) -> tuple[int, int, int, list[int], str]:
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
