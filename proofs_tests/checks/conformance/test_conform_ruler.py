"""The task ext.ruler: what `conform` accepts and rejects, and what `adapter` serves."""

import json
import re
import subprocess
import sys
from math import comb, sqrt
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest
from typer.testing import CliRunner

from submetric import SimulatedArbiter
from submetric_app.cli.app import app
from submetric_checks.conformance.dialogue import Dialogue
from submetric_checks.conformance.questions import Questions
from submetric_checks.conformance.running import run_task
from submetric_checks.conformance.tasks.ruler import (
    FALSE_ALARM,
    MAY_MISS,
    ROUNDS,
    TASKS,
    _share_missed,
    misses_too_often,
)
from submetric_checks.testing import assert_conforms

(TASK,) = TASKS
CASES = TASK.named_cases(0)


def port(ask, size, representatives=(0,), alpha=1 / 16, budget=None, flip=0, noise=0, matrix=False):
    """The protocol page's sketch. Under errors it trusts only numbers, and averages them."""
    left = {"all": budget, "real": budget // 20} if budget is not None else {}
    marks, ends = [], np.zeros((2, len(representatives), size))

    def spend(*kinds):
        if all(left.get(kind, 1) for kind in kinds):
            left.update({kind: left[kind] - 1 for kind in kinds if kind in left})
            return True
        return False

    def interval(r, u):
        low, high, numbers = 0, int(r != u), []
        while high - low > alpha:
            inside = [] if flip or noise else [mark for mark in marks if low < mark[0] < high]
            if inside and spend("all"):
                value, pair = min(inside, key=lambda mark: abs(2 * mark[0] - low - high))
                low, high = (low, value) if ask.is_closer_pair(r, u, *pair) else (value, high)
            elif spend("all", "real"):
                numbers.append(ask.distance(r, u))
                reach = 2 * noise / sqrt(len(numbers))
                low, high = (min(1, max(0, fmean(numbers) + x)) for x in (-reach, reach))
                marks.append((low, (r, u)))
            else:
                break
        return low, high

    for i, r in enumerate(representatives):
        ends[:, i] = np.transpose([interval(r, u) for u in range(size)])
    gaps = (ends[0][:, :, None] - ends[1][:, None]).max(axis=0)
    lower = np.maximum(0, np.maximum(gaps, gaps.T))
    return {
        "representatives": representatives,
        "lower": ends[0],
        "upper": ends[1],
        "distances": lower,
    }


def changed(**changes):
    def function(ask, **inputs):
        result = port(ask, **inputs)
        return result | {key: change(result[key]) for key, change in changes.items()}

    return function


def told_that(**lies):
    """The port, but with another value for each of these inputs that it is given."""
    return lambda ask, **inputs: port(
        ask, **{k: lies.get(k, lambda v: v)(v) for k, v in inputs.items()}
    )


def nobody_for_a_small_budget(ask, **inputs):
    if inputs.get("budget", 20) >= 20:
        return port(ask, **inputs)
    zeros = np.zeros((inputs["size"],) * 2)
    return {"representatives": [], "lower": [], "upper": [], "distances": zeros}


@pytest.mark.parametrize(
    "function",
    [
        port,
        nobody_for_a_small_budget,
        told_that(representatives=lambda chosen: chosen[::-1]),
        changed(distances=lambda lower: lower + 0.05),
    ],
)
def test_other_legal_rulers_pass(function):
    assert_conforms("ext.ruler", function, seed=1)


def compares_too_much(ask, **inputs):
    for _ in range(inputs.get("budget", 0)):
        ask.is_closer(0, 0, 0), ask.is_closer_pair(0, 0, 0, 0)
    return port(ask, **inputs)


def idle_under_errors(ask, **inputs):
    return port(ask, **inputs | ({"budget": 0} if "budget" in inputs and "flip" in inputs else {}))


@pytest.mark.parametrize(
    ("function", "case", "complaint"),
    [
        (changed(lower=lambda low: low + 1e-9 * (low < 0.5)), "shuffled", "no interval|but it is"),
        (changed(upper=lambda high: high + (high == 1)), "two", r"no interval within \[0, 1\]"),
        (told_that(alpha=lambda alpha: alpha + 1e-6), "just-over-alpha", "wider than alpha"),
        (told_that(representatives=lambda chosen: chosen[:1]), "ties", "must be those given"),
        (told_that(budget=lambda budget: budget + 1), "budget-39", "2 of them real"),
        (compares_too_much, "one-with-a-budget", "asked 40 questions"),
        (told_that(budget=lambda budget: 0), "kept", "half the distance for 0.0%"),
        (idle_under_errors, "flip-and-noise", "half the distance for 0.0%"),
        (changed(distances=lambda lower: lower * 0.99), "two", "from the lower bound"),
        (changed(distances=lambda lower: lower + 0.051), "budget-0", "plus 0.05"),
        (changed(distances=lambda lower: lower + 1), "errors-one", "the upper bound"),
        (told_that(flip=lambda flip: 0), "flip", "of the intervals missed"),
        (told_that(noise=lambda noise: noise / 2), "noise", "of the intervals missed"),
    ],
)
def test_near_misses_fail(function, case, complaint):
    def solve(opening, ask):
        return TASK.call(function, Questions(ask), opening)

    assert re.search(complaint, run_task(TASK, {case: CASES[case]}, solve).failure.detail)


def test_a_port_whose_intervals_all_miss_together_is_rarely_failed():
    """Markov's inequality is tightest for it. The sum is its exact chance."""
    alarms = [k for k in range(ROUNDS + 1) if misses_too_often([1] * k + [0] * (ROUNDS - k))]
    chance = sum(comb(ROUNDS, k) * MAY_MISS**k * (1 - MAY_MISS) ** (ROUNDS - k) for k in alarms)
    assert 0 < chance <= FALSE_ALARM


def test_a_representative_s_own_interval_does_not_dilute_the_misses():
    case = CASES["flip"]
    row = dict.fromkeys(range(case.size), (0, 1)) | {1: (case.metric(0, 1) + 1e-9, 1)}
    assert _share_missed(case, {0: row}) == pytest.approx(1 / (case.size - 1))


def test_the_arbiter_that_conform_plays_errs_as_it_says():
    def answers(case, kind, *of):
        dialogue = Dialogue(CASES[case], [kind], 10**6)
        return [dialogue.ask({"ask": kind, "of": list(of)}) for _ in range(2000)]

    assert fmean(answers("flip", "triplet", 0, 1, 0)) == pytest.approx(CASES["flip"].flip, abs=0.04)
    numbers = np.array(answers("noise", "real", 0, 0))
    assert numbers.std() == pytest.approx(CASES["noise"].deviation, rel=0.1)
    assert (numbers * 2**20 % 1 == 0).all()


POINTS = np.random.default_rng(0).random(40)
TRUE = abs(POINTS[:, None] - POINTS)


@pytest.fixture(scope="module")
def play():
    """One process serves every test, so none of them may end it."""
    command = [Path(sys.executable).with_name("submetric"), "adapter"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}

    def exchange(message):
        print(json.dumps(message), file=adapter.stdin)
        return json.loads(adapter.stdout.readline())

    def one_case(answer, **inputs):
        asked, message = [], exchange({"task": "ext.ruler", "size": len(TRUE), **inputs})
        while "ask" in message:
            asked.append(message)
            message = exchange({"answer": answer(*message["of"])})
        return asked, message["result"]

    with subprocess.Popen(command, **pipes) as adapter:
        yield one_case


def truly(a, b, *rest):
    return int(TRUE[a, b] < TRUE[(a, *rest)[-2:]]) if rest else TRUE[a, b]


def hold(result):
    truth = TRUE[result["representatives"]]
    return (result["lower"] <= truth + 1e-12) & (truth - 1e-12 <= result["upper"])


def test_the_adapter_is_sure_without_errors_and_asks_triplets_where_it_can(play):
    asked, result = play(truly, representatives=[5, 2], alpha=0.1)
    assert (asked, result) == play(truly, representatives=[5, 2], alpha=0.1, flip=0, noise=None)
    assert (result["representatives"], result["contradictions"]) == ([5, 2], [])
    assert "distances" not in result
    assert hold(result).all()
    assert {question["ask"] for question in asked} == {"real", "triplet", "quad"}
    assert all(q["of"][0] != q["of"][2] for q in asked if q["ask"] == "quad")


def test_the_adapter_gives_a_row_and_a_matrix_with_no_budget_at_all(play):
    asked, result = play(truly, budget=0, matrix=True)
    assert not asked
    assert hold(result).tolist() == [[True] * len(TRUE)]
    assert np.shape(result["distances"]) == TRUE.shape


def test_the_adapter_takes_a_relaxed_arbiter_who_skips(play):
    arbiter = SimulatedArbiter.adversarial(TRUE.item, 0.01, 0.02)
    methods = {2: arbiter.estimate, 3: arbiter.compare, 4: arbiter.compare_pairs}

    def answer(*of):
        return None if 7 in of else methods[len(of)](*of)

    asked, result = play(answer, representatives=[0, 1], alpha=0.1, alpha_h=0.02)
    assert {None, -1} <= {answer(*question["of"]) for question in asked}
    assert hold(result).all()
    assert np.delete(np.subtract(result["upper"], result["lower"]), 7, axis=1).max() <= 0.1


def test_the_adapter_takes_noisy_numbers_beyond_the_scale(play):
    _, result = play(lambda *of: -0.6 if len(of) == 2 else 0, budget=20, noise=0.25)
    assert 0 <= np.min(result["lower"]) <= np.max(result["upper"]) <= 1


def test_the_adapter_reports_answers_that_no_metric_gives(play):
    rng = np.random.default_rng(0)

    def at_random(*of):
        return rng.random() if len(of) == 2 else int(rng.integers(2))

    asked, result = play(at_random, representatives=list(range(6)), alpha=0.1)
    worst = result["contradictions"][0]
    assert worst["size"] == max(found["size"] for found in result["contradictions"]) > 0
    assert set(worst["people"]) & {u for index in worst["answers"] for u in asked[index]["of"]}


@pytest.mark.parametrize(
    ("inputs", "complaint"),
    [
        ({"alpha": 0.1}, "give a budget, or both"),
        ({"budget": 2.5}, "a budget is an integer"),
        ({"budget": 40, "flip": 0.5}, "flip must be below 0.5"),
        ({"budget": 40, "noise": -1}, "noise"),
        ({"budget": 40, "matrix": "yes"}, "matrix is"),
        ({"budget": 40, "flip": 0.1, "alpha_h": 0.1}, "omit it, or flip and noise"),
        ({"budget": 40, "flip": 0.1}, "must be from 0 to 1"),
    ],
)
def test_the_adapter_refuses_bad_input(inputs, complaint):
    lines = json.dumps({"task": "ext.ruler", "size": 3, **inputs}) + '\n{"answer": 1.5}\n'
    result = CliRunner().invoke(app, ["adapter"], input=lines)
    assert result.exit_code == 2
    assert complaint in result.stderr
