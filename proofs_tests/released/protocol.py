"""The protocol, from both ends: `conform` with the stand-in, and `adapter` by itself."""

import json
import subprocess
import sys
from itertools import cycle
from pathlib import Path

from . import commands

#: The cases to record, by name. Between them they hold every task and every kind of question.
CASES = {
    "ties": ["ilvento.alg-1", "ilvento.alg-3", "ilvento.alg-4", "ilvento.alg-5", "ext.ruler"],
    "on-a-threshold": [f"ilvento.alg-{number}" for number in (2, 6, 7, 8)],
    "few-groups": [f"ilvento.alg-{number}" for number in (9, 10, 11, 12)],
    "two-digit-scores": ["ilvento.def-10"],
    "on-the-radius": ["tsepenekas.alg-simple", "tsepenekas.alg-1"],
    "budget-20": ["ext.ruler"],
}

_RULER = {"task": "ext.ruler", "size": 3}
_GROUPS = {"size": 2, "groups": [0, 1], "distances": [[0, None], [None, 0]], "symmetric": True}
#: What those cases leave out: an input, and for each kind of question its answers, in a cycle.
OTHER_INPUTS = {
    "a budget with representatives, and skips": [
        _RULER | {"budget": 9, "representatives": [0], "alpha": 0.25, "matrix": True},
        {"real": [None], "triplet": [None], "quad": [None]},
    ],
    "a relaxed arbiter": [
        _RULER | {"representatives": [0], "alpha": 0.25, "alpha_h": 0.125},
        {"real": [0.5], "triplet": [-1], "quad": [-1]},
    ],
    "an arbiter who errs": [
        _RULER | {"budget": 20, "flip": 0.0625, "noise": 0.03125, "matrix": True},
        {"real": [0.5], "triplet": [-1], "quad": [-1]},
    ],
    "answers that contradict each other": [
        _RULER | {"size": 5, "representatives": [0, 1, 2], "alpha": 0.015625},
        {"real": [0.125, 1], "triplet": [1], "quad": [1]},
    ],
    "a dilation": [
        {"task": "tsepenekas.alg-1", **_GROUPS, "delta": 0.5, "epsilon": 0.125, "dilation": 2},
        {"oracle": [0.5]},
    ],
    "a task that it does not know": [{"task": "no.such-task"}, {}],
}


def conform(role, file, case, tasks):
    """The exit status and the output of `conform`, on the stand-in."""
    program = [sys.executable, Path(__file__).with_name("stand_in.py"), role, file, case]
    program += [commands.PROGRAM, "adapter"] * (role != "replay")
    selection = [word for task in tasks for word in ("--task", task)]
    return commands.run("conform", *selection, "--case", case, "--timeout", 120, "--", *program)


def last_messages(inputs):
    """What the adapter ends each case with, by the names in `inputs`."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([commands.PROGRAM, "adapter"], **pipes) as adapter:

        def reply_to(message):
            print(json.dumps(message), file=adapter.stdin, flush=True)
            line = adapter.stdout.readline()
            assert line, f"the adapter stopped at {message}"
            return json.loads(line)

        ends = {}
        for name, (opening, answers) in inputs.items():
            message, next_of = reply_to(opening), {kind: cycle(answers[kind]) for kind in answers}
            while "ask" in message:
                if message["ask"] == "draw":  # each group has one member, of its own number
                    message = reply_to({"answer": [message["group"]] * message["count"]})
                else:
                    message = reply_to({"answer": next(next_of[message["ask"]])})
            ends[name] = message
    return ends
