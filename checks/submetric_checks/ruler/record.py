"""A ruler's answers restore it, and they hold the proof of each upper bound."""

from dataclasses import replace
from functools import partial
from itertools import combinations
from random import Random

import numpy as np

from submetric.ruler import FARTHER, TOO_CLOSE, Question, Ruler
from submetric.ruler._proved import ProvedIntervals
from submetric_checks.engines.kit import Edit, Mutant, Trials, Verdict, checks, without_forks
from submetric_checks.ilvento.instances.symbolic import any_pseudometric
from submetric_checks.ruler.cases import Answers, Case, Make, intervals_of, is_legal, told
from submetric_checks.ruler.scopes import Scope
from submetric_checks.ruler.seeded import Seeded
from submetric_checks.ruler.steps import MakeProved, learns, with_parts
from submetric_spec.logic import Number, all_of, implies
from submetric_spec.ruler.intervals import RULER, Intervals


class _Stale(Ruler[str]):
    def _add_representative(self, r: str) -> None:
        self._schedule.add_representative(r)


class _Restless(Ruler[str]):
    def next_question(self) -> Question[str] | None:
        self._patience -= 1
        return super().next_question()


class _Revising(Ruler[str]):
    @property
    def answers(self) -> Answers:
        return [(q, TOO_CLOSE if answer is None else answer) for q, answer in super().answers]


@checks(
    RULER,
    Mutant("lists a skip as too close to call", make=_Revising),
    Mutant("keeps stale bounds", make=learns("    self._propagated = None\n", "")),
    Mutant("keeps stale bounds after a skip", make=_Stale),
    Mutant("loses patience as it is read", make=_Restless),
    Mutant("learns as it is read", make=Edit("_proved.copy()", "_proved", Ruler._propagate)),
)
def a_replay_restores_it(make: Make = Ruler) -> Trials:
    def judge(case: Case) -> Verdict:
        ruler, unread, is_same = case.new(make), case.new(make), True
        for record in case.stops(ruler):
            intervals = intervals_of(ruler)
            for exchange in record[len(unread.answers) :]:
                unread.record(*exchange)
            is_same &= ruler.next_question() == unread.next_question()
            # A replay at each stop of a long interview would take quadratic time.
            if len(record) % 16 == 0 or case.given or record[-1][1] is None:
                again = case.new(make)
                for exchange in record:
                    again.record(*exchange)
                is_same &= _are_equal(intervals, intervals_of(again))
                is_same &= ruler.next_question() == again.next_question()
        is_kept = len(ruler.answers) == len(record) and all_of(
            (one[0] == other[0]) & (one[1] == other[1])
            for one, other in zip(ruler.answers, record, strict=True)
        )
        return Verdict(is_same & is_kept, answers=told(record))

    seeded = [
        Seeded(skips=0.2, on_a_budget=True).listed(judge, 14, (7, 42)),
        Seeded(skips=0.1, unasked=True).listed(judge, 8, (7, 42)),
    ]
    stops = "the intervals are compared at every 16th stop and after each skip"
    return [
        Scope(skips=1, is_fixed=True).on_a_budget(judge, [(20, 0)], (3, 3)),
        *(replace(trial, domain=f"{trial.domain}; {stops}") for trial in seeded),
    ]


def _are_equal(one: Intervals[str], other: Intervals[str]) -> bool:
    return list(one) == list(other) and all_of(
        one[r][u][end] == other[r][u][end] for r in one for u in one[r] for end in (0, 1)
    )


def _holds_in_any_other_metric(case: Case, make: Make) -> Verdict:
    assert case.given
    other = any_pseudometric(case.given, [u.upper() for u in case.individuals])
    ruler = case.new(make)
    record = case.finish(ruler)
    bounds = ruler.bounds()

    def metric(u: str, v: str) -> Number:
        return other(u.upper(), v.upper())

    def fits(index: int) -> bool:
        question, answer = record[index]
        return answer is not None and is_legal(question, answer, metric, case.alpha_h)

    reasons = {pair: ruler.reasons(*pair) for pair in combinations(case.individuals, 2)}
    upper = {pair: without_forks(partial(bounds.upper, *pair)) for pair in reasons}
    holds = all_of(
        implies(all_of(map(fits, indices)), metric(*pair) <= upper[pair])
        for pair, indices in reasons.items()
    )
    return Verdict(holds, answers=told(record), reasons=reasons, upper=upper)


def _derived_upper(answers: Answers, u: str, v: str, alpha_h: float) -> float:
    """From these answers and the triangle inequality, without the ruler's code.

    The cases' numbers are short binary fractions, so floats are exact.
    """
    people = [*{u, v}.union(*(pair for question, _ in answers for pair in question.pairs))]
    low, high = np.zeros((len(people),) * 2), 1 - np.eye(len(people))
    orders = []
    for question, answer in answers:
        first, *second = ((people.index(a), people.index(b)) for a, b in question.pairs)
        if answer is None:
            continue
        if question.kind == "real":
            low[first] = max(low[first], float(answer) - alpha_h)
            high[first] = min(high[first], float(answer) + alpha_h)
        elif answer == TOO_CLOSE:
            orders += [(first, second[0], alpha_h), (second[0], first, alpha_h)]
        else:
            orders.append((second[0], first, 0) if answer == FARTHER else (first, second[0], 0))
    before = None
    while before != (before := (low.tobytes(), high.tobytes())):
        low, high = np.maximum(low, low.T), np.minimum(high, high.T)
        for near, far, margin in orders:
            high[near] = min(high[near], high[far] + margin)
            low[far] = max(low[far], low[near] - margin)
        high = (high[:, :, None] + high).min(axis=1)
        low = (low[:, :, None] - high).max(axis=1)
    return float(high[people.index(u), people.index(v)])


@checks(
    RULER,
    Mutant("names one leg of the detour", make=Edit("(*best)", "(*best[:1])", Ruler.reasons)),
    Mutant(
        "forgets the mark's own answer",
        proved=Edit("(far_high,)", "()", ProvedIntervals.learn_order),
    ),
    Mutant("looks before the last triangles", make=Edit("_propagate()", "_proved", Ruler.reasons)),
)
def its_reasons_prove_the_upper_bound(
    make: Make = Ruler, proved: MakeProved = ProvedIntervals
) -> Trials:
    def on_any_metric(case: Case) -> Verdict:
        return _holds_in_any_other_metric(case, with_parts(make, proved))

    def on_some_pairs(case: Case) -> Verdict:
        """At the end of the opening, if there is one."""
        ruler = case.new(with_parts(make, proved))
        record = next(case.stops(ruler)) if case.opening else case.finish(ruler)
        bounds = ruler.bounds()
        for u, v in Random(0).sample(list(combinations(case.individuals, 2)), 40):
            named = [record[index] for index in ruler.reasons(u, v)]
            derived, upper = (
                _derived_upper(named, u, v, float(case.alpha_h or 0)),
                bounds.upper(u, v),
            )
            if derived > upper:
                return Verdict(False, pair=(u, v), reasons=told(named), prove=derived, upper=upper)
        return Verdict(True)

    return [
        Scope(is_fixed=True).from_the_start(on_any_metric, 2, (3, 3)),
        Scope(is_relaxed=True, is_fixed=True).from_the_start(on_any_metric, 1, (3, 4)),
        Seeded(skips=0.1).at_random(on_some_pairs, (40, 200), (6, 16)),
        Seeded(unasked=True).listed(on_some_pairs, 10, (14, 140)),
    ]
