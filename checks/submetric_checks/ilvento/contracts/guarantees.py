"""The clauses that Lemma 13 and Theorems 2, 14 and 15 share, from their algorithms' contracts.

Each is proved at any one representative r, and any one pair u, v.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from z3 import And, ArithRef, BoolRef, If

from submetric import LabelledSubmetric
from submetric_checks.engines.kit import (
    INDIVIDUAL,
    INT,
    REAL,
    Call,
    Contract,
    Function,
    Object,
    Seq,
    Shape,
    TupleOf,
    Verify,
    View,
    for_any,
    same,
)
from submetric_checks.ilvento.contracts import labelling
from submetric_checks.ilvento.contracts.arguments import (
    DISTINCT,
    METRIC,
    PEOPLE,
    REAL_QUERY,
    TRIPLET_QUERY,
    distances,
    is_a_set,
    must_hold,
    unit_alpha,
)
from submetric_checks.ilvento.contracts.ordering import sorting_cost
from submetric_checks.lemmas.notation import below
from submetric_spec.ilvento.labelling import is_rounded_by_at_most
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.ilvento.submetrics import contracts_by_at_most, overestimates_by_at_most
from submetric_spec.ilvento.underestimators import is_consistent_underestimator
from submetric_spec.logic import Distance, Number

Method: TypeAlias = Callable[[Any, Any], LabelledSubmetric[str]]


def chosen_in(v: View) -> Seq:
    chosen = v.case.representatives
    return chosen if isinstance(chosen, Seq) else Seq.of(*chosen)


def _one_list(v: View) -> ArithRef:
    return labelling.real_query_bound(v.case.individuals.size, v.case.alpha)


@dataclass(frozen=True)
class Setting:
    """What an algorithm is given. Its arbiter has only the `queries` that it may ask.

    A case has individuals, one representative and alpha, unless `more_fields` says otherwise.
    """

    covers: str
    queries: Mapping[str, Function]
    calls: Mapping[str, Call]
    more_fields: Mapping[str, Shape] = field(default_factory=dict)
    premises: Callable[[View], Mapping[str, BoolRef]] = lambda v: {}
    real_bound: Callable[[View], ArithRef] = _one_list
    returns: Shape = labelling.LEARNED

    def contract(self, ensures: Callable[[View], Mapping[str, BoolRef]]) -> Contract:
        """For a function of an arbiter and a case."""
        fields = {"individuals": PEOPLE, "representatives": TupleOf(INDIVIDUAL), "alpha": REAL}
        case = Object(None, **fields | dict(self.more_fields))
        return Contract(
            takes={"arbiter": Object(None, **self.queries), "case": case},
            ghosts={"metric": METRIC, "anchor": INDIVIDUAL},
            requires=self._requires,
            returns=self.returns,
            ensures=ensures,
            calls=self.calls,
        )

    def at_one_pair(self, holds: Callable[..., bool]) -> Verify:
        """`holds` also takes the metric, a representative r, and individuals u and v."""
        takes = self.contract(lambda v: {}).takes
        contract = must_hold(
            takes={**takes, "metric": METRIC} | dict.fromkeys("ruv", INDIVIDUAL),
            ghosts={"anchor": INDIVIDUAL},
            requires=lambda v: {
                **self._requires(v),
                "it is a pseudometric": is_symmetric_with_triangles(v.metric),
                "r is a representative": chosen_in(v).has(v.r),
                "u and v are individuals": And(*map(v.case.individuals.has, (v.u, v.v))),
            },
            calls=self.calls,
        )
        return self.verify(holds, contract)

    def verify(self, function: Callable[..., object], contract: Contract) -> Verify:
        return Verify(function, contract, self.covers, two_individuals)

    def _requires(self, v: View) -> dict[str, BoolRef]:
        return {
            **distances(v),
            **unit_alpha(v.case.alpha),
            "the individuals are a set": is_a_set(v.case.individuals),
            "the representatives are a set": is_a_set(chosen_in(v)),
            "they are among the individuals": chosen_in(v).every(v.case.individuals.has),
            **self.premises(v),
        }


def two_individuals(v: View) -> BoolRef:
    """An input that meets every setting's premises."""
    everyone = v.case.individuals
    parts = [
        everyone.size == 2,
        chosen_in(v).size == 1,
        chosen_in(v)[0] == everyone[0],
        for_any(INDIVIDUAL, lambda a, b: v.metric(a, b) == If(a == b, 0, 1)),
    ]
    if "ordering" in v.case.fields:
        parts.append(same(v.case.ordering(everyone[0]), everyone))
    return And(parts)


