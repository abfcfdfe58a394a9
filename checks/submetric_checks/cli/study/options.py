"""What the commands of a study share: arguments, remarks, refusals, and inert text."""

import getpass
import os
import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, NoReturn, TextIO

import typer

StudyFile = Annotated[
    Path, typer.Argument(metavar="STUDY", help="The study's file, such as loans.study.")
]
By = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Who answers. The default is your login name."),
]

_FEWEST_EACH = 5
_MOVES_TEXT = frozenset(["LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"])


def who(by: str | None) -> str:
    if by is not None:
        return by
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"


def remark_on_budget(budget: int, people: int, remedy: str) -> None:
    if budget < _FEWEST_EACH * people:
        remark(
            f"A budget of {budget:,} is small for {people:,} people, and may leave most pairs "
            f"undetermined. It takes about {_FEWEST_EACH} questions to place each person. {remedy}"
        )


def why_none_left(answered: int, budget: int) -> str:
    if answered >= budget:
        return f"the budget of {budget:,} is spent; `submetric study extend` raises it"
    return "the ruler has nothing more to ask about these people"


def inert(text: str) -> str:
    r"""A user's text on one line, with whatever a terminal would obey written as an escape.

    >>> print(inert("Zoë\n\x1b[31m[bold]"))
    Zoë\n\x1b[31m[bold]
    """
    return "".join(repr(c)[1:-1] if _is_control(c) else c for c in text)


def remark(sentence: str) -> None:
    typer.echo(inert(sentence), err=True)


def refuse(message: str) -> NoReturn:
    typer.echo("\n".join(map(inert, f"Error: {message}".split("\n"))), err=True)
    raise typer.Exit(2)


@contextmanager
def refusing() -> Iterator[None]:
    """Turn a StudyError into its message and exit status 2."""
    from submetric.study import StudyError

    try:
        yield
    except StudyError as error:
        refuse(str(error))


def require_output(path: Path, *inputs: Path) -> None:
    """Refuse to write over an input or over any study, before the work is done."""
    from submetric.study.storage import is_study

    if not os.path.isdir(path.parent):
        refuse(f"cannot write {path}: there is no folder {path.parent}")
    for kept in inputs:
        both_exist = os.path.exists(path) and os.path.exists(kept)
        names = (os.path.realpath(kept), f"{os.path.realpath(kept)}-journal")
        if os.path.realpath(path) in names or (both_exist and path.samefile(kept)):
            refuse(f"writing {path} would overwrite {kept}; name another file")
    if is_study(path):
        refuse(f"writing {path} would overwrite a study; name another file")


def require_earlier(path: Path, start: str, *suffixes: str) -> None:
    """Refuse to replace a file unless it starts as this output does, or has one of its suffixes.

    Any other may be the people, a matrix or scores, whatever it is called by now.
    """
    with suppress(OSError):  # writing will say what is wrong
        if path.is_file() and path.suffix.lower() not in suffixes:
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                if file.read(len(start)) not in ("", start):
                    refuse(f"{path} exists, and is not an earlier export; name another file")


@contextmanager
def written(path: Path) -> Iterator[TextIO]:
    """A text file that takes the place of any earlier one only when it is whole."""
    try:
        if path.exists() and not path.is_file():  # a pipe, such as /dev/stdout
            with path.open("w", encoding="utf-8", newline="") as file:
                yield file
            return
        target = path.resolve()
        with TemporaryDirectory(dir=target.parent, prefix=".submetric-") as folder:
            draft = Path(folder, "draft")
            with draft.open("w", encoding="utf-8", newline="") as file:
                yield file
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        refuse(f"cannot write {path}: {error.strerror}")


def _is_control(character: str) -> bool:
    return (
        unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")
        or unicodedata.bidirectional(character) in _MOVES_TEXT
    )
