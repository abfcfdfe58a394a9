"""What the judges accept and reject, through the call and the strategies that users get."""

import subprocess
import sys
from fractions import Fraction
from functools import cache, partial
from itertools import product

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings

from submetric import RecordingArbiter, first_illegal_answer
from submetric_checks.conformance.dialogue import Dialogue
from submetric_checks.conformance.protocol import TICK
from submetric_checks.conformance.report import hidden
from submetric_checks.conformance.running import Status, run_task
from submetric_checks.conformance.tasks import TASKS
from submetric_checks.testing import (
    assert_conforms,
    exact_arbiters,
    pseudometrics,
    relaxed_arbiters,
)
from submetric_spec.ilvento.relaxed_arbiters import is_legal_transcript
from submetric_spec.metrics import is_pseudometric

SEEDED = settings(
    derandomize=True, database=None, deadline=None, max_examples=60, phases=[Phase.generate]
)


def merge_sort(arbiter, size, representative):
    """Other questions than the reference's, and ties the other way round."""

    def ordered(items):
        if len(items) < 2:
            return items
        left, right, out = ordered(items[::2]), ordered(items[1::2]), []
        while left and right:
            nearer = arbiter.is_closer(representative, left[0], right[0])
            out.append((left if nearer else right).pop(0))
        return out + left + right

    return [representative, *ordered([u for u in range(size) if u != representative])]


