"""The list of what is proved for all sizes, what that assumes, and what is left."""

from collections.abc import Callable, Iterator, Sequence

from docutils import nodes

from manual import entries, names
from manual.evidence import results
from manual.markup import Inline, badge, code, fields, link, paragraph, prose, separated, strong
from submetric_app.cli import phrases
from submetric_checks.engines.evidence import Kind
from submetric_checks.suite.results import ClaimResult
from submetric_spec.catalogue import all_claims, numbered_results
from submetric_spec.claims import Claim, Role

_Rows = Iterator[tuple[str, Sequence[Inline]]]


def _numbered() -> list[ClaimResult]:
    return [results()[claim.id] for claim in numbered_results()]


def _count() -> list[nodes.Node]:
    every = _numbered()
    theorems = [result for result in every if ".thm-" in result.claim.id]
    total, of_theorems = (sum(r.is_proved for r in group) for group in (every, theorems))
    return [
        paragraph(
            strong(f"{total} of the papers' {len(every)} results"),
            " are proved for all sizes, with no argued step. That includes "
            f"{of_theorems} of their {len(theorems)} theorems.",
        )
    ]


def _proved() -> list[nodes.Node]:
    return [_item(result, _proof(result)) for result in _numbered() if result.is_proved]


def _others() -> list[nodes.Node]:
    counted = {claim.id for claim in numbered_results()}
    others = (result for result in results().values() if result.claim.id not in counted)
    return [_item(result, _proof(result)) for result in others if result.is_proved]


def _left() -> list[nodes.Node]:
    return [_item(result, _obstacles(result)) for result in _numbered() if not result.is_proved]


def _item(result: ClaimResult, rows: _Rows) -> nodes.container:
    claim = result.claim
    title = f"{names.author(claim)}, {names.heading(claim)}"
    badges = entries.reading(claim), " ", entries.standing(result)
    heading = paragraph(strong(link(claim, title)), " ", *badges)
    return nodes.container("", heading, fields(rows), classes=["summary"])


def _proof(result: ClaimResult) -> _Rows:
    claim, statement = result.claim, result.in_role(Role.STATEMENT)
    subjects = dict.fromkeys(phrases.SUBJECTS[c.clause.subject] for c in statement)
    scopes = dict.fromkeys(c.evidence.facts.get("scope") for c in statement)
    yield "Says", prose(claim.statement, claim)
    yield "Differs", prose(claim.differs or "", claim)
    yield "Proved", [", and ".join(subjects)]
    yield "Scope", separated((f"all sizes, since {reason}" for reason in scopes if reason), "; ")
    yield "Axioms", entries.axioms(result.axioms) or ["none"]
    yield "Not included", separated(map(_with_standing, _companions(claim)))


def _companions(claim: Claim) -> list[Claim]:
    """The claims, such as `thm-16-calls`, that check a further part of the paper's result."""
    return [other for other in all_claims().values() if other.id.startswith(f"{claim.id}-")]


def _with_standing(claim: Claim) -> nodes.inline:
    standing = entries.standing(results()[claim.id])
    return nodes.inline("", "", link(claim), nodes.Text(" "), standing)


def _obstacles(result: ClaimResult) -> _Rows:
    claim = result.claim
    yield "In the way", prose(claim.obstacle or "", claim)
    yield "Fails", separated(code(c.clause.name) for c in result.clauses if not c.ok)
    for part in result.in_role(Role.STATEMENT):
        if part.evidence.kind is not Kind.PROVED:
            evidence = badge(phrases.strength(part.evidence), part.evidence.kind.value)
            yield "Not proved", [evidence, " ", *prose(part.clause.sentence, claim)]
    for step in claim.argued_steps:
        yield "Argued", prose(step, claim)


PARTS: dict[str, Callable[[], list[nodes.Node]]] = {
    "count": _count,
    "results": _proved,
    "others": _others,
    "left": _left,
}
