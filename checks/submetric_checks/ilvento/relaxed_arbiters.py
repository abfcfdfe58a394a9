"""Definitions 19, 20 and 21."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any, TypeAlias

import numpy as np

from submetric import Pseudometric, SimulatedArbiter, first_illegal_answer
from submetric.relaxed_arbiters import ask_estimate
from submetric_checks.engines.kit import (
    AllSizes,
    Edit,
    Exhaust,
    Given,
    Mutant,
    Prove,
    Repair,
    Trials,
    Verdict,
    Witness,
    checks,
)
from submetric_checks.ilvento.instances.constants import TENTH
from submetric_checks.ilvento.instances.relaxed_cases import (
    ANSWERS,
    KINDS,
    Query,
    RelaxedRecordingArbiter,
    any_precision,
    any_relaxed_arbiter,
)
from submetric_checks.ilvento.instances.symbolic import PAIR, any_pseudometric, explore
from submetric_checks.ilvento.mutants.edits import editing
from submetric_spec.ilvento import relaxed_arbiters as spec
from submetric_spec.logic import Distance, Number, absolute, any_of, between, implies

Accepts: TypeAlias = Callable[..., bool]

_ONE_QUERY = AllSizes("the statement speaks of one query in any universe")
#: A query of each kind, and the pairs whose distances the paper says that it is about.
_ABOUT = {"ab": ("ab",), "abc": ("ab", "ac"), "abxy": ("ab", "xy")}


def _any_table(given: Given, members: str, tag: str = "") -> Distance[str]:
    """Any distances for the query's pairs. Every other pair is at 2, so a wrong one shows."""
    table = {frozenset(pair): given.unit(f"D({pair}){tag}") for pair in _ABOUT[members]}
    return lambda u, v: table.get(frozenset((u, v)), 2)


def _printed_cases_allow(
    answer: Number, first: Number, second: Number, alpha_l: Number, alpha_h: Number
) -> bool:
    gap, is_true = absolute(first - second), answer == (first < second)
    return (
        implies(gap <= alpha_l, answer == -1)
        & implies((alpha_l < gap) & (gap < alpha_h), (answer == -1) | is_true)
        & implies(gap >= alpha_h, is_true)
    )


def _as_printed(members: str, answer: Number, metric: Distance[str], *precision: Number) -> bool:
    first, *second = (metric(u, v) for u, v in map(tuple, _ABOUT[members]))
    if second:
        return _printed_cases_allow(answer, first, second[0], *precision)
    return (first - precision[1] < answer) & (answer < first + precision[1])


@checks(spec.DEF_19, Repair("clamped", ask=ask_estimate))
def printed_answers_differ_by_at_most_1(
    ask: Callable[..., Number] = lambda arbiter, *query: arbiter.estimate(*query),
) -> Trials:
    distances, noise = {"u": 0, "v": 1}, {"u": -Fraction(9, 100), "v": Fraction(9, 100)}
    arbiter = RelaxedRecordingArbiter(0, TENTH, lambda query: distances[query[1]] + noise[query[1]])
    answers = [ask(arbiter, "r", u) for u in PAIR]
    is_legal = spec.is_legal_transcript(arbiter.transcript, lambda r, u: distances[u], 0, TENTH)
    holds = not is_legal or answers[1] - answers[0] <= 1
    return [Witness([Verdict(holds, alpha_H=TENTH, distances=distances, answers=answers)])]


def _accepts_as_printed(members: str, accepts: Accepts = spec.is_legal_transcript) -> Trials:
    def theorem(given: Given) -> Verdict:
        metric, precision = _any_table(given, members), any_precision(given)

        def is_legal(answer: Number) -> bool:
            return accepts([(tuple(members), answer)], metric, *precision)

        answer = given.real("answer")
        holds = is_legal(answer) == _as_printed(members, answer, metric, *precision)
        return Verdict(holds & ((members == "ab") | any_of(map(is_legal, ANSWERS))))

    return [Prove(theorem, _ONE_QUERY)]


checks(
    spec.DEF_19,
    Mutant(
        "allows noise of alpha_H", accepts=Edit("< alpha_h", "<= alpha_h", spec.is_legal_estimate)
    ),
    Mutant(
        "allows 99/100 of it",
        accepts=Edit("< alpha_h", "< alpha_h * 99/100", spec.is_legal_estimate),
    ),
    clause="accepts_noise_below_alpha_h",
)(partial(_accepts_as_printed, "ab"))


@checks(
    spec.DEF_19,
    Mutant("does not clamp below", ask=Edit("answer < 0, 0", "answer < -1, 0")),
    Mutant("clamps at 0.99", ask=Edit("answer > 1, 1", "answer > 0.99, 0.99")),
)
def clamping_keeps_an_answer_legal(ask: Callable[..., Number] = ask_estimate) -> Trials:
    def theorem(given: Given) -> Verdict:
        metric = any_pseudometric(given, PAIR)
        value = ask(arbiter := any_relaxed_arbiter(given, metric), *PAIR)
        ((_, answer),), other = arbiter.transcript, given.unit("any other point")
        is_nearest = between(0, value, 1) & (absolute(value - answer) <= absolute(other - answer))
        is_legal = spec.is_legal_estimate(value, metric(*PAIR), arbiter.alpha_h)
        return Verdict(is_nearest & is_legal, value=value)

    return [Prove(theorem, _ONE_QUERY)]


_comparison = editing("accepts", spec.is_legal_comparison)

