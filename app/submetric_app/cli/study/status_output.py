"""What `submetric study status` prints."""

from collections.abc import Iterator, Mapping

from submetric.study import Study
from submetric.study.consistency import AGREEMENT, FEWEST_REPEATS, Agreement, Consistency
from submetric.study.method import Method
from submetric.study.status import Status
from submetric_app.cli.messages import inert
from submetric_app.cli.study.options import questions_left, why_none_left
from submetric_app.cli.study.status_experts import experts_as_json, print_experts
from submetric_app.cli.terminal import Page
from submetric_app.reports.weights import FEWEST_TO_WEIGH, can_weigh, sensitive_warnings
from submetric_checks.engines.evidence import counted

_ANSWERS_SHOWN = 12
_BAR_WIDTH = 40


def status_as_json(study: Study, weights: Mapping[str, float]) -> dict[str, object]:
    status = study.status()
    return {
        "format": 1,
        "method": study.method_name,
        "people": len(study.people.ids),
        "answers": status.answered - status.skipped,
        "skipped": status.skipped,
        "simulated": status.simulation is not None,
        "assumption": study.assumption(),
        "weights": weights,
        "warnings": sensitive_warnings(weights, study),
        **experts_as_json(study, status),
    }


def print_status(study: Study, weights: Mapping[str, float], most: int) -> None:
    page, status, method = Page(), study.status(), study.method()
    found = sorted(method.contradictions(), key=lambda one: -one.size)
    shown = f"; the largest {most:,} follow" if 0 < most < len(found) else ""
    rows = [
        *_progress(study, status, method),
        *_reliability(study, status, method),
        ("Bounds", study.assumption()),
    ]
    if study.method_name == "ruler":
        rows.append(("Contradictions", f"{len(found):,}{shown}" if found else "none"))
    page.columns([(title, inert(text)) for title, text in rows], widths=[14])
    print_experts(page, study, status)
    _print_weights(page, study, weights)
    for number, contradiction in enumerate(found[:most], 1):
        page.line()
        page.paragraph(
            inert(f"{number}. {', '.join(contradiction.people)}: {contradiction.reason}")
        )
        for answer in map(study.answer_at, contradiction.answers[:_ANSWERS_SHOWN]):
            page.paragraph(inert(f"answer {answer.number}, by {answer.by}: {answer.sentence()}"), 3)
        if rest := contradiction.answers[_ANSWERS_SHOWN:]:
            numbers = ", ".join(str(study.answer_at(index).number) for index in rest)
            page.paragraph(f"and answers {numbers}", 3)


def _print_weights(page: Page, study: Study, weights: Mapping[str, float]) -> None:
    if not weights:
        return
    basis = "an estimate" if can_weigh(study) else f"a guess, until {FEWEST_TO_WEIGH} answers"
    page.line(f"\nWhat the expert seems to weigh ({basis})", "bold")
    rows = [
        (
            inert(f"{name} (sensitive)" if name in study.people.sensitive else name),
            f"{100 * share:3.0f} %",
            "#" * round(_BAR_WIDTH * share),
        )
        for name, share in weights.items()
    ]
    page.columns(rows, indent=2)
    for warning in sensitive_warnings(weights, study):
        page.paragraph(warning, style="yellow")


def _progress(study: Study, status: Status, method: Method) -> Iterator[tuple[str, str]]:
    people = study.people
    yield "People", f"{len(people.ids):,}, shown by {', '.join(people.columns)}"
    kinds = {
        "on the scale": status.distances,
        "too close to call": status.too_close,
    }
    counts = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items() if count)
    in_use = (expert for expert in status.experts if expert.ruling is None)
    source = ", ".join(f"{expert.answers:,} by {expert.name}" for expert in in_use)
    if status.simulation is not None:
        source = f"{status.answered:,} simulated"
    yield "Answers", f"{source} ({counts})" if counts else source or "none yet"
    if status.skipped:
        yield "Skipped", f"{counted(status.skipped, 'question')}, which the budget paid for"
    if status.withdrawn:
        yield "Withdrawn", f"{status.withdrawn:,}, kept in the file"
    if status.set_aside:
        yield "Set aside", f"{counted(status.set_aside, 'simulated answer')}, kept but not used"
    if status.simulation is not None:
        left = f"a person starts afresh, with a budget of {counted(study.budget, 'question')}"
    elif count := questions_left(study):
        left = f"at most {counted(count, 'question')}, of a budget of {study.budget:,}"
    else:
        left = f"none: {why_none_left(status.spent, study.budget)}"
    yield "Left", left
    if study.method_name == "ruler":
        resolved = int(100 * method.resolved())
        yield "Resolved", f"{resolved}% of the scale is ruled out for an average pair"


def _reliability(study: Study, status: Status, method: Method) -> Iterator[tuple[str, str]]:
    if status.simulation is not None and status.simulation.exact and study.method_name == "ruler":
        yield "Consistency", "not measured, as an exact simulation needs no repeats"
        return
    plain = status.consistency.plain
    rule = f"agree with the first answer (on the scale, to within {AGREEMENT})"
    yield "Consistency", f"{_share(plain)} repeats {rule}" if plain.repeats else "no repeats yet"
    basis = "estimated" if plain.repeats >= FEWEST_REPEATS else "mostly assumed, until more repeats"
    if study.method_name == "columns":
        basis = "estimated, and including what the columns do not explain"
    if errors := method.errors():
        flips = f"{errors.flip:.1%} of comparisons reversed"
        yield "Errors", f"{flips}, and noise of {errors.noise:.3f} on a distance ({basis})"
    if study.people.sensitive and status.simulation is None:
        yield "Sensitive", _hiding(", ".join(study.people.sensitive), status.consistency)


def _hiding(columns: str, found: Consistency) -> str:
    counts = (
        f"{_share(found.hidden)} hidden repeats agree, against {_share(found.plain)} plain ones"
    )
    if found.hiding_matters is None:
        return (
            f"There are too few repeats to tell whether hiding {columns} changes the answers: "
            f"{counts}, and it takes {FEWEST_REPEATS} of each."
        )
    test = f"{counts} (Fisher's exact test, p = {found.p_value:.2g})"
    if found.hiding_matters:
        return f"Hiding {columns} changes the answers: {test}."
    return (
        f"There is no sign that hiding {columns} changes the answers: {test}. A small effect "
        "could be missed."
    )


def _share(agreement: Agreement) -> str:
    return f"{agreement.agreed:,} of {agreement.repeats:,}"
