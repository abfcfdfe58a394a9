"""The sure guarantees, judged together since the walk of each path is what takes the time."""

from collections import Counter
from collections.abc import Callable
from typing import TypeAlias

from submetric.ruler import TOO_CLOSE
from submetric_checks.engines.kit import Verdict
from submetric_checks.ruler.cases import Answers, Case, Make, intervals_of, told
from submetric_spec.logic import all_of
from submetric_spec.ruler.intervals import (
    are_narrow,
    distances_to_measure,
    intervals_hold,
    is_within_budget,
    most_comparisons,
)

Limit: TypeAlias = Callable[[int, bool, int], int]


def guarantees(make: Make, case: Case, limit: Limit = most_comparisons) -> Verdict:
    """A witness shows each conclusion by name, and so which of them failed."""
    ruler, is_true, is_consistent, is_narrow = case.new(make), True, True, True
    for record in case.stops(ruler):  # noqa: B007 (the last is the whole record)
        intervals = intervals_of(ruler)
        is_true &= intervals_hold(intervals, case.metric)
        is_consistent &= not ruler.contradictions(0)
    if case.budget is None and all(answer is not None for _, answer in record):
        assert case.alpha is not None
        is_narrow = are_narrow(intervals, case.alpha)
    real = sum(question.kind == "real" for question, _ in record[len(case.opening) :])
    conclusions = {
        "true_at_each_stop": is_true,
        "no_contradiction": is_consistent,
        "narrow_at_the_end": is_narrow,
        "keeps_its_representatives": case.representatives in (None, list(intervals)),
        "repeats_nothing": _repeats_nothing(case, record)
        and real
        <= distances_to_measure(len(case.individuals), len(case.representatives or intervals)),
        "few_comparisons": compares_little(case, record, limit),
        "within_the_budget": case.budget is None
        or is_within_budget(len(record), real, case.budget),
    }
    return Verdict(
        all_of(conclusions.values()),
        case=case.recipe or "as given",
        answers=told(record),
        intervals=intervals,
        **conclusions,
    )


def _repeats_nothing(case: Case, record: Answers) -> bool:
    """A pair is the same in either order."""
    questions = [tuple(map(frozenset, question.pairs)) for question, _ in record]
    recorded, asked = questions[: len(case.opening)], questions[len(case.opening) :]
    return len(set(asked)) == len(asked) and set(asked).isdisjoint(recorded)


def compares_little(case: Case, record: Answers, limit: Limit = most_comparisons) -> bool:
    """A comparison counts against the pair in it that no real answer has made a mark."""
    marks, stalled = set[frozenset[str]](), set[frozenset[str]]()
    turns = Counter[tuple[str, str]]()
    for index, (question, answer) in enumerate(record):
        first, is_comparison = question.first, question.kind != "real"
        subject = question.pairs[-1] if frozenset(first) in marks else first
        if answer is None or (is_comparison and answer == TOO_CLOSE):
            stalled.add(frozenset(subject))
        if is_comparison and index >= len(case.opening):
            turns[subject] += 1
            if turns[subject] > limit(len(marks), frozenset(subject) in stalled, case.patience):
                return False
        elif not is_comparison and answer is not None:
            marks.add(frozenset(first))
    return True
