"""What `adapter` takes and what it refuses."""

import json

import pytest
from typer.testing import CliRunner

from submetric_app.cli.app import app


def adapter(*messages):
    lines = (m if isinstance(m, str) else json.dumps(m) for m in messages)
    return CliRunner().invoke(app, ["adapter"], input="".join(f"{line}\n" for line in lines))


def test_the_adapter_takes_any_number_and_ignores_unknown_keys_and_tasks():
    task = {"task": "ilvento.alg-1", "size": 2, "representative": 1, "alpha": 0.1, "note": "x"}
    result = adapter({"task": "later"}, task, {"answer": 0.3, "note": "y"})
    assert result.exit_code == 0
    assert list(map(json.loads, result.stdout.splitlines())) == [
        {"unsupported": True},
        {"ask": "real", "of": [1, 0]},
        {"result": {"labels": [0.3, 0]}},
    ]


def test_the_adapter_ignores_a_byte_order_mark_and_the_keys_of_other_tasks():
    task = {"task": "ilvento.alg-9", "size": 1, "representative": 0, "alpha_h": "x", "below": 7}
    result = adapter("\ufeff" + json.dumps(task))
    assert (result.exit_code, json.loads(result.stdout)) == (0, {"result": {"labels": [0]}})


TWO = {"task": "ilvento.alg-1", "size": 2, "representative": 0, "alpha": 0.5}
VOTE = {"task": "ilvento.def-10", "thresholds": [0, 0.5], "below": [0, 1]}
LEARNER = {"size": 2, "thresholds": [0, 0.5], "b": 0.75, "epsilon": 0.5, "delta": 0.75}
GROUPS = {
    "task": "tsepenekas.alg-simple",
    "size": 2,
    "groups": [0, 1],
    "distances": [[0, None], [None, 0]],
    "delta": 0.75,
    "symmetric": True,
}


def task(number, told, **more):
    return {**told, "task": f"ilvento.alg-{number}", **more}


def answers(*values):
    return [{"answer": value} for value in values]


@pytest.mark.parametrize(
    ("messages", "complaint"),
    [
        (["hello"], "not JSON: hello\n"),
        ([{"size": 1}], '"task" is missing'),
        ([{"task": "ilvento.alg-3", "size": 1}], '"representative" is missing'),
        ([{**TWO, "alpha": 2}], "alpha"),
        ([{**TWO, "size": True}], "size must be a finite number"),
        ([{**TWO, "representative": 2}], "no such individual"),
        ([task(4, TWO, ordering=[0])], "ordering must have 2 entries"),
        ([task(5, TWO, orderings=[[0, 0]])], "nobody twice"),
        ([task(11, LEARNER, sample=[5], representatives=[0], alpha_h=0.1)], "sample[0] is 5"),
        ([task(12, LEARNER)], '"alpha_h" is missing'),
        ([{**VOTE, "below": ["0", "0"]}], 'below[0] is "0"'),
        ([{**VOTE, "below": [0, 7]}], "below[1] is 7"),
        ([{**VOTE, "below": [0]}], "below must have 2 entries"),
        ([{**VOTE, "thresholds": [0.5, 0.1]}], "rise strictly from 0"),
        ([{**GROUPS, "symmetric": "false"}], "symmetric is"),
        ([{**GROUPS, "groups": [1, 1]}], "none left out"),
        ([{**GROUPS, "distances": [[-1, None], [None, 0]]}], "distances[0][0] must be 0 or more"),
        ([TWO], "the input closed"),
        ([TWO, *answers("far")], "finite number"),
        ([TWO, *answers(1.5)], "must be from 0 to 1"),
        ([task(3, TWO, size=3), *answers(-1)], "triplet answer is -1"),
        ([task(9, TWO), *answers(7)], "must be 1, 0 or -1"),
        ([task(6, LEARNER), *answers(["0", "0"])], "a bit is"),
        ([task(7, LEARNER, representatives=[0]), *answers([[0, 1]])], "must have 2 entries"),
        ([task(8, LEARNER), *answers([0, -1])], "no such individual"),
        ([task(2, LEARNER, remap_to=1), *answers([0, 0], 1.5)], "a whole number"),
        ([GROUPS, *answers([1])], "must be in group 0"),
        ([GROUPS, *answers([0], [1], -1)], "oracle answer must be 0 or more"),
    ],
)
def test_the_adapter_refuses_bad_input(messages, complaint):
    result = adapter(*messages)
    assert result.exit_code == 2
    assert complaint in result.stderr
    assert "result" not in result.stdout
