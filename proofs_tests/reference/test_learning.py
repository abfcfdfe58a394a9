"""The reference as a library: the README's example, bad arguments, wrappers and large inputs."""

import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from submetric import (
    CachingArbiter,
    CountingArbiter,
    ExactArbiter,
    InconsistentArbiterWarning,
    Pseudometric,
    families,
    learn_submetric,
)
from submetric.ilvento import label_ordering, label_orderings
from submetric_checks.ilvento.judging.recording import RecordingArbiter

LINE = Pseudometric.on_line({"a": 0, "b": Fraction(1, 3), "c": Fraction(1, 2), "d": 1})


def test_the_readme_example_prints_what_it_says(capsys):
    readme = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    exec(example, {})
    assert len([line for line in example.splitlines() if line]) == 5
    assert capsys.readouterr().out.strip() == example.rpartition("# ")[2].strip()


@pytest.mark.parametrize(
    ("individuals", "representatives", "alpha", "error", "message"),
    [
        ([], ["a"], 0.1, ValueError, "individuals is empty"),
        (["a", "b", "a"], ["a"], 0.1, ValueError, "'a' 2 times"),
        (["a", "b"], [], 0.1, ValueError, "representatives is empty"),
        (["a", "b"], ["a", "c"], 0.1, ValueError, "'c' is not among"),
        (["a", "b"], "a", 0.1, TypeError, "not a string"),
        (["a", "b", "c"], ["a"], -0.1, ValueError, "alpha"),
        (["a", "b", "c"], ["a", "b"], float("nan"), ValueError, "alpha"),
    ],
)
def test_bad_arguments_are_refused_before_anyone_is_asked(
    individuals, representatives, alpha, error, message
):
    arbiter = RecordingArbiter(LINE)
    with pytest.raises(error, match=message):
        learn_submetric(arbiter, individuals, representatives, alpha)
    assert arbiter.real == arbiter.triplets == arbiter.quads == []


def test_orderings_must_list_the_same_individuals():
    with pytest.raises(ValueError, match="'c' is in some orderings only"):
        label_orderings(ExactArbiter(LINE), [["a", "b", "c"], ["b", "a"]], 0)


@pytest.mark.parametrize("answer", [1.5, -0.5, float("nan")])
def test_an_answer_outside_the_unit_interval_is_refused(answer):
    with pytest.raises(ValueError, match=r"scale distances to \[0, 1\]"):
        learn_submetric(ExactArbiter(lambda u, v: answer), ["a", "b"], ["a"], 0.1)


def test_answers_that_contradict_the_ordering_give_a_warning():
    with pytest.warns(InconsistentArbiterWarning):
        label_ordering(ExactArbiter(LINE), ["a", "d", "c"], 0)


def test_fractions_stay_exact_and_individuals_may_come_from_a_generator():
    learned = learn_submetric(ExactArbiter(LINE), iter("abcd"), iter("ad"), 0)
    assert learned("b", "c") == Fraction(1, 6)


def test_a_stranger_is_named():
    learned = learn_submetric(ExactArbiter(LINE), ["a", "b"], ["a"], 0)
    with pytest.raises(KeyError, match="'d' was not among"):
        learned("a", "d")
    with pytest.raises(KeyError, match="'d' was not among"):
        learned.matrix(["a", "d"])


def test_the_bulk_matrix_equals_the_plain_distances():
    metric = families.plane(40, np.random.default_rng(0))
    learned = learn_submetric(ExactArbiter(metric), range(40), [3, 17, 21], 1 / 16)
    order = range(39, -1, -1)
    assert learned.matrix(order).tolist() == [[learned(u, v) for v in order] for u in order]


def test_the_counter_agrees_with_the_record_and_the_cache_drops_repeats():
    arbiter = RecordingArbiter(families.tree(30, np.random.default_rng(0)))
    counted = CountingArbiter(arbiter)
    cached = CachingArbiter(counted)

    def counts():
        return counted.real_queries, counted.triplet_queries, counted.quad_queries

    first = learn_submetric(cached, range(30), [0, 1, 2], 1 / 16)
    asked = len(arbiter.real), len(arbiter.triplets), len(arbiter.quads)
    assert counts() == asked
    assert min(asked) > 0
    assert learn_submetric(cached, range(30), [0, 1, 2], 1 / 16) == first
    assert counts() == asked


@pytest.mark.parametrize("representatives", [[0], [0, 1]])
def test_size_meets_no_recursion_limit(representatives):
    size = 20_000
    arbiter = ExactArbiter(lambda u, v: abs(u - v) / 2**15)
    learned = learn_submetric(arbiter, range(size), representatives, 0)
    assert learned.labels[0] == {u: u / 2**15 for u in range(size)}
