"""Showing an audit: in its two files, and in the terminal."""

from pathlib import Path

from submetric.study import People
from submetric_app.cli.messages import inert
from submetric_app.cli.outputs import written
from submetric_app.cli.terminal import Page
from submetric_app.reports.audit import Report, as_html, cite
from submetric_app.reports.audit_json import as_json

_PRINTED = 3  # of the worst violations; the files have more


def show(report: Report, people: People, json_file: Path | None, html: Path | None) -> None:
    if json_file is not None:
        with written(json_file) as file:
            file.writelines(as_json(report))
    if html is not None:
        from submetric_app.reports.audit_plot import plot_gaps  # matplotlib is slow to load

        page = as_html(report, people, plot_gaps(report.audit))
        with written(html) as file:
            file.write(page)
    _print(report, html)


def _print(report: Report, html: Path | None) -> None:
    page = Page()
    page.paragraph(report.subject)
    page.paragraph(report.rule)
    page.line()
    width = max(len(count) for _, count, _, _ in report.counts)
    for name, count, share, meaning in report.counts:
        page.line(f"  {name:<12}  {count:>{width}}  {share:>8}  {meaning}")
    if report.proofs:
        page.line("\nThe worst violations", "bold")
    for rank, proof in enumerate(report.proofs[:_PRINTED], 1):
        page.columns([[f"{rank}.", f"{proof.finding} {proof.route}"]], indent=2, widths=[2])
        page.columns(map(cite, proof.answers), indent=6)
    page.line("\nWhat the verdicts assume", "bold")
    for assumption in report.assumptions:
        page.paragraph(assumption, indent=2)
    page.line()
    for warning in report.warnings:
        page.paragraph(warning, style="yellow")
    page.line(report.conclusion, "bold")
    if html is not None:
        page.line(inert(f"The report is {html}"))