def is_symmetric_with_triangles(metric: Callable[..., ArithRef]) -> BoolRef:
    return And(
        for_any(INDIVIDUAL, lambda a, b: metric(a, b) == metric(b, a)),
        for_any(INDIVIDUAL, lambda r, a, b: metric(r, a) <= metric(r, b) + metric(b, a)),
    )


FROM_AN_ORDERING = Setting(
    "every pseudometric of any size, every alpha and every consistent ordering",
    {"distance": REAL_QUERY},
    {"label_ordering": Call(labelling.LABEL_ORDERING)},
    premises=lambda v: {
        "r is first": v.case.individuals[0] == chosen_in(v)[0],
        "the ordering is consistent": labelling.is_an_ordering(v, v.case.individuals),
    },
)
FROM_ONE_REPRESENTATIVE = Setting(
    "every pseudometric of any size, every representative and every alpha",
    {"distance": REAL_QUERY, "is_closer": TRIPLET_QUERY},
    {"distinct": Call(DISTINCT), "order_then_label": Call(labelling.ORDER_THEN_LABEL)},
)


def never_overestimates_by_more_than_alpha(
    method: Method, setting: Setting, share: Number
) -> Verify:
    def holds(arbiter: object, case: Any, metric: Distance[str], r: str, u: str, v: str) -> bool:
        learned = method(arbiter, case)
        return overestimates_by_at_most(learned(u, v), metric(u, v), share * case.alpha)

    return setting.at_one_pair(holds)


def keeps_distances_up_to_alpha(method: Method, setting: Setting, share: Number) -> Verify:
    def holds(arbiter: object, case: Any, metric: Distance[str], r: str, u: str, v: str) -> bool:
        learned, loss = method(arbiter, case), share * case.alpha
        keeps_from_r = contracts_by_at_most(learned(r, u), metric(r, u), loss)
        seen_from_r = representative_distance(metric, r, u, v)
        return keeps_from_r & contracts_by_at_most(learned(u, v), seen_from_r, loss)

    return setting.at_one_pair(holds)


def labels_are_a_consistent_underestimator(
    method: Method, setting: Setting, share: Number
) -> Verify:
    def holds(arbiter: object, case: Any, metric: Distance[str], r: str, u: str, v: str) -> bool:
        learned, alpha = method(arbiter, case), share * case.alpha
        labels = learned.labels[r]
        is_rounded = is_rounded_by_at_most(labels[u], metric(r, u), alpha)
        is_consistent = is_consistent_underestimator(labels, metric, r, alpha)
        return bool(learned.alpha == case.alpha) & is_rounded & is_consistent

    return setting.at_one_pair(holds)


def real_queries_within_bound(method: Method, setting: Setting, less: int) -> Verify:
    def ensures(v: View) -> dict[str, BoolRef]:
        return {"real queries are few": v.asked.distance <= setting.real_bound(v) - less}

    return setting.verify(method, setting.contract(ensures))


def triplet_queries_within_bound(
    method: Callable[..., object], setting: Setting, less: int
) -> Verify:
    def ensures(v: View) -> dict[str, BoolRef]:
        allowed = sorting_cost(v.case.individuals.size - 1) - less
        return {"triplets are few": v.asked.is_closer <= If(chosen_in(v).has(v.anchor), allowed, 0)}

    return setting.verify(method, setting.contract(ensures))


def ends_with_answers_as_labels(method: Method) -> Verify:
    """The arbiter counts the queries about one index of the ordering, which may be any."""

    def is_about_r(v: View, a: object, b: object) -> BoolRef:
        return (a == v.case.individuals[0]) & v.case.individuals.has(b)

    def cost(v: View, a: object, b: object) -> ArithRef:
        return If(b == v.case.individuals[v.watched], 1, 0)

    def ensures(v: View) -> dict[str, BoolRef]:
        ordering = v.case.individuals
        labels = Seq(ordering.size, lambda i: v.result.labels[ordering[0]][ordering[i]])
        answer = v.metric(ordering[0], ordering[v.watched])
        return {
            **labelling.labels_everyone(v, ordering, chosen_in(v)),
            "it is asked at most once, and its label is the last answer": (
                labelling.is_the_last_answer(labels, v.watched, v.asked.distance, answer)
            ),
        }

    setting = replace(
        FROM_AN_ORDERING,
        queries={"distance": replace(REAL_QUERY, requires=is_about_r, cost=cost)},
        calls={
            "distinct": Call(DISTINCT),
            "label_ranges": Call(labelling.LABEL_RANGES_AT_ONE_INDEX, labelling.along_the_ordering),
        },
        premises=lambda v: {
            **FROM_AN_ORDERING.premises(v),
            "it is an index": below(v.case.individuals.size, v.watched),
        },
    )
    contract = replace(setting.contract(ensures), ghosts={"metric": METRIC, "watched": INT})
    return setting.verify(method, contract)
