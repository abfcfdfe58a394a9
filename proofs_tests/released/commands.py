"""The installed `submetric` program: running it, and comparing its arguments and flags."""

import io
import os
import runpy
import shutil
import signal
import sys
import sysconfig
from contextlib import redirect_stderr, redirect_stdout, suppress
from enum import EnumType
from functools import cache
from typing import Literal, get_args, get_origin
from unittest.mock import DEFAULT, patch

from typer.core import TyperGroup
from typer.utils import get_params_from_function

from .signatures import literal

PROGRAM = shutil.which("submetric", path=sysconfig.get_path("scripts"))


@cache
def _parser():
    """The context in which the program begins to parse. It is stopped there.

    A program may take over the streams and signals of its process, so it is given stand-ins.
    """
    with (
        patch.object(TyperGroup, "parse_args", autospec=True, side_effect=SystemExit) as parse,
        patch.multiple(sys, argv=["submetric", "list"], stdin=sys.stdin, excepthook=DEFAULT),
        patch.multiple(signal, signal=DEFAULT, set_wakeup_fd=DEFAULT),
        patch.dict(os.environ),
        redirect_stdout(sys.stdout),
        redirect_stderr(sys.stderr),
        suppress(SystemExit),
    ):
        runpy.run_path(PROGRAM, run_name="__main__")
    return parse.call_args.args[1]


def run(*arguments):
    """The exit status and all the output. It runs in this process, to load the libraries once."""
    output, status = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True), 0
    command = _parser().command
    with redirect_stdout(output), redirect_stderr(output):
        try:
            command.main([*map(str, arguments)], "submetric")
        except SystemExit as end:
            status = end.code or 0
    return status, output.buffer.getvalue().decode()


def installed():
    return describe(_parser())


def describe(context):
    """An argument is known by its position and an option by each of its flags, as to a user."""
    command, position = context.command, 0
    declared = get_params_from_function(command.callback) if command.params else {}
    inputs = {flag: {"takes": "nothing"} for flag in context.help_option_names}
    for parameter in command.params:
        keys = [*parameter.opts, *parameter.secondary_opts]
        if parameter.param_type_name == "argument":
            position += 1
            keys = [f"argument {position}"]
        inputs |= dict.fromkeys(keys, _describe_input(parameter, declared[parameter.name]))
    found = {context.command_path: inputs}
    for name in command.list_commands(context) if isinstance(command, TyperGroup) else ():
        below = command.get_command(context, name)
        found |= describe(below.context_class(below, context, name, **below.context_settings))
    return found


def _describe_input(parameter, declared):
    """Types and limits come from the declaration, as typer's versions hold them differently."""
    kind, is_flag = declared.annotation, getattr(parameter, "is_flag", False)
    while get_args(kind) and get_origin(kind) is not Literal:  # to the X of `list[X] | None`
        kind = get_args(kind)[0]
    choices = [each.value for each in kind] if isinstance(kind, EnumType) else [*get_args(kind)]
    number = kind.__name__ if kind in (int, float) else None
    has_default = not (parameter.required or is_flag or parameter.default is None)
    limits = declared.default
    facts = {
        "takes": "nothing" if is_flag else number or ("choice" if choices else "text"),
        "choices": choices or None,
        "any case": True if choices and not getattr(limits, "case_sensitive", True) else None,
        "required": parameter.required or None,
        "repeats": parameter.multiple or parameter.nargs == -1 or None,
        "default": literal(parameter.default) if has_default else None,
        "min": getattr(limits, "min", None),
        "max": getattr(limits, "max", None),
    }
    return {key: fact for key, fact in facts.items() if fact is not None}


def breaks(released, current):
    """A sentence for each change that would break a command line."""
    for command, inputs in released.items():
        if command not in current:
            yield f"{command}: it is gone"
            continue
        for key, new in current[command].items():
            if new.get("required") and not inputs.get(key, {}).get("required"):
                yield f"{command}: {key} is now required"
        for key, old in inputs.items():
            changes = _changes(old, current[command].get(key))
            yield from (f"{command}: {key} {change}" for change in changes)


def _changes(old, new):
    if new is None:
        yield "is gone"
        return
    if old["takes"] != new["takes"] and (old["takes"], new["takes"]) != ("int", "float"):
        yield f"took {old['takes']}, and takes {new['takes']}"
    for choice in old.get("choices", ()):
        if choice not in new.get("choices", ()):
            yield f"has lost the choice {choice}"
    if old.get("any case") and not new.get("any case"):
        yield "now minds upper and lower case"
    if old.get("repeats") and not new.get("repeats"):
        yield "can no longer be repeated"
    if not old.get("required") and old.get("default") != new.get("default"):
        yield f"had the default {old.get('default')}, and has {new.get('default')}"
    if "min" in old and new.get("min", old["min"]) > old["min"]:
        yield f"no longer takes {old['min']}"
    if "max" in old and new.get("max", old["max"]) < old["max"]:
        yield f"no longer takes {old['max']}"
