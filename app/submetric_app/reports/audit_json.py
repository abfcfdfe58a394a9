"""An audit as JSON."""

import json
from collections.abc import Iterator
from functools import cache
from itertools import islice

from submetric_app.reports.audit import Report


def as_json(report: Report) -> Iterator[str]:
    """The text in pieces. The violations come last, since there may be many millions."""
    audit, evidence = report.audit, report.evidence
    head = {
        "format": 1,
        "cleared": audit.cleared,
        "undetermined": audit.undetermined,
        "contradictory": audit.contradictory,
        "lipschitz": audit.lipschitz,
        "tolerance": audit.tolerance,
        "rescaled_from": report.score_range,
        "risk": evidence.risk,
        "simulated": evidence.is_simulated,
        "contradictions": evidence.contradictions,
        "assumption": evidence.assumption,
        "worst": [
            vars(proof.violation) | {"answers": [answer.number for answer in proof.answers]}
            for proof in report.proofs
        ],
    }
    text = cache(json.dumps)
    lines = (f'\n    {{"a": {text(a)}, "b": {text(b)}}}' for a, b in audit.violations())
    yield json.dumps(head, indent=2).removesuffix("\n}") + ',\n  "violations": ['
    yield next(lines, "")
    while some := ",".join(islice(lines, 10_000)):
        yield f",{some}"
    yield "\n  ]\n}\n"
