"""Algorithms 9 and 10, and Theorems 21 and 22, from the contracts of their functions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from z3 import And, BoolRef, Implies

from submetric_checks.engines.kernel.python.values import term
from submetric_checks.engines.kit import (
    BOOL,
    INDIVIDUAL,
    INT,
    Call,
    Contract,
    Object,
    Shape,
    TupleOf,
    Verify,
    View,
)
from submetric_checks.engines.lifting import lift
from submetric_checks.ilvento.contracts import group_counts, grouping
from submetric_checks.ilvento.contracts.arguments import (
    DISTINCT,
    METRIC,
    PEOPLE,
    UNIVERSE,
    is_a_set,
    must_hold,
)
from submetric_checks.ilvento.contracts.guarantees import (
    Method,
    chosen_in,
    is_symmetric_with_triangles,
    two_individuals,
)
from submetric_checks.ilvento.contracts.labelling import LEARNED, labels_everyone
from submetric_spec.ilvento.grouping import is_roughly_labelled
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.ilvento.submetrics import contracts_by_at_most, overestimates_by_at_most
from submetric_spec.logic import Distance, Number


@dataclass(frozen=True)
class Setting:
    """What an algorithm is given. `query` is the arbiter's only method for relative queries."""

    covers: str
    query: str
    representatives: Shape

    def contract(self, counting: Mapping[str, object] = grouping.UNCOUNTED) -> Contract:
        """For a function of an arbiter and a case."""
        case = Object(individuals=PEOPLE, representatives=self.representatives)

        return Contract(
            takes={"arbiter": grouping.legal_arbiter(self.query), "case": case},
            ghosts={"metric": METRIC},
            requires=_is_a_case,
            returns=LEARNED,
            calls={
                "distinct": Call(DISTINCT),
                "universe": Call(UNIVERSE),
                "label_by_groups": grouping.labelling_by_groups(counting),
            },
        )

    def counting(self) -> Contract:
        """The same, where the ghost `pairs` lists the pairs (r, u)."""
        return replace(
            self.contract({"is_counted": True}),
            ghosts={"metric": METRIC, **group_counts.EXACT_PAIRS},
            requires=lambda v: (
                _is_a_case(v) | group_counts.are_the_pairs(v, chosen_in(v), v.case.individuals)
            ),
        )

    def at_one_pair(self, holds: Callable[..., bool]) -> Verify:
        """`holds` also takes the metric, a representative r, and individuals u and v."""
        whole = self.contract()
        contract = must_hold(
            takes={**whole.takes, "metric": METRIC} | dict.fromkeys("ruv", INDIVIDUAL),
            requires=lambda v: {
                **_is_a_case(v),
                "it is a pseudometric": is_symmetric_with_triangles(v.metric),
                "r is a representative": chosen_in(v).has(v.r),
                "u and v are individuals": And(*map(v.case.individuals.has, (v.u, v.v))),
            },
            calls=whole.calls,
        )
        return Verify(holds, contract, self.covers, two_individuals)


def _is_a_case(v: View) -> dict[str, BoolRef]:
    return {
        **grouping.is_a_relaxed_setting(v),
        "the individuals are a set": is_a_set(v.case.individuals),
        "the representatives are a set": is_a_set(chosen_in(v)),
        "they are among the individuals": chosen_in(v).every(v.case.individuals.has),
    }


def has_one_pair(v: View) -> BoolRef:
    return two_individuals(v) & (v.pairs.size == 1)


_ANY = "every pseudometric of any size, every alpha_L, alpha_H and legal arbiter"
FROM_ONE = Setting(f"{_ANY}, and every representative", "compare", TupleOf(INDIVIDUAL))
FROM_MANY = Setting(f"{_ANY}, and every list of representatives", "compare_pairs", PEOPLE)


def labels_are_within_2_alpha_h(method: Method, setting: Setting, share: Number) -> Verify:
    def ensures(v: View) -> dict[str, BoolRef]:
        labels, chosen, everyone = v.result.labels, chosen_in(v), v.case.individuals

        def is_right(r: Any, u: Any) -> BoolRef:
            is_near = lift(is_roughly_labelled, labels[r][u], v.metric(r, u), error)
            return is_near & Implies(r == u, labels[r][u] == 0)

        error = v.arbiter.alpha_h * term(share)
        return {
            **labels_everyone(v, everyone, chosen),
            "each is right": chosen.every(lambda r: everyone.every(lambda u: is_right(r, u))),
        }

    contract = replace(setting.contract(), ensures=ensures)
    return Verify(method, contract, setting.covers, two_individuals)


def one_insertion(insert: Callable[..., None]) -> Verify:
    """The invariant of the search is that of the contract's loop."""
    inserting = grouping.INSERT_OR_JOIN

    def run(groups: object, pair: object, compare: object) -> None:
        insert(groups, pair, compare)

    contract = replace(
        inserting,
        shows={
            "joins": (BOOL, lambda v: v.insert_or_join.joins),
            "place": (INT, lambda v: v.insert_or_join.place),
        },
        ensures=lambda v: {**inserting.ensures(v), **grouping.are_led(v, v.groups)},
        loops={},
        calls={"insert_or_join": Call(inserting)},
        by=lambda v: [],
    )
    covers = "any number of groups, and all distances, alpha_L, alpha_H and legal answers"
    return Verify(run, contract, covers, lambda v: v.groups.size == 1)


def is_a_4_alpha_h_submetric(method: Method, setting: Setting, times: Number) -> Verify:
    def holds(arbiter: Any, case: Any, metric: Distance[str], r: str, u: str, v: str) -> bool:
        learned = method(arbiter, case)
        is_close = overestimates_by_at_most(learned(u, v), metric(u, v), times * arbiter.alpha_h)
        return is_close & bool(learned.alpha == 4 * arbiter.alpha_h)

    return setting.at_one_pair(holds)


def keeps_distances_up_to_4_alpha_h(
    method: Method, setting: Setting, times: Number, times_from_r: Number
) -> Verify:
    def holds(arbiter: Any, case: Any, metric: Distance[str], r: str, u: str, v: str) -> bool:
        learned, seen_from_r = method(arbiter, case), representative_distance(metric, r, u, v)
        loss = (times_from_r if r in (u, v) else times) * arbiter.alpha_h
        return contracts_by_at_most(learned(u, v), seen_from_r, loss)

    return setting.at_one_pair(holds)


def queries_within_bounds(method: Method, setting: Setting) -> Verify:
    def ensures(v: View) -> dict[str, BoolRef]:
        bounds = group_counts.grouping_query_bounds(v.pairs.size, v.arbiter.alpha_l)
        return {
            "real queries are few": v.asked.estimate <= bounds["real"],
            "relative queries are few": getattr(v.asked, setting.query) <= bounds["relative"],
            "there are at most |R| N pairs": v.pairs.size
            <= chosen_in(v).size * v.case.individuals.size,
        }

    contract = replace(
        setting.counting(),
        ensures=ensures,
        by=lambda v: group_counts.pairs_are_few(v, chosen_in(v.old), v.old.case.individuals),
    )
    return Verify(method, contract, setting.covers, has_one_pair)
