"""An audit in words, for the terminal and for a page of HTML that stands alone."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from jinja2 import Environment, PackageLoader, StrictUndefined

from submetric.study.answers import Answer
from submetric.study.audit import Audit, Violation
from submetric.study.audit_evidence import Evidence
from submetric.study.people import People
from submetric_checks.engines.evidence import counted

LIMITS = (
    "An audit shows whether the model treats alike the people whom this expert finds alike. It "
    "does not show that the expert is right or unbiased, that the model is accurate or fair to "
    "groups, or anything about people outside the study. An undetermined pair may be fair or not."
)

_ROUNDED = 1e-3  # what saving numbers with three or four decimals can add to a gap


@dataclass(frozen=True)
class Proof:
    """One violation: what is wrong, why, and the answers that say so."""

    violation: Violation[str]
    finding: str
    route: str
    answers: Sequence[Answer]


@dataclass(frozen=True)
class Report:
    """All its text is plain. What came from a user is quoted, with control characters escaped."""

    subject: str
    conclusion: str
    rule: str
    counts: Sequence[tuple[str, str, str, str]]
    warnings: Sequence[str]
    assumptions: Sequence[str]
    proofs: Sequence[Proof]
    audit: Audit[str]
    evidence: Evidence
    score_range: tuple[float, float] | None


def describe(
    audit: Audit[str],
    evidence: Evidence,
    scores: dict[str, float],
    subject: str,
    score_range: tuple[float, float] | None = None,
) -> Report:
    if score_range:
        subject += ", with scores rescaled from {:.10g} to {:.10g} onto 0 to 1".format(*score_range)
    counts = [
        ("cleared", audit.cleared, "the gap is within the lower bound"),
        ("undetermined", audit.undetermined, "the answers do not settle it"),
        ("violations", audit.violated, "the gap exceeds the upper bound"),
    ]
    times = "" if audit.lipschitz == 1 else f"{audit.lipschitz:g} times "
    return Report(
        f"{subject}: {len(audit.individuals):,} people, "
        f"{counted(audit.pairs, 'pair')}, {counted(evidence.answered, 'answer')}.",
        _conclusion(audit),
        f"A pair is fair if the gap between its scores is at most {times}the expert's distance, "
        f"plus a tolerance of {audit.tolerance:g}.",
        [(name, f"{n:,}", _share(n, audit.pairs), meaning) for name, n, meaning in counts],
        _warnings(audit, evidence),
        [evidence.assumption, *_risk(evidence), LIMITS],
        [_proof(violation, audit, evidence, scores) for violation in audit.worst],
        audit,
        evidence,
        score_range,
    )


def as_html(report: Report, people: People, plot: bytes) -> str:
    """`plot` is a PNG image. The page holds the cells of the people in the worst violations."""
    templates = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
    )
    templates.filters["cite"] = cite
    return templates.get_template("audit.html").render(
        report=report, people=people, plot=b64encode(plot).decode()
    )


def cite(answer: Answer) -> tuple[str, str, str]:
    """An answer's number, what was said, and who said it when."""
    time = datetime.fromisoformat(answer.time).astimezone(UTC)
    source = f"by {answer.by!r}, {time:%Y-%m-%d %H:%M} UTC"
    return f"answer {answer.number}", answer.sentence(repr), source


def _conclusion(audit: Audit[str]) -> str:
    if audit.violated:
        found = counted(audit.violated, "violation")
        return f"{found}: the model treats some similar people differently."
    if audit.undetermined:
        left = counted(audit.undetermined, "pair")
        return f"No violation was found, but the answers leave {left} undetermined."
    return "Every pair is cleared."


def _warnings(audit: Audit[str], evidence: Evidence) -> list[str]:
    warnings = []
    if not evidence.answered:
        warnings.append("The study has no answers yet; ask the expert first.")
    if evidence.is_simulated:
        warnings.append("The answers are simulated, so this is a rehearsal: no expert gave them.")
    if evidence.contradictions:
        effect = (
            "The verdicts assume that they do not, so none is proved."
            if evidence.risk is None
            else "The bounds allow for random errors, but not for an expert with no one metric."
        )
        warnings.append(
            f"The answers contradict each other in {counted(evidence.contradictions, 'place')}; "
            f"the study's status shows where. {effect}"
        )
    if audit.worst and audit.worst[0].excess <= _ROUNDED:
        warnings.append(
            f"No gap exceeds what is fair by more than {audit.worst[0].excess:.2g}. If the scores "
            "or the distances were rounded, allow for that with --tolerance."
        )
    if audit.contradictory:
        warnings.append(
            f"For {counted(audit.contradictory, 'pair')} the bounds contradict each other: the "
            "gap is above the upper one, yet within the lower. Such a pair is left undetermined."
        )
    return warnings


def _risk(evidence: Evidence) -> list[str]:
    if evidence.risk is None or not evidence.answered:
        return []
    return [
        "If the expert errs in that way, the chance that any verdict of this audit is wrong should "
        f"be at most {evidence.risk:g}. That is tested by simulation, and not proved. Errors that "
        "lean one way are not covered."
    ]


def _proof(
    violation: Violation[str], audit: Audit[str], evidence: Evidence, scores: dict[str, float]
) -> Proof:
    a, b, allowed = violation.a, violation.b, audit.lipschitz * violation.upper
    # Enough digits to show that the gap is the larger.
    digits = next(d for d in range(3, 18) if f"{violation.gap:.{d}g}" != f"{allowed:.{d}g}")
    finding = (
        f"{a!r} scores {scores[a]:.{digits}g} and {b!r} scores {scores[b]:.{digits}g}: a gap of "
        f"{violation.gap:.{digits}g}, where at most {allowed:.{digits}g} is fair."
    )
    if violation.upper >= 1:
        return Proof(violation, finding, "No two people are more than 1 apart.", [])
    allowing = "" if evidence.risk is None else ", taken together and allowing for errors,"
    route = f"The answers{allowing} put them at most {violation.upper:.{digits}g} apart"
    if (detour := evidence.route(a, b)) and detour[0] not in (a, b):
        through, to_a, to_b = detour
        route += (
            f", since {a!r} is within {to_a:.{digits}g} of {through!r}, and {b!r} is within "
            f"{to_b:.{digits}g} of {through!r}"
        )
    return Proof(violation, finding, f"{route}.", _in_reading_order(evidence.answers_behind(a, b)))


def _in_reading_order(answers: Sequence[Answer]) -> list[Answer]:
    """Each distance stands just above the first comparison that uses its pair."""
    first_use: dict[frozenset[str], int] = {}
    for comparison in (answer for answer in answers if answer.question.kind != "real"):
        for pair in comparison.pairs:
            first_use.setdefault(frozenset(pair), comparison.number)

    def position(answer: Answer) -> tuple[int, int]:
        if answer.question.kind != "real":
            return answer.number, 2
        return first_use.get(frozenset(answer.pairs[0]), answer.number), 1

    return sorted(answers, key=position)


def _share(count: int, total: int) -> str:
    """Never rounded to none or all, unless it is."""
    share = 100 * count / total
    if 0 < share < 0.1:
        return "< 0.1 %"
    return "> 99.9 %" if 99.9 < share < 100 else f"{share:.1f} %"
