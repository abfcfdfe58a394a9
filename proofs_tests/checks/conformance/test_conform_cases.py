"""The hand-built cases expose errors in training labels, whichever way a port takes people."""

import pytest

from submetric.ilvento import grouping, unambiguous
from submetric_checks.conformance.running import attempt
from submetric_checks.conformance.tasks import TASKS
from submetric_checks.engines.mutation import Edit


@pytest.fixture(params=[False, True], ids=["rising", "falling"])
def broken(request, monkeypatch):
    """The clauses that the reference breaks in small cases, with its sample in that order."""

    def in_order(arbiter, everyone, *rest):
        return grouping.label_by_groups(arbiter, sorted(everyone, reverse=request.param), *rest)

    def clauses(task):
        cases = TASKS[task].named_cases(0)
        small = (case for name, case in cases.items() if not name.startswith(("random", "large")))
        failures = (attempt(TASKS[task], case, TASKS[task].solve).failure for case in small)
        return {failure.clause.name for failure in failures if failure}

    monkeypatch.setattr(unambiguous, "label_by_groups", in_order)
    return clauses


@pytest.mark.parametrize("task", ["ilvento.alg-11", "ilvento.alg-12"])
@pytest.mark.parametrize("band", [1.9, 2, 2.1])
def test_only_the_right_band_passes(broken, monkeypatch, task, band):
    def is_kept(label, t, alpha_h):
        return abs(label - t) > band * alpha_h

    monkeypatch.setattr(unambiguous, "is_unambiguous", is_kept)
    assert bool(broken(task)) == (band != 2)


@pytest.mark.parametrize("task", ["ilvento.alg-11", "ilvento.alg-12"])
def test_grouping_nobody_asks_too_much(broken, monkeypatch, task):
    as_yes = Edit("= compare(", "= 0 != compare(").applied_to(grouping.insert_or_join)
    monkeypatch.setattr(grouping, "insert_or_join", as_yes)
    assert "queries_within_bounds" in broken(task)
