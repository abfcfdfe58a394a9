"""Algorithms 9 and 10."""

import warnings
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import TypeAlias

from submetric import LabelledSubmetric, Pseudometric, SimulatedArbiter
from submetric.ilvento import group_pairs_then_label, group_then_label, grouping
from submetric.relaxed_arbiters import ask_estimate
from submetric_checks.engines.kit import (
    Edit,
    Examples,
    Given,
    Mutant,
    Repair,
    Trials,
    Verdict,
    Witness,
    checks,
)
from submetric_checks.ilvento.contracts import any_answers
from submetric_checks.ilvento.contracts import grouping_claims as proofs
from submetric_checks.ilvento.instances.relaxed_cases import (
    ANSWERS,
    RelaxedCase,
    RelaxedExploration,
    RelaxedRecordingArbiter,
    any_precision,
    any_relaxed_arbiter,
    at_random,
    near_the_bound,
)
from submetric_checks.ilvento.instances.symbolic import explore
from submetric_checks.ilvento.judging.guarantees import labels_everyone
from submetric_checks.ilvento.mutants import tampering
from submetric_checks.ilvento.mutants.edits import editing
from submetric_checks.ilvento.printed import relaxed as printed_relaxed
from submetric_checks.ilvento.printed.exact import repeated_call
from submetric_spec.ilvento.grouping import ALG_9, ALG_10, is_roughly_labelled
from submetric_spec.ilvento.ordering import insertion_cost
from submetric_spec.ilvento.relaxed_arbiters import FARTHER, TOO_CLOSE, is_legal_comparison
from submetric_spec.logic import Number, absolute, all_of, between, implies

#: An algorithm, called with the arguments that a case holds for it.
Method: TypeAlias = Callable[[RelaxedRecordingArbiter, RelaxedCase], LabelledSubmetric[str]]
Judge: TypeAlias = Callable[[RelaxedCase], Verdict]


def algorithm_9(arbiter: RelaxedRecordingArbiter, case: RelaxedCase) -> LabelledSubmetric[str]:
    return group_then_label(arbiter, case.individuals, case.representatives[0])


def algorithm_10(arbiter: RelaxedRecordingArbiter, case: RelaxedCase) -> LabelledSubmetric[str]:
    return group_pairs_then_label(arbiter, case.individuals, case.representatives)


def with_one(judge: Judge) -> Trials:
    return [
        *RelaxedExploration(1, (3, 6)).explore(judge),
        *RelaxedExploration(1, (2, 5), anywhere=True).explore(judge),
        *near_the_bound(judge),
        *at_random(judge, [1], beside_a_proof=True),
    ]


def with_many(judge: Judge) -> Trials:
    return [
        *RelaxedExploration(2, (2, 4)).explore(judge),
        *RelaxedExploration(1, (3, 5)).explore(judge),
        *RelaxedExploration(3, (2, 3), anywhere=True).explore(judge),
        *near_the_bound(judge),
        *at_random(judge, [3, 2, 5], beside_a_proof=True),
    ]


def _on_line(*positions: Number) -> SimulatedArbiter[str]:
    line = Pseudometric.on_line({"r": 0, **dict(zip("xy", positions, strict=False))})
    return SimulatedArbiter.never_unsure(line, Fraction(1, 10), Fraction(1, 5))


def _ending(run: Callable[..., object], individuals: Sequence[str], **options: object) -> Verdict:
    shown = {"distance of x": Fraction(1, 2), **options}
    try:
        call = repeated_call(partial(run, _on_line(Fraction(1, 2)), individuals, "r", **options))
    except IndexError:
        return Verdict(False, **shown, reads="a member of an empty list")
    return Verdict(call is None, **shown, calls_itself=call)


@checks(ALG_9, Repair("group_then_label", run=group_then_label), clause="printed_form_ends")
def _algorithm_9_ends(run: Callable[..., object] = printed_relaxed.triplet_ordering) -> Trials:
    return [Witness([_ending(run, ["r", "x"])])]


@checks(
    ALG_10,
    Repair("group_pairs_then_label", run=lambda a, u, r, start: group_pairs_then_label(a, u, [r])),
    clause="printed_form_ends",
)
def _algorithm_10_ends(run: Callable[..., object] = printed_relaxed.pair_ordering) -> Trials:
    return [Witness([_ending(run, ["x", "r"], start=start) for start in ([], [("r", "r")])])]


def _repaired_order(arbiter: SimulatedArbiter[str], individuals: str, r: str) -> list[str]:
    groups = [[(r, r)]]
    for u in individuals:
        grouping.insert_or_join(groups, (r, u), lambda new, old: arbiter.compare_pairs(*new, *old))
    return [group[0][1] for group in groups]