for _claim, _members, _wrong_pair in (
    (spec.DEF_20, "abc", Edit("(a, *others)", "(b, *others)", spec.distances_in)),
    (spec.DEF_21, "abxy", Edit("metric(x, y)", "metric(a, y)", spec.distances_in)),
):
    checks(
        _claim,
        _comparison("may be unsure at alpha_H", "< alpha_h)", "<= alpha_h)"),
        _comparison("may say closer at alpha_L", "first > alpha_l", "first >= alpha_l"),
        _comparison("must be unsure in the grey zone", "second > alpha_l", "second >= alpha_h"),
        Mutant("compares the wrong pair", accepts=_wrong_pair),
        clause="accepts_what_the_three_cases_allow",
    )(partial(_accepts_as_printed, _members))


def _names_the_first(
    members: str,
    find: Callable[..., Any] = first_illegal_answer,
    accepts: Accepts = spec.is_legal_transcript,
) -> Trials:
    def theorem(given: Given, length: int) -> Verdict:
        precision, indices = any_precision(given), range(length)
        tables = [_any_table(given, members, f" in query {index}") for index in indices]
        answers = [given.real(f"answer {index}") for index in indices]
        transcript = [(tuple((u, index) for u in members), answers[index]) for index in indices]

        def metric(u: tuple[str, int], v: tuple[str, int]) -> Number:
            return tables[u[1]](u[0], v[0])

        found = find(transcript, metric, *precision)
        end = length if found is None else found.place
        if found is not None and end not in indices:
            return Verdict(False, first_illegal=end)
        holds = accepts(transcript, metric, *precision) == (found is None)
        for index in indices[: end + 1]:
            is_legal = _as_printed(members, answers[index], tables[index], *precision)
            holds &= is_legal == (index < end)
        if found is not None:
            holds &= (found.query == transcript[end][0]) & (found.answer == answers[end])
        return Verdict(holds, first_illegal=found and found.place)

    domain = "all distances, answers, alpha_L and alpha_H"
    return explore(theorem, domain, (3, 6), measure="answers")


def _four_kinds(
    metric: Distance[str], precision: tuple[Number, Number], kind: Any
) -> Iterator[tuple[str, SimulatedArbiter[str]]]:
    for name in KINDS:
        seed = [np.random.default_rng(0)] * (name == "random")
        made = getattr(kind, name)(metric, *precision, *seed)
        yield name, kind(**vars(made))  # so that it answers by the methods of `kind`


def _mirrored(query: Query) -> Query:
    """The same question, with whatever can be swapped swapped."""
    return (query[0], *query[:0:-1]) if len(query) == 3 else query[::-1]


#: What two of the arbiters must always do in the grey zone.
_UNSURE_WHEN_GREY = {"always_unsure": True, "never_unsure": False}


def _simulated_are_legal(size: int, method: str, kind: Any = SimulatedArbiter) -> Trials:
    line = Pseudometric.on_line({f"p{n}": n / 8 for n in (3, 0, 8, 1, 6)})

    def judge(precision: tuple[Number, Number]) -> Verdict:
        for name, arbiter in _four_kinds(line, precision, kind):
            ask = getattr(arbiter, method)
            for query in product(line.individuals, repeat=size):
                answer, distances = ask(*query), spec.distances_in(query, line)
                mirrored = answer if size == 2 or answer == -1 else 1 - answer
                holds = ask(*query) == answer and ask(*_mirrored(query)) == mirrored
                is_grey = precision[0] < max(distances) - min(distances) < precision[1]
                if is_grey:
                    holds &= _UNSURE_WHEN_GREY.get(name) in (None, answer == -1)
                if not (holds and spec.is_legal_transcript([(query, answer)], line, *precision)):
                    return Verdict(False, arbiter=name, precision=precision, query=query)
        return Verdict(True)

    def precisions(limit: int) -> Iterator[tuple[Number, Number]]:
        eighths = [n / 8 for n in range(limit + 1)]
        return ((low, high) for low in eighths for high in eighths if low < high)

    domain = "every query about five points on eighths, with alpha_L and alpha_H on eighths to {}/8"
    return [Exhaust(judge, precisions, domain, (3, 8))]


_ANSWERING = SimulatedArbiter.compare_pairs
_COMPARING = (
    Mutant(
        "the never unsure one is unsure",
        kind=Edit(": False", ": True", SimulatedArbiter.never_unsure),
    ),
    Mutant("may answer at alpha_L", kind=Edit("<= self.alpha_l", "< self.alpha_l", _ANSWERING)),
    Mutant("may be unsure at alpha_H", kind=Edit("< self.alpha_h", "<= self.alpha_h", _ANSWERING)),
    Mutant(
        "the random one forgets its coin",
        kind=Edit("coin = cache", "coin = ", SimulatedArbiter.random),
    ),
)
_ESTIMATING = (
    Mutant(
        "the adversary's noise is alpha_H",
        kind=Edit("_STEPS - 1", "_STEPS", SimulatedArbiter.adversarial),
    ),
    Mutant(
        "the random one forgets its noise",
        kind=Edit("share = cache", "share = ", SimulatedArbiter.random),
    ),
)

for _claim, _members, _method, _mutants in (
    (spec.DEF_19, "ab", "estimate", _ESTIMATING),
    (spec.DEF_20, "abc", "compare", _COMPARING),
    (spec.DEF_21, "abxy", "compare_pairs", _COMPARING),
):
    checks(
        _claim,
        Mutant("skips the first answer", find=Edit("if not is_legal", "if index and not is_legal")),
        Mutant("counts from 1", find=Edit("enumerate(transcript)", "enumerate(transcript, 1)")),
        Mutant("one legal answer is enough", accepts=Edit("return all_of(", "return any(")),
        clause="names_the_first_illegal_answer",
    )(partial(_names_the_first, _members))
    checks(_claim, *_mutants, clause="simulated_arbiters_are_legal")(
        partial(_simulated_are_legal, len(_members), _method)
    )
