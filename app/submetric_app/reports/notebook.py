"""A study, an audit or a repair, as a fragment of HTML for a notebook's cell.

A notebook is often shared with its outputs, so no person's id or cells are shown.
"""

from collections.abc import Iterator, Sequence
from functools import singledispatch

from submetric.study import PopulationAudit, Repair, Study
from submetric.study.answer_set import Provenance
from submetric.study.audit import Audit
from submetric_app.reports import plots, report
from submetric_app.reports.panel import BY_COLUMNS, in_words, outwards
from submetric_app.reports.repair import RepairReport
from submetric_app.reports.report import Plot, percent
from submetric_app.reports.weights import column_weights, sensitive_warnings


@singledispatch
def as_html(result: object) -> str:
    raise TypeError(f"a notebook cannot show a {type(result).__name__}")


@as_html.register
def _study(study: Study) -> str:
    people, weights, status = study.people, column_weights(study), study.status()
    rows = [
        ("method", study.method_name),
        ("people", f"{len(people.ids):,}"),
        ("columns", ", ".join(people.columns)),
        ("answers", f"{status.answered - status.skipped:,}"),
        ("budget", f"{study.budget:,}"),
    ]
    notes = [study.assumption(), *sensitive_warnings(weights, study)]
    drawn = [plots.plot_weights(weights, people.sensitive)] if weights else []
    return _fragment(f"The study {study.path.name!r}", rows, notes, drawn)


@as_html.register
def _population(audit: PopulationAudit) -> str:
    low, high = outwards(audit.low, audit.high)
    rows = [("unfair pairs, at least", low), ("unfair pairs, at most", high)]
    note = (
        f"Each end holds with {100 * (1 - audit.risk):.6g} % confidence, by the expert's numbers "
        f"for {audit.held_out.numbers:,} random pairs that the learner never saw. The estimate has "
        "no guarantee. verdict(max_unfair) gives a verdict."
    )
    title = f"Audit of {audit.people:,} people, at a margin of {audit.rule.margin:g}"
    if not audit.answered:
        return _fragment(title, rows, [*_on(audit.provenance), report.NO_ANSWERS], [])
    drawn = [plots.plot_share(audit, None), plots.plot_population(audit)]
    rows.append(("estimate", percent(audit.estimate)))
    notes = [*_on(audit.provenance), note, report.LIMITS]
    if panel := audit.panel:
        rows += [(f"by {name!r}", in_words(share)) for name, share in panel.experts.items()]
        rows.append(("by the strictest standard", in_words(panel.strictest)))
        notes += BY_COLUMNS
    if new := audit.newcomers:
        rows.append(("estimate for the new people", percent(new.estimate)))
        if new.differences:
            rows.append(("they differ from the study's in", ", ".join(new.differences)))
    return _fragment(title, rows, notes, drawn)


@as_html.register(Audit)
def _pairs(audit: Audit[str]) -> str:
    counts = (audit.cleared, audit.undetermined, audit.violated)
    names = ("cleared", "undetermined", "violations")
    rows = [(name, f"{count:,}") for name, count in zip(names, counts, strict=True)]
    note = "The verdicts are as sure as the bounds. An undetermined pair may be fair or not."
    return _fragment(f"Audit of {audit.pairs:,} pairs", rows, [note], [plots.plot_gaps(audit)])


@as_html.register
def _repair(repair: Repair) -> str:
    shown = RepairReport(repair)
    notes = [*_on(repair.provenance), *shown.warnings, *shown.promises]
    return _fragment(shown.headline, shown.figures, notes, shown.plots())


def _on(answers: Provenance) -> Iterator[str]:
    if answers.is_simulated:
        yield report.SIMULATED
    if answers.set_aside:
        yield f"The answers of {', '.join(map(repr, sorted(answers.set_aside)))} are set aside."


def _fragment(
    title: str, rows: Sequence[Sequence[str]], notes: Sequence[str], drawn: Sequence[Plot]
) -> str:
    return report.render("notebook.html", title=title, rows=rows, notes=notes, plots=drawn)
