"""Showing an audit: in its two files, and in the terminal."""

from collections.abc import Iterable
from pathlib import Path

from submetric.study import People
from submetric_app.cli.messages import inert
from submetric_app.cli.outputs import written
from submetric_app.cli.terminal import Page
from submetric_app.reports.report import Report, as_html, cite

_PRINTED = 3  # of the worst pairs; the files have more


def show(
    report: Report, json: Iterable[str], people: People, json_file: Path | None, html: Path | None
) -> None:
    if json_file is not None:
        with written(json_file) as file:
            file.writelines(json)
    if html is not None:
        page = as_html(report, people)
        with written(html) as file:
            file.write(page)
    _print(report, html)


def _print(report: Report, html: Path | None) -> None:
    """The verdict comes last, where a terminal leaves it in view."""
    page = Page()
    page.paragraph(report.subject)
    for paragraph in (report.summary[0], *report.evidence):
        page.paragraph(paragraph)
    for examples in report.examples:
        page.line(f"\n{examples.title}", "bold")
        for rank, pair in enumerate(examples.pairs[:_PRINTED], 1):
            page.columns([[f"{rank}.", f"{pair.finding} {pair.reason}"]], indent=2, widths=[2])
            if pair.answers:
                page.columns(map(cite, pair.answers), indent=6)
    page.line("\nWhat the verdicts assume", "bold")
    for assumption in report.assumptions:
        page.paragraph(assumption, indent=2)
    page.line()
    width = max(len(tile.figure) for tile in report.tiles)
    for name, figure, share, meaning in report.tiles:
        page.line(f"  {name:<12}  {figure:>{width}}{share and f'  {share:>8}'}  {meaning}")
    page.line()
    if report.verdicts:
        page.columns([("by whose standard", "verdict", "unfair pairs"), *report.verdicts], indent=2)
        page.line()
    for warning in report.warnings:
        page.paragraph(warning, style="yellow")
    page.line(report.headline, "bold")
    for sentence in report.summary[1:]:
        page.paragraph(sentence)
    if html is not None:
        page.line(inert(f"The report is {html}"))
