"""What `submetric study status` says of each expert, and of where they differ."""

from submetric.study import Study
from submetric.study.status import ExpertStatus, Status
from submetric_app.cli.messages import inert
from submetric_app.cli.terminal import Page
from submetric_app.reports.panel import on_set_aside

_RANDOM = 0.5  # an expert with a larger share of answers that look random is pointed out
_FEWEST = 20  # answers, to say that of anyone


def experts_as_json(study: Study, status: Status) -> dict[str, object]:
    lapses = _lapses(study, status)
    experts = [
        {
            "name": expert.name,
            "answers": expert.answers,
            "skipped": expert.skipped,
            "imported": expert.imported,
            "consistency": vars(expert.consistency.plain),
            "agreement": expert.agreement,
            "common_questions": expert.likeness.questions,
            "scale": expert.likeness.scale,
            "out_of_line": expert.likeness.is_out_of_line,
            "lapse": lapses.get(expert.name),
            "set_aside": expert.ruling is not None,
        }
        for expert in status.experts
    ]
    differences = [
        [{"by": a.by, "answer": a.number, "pairs": a.pairs, "reply": a.reply} for a in answers]
        for answers in status.differences
    ]
    return {"experts": experts, "differences": differences}


def print_experts(page: Page, study: Study, status: Status) -> None:
    if len(status.experts) > 1:
        lapses = _lapses(study, status)
        page.line("\nThe experts", "bold")
        head = ("name", "answers", "skips", "repeats that agree", "agreement", "scale", "")
        page.columns([head, *(_row(one, lapses.get(one.name)) for one in status.experts)], indent=2)
        page.paragraph(
            "Agreement is the share of the others' answers to the same questions that match this "
            "expert's. Scale says how large their numbers run; two numbers match if, allowing for "
            "that, they are within 0.1.",
            indent=2,
        )
    for sentence in on_set_aside(status):
        page.paragraph(sentence, style="yellow")
    if status.differences:
        page.line("\nWhere they differ most", "bold")
    for rank, answers in enumerate(status.differences, 1):
        rows = [
            ("" if index else f"{rank}.", inert(answer.by), inert(answer.sentence()))
            for index, answer in enumerate(answers)
        ]
        page.columns(rows, indent=2)


def _row(expert: ExpertStatus, lapse: float | None) -> tuple[str, ...]:
    repeats, likeness = expert.consistency.plain, expert.likeness
    notes = {
        "set aside": expert.ruling is not None,
        f"{expert.imported:,} imported": expert.imported > 0,
        "far from the others": likeness.is_out_of_line,
        "looks random": (lapse or 0) > _RANDOM and expert.answers >= _FEWEST,
    }
    return (
        inert(expert.name),
        f"{expert.answers:,}",
        f"{expert.skipped:,}",
        f"{repeats.agreed:,} of {repeats.repeats:,}" if repeats.repeats else "none yet",
        "no overlap"
        if expert.agreement is None
        else f"{100 * expert.agreement:.0f} % on {likeness.questions:,}",
        "" if expert.agreement is None else f"{likeness.scale:.2f}",
        ", ".join(note for note, applies in notes.items() if applies),
    )


def _lapses(study: Study, status: Status) -> dict[object, float]:
    """The share of each expert's answers that look random to the columns method's learner."""
    if study.method_name != "columns" or len(status.by) < 2:
        return {}
    return {name: expert.lapse for name, expert in study.metric().experts_.items()}
