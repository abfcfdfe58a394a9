"""The words in which the commands describe claims and evidence."""

from rich.text import Text

from submetric_checks.engines.evidence import Evidence, Kind
from submetric_checks.suite.results import ClaimResult
from submetric_checks.suite.selection import OwnClaim
from submetric_spec.catalogue import repairs_used
from submetric_spec.claims import Claim, Clause, Finding, Grade, Role, Subject

EVIDENCE = {
    Kind.PROVED: "for all real values of its inputs, by an SMT solver; `show` says which sizes "
    "that covers",
    Kind.PROVED_UP_TO: "for every real-valued input up to that size, by following each path of the "
    "code; N counts individuals, |R| representatives, |T| thresholds",
    Kind.EXHAUSTIVE: "on every member of a finite domain, and nothing is said of others",
    Kind.STATISTICAL: "a bound on a probability survived an exact test",
    Kind.NO_COUNTEREXAMPLE: "none among random, stated or chosen cases, which proves nothing",
    Kind.REFUTED: "false, with an exact witness",
    Kind.INCONCLUSIVE: "a solver gave up or time ran out, which is not a pass",
    Kind.ERROR: "the check itself broke, which is not a pass",
}

#: Each grade's word in a table, and what it means.
GRADES = {
    Grade.CHANGES_RESULT: ("changes a result", "a bound or a premise of the text has to change"),
    Grade.SLIP: ("slip", "a small correction gives what the text means"),
    Grade.CONVENTION: ("convention", "the text leaves a boundary case open, and we settle it"),
    Grade.TRANSCRIPTION: ("transcription?", "the fault may be in our copy, and not in the paper"),
}

ON_REPAIRS = "holds on repairs", "the text holds once the algorithms that it uses are repaired"

SUBJECTS = {
    Subject.CODE: "about the code",
    Subject.MODEL: "about a model of the text or the code",
    Subject.MATHEMATICS: "about the mathematics",
}

ROLES = {
    Role.STATEMENT: "a part of what the claim asserts, or a step of its proof",
    Role.TIGHTNESS: "clauses that show how little a bound can be improved",
    Role.EXAMPLE: "clauses about named instances",
    Role.PRINTED: "clauses about the paper's own form",
}


def as_printed(claim: Claim) -> str:
    if isinstance(claim, OwnClaim):
        return "yours"
    if claim.paper is None:
        return "ours"
    if claim.grade:
        return GRADES[claim.grade][0]
    return ON_REPAIRS[0] if repairs_used(claim) else "holds"


def parts(finding: Finding) -> dict[str, str]:
    """A finding's text, under the labels that a reader sees."""
    texts = {
        "printed": finding.printed,
        "witness": finding.witness,
        "repair": finding.repair,
        "survives": finding.survives,
    }
    return {label: text for label, text in texts.items() if text}


def expectation(claim: Claim, clause: Clause) -> str:
    finding = claim.finding_of(clause)
    expected = f"to be false (finding {finding.id})" if finding else "to hold"
    return f"Expected {expected}, {SUBJECTS[clause.subject]}"


def source(claim: Claim) -> str:
    if isinstance(claim, OwnClaim):
        return f"Your claims, in {claim.file}"
    return claim.paper.citation if claim.paper else "Our own results, which are in no paper"


def section(claim: Claim) -> str:
    if claim.paper is None or claim.section is None:
        return ""
    return f"Section {claim.section}: {claim.paper.sections[claim.section]}"


def outcome(ok: bool) -> Text:
    return Text("ok", "green") if ok else Text("FAIL", "bold red")


def strength(evidence: Evidence) -> str:
    if evidence.kind is Kind.PROVED or not evidence.extent:
        return evidence.kind.value
    separator = " " if evidence.kind is Kind.PROVED_UP_TO else ", "
    return f"{evidence.kind.value}{separator}{evidence.extent}"


def weakest(result: ClaimResult) -> str:
    """A statement's evidence, with a star if a step is argued, and its smallest explored size."""
    star = " *" if result.claim.argued_steps else ""
    statement = result.in_role(Role.STATEMENT)
    explored = [c.evidence for c in statement if c.evidence.kind is Kind.PROVED_UP_TO]
    if not explored or result.kind is Kind.PROVED_UP_TO:
        return strength(result.weakest) + star
    smallest = min(explored, key=lambda evidence: evidence.reach)
    return f"{strength(result.weakest)}{star}\n(and {strength(smallest)})"


def other_roles(result: ClaimResult) -> dict[Role, str]:
    """The weakest evidence in each role besides the statement, of the clauses that should hold."""
    return {
        role: clauses[0].evidence.kind.value + " *" * any(c.clause.unchecked for c in clauses)
        for role in Role
        if role is not Role.STATEMENT and (clauses := result.in_role(role))
    }
