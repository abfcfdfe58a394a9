"""A study, an audit or a repair, as a fragment of HTML for a notebook's cell.

A notebook is often shared with its outputs, so no person's id or cells are shown.
"""

from collections.abc import Sequence
from functools import singledispatch

from submetric.study import PopulationAudit, Repair, Study
from submetric.study.audit import Audit
from submetric_app.reports import plots, report
from submetric_app.reports.panel import outwards
from submetric_app.reports.repair import RepairReport
from submetric_app.reports.report import Plot, percent
from submetric_app.reports.weights import column_weights, sensitive_warnings


@singledispatch
def as_html(result: object) -> str:
    raise TypeError(f"a notebook cannot show a {type(result).__name__}")


@as_html.register
def _study(study: Study) -> str:
    people, weights = study.people, column_weights(study)
    rows = [
        ("method", study.method_name),
        ("people", f"{len(people.ids):,}"),
        ("columns", ", ".join(people.columns)),
        ("answers", f"{study.status().answered:,}"),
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
        return _fragment(title, rows, [report.NO_ANSWERS], [])
    drawn = [plots.plot_share(audit, None), plots.plot_population(audit)]
    rows.append(("estimate", percent(audit.estimate)))
    return _fragment(title, rows, [note, report.LIMITS], drawn)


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
    return _fragment(shown.headline, shown.figures, shown.promises, shown.plots())


def _fragment(
    title: str, rows: Sequence[Sequence[str]], notes: Sequence[str], drawn: Sequence[Plot]
) -> str:
    return report.render("notebook.html", title=title, rows=rows, notes=notes, plots=drawn)