@checks(ALG_9, Repair("insert_or_join", order=_repaired_order))
def printed_insertion_keeps_the_order(
    order: Callable[..., list[str]] = partial(printed_relaxed.triplet_ordering, repair_search=True),
) -> Trials:
    arbiter = _on_line(1, Fraction(1, 2))
    distances = [arbiter.metric("r", u) for u in order(arbiter, "xy", "r")]
    return [Witness([Verdict(distances == sorted(distances), distances_in_order=distances)])]


def _labels_are_close(
    method: Method, scope: Callable[[Judge], Trials], setting: proofs.Setting, share: Number = 1
) -> Trials:
    def judge(case: RelaxedCase) -> Verdict:
        with warnings.catch_warnings(record=True, action="always") as warned:
            learned = method(arbiter := case.new_arbiter(), case)
        if warned or not labels_everyone(learned, case):
            return Verdict(False, labels=learned.labels, warns=bool(warned))
        holds = all_of(
            (f[r] == 0) & is_roughly_labelled(f[u], case.metric(r, u), share * arbiter.alpha_h)
            for r, f in learned.labels.items()
            for u in f
        )
        return Verdict(holds, labels=learned.labels)

    return [proofs.labels_are_within_2_alpha_h(method, setting, share), *scope(judge)]


def _always_farther(size: int) -> list[RelaxedCase]:
    """Everyone is at distance 0, but leads a new group at the end, which a scan is slow to find."""

    def arbiter() -> RelaxedRecordingArbiter:
        return RelaxedRecordingArbiter(0, 1, lambda query: FARTHER)

    everyone = [f"p{index}" for index in range(size)]
    return [RelaxedCase(lambda u, v: 0, everyone, everyone[:1], arbiter)]


def _ends_whatever(
    method: Method, setting: proofs.Setting, explorations: Sequence[RelaxedExploration]
) -> Trials:
    def judge(case: RelaxedCase) -> Verdict:
        learned = method(arbiter := case.new_arbiter(), case)
        pairs, asked = len(case.representatives) * (len(case.individuals) - 1), arbiter.counts()
        relative = asked["triplet"] + asked["quad"]
        holds = asked["real"] <= pairs and relative <= insertion_cost(pairs + 1)
        in_range = all_of(between(0, x, 1) for f in learned.labels.values() for x in f.values())
        holds = holds and labels_everyone(learned, case)
        return Verdict(in_range & holds, labels=learned.labels, queries=dict(asked))

    return [
        any_answers.ends_whatever_the_answers(method, setting),
        *(trial for each in explorations for trial in each.explore(judge, is_legal=False)),
        Examples(judge, _always_farther, "the answer 'farther' to everything, at N = {}", (8, 64)),
    ]


_clamping, _inserting = editing("method", ask_estimate), editing("method", grouping.insert_or_join)

NEVER_CLAMPS = _clamping("does not clamp above", "answer > 1, 1", "answer > 2, 1")
_NEVER_CLAMPS_BELOW = _clamping("does not clamp below", "answer < 0, 0", "answer < -1, 0")
JOINS_THE_WRONG_GROUP = _inserting(
    "joins the lowest open group", "groups[middle].app", "groups[low].app"
)
ASKS_TWICE = _inserting(
    "asks each comparison twice", "answer = c", "compare(pair, pair); answer = c"
)
SCANS = _inserting("scans instead of halving", "(low + high) // 2", "low")
ASKS_FOR_ONE_MORE = tampering.also_asking(
    "asks one real query more",
    lambda arbiter, case: arbiter.estimate(case.representatives[0], case.representatives[0]),
)
_MOVES_R = tampering.relabelling(
    "labels the representative alpha_H/4", lambda r, f, alpha: {**f, r: alpha / 16}
)
_WARNS_TOO_SOON = Mutant(
    "warns of a legal arbiter",
    method=Edit("value + alpha_h", "value", grouping._warn_unless_possible),
)

_ALONE = RelaxedExploration(1, (3, 4))

for _claim, _method, _scope, _setting, _explorations in (
    (ALG_9, algorithm_9, with_one, proofs.FROM_ONE, [_ALONE]),
    (
        ALG_10,
        algorithm_10,
        with_many,
        proofs.FROM_MANY,
        [RelaxedExploration(2, (2, 2), anywhere=True), _ALONE],
    ),
):
    checks(
        _claim,
        Mutant("promises 15/16 of that", share=Fraction(15, 16)),
        NEVER_CLAMPS,
        _NEVER_CLAMPS_BELOW,
        JOINS_THE_WRONG_GROUP,
        _WARNS_TOO_SOON,
        _MOVES_R(_method),
        tampering.LEAVES_ONE_OUT(_method),
        clause="labels_are_within_2_alpha_h",
    )(partial(_labels_are_close, method=_method, scope=_scope, setting=_setting))
    checks(
        _claim,
        NEVER_CLAMPS,
        _NEVER_CLAMPS_BELOW,
        ASKS_TWICE,
        SCANS,
        ASKS_FOR_ONE_MORE(_method),
        tampering.LEAVES_ONE_OUT(_method),
        clause="ends_whatever_the_answers",
    )(partial(_ends_whatever, method=_method, setting=_setting, explorations=_explorations))


