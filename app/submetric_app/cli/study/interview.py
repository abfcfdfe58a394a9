"""Putting a study's questions to a person at a terminal, or to lines of piped input."""

import sys
from contextlib import suppress

import typer

from submetric.ruler.questions import Kind
from submetric.study import SCALE, Prompt, Study, StudyError
from submetric.study.answers import SKIP, Reply, read_reply, require_reply
from submetric.study.wording import wording_of
from submetric_app.cli.interrupts import expect_ctrl_c
from submetric_app.cli.messages import inert, remark
from submetric_app.cli.streams import stop_if_unheard
from submetric_app.cli.study.options import why_none_left
from submetric_app.cli.terminal import Page
from submetric_app.page import introduction
from submetric_app.page.desk import Desk
from submetric_app.page.lineup import Cell, line_up
from submetric_checks.engines.evidence import counted

_UNDO, _QUIT = "undo", "quit"
_ALWAYS = {"s": SKIP, "u": _UNDO, "q": _QUIT}
_COMPARING = {"1": "first", "2": "second", "t": "too-close"}
_ARROWS = {"\x1b[d": "1", "\x1b[c": "2", "\x1bod": "1", "\x1boc": "2", "àk": "1", "àm": "2"}
_NUMBER_STARTS = ("0", ".", ",")
_LONGEST_LINE = 1_000
_QUESTIONS = {
    "pair": ("AB", "How far apart are A and B?", "a number from 0 to 1"),
    "triplet": ("ABC", "Who is more like B?", "[1] A  [2] C  [t] too close to call"),
    "quad": ("ABCD", "Which pair is more alike?", "[1] A, B  [2] C, D  [t] too close to call"),
}


def interview(desk: Desk) -> None:
    study = desk.study
    page, status = Page(), study.status()
    if status.simulation is not None:
        remark(
            "Your first answer starts the real study. The "
            f"{counted(status.answered, 'simulated answer')} will stay in the file, but be set "
            "aside."
        )
    expect_ctrl_c()
    _introduce(wording_of(study).task, desk.is_new(), page)
    with suppress(KeyboardInterrupt, EOFError):
        while _turn(desk, page):
            pass
    progress = desk.progress()
    page.line()
    skipped = f" Skipped: {progress.skipped:,}." if progress.skipped else ""
    page.line(f"Answers saved: {progress.answers:,}.{skipped}")
    if progress.left:
        page.line(
            f"That leaves about {counted(progress.left, 'question')}. Run this again to go on."
        )
    else:
        page.line(f"No question is left: {why_none_left(study.status().spent, study.budget)}.")


def _introduce(task: str, is_new: bool, page: Page) -> None:
    for line in f"Task: {task}".splitlines() if task else []:
        page.paragraph(inert(line), style="bold")
    if is_new:
        page.paragraph(introduction.OPENING)
        page.line()
        page.paragraph(introduction.EXAMPLE)
        page.columns(introduction.RUNNERS.items(), indent=2)
        page.paragraph(introduction.LESSON)
        page.line()
        page.paragraph(introduction.CLOSING)


def _turn(desk: Desk, page: Page) -> bool:
    """Ask once, and say whether to go on."""
    progress, prompt = desk.progress(), desk.prompt()
    if prompt is None and not (progress.can_undo and sys.stdin.isatty()):
        return False
    page.line()
    if prompt is None:
        page.line("That was the last question.  [u] undo  [q] quit")
    else:
        heading = f"Question {progress.answered + 1:,}: about {progress.left:,} left"
        if desk.is_own:
            heading += " for the panel"
        if desk.shows_resolved:
            heading += f", {int(100 * progress.resolved)}% of the distance resolved"
        page.line(heading, "bold")
        _show(desk.study, prompt, page)
    stop_if_unheard()
    reply = _listen(None if prompt is None else prompt.kind)
    if reply == _QUIT:
        return False
    if reply == _UNDO and not progress.can_undo:
        remark(
            "The last answer is not yours." if progress.answered else "There is no answer to undo."
        )
    elif reply == _UNDO and desk.undo(progress.token):
        remark("The last answer is withdrawn.")
    elif reply == _UNDO or prompt is None or not desk.submit(prompt.token, reply):
        remark("The study moved on in another window, so that did not count.")
    return True


def _show(study: Study, prompt: Prompt, page: Page) -> None:
    lineup = line_up(study.people, prompt, wording_of(study))
    letters, question, keys = _QUESTIONS[lineup.shape]
    # The differences come last, so that they are on the screen with the question.
    shown = lineup.alike | lineup.rows
    rows = [[inert(column), *map(_marked, cells)] for column, cells in shown.items()]
    page.columns([["(* differs)", *(f"  {letter}" for letter in letters)], *rows], indent=2)
    page.line(question, "bold")
    if prompt.kind == "real":
        page.columns([(f"{value:g}", words) for value, words in SCALE], indent=2)
    page.line(f"{keys}  [s] skip  [u] undo  [q] quit")


def _marked(cell: Cell) -> str:
    return f"{'*' if cell.differs else ' '} {inert(cell.text) or '(missing)'}"


def _listen(kind: Kind | None) -> Reply:
    """A command, or a reply to the question if there is one. Anything else is asked again."""
    is_comparison = kind in ("triplet", "quad")
    keys = _ALWAYS | _COMPARING if is_comparison else _ALWAYS
    while True:
        if kind != "real" and sys.stdin.isatty():
            key = typer.getchar().lower()
            if not key:
                raise EOFError
            if (reply := keys.get(_ARROWS.get(key, key))) and (kind or reply != SKIP):
                typer.echo(f"> {reply}")
                return reply
            if key.startswith(_NUMBER_STARTS):
                _pass_over_number(key)
            if key.strip():
                remark(f"Press {'1, 2, t, s, ' * is_comparison}u or q.")
        elif typed := _read_line():
            if typed in keys or typed in keys.values():
                return keys.get(typed, typed)
            with suppress(ValueError):
                return require_reply(read_reply(typed), kind or "real")
            choices = "1, 2, t" if is_comparison else "a number from 0 to 1"
            remark(f"{typed[:20]!r} is no answer to this question; give {choices}, s, u or q.")


def _pass_over_number(typed: str) -> None:
    """Someone who takes a comparison for a distance types 0.25, whose 2 must not choose a side."""
    remark("No distance is asked for here. Press Enter to go on.")
    while typed and typed[-1] not in "\r\n":
        typed = typer.getchar()


def _read_line() -> str:
    if sys.stdin.isatty():
        typer.echo("Type it, then Enter: ", nl=False)
    line = typer.get_binary_stream("stdin").readline(_LONGEST_LINE + 1)
    if not line:
        raise EOFError
    if len(line) > _LONGEST_LINE:
        raise StudyError(f"a line is over {_LONGEST_LINE:,} bytes; give one answer on each line")
    return line.decode("utf-8-sig", "replace").strip().lower()
