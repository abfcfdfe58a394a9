"""Claims as a table by paper and section: `submetric list`, and the frame of `submetric check`."""

from collections.abc import Callable, Sequence
from itertools import groupby

from rich.text import Text

from submetric_app.cli import phrases
from submetric_app.cli.terminal import Page
from submetric_spec.claims import Claim

_INDENT, _GAP, _NARROWEST = 2, 2, 12


def print_listing(claims: Sequence[Claim]) -> None:
    page = Page()
    print_table(
        page,
        claims,
        ["claim", "what it is", "as printed"],
        lambda claim: [claim.id, claim.title, phrases.as_printed(claim)],
    )
    page.columns(reading_legend(claims), _INDENT)
    page.line(
        "Nothing was checked. `submetric check` does that, and `submetric show ID` says more."
    )


def reading_legend(claims: Sequence[Claim]) -> list[tuple[str, str]]:
    shown = {phrases.as_printed(claim) for claim in claims}
    return [entry for entry in (phrases.ON_REPAIRS, *phrases.GRADES.values()) if entry[0] in shown]


def print_table(
    page: Page,
    claims: Sequence[Claim],
    headings: Sequence[str],
    cells: Callable[[Claim], Sequence[str | Text]],
) -> None:
    """On a narrow terminal the widest columns after the ids are narrowed, and their text wraps."""
    for source, of_paper in groupby(claims, phrases.source):
        rows = [(claim, cells(claim)) for claim in of_paper]
        columns = zip(headings, *(row for _, row in rows), strict=True)
        widths = [
            max(len(line) for c in column for line in str(c).split("\n")) for column in columns
        ]
        prose = range(headings.index("claim") + 1, len(widths))
        for _ in range(_INDENT + sum(widths) + _GAP * (len(widths) - 1) - page.width):
            widest = max(prose, key=widths.__getitem__)
            widths[widest] -= widths[widest] > _NARROWEST
        page.paragraph(source, style="bold")
        page.columns([[Text(heading, "italic") for heading in headings]], _INDENT, widths)
        for section, in_section in groupby(rows, lambda row: phrases.section(row[0])):
            if section:
                page.line(section, "bold")
            page.columns((row for _, row in in_section), _INDENT, widths)
        page.line()
