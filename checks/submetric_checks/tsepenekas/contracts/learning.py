"""Both learners, from the groups to the queries and the estimates."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache
from typing import Any

from z3 import And, ArithRef, BoolRef, ExprRef, ForAll, If, Implies

from submetric.tsepenekas import LearnedSimilarity, Oracle
from submetric.tsepenekas.groups import Groups, Member
from submetric_checks.engines.kit import (
    BOOL,
    INDIVIDUAL,
    REAL,
    Call,
    Contract,
    Loop,
    Scalar,
    Shape,
    TupleOf,
    View,
    equal,
    for_any,
    some,
)
from submetric_checks.lemmas.notation import SEQUENCE
from submetric_checks.tsepenekas.contracts.arguments import (
    FOCUS,
    GROUP,
    GROUPS,
    MEMBER,
    NAME,
    PICK,
    PREFERENCE,
    SIGMA,
    are_groups,
    is_a_group,
    of_each_group,
)
from submetric_checks.tsepenekas.contracts.asking import (
    ALL_ASSIGNED,
    ANSWERS,
    AS_ASKED,
    ASK_ABOUT_PROXIES,
    COUNTING,
    LEARNED,
    ORACLE,
    PAIR,
    REPRESENTATIVES,
    asks_as_counted,
    lists_the_representatives,
)
from submetric_checks.tsepenekas.contracts.clustering import (
    CLUSTER_SAMPLES,
    are_the_samples,
    heeds_the_preference,
    is_a_clustering,
)
from submetric_checks.tsepenekas.inputs import Learning
from submetric_spec.logic import Number
from submetric_spec.tsepenekas.clustering import DILATION


class Algorithm(Enum):
    SIMPLE = auto()
    QUERY_OPT = auto()


#: What a `Learner` is run on. Simple-Alg ignores `epsilon` and `pick`.
TAKES: Mapping[str, Shape] = {
    "oracle": ORACLE,
    "groups": GROUPS,
    "epsilon": REAL,
    "pick": PICK,
    "lazy": BOOL,
    "symmetric": BOOL,
}
GHOSTS = COUNTING | PREFERENCE | FOCUS

_ARE_GROUPS = Contract(
    takes={"groups": GROUPS}, requires=lambda v: {"there are two or more": v.groups.size >= 2}
)


def is_nearest(group: View, element: ExprRef, sample: ExprRef) -> BoolRef:
    """It is the earliest of the samples that are nearest to the element."""
    d, samples = group.metric, group.samples
    least = d(element, sample)

    def is_first_at(i: ArithRef) -> BoolRef:
        return And(samples[i] == sample, samples[:i].every(lambda other: least < d(element, other)))

    none_is_nearer = samples.every(lambda other: least <= d(element, other))
    return And(none_is_nearer, some(0, samples.size, is_first_at))


NEAREST_SAMPLE = Contract(
    takes={"group": GROUP, "element": INDIVIDUAL},
    requires=lambda v: {"it is a group": is_a_group(v.group)},
    returns=INDIVIDUAL,
    ensures=lambda v: {"it is the nearest": is_nearest(v.group, v.element, v.result)},
)


def _proxy(v: View, member: Any, nearest: ExprRef) -> Any:
    return member[0], v.assigned[member[0]][nearest]


def _has_a_proxy(v: View) -> dict[str, BoolRef]:
    g, x = v.member
    is_known = And(v.groups.has(g), v.assigned.has(g), v.assigned[g].has(v.nearest))
    return {
        "the nearest sample is assigned": is_known,
        "each is a group": are_groups(v)["each is a group"],
        "it is the nearest": is_nearest(v.groups[g], x, v.nearest),
    }


_PROXY_OF = Contract(
    takes={"groups": GROUPS, "assigned": ALL_ASSIGNED, "member": MEMBER},
    ghosts={"nearest": INDIVIDUAL, "sigma": SIGMA},
    requires=_has_a_proxy,
    returns=MEMBER,
    equals={"result": lambda v: _proxy(v, v.member, v.nearest)},
    calls={"nearest_sample": Call(NEAREST_SAMPLE)},
)


def premises(v: View) -> dict[str, BoolRef]:
    return are_groups(v) | {"epsilon is not negative": v.epsilon >= 0}


def are_two_groups(v: View, g: ExprRef, h: ExprRef) -> BoolRef:
    return And(v.groups.has(g), v.groups.has(h), g != h)


def _keeps_the_answers(v: View) -> dict[str, BoolRef]:
    answers = v.cached.answers
    are_right = for_any(
        MEMBER, lambda a, b: Implies(answers.has((a, b)), answers[a, b] == v.sigma(a, b))
    )
    return {"each answer is the oracle's": are_right}


@dataclass(frozen=True)
class Learner:
    """`run` and `estimate` call the learner, and each has a contract."""

    run: Callable[..., LearnedSimilarity]
    estimate: Callable[..., tuple[tuple[Member, Member], Number]]


@cache
def learner(learn: Learning, algorithm: Algorithm) -> Learner:
    is_simple = algorithm is Algorithm.SIMPLE

    def run(
        oracle: Oracle, groups: Groups, epsilon: Number, pick: object, lazy: bool, symmetric: bool
    ) -> LearnedSimilarity:
        if is_simple:
            return learn(oracle, groups, lazy=lazy, symmetric=symmetric)
        return learn(oracle, groups, epsilon, pick=pick, lazy=lazy, symmetric=symmetric)

    def estimate(
        oracle: Oracle,
        groups: Groups,
        epsilon: Number,
        pick: object,
        lazy: bool,
        symmetric: bool,
        u: Member,
        v: Member,
    ) -> tuple[tuple[Member, Member], Number]:
        learned = run(oracle, groups, epsilon, pick, lazy, symmetric)
        return learned.proxies(u, v), learned(u, v)

    return Learner(run, estimate)


def _is_assigned(v: View, algorithm: Algorithm, g: ExprRef) -> dict[str, BoolRef]:
    group, r = v.groups[g], v.assigned[g]
    if algorithm is Algorithm.SIMPLE:
        to_itself = for_any(INDIVIDUAL, lambda x: Implies(r.has(x), r[x] == x))
        are_as_many = Implies(group.samples.is_distinct(), r.size == group.samples.size)
        return are_the_samples(v, group, r) | {
            "each to itself": to_itself,
            "none is counted twice": And(r.size <= group.samples.size, are_as_many),
        }
    clusters = is_a_clustering(v, group, DILATION * v.epsilon, r)
    in_order = Implies(v.has_a_pick, heeds_the_preference(v, group, r))
    return clusters | {"in the caller's order": in_order}


def are_assigned(v: View, algorithm: Algorithm) -> dict[str, BoolRef]:
    """In each group, `v.assigned` takes each sample to its representative."""
    g = NAME.fresh("any!name")
    parts = ({"each group is there": v.assigned.has(g)} | _is_assigned(v, algorithm, g)).items()
    return {words: ForAll([g], Implies(v.groups.has(g), holds)) for words, holds in parts}


_CALLS = {"require_groups": Call(_ARE_GROUPS), "cluster_samples": Call(CLUSTER_SAMPLES)}


@cache
def running(algorithm: Algorithm) -> Contract:
    """Whom it takes as representatives, and what it asks."""
    return Contract(
        takes=TAKES,
        ghosts=GHOSTS,
        requires=premises,
        returns=LEARNED,
        shows={
            "assigned": (ALL_ASSIGNED, lambda v: v.ask_about_proxies.assigned),
            "sizes": (Scalar(SEQUENCE), lambda v: v.ask_about_proxies.sizes),
        },
        ensures=lambda v: {
            **are_assigned(v, algorithm),
            **lists_the_representatives(v, v.result.representatives),
            **asks_as_counted(v),
        },
        calls=_CALLS | {"ask_about_proxies": Call(ASK_ABOUT_PROXIES)},
    )


@cache
def estimating(algorithm: Algorithm) -> Contract:
    """An estimate is the oracle's answer about the representatives of the `nearest` samples."""

    def requires(v: View) -> dict[str, BoolRef]:
        return premises(v) | {
            "they are of two groups": are_two_groups(v, v.u[0], v.v[0]),
            "the first sample is nearest": is_nearest(v.groups[v.u[0]], v.u[1], v.nearest[0]),
            "both are in focus": And(*map(v.focus, v.nearest)),
            "so is the second": is_nearest(v.groups[v.v[0]], v.v[1], v.nearest[1]),
        }

    def ensures(v: View) -> dict[str, BoolRef]:
        proxies, estimate = v.result
        a, b = _proxy(v, v.u, v.nearest[0]), _proxy(v, v.v, v.nearest[1])
        is_turned = And(v.symmetric, v.groups.position(a[0]) > v.groups.position(b[0]))
        return are_assigned(v, algorithm) | {
            "these are the proxies": equal(proxies, (a, b)),
            "it is sigma at them": estimate == If(is_turned, v.sigma(b, a), v.sigma(a, b)),
        }

    def before_it_branches(v: View) -> list[BoolRef]:
        index = v.cached._index
        return [
            ALL_ASSIGNED.is_valid(v.assigned),
            *are_assigned(v, algorithm).values(),
            of_each_group(v, lambda g: index.has(g) & (index[g] == v.groups.position(g))),
        ]

    def its_nearest(v: View) -> dict[str, ExprRef]:
        return {"nearest": v.nearest[0 if v.callee.member[1].eq(v.old.u[1]) else 1]}

    loop = Loop(_keeps_the_answers)
    return Contract(
        takes={**TAKES, "oracle": replace(ORACLE, cost=None), "u": MEMBER, "v": MEMBER},
        ghosts={"sigma": SIGMA, **PREFERENCE, **FOCUS, "nearest": TupleOf(INDIVIDUAL, INDIVIDUAL)},
        requires=requires,
        returns=TupleOf(PAIR, REAL),
        shows={"assigned": (ALL_ASSIGNED, lambda v: v.learned._proxy.arguments[1])},
        ensures=ensures,
        locals=ANSWERS,
        loops={"ask_about_proxies: for first, second": loop, "ask_about_proxies: for x, y": loop},
        calls={
            **_CALLS,
            "_representatives": Call(REPRESENTATIVES, by=before_it_branches),
            "as_asked": Call(AS_ASKED),
            "proxy_of": Call(_PROXY_OF, its_nearest),
        },
    )
