"""Behaviour that all commands share."""

import io
import sys
from copy import copy
from typing import Any

import typer
from typer.core import TyperGroup

from submetric_app.cli.ending import supervise
from submetric_app.cli.messages import refuse
from submetric_app.cli.streams import UnreadableInputError
from submetric_app.reading.messages import ReadingError
from submetric_checks.own_matrix.errors import MatrixError
from submetric_checks.suite.own.files import OwnClaimsError
from submetric_checks.suite.selection import UnknownClaimError
from submetric_checks.suite.workers import WorkersError

#: Any command may raise these. The user then gets the message, and exit status 2.
_BAD_INPUT = (
    MatrixError,
    OwnClaimsError,
    ReadingError,
    UnknownClaimError,
    UnreadableInputError,
    WorkersError,
)

#: A context or a command of click, which is a package under older typers and a private copy since.
_Click = Any


class Program(typer.Typer):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """With no arguments it is the whole process, as in a script that an installer wrote."""
        if not args and not kwargs:
            supervise(super().__call__)
        return super().__call__(*args, **kwargs)


class Commands(TyperGroup):
    def parse_args(self, ctx: _Click, args: list[str]) -> list[str]:
        _refuse_repeats(self, args, None)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: _Click) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack a letter of a name
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except _BAD_INPUT as error:
            refuse(str(error))
        except (EOFError, BrokenPipeError, typer.Abort) as error:  # typer would exit 1 for these
            raise RuntimeError(repr(error)) from error


def _refuse_repeats(command: _Click, words: list[str], parent: _Click) -> None:
    """Refuse an option that takes one value but is given two. The parser would keep the last."""
    context = command.context_class(
        command, parent, resilient_parsing=True, **command.context_settings
    )
    parser = command.make_parser(context)
    singles = [copy(option) for option in command.params if _takes_one_value(option)]
    for option in singles:
        option.multiple = True
        option.add_to_parser(parser, context)
    values, rest, _ = parser.parse_args(list(words))
    for option in singles:
        if (count := len(set(values.get(option.name, ())))) > 1:
            refuse(f"{option.opts[0]} is given {count} values, but takes one; run once for each")
    if rest and (below := getattr(command, "commands", {}).get(rest[0])):
        _refuse_repeats(below, rest[1:], context)


def _takes_one_value(parameter: _Click) -> bool:
    return parameter.param_type_name == "option" and not (parameter.multiple or parameter.count)
