"""The comparisons let an addition pass, and name each change that would break a user."""

import json
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Protocol

import pytest
import typer
from typer.main import get_command

from . import commands, names, page, protocol, reports, signatures
from .records import HERE, read


def parameters(text):
    return signatures.describe(eval(f"lambda {text}: None"))


@pytest.mark.parametrize(
    ("released", "current", "broken"),
    [
        ("a, b=1", "a, b=1, c=2, *, d=3", []),
        ("a, b", "a, b=1", []),
        ("a, /", "renamed", []),
        ("*, a=1, b=2", "b=2, a=1", []),
        ("a, b=1", "a", ["the parameter b is gone"]),
        ("a, b=1", "a, c=1", ["the parameter b is gone"]),
        ("a, b", "b, a", ["a is no longer argument number 1", "b is no longer argument number 2"]),
        ("a=1", "new=0, a=1", ["a is no longer argument number 1"]),
        ("a", "*, a", ["a is no longer argument number 1"]),
        ("a", "a, /", ["a can no longer be given by keyword"]),
        ("a", "a, b", ["the new parameter b is required"]),
        ("a", "a, *, b", ["the new parameter b is required"]),
        ("a=1", "a=2", ["the default of a was 1, and is 2"]),
        ("a=None", "a", ["the default of a was None, and is gone"]),
        ("a=min", "a=max", ["the default of a was min, and is max"]),
        ("*a", "b=1, *a", ["the new parameter b takes one of the *arguments"]),
        ("*a, **b", "*a", ["it no longer takes **arguments"]),
        ("*a, **b", "**b", ["it no longer takes *arguments"]),
    ],
)
def test_parameters(released, current, broken):
    assert [*signatures.breaks(parameters(released), parameters(current))] == broken


def changes(released, current):
    return [*names.breaks(names.describe(released), names.describe(current))]


class Base:
    def run(self, steps=1): ...

    @property
    def size(self): ...


class Inheriting(Base):
    def __init__(self, budget): ...


def test_a_class_may_hold_what_it_inherited():
    class Holding:
        def __init__(self, budget, seed=0):
            self.size, self.run, self.added = 0, Base().run, None

    current = names.describe(Holding, Holding(1))
    assert [*names.breaks(names.describe(Inheriting), current)] == []


def test_a_class_must_keep_its_members_and_their_kinds():
    class Changed:
        def __init__(self, budget, seed): ...
        def size(self): ...

    class Slower(Inheriting):
        def run(self, steps=2): ...

    assert changes(Inheriting, Changed) == [
        "the new parameter seed is required",
        "the member run is gone",
        "the member size has changed from attribute to method",
    ]
    assert changes(Inheriting, Slower) == ["in run, the default of steps was 1, and is 2"]


def test_fields_enum_members_constants_and_errors():
    @dataclass
    class Record:
        size: int

    class Pair(NamedTuple):
        a: int

    class Longer(NamedTuple):
        a: int
        b: int = 0

    colours = StrEnum("Colour", "RED BLUE")
    assert changes(colours, StrEnum("Colour", "RED GREEN BLUE")) == []
    assert changes(colours, StrEnum("Colour", {"RED": "rot"})) == [
        "the member RED has changed from 'red' to 'rot'",
        "the member BLUE is gone",
    ]
    assert changes(Record, lambda size: None) == ["the member size is gone"]
    assert changes(Pair, Longer) == ["unpacks to: ['a'] has become ['a', 'b']"]
    assert changes(-1, 2) == ["value: -1 has become 2"]
    errors = [type("Error", (base,), {}) for base in (ValueError, Exception)]
    assert changes(*errors) == ["it is no longer a ValueError"]
    assert [*names.breaks({}, names.look_up("submetric.no_such_name"))] == ["it is gone"]


def test_a_protocol_may_not_demand_more():
    class Asked(Protocol):
        def ask(self): ...

    class More(Asked, Protocol):
        def tell(self): ...

    assert changes(Asked, More) == ["the protocol demands tell, which a user's class lacks"]


Speed = StrEnum("Speed", "QUICK DEEP")