def split_high(arbiter, size, ordering, alpha, start=0):
    """The upper midpoint. It asks about (r, r), or labels the others as a list of their own."""
    at = cache(lambda index: arbiter.distance(ordering[0], ordering[index]))
    labels = {ordering[0]: 0, ordering[-1]: at(size - 1)}

    def split(first, last):
        if at(last) - at(first) <= alpha or last - first <= 1:
            labels.update(dict.fromkeys(ordering[first:last], at(first)))
        else:
            split(first, (first + last + 1) // 2)
            split((first + last + 1) // 2, last)

    if size > start:
        split(start, size - 1)
    return labels


def sort_and_split(arbiter, size, representative, alpha, start=0):
    return split_high(arbiter, size, merge_sort(arbiter, size, representative), alpha, start)


def group(arbiter, size, representative, shift=False):
    """The upper midpoint, a question about (r, r), and no clamp."""
    groups = [[representative]]
    for u in (u for u in reversed(range(size)) if u != representative):
        low, high = 0, len(groups) - 1
        while low <= high:
            middle = (low + high + 1) // 2
            answer = arbiter.compare(representative, groups[middle][0], u)
            if answer == -1:
                groups[middle].append(u)
                break
            low, high = (middle + 1, high) if answer else (low, middle - 1)
        else:
            groups.insert(low, [u])
    labels = np.zeros(size)
    for members in groups:
        labels[members] = arbiter.estimate(members[0], representative)
    return labels - labels[representative] * shift


@pytest.mark.parametrize(
    ("task", "function"),
    [
        ("ilvento.alg-3", merge_sort),
        ("ilvento.alg-4", split_high),
        ("ilvento.alg-4", partial(split_high, start=1)),
        ("ilvento.alg-1", sort_and_split),
        ("ilvento.alg-9", group),
        ("ilvento.alg-9", partial(group, shift=True)),
    ],
)
def test_other_legal_methods_pass(task, function):
    assert_conforms(task, function, seed=1)


def ask_everyone(arbiter, size, ordering, alpha):
    return [arbiter.distance(ordering[0], u) for u in range(size)]


def insertion_sort(arbiter, size, representative):
    others = []
    for u in set(range(size)) - {representative}:
        nearer = (i for i, v in enumerate(others) if arbiter.is_closer(representative, u, v))
        others.insert(next(nearer, len(others)), u)
    return [representative, *others]


def out_of_order(arbiter, size, ordering, alpha):
    labels = split_high(arbiter, size, ordering, alpha)
    return {**labels, ordering[-1]: max(0, labels[ordering[-1]] - alpha)}


def with_a_tolerance(arbiter, size, ordering, alpha):
    return split_high(arbiter, size, ordering, alpha + 1e-6)


@pytest.mark.parametrize(
    ("task", "function", "complaint"),
    [
        ("ilvento.alg-3", insertion_sort, "triplet_queries_within_bound"),
        ("ilvento.alg-4", ask_everyone, "real_queries_within_bound"),
        ("ilvento.alg-4", out_of_order, "but has the larger label"),
        ("ilvento.alg-4", with_a_tolerance, "labels_are_a_consistent_underestimator"),
        ("ilvento.alg-9", lambda *a, **k: group(*a, **k) + 1 / 8, "is_a_4_alpha_h_submetric"),
        ("ilvento.alg-9", lambda *a, **k: group(*a, **k) * 0.99, "keeps_distances_up_to_4"),
        ("ilvento.def-10", lambda _, thresholds, below: float("nan"), "finite number, not NaN"),
    ],
)
def test_near_misses_fail(task, function, complaint):
    with pytest.raises(AssertionError, match=complaint):
        assert_conforms(task, function)


def test_theorem_21s_error_is_nearly_reached_so_the_judge_has_no_slack():
    def error(case):
        dialogue = Dialogue(case, ["real", "triplet"], 10**6)
        task = TASKS["ilvento.alg-9"]
        labels = np.array(task.solve(task.opening(case), dialogue.ask)["labels"])
        return (abs(labels[:, None] - labels) - case.array).max() / case.alpha_h

    assert 3.999 < max(map(error, TASKS["ilvento.alg-9"].named_cases(0).values())) < 4


def zeroed(value):
    if isinstance(value, dict):
        return {key: zeroed(item) for key, item in value.items()}
    return [zeroed(item) for item in value] if isinstance(value, list) else 0


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_all_zeros_breaks_a_clause_of_every_task(task):
    outcome = run_task(task, task.named_cases(0), lambda *both: zeroed(task.solve(*both)))
    assert outcome.status is Status.FAILED
    assert outcome.failure.clause
    assert outcome.smallest.case.size <= 3


def numbers(value):
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from numbers(item)
    elif isinstance(value, float):
        yield value


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_cases_keep_the_protocols_promises(task):
    for case in task.named_cases(2).values():
        sent = [
            task.opening(case),
            hidden(task, case) if case.size < 20 else case.array[0].tolist(),
        ]
        assert all((number / TICK).is_integer() for number in numbers(sent))
        assert case.size <= 300
        assert case.array.max() <= 1


def test_the_relaxed_arbiter_that_conform_plays_is_legal_and_changes_its_mind():
    changes = 0
    for case in TASKS["ilvento.alg-9"].named_cases(0).values():
        dialogue, few = Dialogue(case, ["real", "triplet"], 10**6), range(min(case.size, 5))
        for u, v in product(few, few):
            dialogue.ask({"ask": "real", "of": [u, v]})
            changes += len({dialogue.ask({"ask": "triplet", "of": [0, u, v]}) for _ in "12"}) - 1
        heard = [(tuple(question["of"]), answer) for question, answer in dialogue.transcript]
        assert is_legal_transcript(heard, case.metric, case.alpha_l, case.alpha_h)
    assert changes


def test_a_crash_is_shrunk_and_keeps_its_traceback():
    def crashes(arbiter, size, representative):
        return merge_sort(arbiter, size, representative) if size < 4 else 1 / 0

    with pytest.raises(AssertionError, match='"size": 4') as raised:
        assert_conforms("ilvento.alg-3", crashes)
    assert isinstance(raised.value.__cause__, ZeroDivisionError)


def test_a_wrong_call_is_no_failure_of_the_function():
    with pytest.raises(ValueError, match="task must be one of"):
        assert_conforms("alg-33", merge_sort)
    with pytest.raises(TypeError, match=r"function\(questions, size=..., representative=...\)"):
        assert_conforms("ilvento.alg-3", split_high)
    with pytest.raises(ValueError, match="min_size"):
        pseudometrics(min_size=0)
    with pytest.raises(TypeError, match="must be a strategy"):
        exact_arbiters(abs)


@SEEDED
@given(exact_arbiters(pseudometrics(min_size=2, max_size=6)))
def test_strategies_give_pseudometrics_and_their_arbiters(pair):
    metric, arbiter = pair
    assert 2 <= len(metric.individuals) <= 6
    assert is_pseudometric(metric, metric.individuals)
    assert arbiter.distance(0, 1) == metric(0, 1) == Fraction(metric.matrix()[0, 1])


@SEEDED
@given(relaxed_arbiters(pseudometrics(max_size=4)))
def test_strategies_give_legal_relaxed_arbiters(pair):
    metric, arbiter = pair
    recorded = RecordingArbiter(arbiter)
    for a, b, c in product(metric.individuals, repeat=3):
        assert recorded.estimate(a, b) == arbiter.estimate(b, a)
        recorded.compare(a, b, c)
    assert (
        first_illegal_answer(recorded.transcript, metric, arbiter.alpha_l, arbiter.alpha_h) is None
    )


def test_strategies_reach_twins_and_noise():
    def has_noisy_twins(pair):
        return pair[0](0, 1) == 0 < pair[0](0, 2) and pair[1].estimate(0, 1) != 0

    wide = settings(SEEDED, max_examples=2000)
    assert has_noisy_twins(
        find(relaxed_arbiters(pseudometrics(min_size=3)), has_noisy_twins, settings=wide)
    )


def test_the_library_and_the_command_load_no_hypothesis():
    code = "import submetric, submetric_app.cli.conform, sys; print('hypothesis' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
