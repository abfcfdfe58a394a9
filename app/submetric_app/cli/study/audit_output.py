"""An audit's three outputs: the terminal, the JSON file and the report."""

import json
from functools import cache
from itertools import islice
from pathlib import Path

from submetric.study import People
from submetric.study.audit import Audit
from submetric.study.audit_evidence import Evidence
from submetric_app.cli.messages import inert
from submetric_app.cli.outputs import written
from submetric_app.cli.terminal import Page
from submetric_app.reports.audit import Report, as_html, cite

_PRINTED = 3  # of the worst violations; the files have more


def print_report(report: Report, html: Path | None) -> None:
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


def write_json(
    path: Path,
    audit: Audit[str],
    evidence: Evidence,
    report: Report,
    score_range: tuple[float, float] | None,
) -> None:
    """The violations come last and are streamed, since there may be many millions."""
    head = {
        "format": 1,
        "cleared": audit.cleared,
        "undetermined": audit.undetermined,
        "contradictory": audit.contradictory,
        "lipschitz": audit.lipschitz,
        "tolerance": audit.tolerance,
        "rescaled_from": score_range,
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
    with written(path) as file:
        file.write(json.dumps(head, indent=2).removesuffix("\n}") + ',\n  "violations": [')
        file.write(next(lines, ""))
        while some := ",".join(islice(lines, 10_000)):
            file.write(f",{some}")
        file.write("\n  ]\n}\n")


def write_html(path: Path, audit: Audit[str], report: Report, people: People) -> None:
    from submetric_app.reports.audit_plot import plot_gaps  # matplotlib is slow to load

    page = as_html(report, people, plot_gaps(audit))
    with written(path) as file:
        file.write(page)
