"""Remarks and refusals on standard error, and text that a terminal cannot mistake for commands."""

import unicodedata
from typing import NoReturn

import typer

_MOVES_TEXT = frozenset(["LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"])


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


def _is_control(character: str) -> bool:
    return (
        unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")
        or unicodedata.bidirectional(character) in _MOVES_TEXT
    )
