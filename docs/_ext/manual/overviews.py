"""Many claims at once: the indexes from the papers' numbers, the errata and the commands."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from docutils import nodes
from typer.main import get_command
from typer.testing import CliRunner

from manual import entries, names
from manual.evidence import results
from manual.markup import Inline, code, fields, link, paragraph, section, separated, table
from submetric_app.cli.app import app
from submetric_spec.catalogue import all_findings
from submetric_spec.claims import Claim, Grade


def _in_order(claims: Sequence[Claim], number: Callable[[Claim], str | None]) -> list[Claim]:
    kinds = list(names.KINDS.values())

    def sort_key(claim: Claim) -> tuple[int, bool, list[int]]:
        kind, _, rest = (number(claim) or "").partition(" ")
        digits = [int(part) for part in re.findall(r"\d+", rest)]
        return kinds.index(kind) if kind else len(kinds), rest[:1].isalpha(), digits

    return sorted(claims, key=sort_key)


def finder(claims: Sequence[Claim], later: bool) -> nodes.container:
    """A line of numbers for each kind of item, each a link."""

    def number(claim: Claim) -> str | None:
        return claim.later_number if later else names.number(claim)

    def label(claim: Claim) -> str:
        digits = (number(claim) or "").partition(" ")[2]
        is_shared = sum(number(other) == number(claim) for other in claims) > 1
        return f"{digits} ({claim.title})" if digits and is_shared else digits or claim.title

    def rows() -> Iterator[tuple[str, list[Inline]]]:
        listed = _in_order([claim for claim in claims if number(claim) or not later], number)
        for kind, alike in groupby(listed, lambda claim: (number(claim) or "Other").split()[0]):
            yield (
                kind,
                separated((link(claim, label(claim)) for claim in alike), " \N{MIDDLE DOT} "),
            )

    return fields(rows())


def index(claims: Sequence[Claim]) -> nodes.table:
    has_later = any(claim.later_number for claim in claims)
    numbers = ["first version", "NeurIPS"] if has_later else ["number"]
    return table(
        [*numbers, "id", "as printed", "weakest evidence"],
        (
            [
                link(claim, names.heading(claim)),
                *[claim.later_number or ""] * has_later,
                code(claim.id),
                entries.reading(claim),
                entries.standing(results()[claim.id]),
            ]
            for claim in _in_order(claims, names.number)
        ),
    )


def errata(grade: Grade) -> Iterator[nodes.section]:
    """A section for each finding of the grade. A claim's anchor is on its first finding."""
    for finding, claims in all_findings().items():
        if finding.grade is grade:
            where = paragraph(
                f"In {names.author(claims[0])}: ",
                *separated(map(link, claims)),
                ". Its id is ",
                code(finding.id),
                ".",
            )
            text = entries.finding_fields(finding, claims[0])
            shown = section(finding.id, names.greek(finding.title), where, text)
            shown["ids"] += [f"erratum-{c.id}" for c in claims if c.findings[0] is finding]
            yield shown


def commands() -> Iterator[nodes.section]:
    for words in _leaves(get_command(app)):
        text = CliRunner().invoke(app, [*words, "--help"], prog_name="submetric").output
        block = nodes.literal_block(text, text, language="text")
        yield section("-".join(words), " ".join(["submetric", *words]), block)


def _leaves(command: object) -> list[list[str]]:
    """The words that name each command, through any group such as `study`."""
    below = getattr(command, "commands", {})
    return [[name, *rest] for name in below for rest in _leaves(below[name])] or [[]]
