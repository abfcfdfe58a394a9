"""`submetric check --metric FILE`."""

import textwrap
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from rich.console import Console
from rich.text import Text

from submetric_app.reading.matrix import read_matrix
from submetric_checks.own_matrix.description import Paragraph, describe_outcomes, describe_setting
from submetric_checks.own_matrix.errors import MatrixError, quoted
from submetric_checks.own_matrix.outcomes import run_algorithm
from submetric_checks.own_matrix.relaxed.arbiters import Answering
from submetric_checks.own_matrix.relaxed.precision import choose_precision, require_share
from submetric_checks.own_matrix.relaxed.rater import make_rater
from submetric_checks.own_matrix.relaxed.running import run_relaxed
from submetric_checks.own_matrix.relaxed.trial import RelaxedAlgorithm
from submetric_checks.own_matrix.report import as_json
from submetric_checks.own_matrix.representatives import draw, look_up
from submetric_checks.own_matrix.selection import select_algorithms
from submetric_checks.own_matrix.trial import Setting
from submetric_checks.own_matrix.triangles import survey_triangles

_WIDTH = 80
_ALPHA = 0.1


def check_matrix(
    path: Path,
    *,
    claim_ids: set[str] | None,
    alpha: float | None,
    representatives: int | None,
    named: list[str],
    seed: int,
    alpha_l: float | None,
    alpha_h: float | None,
    answers: Path | None,
    margin: float | None,
) -> tuple[bool, dict[str, object]]:
    """Print an account of the algorithms on the matrix; return the verdict and the JSON report.

    Raises ReadingError for a file, and MatrixError for an option, that cannot be used.
    """
    out, err = Console(), Console(stderr=True)
    remarks: list[str] = []

    def remark(sentence: str) -> None:
        remarks.append(sentence)
        _print(err, [Paragraph(sentence, "Note: ")])

    require_share("--alpha", alpha)
    precision = choose_precision(alpha_l, alpha_h)
    require_share("--margin", margin)
    if answers is None and margin is not None:
        raise MatrixError("--margin is a rater's, so it needs --answers FILE")
    algorithms = select_algorithms(claim_ids, answers is not None, remark)
    if answers is not None and alpha is not None:
        remark("--alpha is ignored, since a rater's error is set by --alpha-h.")
    if named and representatives is not None:
        remark("--representatives is ignored, since --representative names them.")
    matrix = read_matrix(path, remark)
    chosen = look_up(matrix.names, named) if named else draw(matrix.size, representatives, seed)
    rater = None
    if answers is not None:
        name = answers.name
        rated = read_matrix(answers, lambda sentence: remark(f"{quoted(name)}: {sentence}"))
        rater = make_rater(name, rated, matrix, precision, margin, remark)
        del rated  # the rater holds a scaled copy
    with _progress(err, "Checking every triangle"):
        triangles = survey_triangles(matrix.scaled)
    alpha = _ALPHA if alpha is None else alpha
    setting = Setting(matrix, triangles, chosen, alpha, Answering(precision, seed, rater))
    _print(out, describe_setting(setting, path.name, None if named else seed))
    outcomes = []
    for algorithm in algorithms:
        with _progress(err, algorithm.title):
            if isinstance(algorithm, RelaxedAlgorithm):
                outcomes.append(run_relaxed(algorithm, setting))
            else:
                outcomes.append(run_algorithm(algorithm, setting))
    _print(out, describe_outcomes(setting, outcomes))
    return all(outcome.ok for outcome in outcomes), as_json(setting, outcomes, remarks, seed)


def _progress(console: Console, step: str) -> AbstractContextManager[object]:
    return console.status(step, spinner="line") if console.file.isatty() else nullcontext()


def _print(console: Console, paragraphs: Iterable[Paragraph]) -> None:
    for paragraph in paragraphs:
        # A name that the terminal cannot encode is escaped, rather than ending the run.
        text = paragraph.text.encode(console.encoding, "backslashreplace").decode(console.encoding)
        wrapped = Text(
            textwrap.fill(
                text,
                _WIDTH,
                initial_indent=paragraph.label,
                subsequent_indent=" " * len(paragraph.label),
                break_on_hyphens=False,
            )
        )
        if paragraph.ok is not None:
            wrapped.stylize("green" if paragraph.ok else "bold red", 0, len(paragraph.label))
        console.print(wrapped, soft_wrap=True)
