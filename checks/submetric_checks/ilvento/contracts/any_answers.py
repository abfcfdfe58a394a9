"""Algorithms 9 and 10 with an arbiter who may answer anything, and so may cause warnings."""

from dataclasses import replace
from typing import Any

from z3 import And, ArithRef, BoolRef, ExprRef, If, Implies, Or

from submetric_checks.engines.kit import (
    INDIVIDUAL,
    INT,
    REAL,
    Call,
    Contract,
    Function,
    Ghost,
    ListOf,
    Loop,
    Object,
    Seq,
    SequenceOf,
    Shape,
    Verify,
    View,
    equal,
    for_any,
    same,
)
from submetric_checks.ilvento.contracts import group_counts, grouping
from submetric_checks.ilvento.contracts.arguments import NUMBERS, PAIR, PEOPLE, is_a_set
from submetric_checks.ilvento.contracts.grouping_claims import Setting, has_one_pair
from submetric_checks.ilvento.contracts.guarantees import Method, chosen_in
from submetric_checks.ilvento.contracts.labelling import LEARNED, labels_everyone
from submetric_checks.ilvento.contracts.ordering import sorting_cost, sorting_cost_is_monotone
from submetric_checks.lemmas.counting import count_is_within_range
from submetric_checks.lemmas.powers import lg, lg_is_monotone
from submetric_spec.ilvento.relaxed_arbiters import CLOSER, FARTHER, TOO_CLOSE


def _comparing(*takes: Shape) -> Function:
    def is_an_answer(*given: Any) -> BoolRef:
        return Or([given[-1] == answer for answer in (CLOSER, FARTHER, TOO_CLOSE)])

    return Function(takes, INT, lambda *_: TOO_CLOSE, allows=is_an_answer)


_ESTIMATE = Function([INDIVIDUAL] * 2, REAL, lambda *_: 0, allows=lambda *_: True)
_ARBITER = Object(estimate=_ESTIMATE, alpha_l=REAL, alpha_h=REAL)
_COMPARE = _comparing(PAIR, PAIR)


def _is_a_distance(value: ArithRef) -> BoolRef:
    return And(value >= 0, value <= 1)


def _fits(v: View) -> dict[str, BoolRef]:
    size = v.old.groups.size
    return {
        "the place is in range": And(v.place >= 0, v.place + If(v.joins, 1, 0) <= size),
        "it asks at most lg(groups + 1) queries": v.asked.compare <= lg(size + 1),
    }


_INSERT_OR_JOIN = replace(
    grouping.INSERT_OR_JOIN,
    takes={**grouping.INSERT_OR_JOIN.takes, "compare": _COMPARE},
    ghosts={},
    requires=lambda v: {"each group has a leader": v.groups.every(lambda group: group.size > 0)},
    ensures=_fits,
    loops={
        "while": grouping.searching(
            lambda v: And(v.low >= 0, v.low <= v.high, v.high <= v.groups.size)
        )
    },
)

_ASK_ESTIMATE = Contract(
    takes={"arbiter": _ARBITER, "a": INDIVIDUAL, "b": INDIVIDUAL},
    returns=REAL,
    ensures=lambda v: {
        "it is a distance": _is_a_distance(v.result),
        "it asks once": v.asked.estimate == 1,
    },
    may_warn=True,
)

_WARN_UNLESS_POSSIBLE = Contract(
    takes={"leaders": SequenceOf(PAIR), "values": NUMBERS, "alpha_l": REAL, "alpha_h": REAL},
    requires=lambda v: {
        "each has a value": And(v.leaders.size > 0, v.values.size == v.leaders.size)
    },
    may_warn=True,
)


def _grouped_so_far(v: View) -> dict[str, BoolRef]:
    """`v.own` is the index of the group of the pairs (r, r), which need not be the first."""
    groups = v.groups

    def is_known(pair: tuple[ExprRef, ExprRef]) -> BoolRef:
        return v.chosen.has(pair[0]) & v.everyone.has(pair[1])

    return {
        "each group has a leader": groups.every(lambda group: group.size > 0),
        "each member is one of the pairs": groups.every(lambda group: group.every(is_known)),
        "one leader is a pair (r, r)": And(
            v.own >= 0, v.own < groups.size, equal(*groups[v.own][0])
        ),
        **grouping.counted_so_far(v),
        "each costs one search": v.asked.compare <= sorting_cost(v.inserted + 1),
    }


def _own_after(v: View) -> ArithRef:
    if not hasattr(v, "insert_or_join"):
        return v.own
    return v.own + If(v.insert_or_join.joins | (v.own < v.insert_or_join.place), 0, 1)