def command_line(**changed):
    """A command whose parameters are (annotation, default), and `...` is no default."""
    declared = {
        "file": (str, typer.Argument(...)),
        "speed": (Speed, typer.Option("quick")),
        "seed": (int, typer.Option(0, min=0)),
        "show": (list[str], typer.Option(None)),
    } | changed
    kept = {name: each for name, each in declared.items() if each}
    function = eval(f"lambda {', '.join(kept)}: None")
    function.__annotations__ = {name: kind for name, (kind, _) in kept.items()}
    function.__defaults__ = tuple(default for _, default in kept.values())
    app = typer.Typer(add_completion=False)
    app.command("go")(function)
    command = get_command(app)
    return commands.describe(command.context_class(command, info_name="go"))


@pytest.mark.parametrize(
    ("changed", "broken"),
    [
        ({"added": (int, typer.Option(1))}, None),
        ({"file": (str, typer.Argument("a default"))}, None),
        ({"seed": None, "renamed": (int, typer.Option(0, "--seed", "-s"))}, None),
        ({"speed": (StrEnum("Speed", "QUICK DEEP DEEPER"), typer.Option("quick"))}, None),
        ({"seed": None}, "--seed is gone"),
        ({"file": None}, "argument 1 is gone"),
        ({"added": (int, typer.Option(...))}, "--added is now required"),
        ({"added": (int, typer.Argument(...))}, "argument 2 is now required"),
        ({"seed": (int, typer.Option(1, min=0))}, "--seed had the default 0, and has 1"),
        ({"seed": (int, typer.Option(0, min=1))}, "--seed no longer takes 0"),
        ({"show": (str, typer.Option(None))}, "--show can no longer be repeated"),
        ({"file": (int, typer.Argument(...))}, "argument 1 took text, and takes int"),
        (
            {"speed": (StrEnum("Speed", "QUICK"), typer.Option("quick"))},
            "--speed has lost the choice deep",
        ),
    ],
)
def test_command_lines(changed, broken):
    found = [*commands.breaks(command_line(), command_line(**changed))]
    assert found == ([f"go: {broken}"] if broken else [])


def test_a_lost_command_or_claim():
    assert [*commands.breaks(command_line(), {})] == ["go: it is gone"]
    assert commands.run("list", "ilvento.lemma-1", "ilvento.lemma-99")[0] == 2


@pytest.mark.parametrize(
    ("current", "broken"),
    [
        ({"rows": [{"id": "b", "note": "text", "added": 1}]}, []),
        ({"rows": [{"name": "a", "note": None}]}, ["the key rows[].id is gone"]),
        ({"rows": [{"id": 1, "note": None}]}, ["rows[].id held text, and holds number"]),
        ({"rows": [{"id": None, "note": None}]}, ["rows[].id held text, and holds null"]),
    ],
)
def test_reports(current, broken):
    released = reports.describe([{"rows": [{"id": "a", "note": None}]}])
    assert [*reports.breaks(released, reports.describe([current]))] == broken


def test_requests():
    released = {"GET /": 200, "POST /undo token=...": 303}
    assert [*page.breaks(released, released | {"GET /help": 200})] == []
    assert [*page.breaks(released, {"GET /": 404, "POST /undo id=...": 303})] == [
        "GET /: the status was 200, and is 404",
        "POST /undo token=...: the page no longer makes this request",
    ]


@pytest.mark.parametrize(
    ("role", "old", "new", "complaint"),
    [
        ("replay", '"representative"', '"r"', "r changed"),
        ("replay", '"of"', '"about"', '"of"'),
        ("replay", '"ordering"', '"order"', '"ordering"'),
        ("relay", '"of"', '"about"', "which the release could not answer"),
        ("relay", '"ordering"', '"order"', "the adapter's result lacks order"),
    ],
)
def test_a_protocol_that_had_other_keys_is_noticed(role, old, new, complaint, tmp_path):
    task, file = "ilvento.alg-3", tmp_path / "exchanges.json"
    exchange = read(HERE / "4cdfcbe", "exchanges")["ties"][task]
    file.write_text(json.dumps({"ties": {task: exchange}}).replace(old, new))
    status, output = protocol.conform(role, file, "ties", [task])
    assert status == 1
    assert complaint in output
