"""Lemma 10 with its corollaries, and Definition 15."""

from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import TypeAlias

from submetric import LabelledSubmetric
from submetric.ilvento import ask_every_distance, maxmerge
from submetric_checks.engines.kit import (
    Edit,
    Given,
    Mutant,
    Trials,
    Verdict,
    checks,
)
from submetric_checks.ilvento.contracts import mixing as proofs
from submetric_checks.ilvento.contracts.mixing import Merge
from submetric_checks.ilvento.instances.cases import MANY_REPRESENTATIVES, Case
from submetric_checks.ilvento.instances.symbolic import (
    PAIR,
    any_table,
    explore,
    letters,
    on_the_pair,
    unforked,
)
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_spec.ilvento.merging import COR_10_1, COR_10_2, DEF_15, LEMMA_10
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.ilvento.submetrics import is_submetric
from submetric_spec.ilvento.underestimators import underestimator_distance
from submetric_spec.logic import Distance, Number, all_of, is_maximum

Labels: TypeAlias = Mapping[str, Mapping[str, Number]]

_ADDS = Mutant("adds the submetrics", merge=Edit("max(part", "sum(part"))
_STRETCHES = Mutant("stretches by 1/64", merge=Edit("max(part", "65 / 64 * max(part"))


@checks(
    LEMMA_10,
    Mutant("promises the smaller error", error=min),
    Mutant("promises 99/100 of the larger error", error=lambda errors: max(errors) * 99 / 100),
)
def a_mix_keeps_the_larger_error(error: Callable[[Iterable[Number]], Number] = max) -> Trials:
    def theorem(given: Given, count: int) -> Verdict:
        metric = any_table(given, "D")
        parts = {name: any_table(given, name) for name in ("D1", "D2", "D3")[:count]}
        alphas = {name: given.unit(f"alpha of {name}") for name in parts}
        for name, part in parts.items():
            given.assume(is_submetric(part, metric, PAIR, alphas[name]))
        source = {
            (u, v): parts[given.choice(f"({u}, {v}) takes", list(parts))]
            for u, v in product(PAIR, PAIR)
        }
        alpha = error(alphas.values())
        return Verdict(is_submetric(lambda u, v: source[u, v](u, v), metric, PAIR, alpha))

    return [
        proofs.a_mix_keeps_the_largest_error(error),
        *explore(theorem, "any mix of k submetrics, at any pair", (2, 3), measure="k"),
    ]


def _with_a_few(theorem: Callable[[Given, int], Verdict]) -> Trials:
    return explore(theorem, "maxmerge of any k submetrics, at any pair", (3, 7), measure="k")


def _merged_is_a_submetric(merge: Merge, largest_alpha: int) -> Trials:
    def theorem(given: Given, count: int) -> Verdict:
        metric, alpha = any_table(given, "D"), given.unit("alpha") if largest_alpha else 0
        parts = [any_table(given, f"D{index + 1}") for index in range(count)]
        given.assume(all_of(is_submetric(part, metric, PAIR, alpha) for part in parts))
        values = on_the_pair(merge(iter(parts)))
        return Verdict(is_submetric(lambda u, v: values[u, v], metric, PAIR, alpha), values=values)

    return [proofs.merged_is_a_submetric(merge, largest_alpha), *_with_a_few(theorem)]


@checks(COR_10_1, _ADDS, _STRETCHES)
def never_overestimates(merge: Merge = maxmerge) -> Trials:
    return _merged_is_a_submetric(merge, largest_alpha=0)


@checks(COR_10_1, _STRETCHES, Mutant("takes the smallest", merge=Edit("max(part", "min(part")))
def keeps_the_best_distance(merge: Merge = maxmerge) -> Trials:
    def theorem(given: Given, count: int) -> Verdict:
        parts = [any_table(given, f"D{index + 1}") for index in range(count)]
        values = on_the_pair(merge(iter(parts)))
        holds = all_of(is_maximum(values[p], (part(*p) for part in parts)) for p in values)
        return Verdict(holds, values=values)

    return [proofs.keeps_the_best_distance(merge), *_with_a_few(theorem)]


@checks(COR_10_2, _ADDS, _STRETCHES)
def errors_do_not_add_up(merge: Merge = maxmerge) -> Trials:
    return _merged_is_a_submetric(merge, largest_alpha=1)


@checks(
    DEF_15,
    Mutant(
        "reads only the first three representatives",
        build=Edit(
            "self.labels.values()", "[*self.labels.values()][:3]", LabelledSubmetric.__call__
        ),
    ),
)
def labels_give_the_largest_difference(
    build: Callable[[Labels, Number], Distance[str]] = LabelledSubmetric,
) -> Trials:
    def theorem(given: Given, count: int) -> Verdict:
        labels = {r: {u: given.unit(f"f_{r}({u})") for u in PAIR} for r in letters(count)}
        values = on_the_pair(build(labels, 0))
        holds = all_of(
            is_maximum(value, (underestimator_distance(f, *pair) for f in labels.values()))
            for pair, value in values.items()
        )
        return Verdict(holds, values=values)

    return explore(theorem, "all labels of any pair", (5, 7), measure="|R|")


@checks(
    DEF_15,
    Mutant("asks how far r is from itself", baseline=Edit("0 if u == r else ", "")),
    Mutant("skips a second representative", baseline=Edit("in chosen", "in chosen[::2]")),
    Mutant("reports an alpha of 1", baseline=Edit("alpha=0", "alpha=1")),
)
def the_baseline_gives_d_r_exactly(
    baseline: Callable[..., LabelledSubmetric[str]] = ask_every_distance,
) -> Trials:
    def judge(case: Case) -> Verdict:
        learned = baseline(
            arbiter := RecordingArbiter(case.metric), case.individuals, case.representatives
        )
        asked = len(arbiter.real), len(arbiter.triplets), len(arbiter.quads)
        if asked != (len(case.representatives) * (case.size - 1), 0, 0):
            return Verdict(False, real_triplet_and_quad_queries=asked)
        exact = all_of(
            is_maximum(
                unforked(learned)(u, v),
                (representative_distance(case.metric, r, u, v) for r in case.representatives),
            )
            for u, v in product(case.individuals, repeat=2)
        )
        return Verdict(exact & (learned.alpha == 0), labels=learned.labels, alpha=learned.alpha)

    return MANY_REPRESENTATIVES.trials(judge, reads_every_pair=True)
