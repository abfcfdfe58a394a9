"""The too close to call model: which answers a relaxed arbiter may give."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeAlias

from submetric_spec.claims import Claim, Clause, Expected, Subject
from submetric_spec.ilvento import findings
from submetric_spec.logic import Distance, Number, T, absolute, all_of

#: What a relative query may answer about its first pair, with the paper's values.
CLOSER, FARTHER, TOO_CLOSE = 1, 0, -1

#: A query and its answer. A real query names two individuals, a triplet three and a quad four.
Exchange: TypeAlias = tuple[tuple[T, ...], Number]


def is_legal_estimate(answer: Number, distance: Number, alpha_h: Number) -> bool:
    """Definition 19."""
    return absolute(answer - distance) < alpha_h


def is_legal_comparison(
    answer: Number, first: Number, second: Number, alpha_l: Number, alpha_h: Number
) -> bool:
    """Definitions 20 and 21, for the two distances compared. It needs alpha_l < alpha_h."""
    return (
        ((answer == TOO_CLOSE) & (absolute(first - second) < alpha_h))
        | ((answer == CLOSER) & (second - first > alpha_l))
        | ((answer == FARTHER) & (first - second > alpha_l))
    )


def distances_in(query: tuple[T, ...], metric: Distance[T]) -> tuple[Number, ...]:
    """The one distance that a query asks for, or the two that it compares."""
    a, b, *others = query
    if not others:
        return (metric(a, b),)
    x, y = others if len(others) == 2 else (a, *others)
    return metric(a, b), metric(x, y)


def is_legal_answer(
    exchange: Exchange[T], metric: Distance[T], alpha_l: Number, alpha_h: Number
) -> bool:
    query, answer = exchange
    first, *second = distances_in(query, metric)
    if second:
        return is_legal_comparison(answer, first, second[0], alpha_l, alpha_h)
    return is_legal_estimate(answer, first, alpha_h)


def is_legal_transcript(
    transcript: Iterable[Exchange[T]], metric: Distance[T], alpha_l: Number, alpha_h: Number
) -> bool:
    """Each answer is judged alone, so an arbiter may change its mind within the grey zone."""
    return all_of(is_legal_answer(exchange, metric, alpha_l, alpha_h) for exchange in transcript)


_CODE = (
    "submetric_spec.ilvento.relaxed_arbiters.is_legal_transcript",
    "submetric.transcripts.first_illegal_answer",
    "submetric.relaxed_arbiters.SimulatedArbiter",
)
_FINDS_THE_FIRST = Clause(
    "names_the_first_illegal_answer",
    Subject.CODE,
    "Given a transcript of such queries, first_illegal_answer returns the first answer that the "
    "definition forbids. It returns nothing if is_legal_transcript accepts the transcript.",
)
_SIMULATED = Clause(
    "simulated_arbiters_are_legal",
    Subject.CODE,
    "The random, always unsure, never unsure and adversarial arbiters give only answers that the "
    "definition allows, and answer consistently when asked again or the other way round. Wherever "
    "both are allowed, the always unsure one says too close to call, and the never unsure one "
    "answers truly.",
)

DEF_19 = Claim(
    id="ilvento.def-19",
    section="7",
    title="noisy real query",
    statement="Asked about u and v, a relaxed arbiter answers a number less than alpha_H from "
    "D(u, v). The noise may be biased.",
    findings=(findings.ANSWER_RANGE,),
    uses=("ilvento.def-2",),
    code=(*_CODE, "submetric.relaxed_arbiters.ask_estimate"),
    clauses=(
        Clause(
            "printed_answers_differ_by_at_most_1",
            Subject.MATHEMATICS,
            "Two legal answers differ by at most 1, as the values of a submetric must.",
            Expected.REFUTED,
        ),
        Clause(
            "accepts_noise_below_alpha_h",
            Subject.CODE,
            "The predicate accepts an answer if and only if it is strictly between D - alpha_H and "
            "D + alpha_H.",
        ),
        Clause(
            "clamping_keeps_an_answer_legal",
            Subject.CODE,
            "ask_estimate returns the point of [0, 1] nearest to a legal answer, which is legal.",
        ),
        _FINDS_THE_FIRST,
        _SIMULATED,
    ),
    note="The noise is below alpha_H in the formula, and 'at most' alpha_H in the words. We follow "
    "the formula.",
)

DEF_20 = Claim(
    id="ilvento.def-20",
    section="7",
    title="triplet query, too close to call",
    statement="If D(a, b) and D(a, c) differ by at most alpha_L, the arbiter answers -1, too close "
    "to call. If by alpha_H or more, it answers truly: 1 if b is the closer, and else 0. In the "
    "grey zone between, it may do either.",
    uses=("ilvento.def-3",),
    code=_CODE,
    clauses=(
        Clause(
            "accepts_what_the_three_cases_allow",
            Subject.CODE,
            "For alpha_L < alpha_H, the predicate accepts an answer if and only if the printed "
            "cases allow it, and it accepts at least one.",
        ),
        _FINDS_THE_FIRST,
        _SIMULATED,
    ),
    note="We require 0 <= alpha_L < alpha_H, since the text puts the grey zone between them.",
)

DEF_21 = replace(
    DEF_20,
    id="ilvento.def-21",
    title="quad query, too close to call",
    statement="The same for D(a, b) and D(x, y): the arbiter answers -1 if it is too close to "
    "call, 1 if a and b are the closer pair, and else 0.",
    uses=("ilvento.def-11",),
    note="The printed query lists three arguments for its four individuals. It answers 1 for "
    "closer, where Definition 11 answers 1 for farther. The text then assumes that the "
    "'real-valued distances' agree with these answers. If that means the true distances, it "
    "repeats the definition. If it means the noisy answers, it would be a further assumption, "
    "which we do not make.",
)