def _asked_so_far(v: View) -> dict[str, BoolRef]:
    return {
        "each leader so far has a value": (v.built.size == v.done) & v.built.every(_is_a_distance),
        "that of (r, r) is free": v.asked.estimate <= v.done - If(v.own < v.done, 1, 0),
    }


def _are_in_range(v: View, labels: Any, chosen: Seq) -> dict[str, BoolRef]:
    def is_in_range(r: ExprRef, u: ExprRef) -> BoolRef:
        is_right = v.everyone.has(u) & _is_a_distance(labels[r][u])
        return Implies(labels.has(r) & labels[r].has(u), is_right)

    return {
        "the keys are the representatives": same(labels.keys, chosen),
        "each labels everyone": chosen.every(lambda r: v.everyone.every(labels[r].has)),
        "and no one else, and each label is from 0 to 1": for_any(INDIVIDUAL, is_in_range),
    }


def _are_few(v: View, relative: ArithRef) -> dict[str, BoolRef]:
    return {
        "at most one real query for each pair": v.asked.estimate <= v.pairs.size,
        "at most one search for each pair": relative <= sorting_cost(v.pairs.size + 1),
    }


_LABELLING = Loop(lambda v: _are_in_range(v, v.labels, v.chosen))

_LABEL_BY_GROUPS = Contract(
    takes={"arbiter": _ARBITER, "everyone": PEOPLE, "chosen": PEOPLE, "compare": _COMPARE},
    ghosts=group_counts.LISTED_PAIRS,
    requires=lambda v: {
        "both are sets": is_a_set(v.chosen) & is_a_set(v.everyone),
        "the representatives are among the individuals": v.chosen.every(v.everyone.has),
        "each pair is listed": group_counts.lists_each_pair(v, v.chosen, v.everyone),
    },
    returns=LEARNED,
    ensures=lambda v: _are_in_range(v, v.result.labels, v.chosen) | _are_few(v, v.asked.compare),
    may_warn=True,
    let={"is_counted": lambda v: True},
    loops={
        "for r, u in product(chosen, everyone)": Loop(
            _grouped_so_far,
            ghosts={**grouping.COUNTING, "own": Ghost(INT, lambda v: 0, _own_after)},
            before=lambda v: [
                count_is_within_range(v.left, v.pairs.size),
                *map(sorting_cost.at, (0, 1)),
                lg.at(1),
            ],
            by=lambda v: [
                grouping.one_fewer_left(v),
                sorting_cost.at(v.inserted + 2),
                lg_is_monotone(v.before.groups.size + 1, v.inserted + 2),
            ],
        ),
        "[for r, u]": Loop(_asked_so_far, builds=ListOf(REAL)),
        "{for r}": Loop(
            lambda v: _are_in_range(v, v.built, v.chosen[: v.done]), builds=LEARNED.fields["labels"]
        ),
        "for group, value": _LABELLING,
        "for r, u in group": _LABELLING,
    },
    calls={
        "insert_or_join": Call(_INSERT_OR_JOIN),
        "ask_estimate": Call(_ASK_ESTIMATE),
        "_warn_unless_possible": Call(_WARN_UNLESS_POSSIBLE),
    },
    by=lambda v: [
        count_is_within_range(v.left, v.pairs.size),
        sorting_cost_is_monotone(v.inserted + 1, v.pairs.size + 1),
    ],
)


def ends_whatever_the_answers(method: Method, setting: Setting) -> Verify:
    def ensures(v: View) -> dict[str, BoolRef]:
        labels, chosen, everyone = v.result.labels, chosen_in(v), v.case.individuals
        return {
            **labels_everyone(v, everyone, chosen),
            "each label is from 0 to 1": chosen.every(
                lambda r: everyone.every(lambda u: _is_a_distance(labels[r][u]))
            ),
            **_are_few(v, getattr(v.asked, setting.query)),
        }

    legal = setting.counting()
    relative = _comparing(*[INDIVIDUAL] * grouping.MEMBERS[setting.query])
    contract = replace(
        legal,
        takes={
            **legal.takes,
            "arbiter": Object(None, **_ARBITER.fields, **{setting.query: relative}),
        },
        ensures=ensures,
        may_warn=True,
        calls={**legal.calls, "label_by_groups": Call(_LABEL_BY_GROUPS)},
    )
    return Verify(
        method,
        contract,
        setting.covers.replace("legal arbiter", "sequence of answers"),
        has_one_pair,
    )
