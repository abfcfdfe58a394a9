"""A run's proofs as SMT-LIB files, one for each obligation, with an index."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import count

from submetric_checks.engines.evidence import Evidence, Kind
from submetric_checks.engines.portable import portable
from submetric_checks.suite.results import ClaimResult


@dataclass(frozen=True)
class Script:
    """`entry` is what the index says of it."""

    path: str
    text: str
    entry: dict[str, object]


def scripts(results: Sequence[ClaimResult]) -> Iterator[Script]:
    """Those of the code as it ships, and none of a mutant."""
    for result in results:
        numbers = count(1)
        for checked in result.clauses:
            claim, clause = result.claim.id, checked.clause.name
            stem = re.sub(r"[^\w-]", "_", clause)[:100]
            for index, trial in enumerate(checked.trials):
                for name, text in _obligations(trial):
                    path = f"{claim}/{next(numbers):04}-{stem}.smt2"
                    entry = {
                        "file": path,
                        "sha256": sha256(text.encode()).hexdigest(),
                        "claim": claim,
                        "clause": clause,
                        "trial": index,
                        "name": name or clause,
                        "answer": "unsat",
                        "evidence": trial.kind.value,
                        "axioms": trial.facts.get("axioms", []),
                        "solvers": trial.facts.get("solvers", []),
                    }
                    yield Script(path, text, entry)


def proofs_without_scripts(results: Sequence[ClaimResult]) -> list[dict[str, object]]:
    """The explorer asks the solver as it goes, and keeps no script."""
    return [
        {"claim": result.claim.id, "clause": checked.clause.name, "trial": index}
        for result in results
        for checked in result.clauses
        for index, trial in enumerate(checked.trials)
        if trial.kind in (Kind.PROVED, Kind.PROVED_UP_TO) and not trial.smtlib
    ]


def _obligations(trial: Evidence) -> Iterator[tuple[str, str]]:
    """Each script, with the name in the comment that it may start with."""
    for text in filter(None, re.split(r"(?m)^\(reset\)\n", trial.smtlib or "")):
        yield text.partition("\n")[0][2:] if text.startswith("; ") else "", portable(text)