_SKIPS_ONE = Edit("middle + 1, high", "middle + 2, high", grouping.narrow)
_WIDER = Mutant("promises gaps of 1.01 alpha_L", gap_share=Fraction(101, 100))


@checks(
    ALG_9,
    _WIDER,
    Mutant("skips a leader", insert=_SKIPS_ONE),
    Mutant("joins the lowest open group", insert=Edit("groups[middle].app", "groups[low].app")),
    Mutant("loses a newcomer who joins", insert=Edit("groups[middle].append(pair)", "pass")),
)
def one_insertion_keeps_leaders_apart(
    insert: Callable[..., None] = grouping.insert_or_join, gap_share: Number = 1
) -> Trials:
    def theorem(given: Given, count: int) -> Verdict:
        leaders = [f"leader {index}" for index in range(count)]
        at = {u: given.unit(f"d({u})") for u in (*leaders, "x")}
        arbiter = any_relaxed_arbiter(given, lambda r, u: at[u])

        def rise(names: Sequence[str], gap: Number) -> bool:
            return all_of(at[v] - at[u] > gap for u, v in pairwise(names))

        given.assume(rise(leaders, gap_share * arbiter.alpha_l))
        groups = [[("r", u)] for u in leaders]
        insert(groups, ("r", "x"), lambda new, old: arbiter.compare(*new, old[1]))
        members = [[u for _, u in group] for group in groups]
        is_whole = sorted(u for group in members for u in group) == sorted(at)
        are_near = all_of(absolute(at[g[-1]] - at[g[0]]) < arbiter.alpha_h for g in members)
        are_apart = rise([group[0] for group in members], gap_share * arbiter.alpha_l)
        return Verdict(are_apart & are_near & is_whole, groups=members)

    domain = "all distances, alpha_L, alpha_H and legal answers"
    return [proofs.one_insertion(insert), *explore(theorem, domain, (5, 40), measure="groups")]


def _narrowing(name: str, old: str, new: str) -> Mutant:
    return Mutant(name, turn=Edit(old, new), insert=Edit(old, new, grouping.narrow))


@checks(
    ALG_9,
    _WIDER,
    _narrowing("skips a leader", "middle + 1, high", "middle + 2, high"),
    _narrowing("skips a leader below", "(low, middle)", "(low, max(low, middle - 1))"),
    _narrowing("keeps the midpoint, as printed", "middle + 1, high", "middle, high"),
)
def the_search_keeps_its_invariant(
    insert: Callable[..., None] = grouping.insert_or_join,
    turn: Callable[..., tuple[Number, Number]] = grouping.narrow,
    gap_share: Number = 1,
) -> Trials:
    """The second trial finds witnesses, in one turn of the search.

    Its indices are reals. `below` and `above` are the leaders at low - 1 and at high.
    """

    def theorem(given: Given) -> Verdict:
        (alpha_l, alpha_h), x, size = any_precision(given), given.unit("d(x)"), given.real("size")
        given.assume(size >= 0)

        def invariant(low: Number, high: Number, below: Number, above: Number) -> bool:
            gap = gap_share * alpha_l
            are_apart = implies(low > 0, x - below > gap) & implies(high < size, above - x > gap)
            return between(0, low, high) & (high <= size) & are_apart

        below, above = given.unit("below"), given.unit("above")
        stage = given.choice("stage", ["start", "turn", "end"])
        if stage == "start":
            return Verdict(invariant(0, size, below, above))
        low, high = given.real("low"), given.real("high")
        given.assume(invariant(low, high, below, above))
        if stage == "end":  # x goes in at low, between just those two
            given.assume(low >= high)
            return Verdict((low == high) & invariant(low, low, below, above))
        middle, leader = given.real("middle"), given.unit("the leader at middle")
        answer = given.choice("answer", ANSWERS)
        given.assume(between(low, middle, high - 1))
        given.assume(is_legal_comparison(answer, x, leader, alpha_l, alpha_h))
        if answer == TOO_CLOSE:
            return Verdict(absolute(x - leader) < alpha_h)

        def at(index: Number) -> Number:
            known = ((middle, leader), (low - 1, below), (high, above))
            return next((d for where, d in known if index == where), unknown)

        unknown = given.unit("any other leader")
        new_low, new_high = turn(low, middle, high, answer)
        shrinks = new_high - new_low <= high - low - 1
        return Verdict(shrinks & invariant(new_low, new_high, at(new_low - 1), at(new_high)))

    return [
        proofs.one_insertion(insert),
        *explore(lambda given, _: theorem(given), "any state of the search", (1, 1), "turns"),
    ]
