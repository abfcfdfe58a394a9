"""A user's file of claims, for the tests to vary."""

import json
from pathlib import Path

from typer.testing import CliRunner

from submetric_app.cli.app import app

MINE = """\
from submetric_checks.kit import *

def halve(x):
    return x / 2

HALF = Claim(
    id="mine.half",
    title="a half is smaller",
    statement="x / 2 <= x.",
    clauses=(Clause("is_smaller", Subject.CODE, "It is at most x."),),
    uses=("ilvento.def-4",),
)

@checks(HALF, Mutant("adds a little", halve=Edit("x / 2", "x / 2 + 1 / 64")))
def is_smaller(halve=halve):
    def theorem(given):
        x = given.unit("x")
        return Verdict(halve(x) <= x)
    return [Prove(theorem)]
"""


def varied(*pairs, text=MINE):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def submetric(*words):
    """In this process, unless the words choose workers."""
    alone = [] if {"--jobs", "--scheduler", "list"} & {*words} else ["--jobs", "1"]
    result = CliRunner().invoke(app, [*map(str, words), *alone], catch_exceptions=False)
    result.said = " ".join(result.output.split())
    return result


def report_of(*words):
    result = submetric("check", *words, "--json", "report.json")
    assert result.exit_code in (0, 1), result.output
    return json.loads(Path("report.json").read_text())
