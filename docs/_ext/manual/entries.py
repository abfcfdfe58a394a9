"""One claim's entry: what the spec says, and what the run found."""

import pkgutil
from collections.abc import Iterable, Iterator

from docutils import nodes
from sphinx import addnodes

from manual import api, names, pictures, sources
from manual.evidence import results
from manual.markup import (
    Inline,
    badge,
    bullets,
    code,
    cross_reference,
    fields,
    folded,
    hyperlink,
    link,
    paragraph,
    prose,
    section,
    separated,
    span,
    strong,
    unsearched,
)
from submetric_app.cli import phrases
from submetric_checks.engines.evidence import Evidence
from submetric_checks.suite.results import ClaimResult, ClauseResult
from submetric_checks.suite.running import find_check
from submetric_spec.catalogue import all_claims, inherited_findings
from submetric_spec.claims import Claim, Expected, Finding, Grade


def entry(claim: Claim) -> nodes.section:
    result = results()[claim.id]
    content: list[nodes.Node] = [
        _search_terms(claim),
        paragraph(code(claim.id), " ", *_badges(claim)),
        paragraph(*prose(claim.statement, claim), classes=["statement"]),
        *[_differs(claim)] * bool(claim.differs),
        fields(_facts(claim)),
    ]
    if claim.id in pictures.FOR_CLAIM:
        content.append(pictures.figure(pictures.FOR_CLAIM[claim.id]))
    content += [_finding_box(claim, finding) for finding in claim.findings]
    if inherited := inherited_findings(claim):
        listed = bullets([paragraph(*_finding_title(finding))] for finding in inherited)
        content.append(unsearched(*folded("Findings on the claims that it uses", listed)))
    content += [_clause(claim, clause) for clause in result.clauses]
    title = names.heading(claim)
    return section(claim.id, f"{names.author(claim)}, {title}" if claim.paper else title, *content)


def summary(claim: Claim) -> nodes.container:
    """The claim on its section's page."""
    return nodes.container(
        "",
        paragraph(strong(link(claim, names.heading(claim))), " ", *_badges(claim)),
        paragraph(*prose(claim.statement, claim), classes=["statement"]),
        *[_differs(claim)] * bool(claim.differs),
        ids=[claim.id],
        classes=["summary"],
    )


def _differs(claim: Claim) -> nodes.paragraph:
    return paragraph(strong("How ours differs: "), *prose(claim.differs or "", claim))


def _search_terms(claim: Claim) -> addnodes.index:
    """Sphinx's search drops numbers from words, but matches an index entry whole."""
    terms = [names.number(claim), claim.later_number, claim.id, claim.id.partition(".")[2]]
    return addnodes.index(entries=[("single", t, claim.id, "main", None) for t in terms if t])


def reading(claim: Claim) -> nodes.Element:
    word = phrases.as_printed(claim)
    return grade(claim.grade) if claim.grade else badge(word, word)


def grade(of: Grade) -> nodes.Element:
    word, _ = phrases.GRADES[of]
    return badge(word, word, style=of.value)


def standing(result: ClaimResult) -> nodes.Element:
    """The statement's weakest evidence, with a star if a step is argued."""
    if not result.ok:
        return badge("FAIL", "error")
    return badge(phrases.weakest(result).replace("\n", " "), result.kind.value)


def _badges(claim: Claim) -> list[Inline]:
    badges: list[Inline] = [reading(claim), " ", standing(results()[claim.id])]
    if claim.argued_steps:
        badges.append(span(" (* a step is argued, not checked)", classes=["aside"]))
    return badges


def finding_fields(finding: Finding, about: Claim) -> nodes.container:
    return fields((k.title(), prose(text, about)) for k, text in phrases.parts(finding).items())


def _finding_title(finding: Finding) -> list[Inline]:
    title = cross_reference("std", "finding", finding.id, names.greek(finding.title))
    return [grade(finding.grade), " ", title]


def _finding_box(claim: Claim, finding: Finding) -> nodes.admonition:
    caveat = paragraph("The authors have not confirmed this.", classes=["aside"])
    parts = (
        nodes.title("", "", span(*_finding_title(finding))),
        finding_fields(finding, claim),
        caveat,
    )
    return nodes.admonition("", *parts, classes=["finding", finding.grade.value])


def _facts(claim: Claim) -> Iterator[tuple[str, list[Inline]]]:
    def links(ids: list[str]) -> list[Inline]:
        others = (all_claims()[claim_id] for claim_id in ids)
        return separated(link(o, None if o.paper is claim.paper else o.id) for o in others)

    if claim.paper:
        yield (
            "Paper",
            [hyperlink(claim.paper.url, names.author(claim)), f", section {claim.section}"],
        )
        if claim.later_number:
            yield "Later", [f"{claim.later_number} in {claim.paper.later_version}"]
    yield "Code", separated(map(_code, claim.code))
    yield "Uses", links(list(claim.uses))
    yield "Axioms", axioms(results()[claim.id].axioms)
    yield "Used by", links([other.id for other in all_claims().values() if claim.id in other.uses])
    yield "Note", [*prose(claim.note or "", claim)]
    yield "Run it", [code(f"submetric show {claim.id} --mutants")]


def axioms(used: Iterable[str]) -> list[Inline]:
    return separated(map(code, used))


def _code(dotted: str) -> nodes.inline:
    thing = pkgutil.resolve_name(dotted)
    name: Inline = code(thing.__qualname__)
    if thing in api.public():
        name = cross_reference("py", "obj", api.public()[thing][1], name)
    return span(name, " (", hyperlink(sources.address(thing), "source"), ")")


def _clause(claim: Claim, result: ClauseResult) -> nodes.container:
    clause, evidence = result.clause, result.evidence
    check = find_check(claim.id, clause.name)
    checker: list[Inline] = (
        [" (", hyperlink(sources.address(check.checker), "checker"), ")"] if check else []
    )
    content: list[nodes.Node] = [
        paragraph(
            badge(phrases.strength(evidence), evidence.kind.value),
            " ",
            code(clause.name),
            ", ",
            cross_reference("std", "term", clause.role.value, clause.role.value),
            *checker,
        ),
        paragraph(
            span(f"{phrases.expectation(claim, clause)}: ", classes=["aside"]),
            *prose(clause.sentence, claim),
        ),
    ]
    if result.axioms:
        content.append(paragraph(strong("Axioms used: "), *axioms(result.axioms)))
    if clause.unchecked:
        content.append(
            paragraph(strong("Not checked by machine: "), *prose(clause.unchecked, claim))
        )
    content += [paragraph(strong("FAIL: "), problem) for problem in result.problems]
    details = [[paragraph(strong(f"{t.kind}: "), t.account), *_witnesses(t)] for t in result.trials]
    details += [
        [paragraph(strong("mutant refuted: "), mutant.name), *_witnesses(mutant.refutation)]
        for mutant in result.mutants
        if mutant.refutation
    ]
    details += [
        [paragraph(strong("the repair passes on the witness: "), repair.name)]
        for repair in result.repairs
        if not repair.trouble
    ]
    summary = "Sizes and mutants" if clause.expected is Expected.HOLDS else "Witness"
    return nodes.container("", *content, *folded(summary, bullets(details)), classes=["clause"])


def _witnesses(evidence: Evidence) -> list[nodes.Node]:
    texts = ("; ".join(f"{k} = {v}" for k, v in witness.items()) for witness in evidence.witnesses)
    return [paragraph(text, classes=["witness"]) for text in texts]
