"""Definition 22, Algorithm 11 and Lemma 24."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement, permutations
from typing import TypeAlias

from submetric import Pseudometric, SimulatedArbiter
from submetric.ilvento import unambiguous_labels
from submetric.ilvento.unambiguous import examples_for
from submetric_checks.engines.kit import (
    SIZE_IS_AN_INPUT,
    Edit,
    Exhaust,
    Given,
    Mutant,
    NoSize,
    Prove,
    Repair,
    Trials,
    Verdict,
    Witness,
    checks,
)
from submetric_checks.ilvento.chance.example_counts import few_have_too_few
from submetric_checks.ilvento.instances.constants import HALF, TENTH
from submetric_checks.ilvento.instances.relaxed_cases import (
    RelaxedCase,
    RelaxedExploration,
    at_random,
)
from submetric_checks.ilvento.printed import relaxed as printed_relaxed
from submetric_spec.ilvento.grouping import is_roughly_labelled
from submetric_spec.ilvento.threshold_learning import is_below
from submetric_spec.ilvento.unambiguous import ALG_11, DEF_22, LEMMA_24, is_clear, is_unambiguous
from submetric_spec.logic import Distance, Number, absolute, all_of, between, implies, negation

Examples: TypeAlias = Sequence[tuple[str, bool]]
Label: TypeAlias = Callable[..., dict[str, list[list[tuple[str, bool]]]]]
Rule: TypeAlias = Callable[[Number, Number, Number], bool]

QUARTERS = tuple(Fraction(n, 4) for n in range(5))
_TWO = Pseudometric.on_line({"r": 0, "u": Fraction(17, 25), "v": Fraction(18, 25)})


def _kept(sample: Sequence[str]) -> list[str]:
    arbiter = SimulatedArbiter.never_unsure(_TWO, TENTH / 2, TENTH)
    return sorted(u for u, _ in unambiguous_labels(arbiter, sample, ["r"], [0, HALF])["r"][1])


def _clear(sample: Sequence[str]) -> list[str]:
    return sorted(u for u in sample if is_clear(_TWO("r", u), HALF, TENTH))


@checks(DEF_22, Repair("the clear individuals", counted=_clear))
def printed_rule_fixes_a_distribution(
    counted: Callable[[Sequence[str]], list[str]] = _kept,
) -> Trials:
    by_sample = {sample: counted(sample) for sample in permutations("uv")}
    first, second = by_sample.values()
    return [Witness([Verdict(first == second, who_counts_in_each_sample=by_sample)])]


_NARROWER = Mutant(
    "the label's band is 1.99 alpha_H", rule=Edit("2 * alpha_h", "alpha_h * 199 / 100")
)
_LESS_CLEAR = Mutant("clear means 3.99 alpha_H", clear=Edit("4 * alpha_h", "alpha_h * 399 / 100"))


@checks(
    DEF_22,
    _NARROWER,
    _LESS_CLEAR,
    Mutant("keeps a label on the band's edge", rule=Edit(" > 2", " >= 2")),
    Mutant("the edge is not clear", clear=Edit(" >= 4", " > 4")),
)
def bands_end_where_stated(rule: Rule = is_unambiguous, clear: Rule = is_clear) -> Trials:
    def theorem(given: Given) -> Verdict:
        x, t, alpha_h = (given.unit(name) for name in ("x", "t", "alpha_H"))
        return Verdict(
            (rule(x, t, alpha_h) == negation(between(t - 2 * alpha_h, x, t + 2 * alpha_h)))
            & (clear(x, t, alpha_h) == ((x <= t - 4 * alpha_h) | (x >= t + 4 * alpha_h)))
        )

    return [Prove(theorem, NoSize())]


@checks(DEF_22, _NARROWER, _LESS_CLEAR)
def the_clear_are_kept_and_the_kept_are_right(
    rule: Rule = is_unambiguous, clear: Rule = is_clear
) -> Trials:
    def theorem(given: Given) -> Verdict:
        d, label, t, alpha_h = (given.unit(name) for name in ("d", "label", "t", "alpha_H"))
        given.assume(is_roughly_labelled(label, d, alpha_h))
        is_kept = rule(label, t, alpha_h)
        is_right = (label < t) == (d < t)
        return Verdict(implies(clear(d, t, alpha_h), is_kept) & implies(is_kept, is_right))

    return [Prove(theorem, NoSize())]


_NEAR_AND_FAR = {"u": TENTH, "v": 9 * TENTH}


def _shipping_labels(f: dict[str, Number], threshold: Number, alpha_h: Number) -> Examples:
    arbiter = SimulatedArbiter.never_unsure(Pseudometric.on_line({"r": 0, **f}), 0, alpha_h)
    return unambiguous_labels(arbiter, f, ["r"], [0, threshold])["r"][1]


@checks(ALG_11, Repair("unambiguous_labels", label=_shipping_labels))
def printed_labels_are_the_threshold_function(
    label: Callable[..., Examples] = printed_relaxed.generate_labels,
) -> Trials:
    labels = dict(label(_NEAR_AND_FAR, HALF, TENTH))
    truth = {u: is_below(lambda r, x: _NEAR_AND_FAR[x], "r", HALF, u) for u in _NEAR_AND_FAR}
    return [Witness([Verdict(labels == truth, distances=_NEAR_AND_FAR, labels=labels)])]


def sample_and_thresholds(case: RelaxedCase, alpha_h: Number) -> tuple[list[str], list[Number]]:
    """All but the first individual, with one drawn twice; and thresholds far enough apart."""
    sample = [case.individuals[-1], *case.individuals[1:]]
    if case.given is None:
        return sample, [t for index in range(6) if (t := index * 3 * alpha_h) <= 1]
    threshold = case.given.unit("t")
    case.given.assume(threshold > 2 * alpha_h)
    return sample, [0, threshold]


def are_true_and_complete(
    examples: Examples,
    sample: Sequence[str],
    metric: Distance[str],
    r: str,
    t: Number,
    alpha_h: Number,
) -> bool:
    kept = dict(examples)
    return (
        ([u for u, _ in examples] == [u for u in sample if u in kept])
        & all_of(is_below(metric, r, t, u) == label for u, label in examples)
        & all_of(negation(is_clear(metric(r, u), t, alpha_h)) for u in sample if u not in kept)
    )


def on_samples(judge: Callable[[RelaxedCase], Verdict]) -> Trials:
    return [
        *RelaxedExploration(1, (3, 4)).explore(judge),
        *RelaxedExploration(2, (2, 2), anywhere=True).explore(judge),
        *at_random(judge, [3, 1, 2]),
    ]


def _band(name: str, width: str) -> Mutant:
    return Mutant(name, label=Edit("2 * alpha_h", f"alpha_h * {width}", is_unambiguous))


@checks(
    ALG_11,
    _band("leaves out only 31/16 alpha_H either way", "31 / 16"),
    _band("leaves out 33/16 alpha_H either way", "33 / 16"),
    Mutant("has the printed labels", label=Edit("f[u] < t", "f[u] > t", examples_for)),
    Mutant("drops repeats", label=Edit("in drawn if", "in everyone if", examples_for)),
    Mutant("reverses the sample", label=Edit("in drawn if", "in drawn[::-1] if", examples_for)),
)
def labels_are_true_and_the_clear_are_kept(label: Label = unambiguous_labels) -> Trials:
    def judge(case: RelaxedCase) -> Verdict:
        arbiter, chosen = case.new_arbiter(), case.representatives
        sample, thresholds = sample_and_thresholds(case, arbiter.alpha_h)
        result = label(arbiter, sample, chosen, thresholds)
        holds = all_of(
            are_true_and_complete(examples, sample, case.metric, r, t, arbiter.alpha_h)
            for r in chosen
            for t, examples in zip(thresholds, result[r], strict=True)
        )
        return Verdict(holds, examples=result)

    return on_samples(judge)


def with_too_few_examples(
    distances: Sequence[Number], needed: int, alpha_h: Number, label: Label = unambiguous_labels
) -> list[Number]:
    """Which of QUARTERS keep fewer than `needed` of a sample at these distances, with no noise."""
    arbiter: SimulatedArbiter[Number]
    arbiter = SimulatedArbiter.never_unsure(lambda u, v: absolute(u - v), 0, alpha_h)
    kept = label(arbiter, distances, [0], QUARTERS).popitem()[1]
    return [t for t, examples in zip(QUARTERS, kept, strict=True) if len(examples) < needed]


THREE_BETWEEN = (Fraction(3, 8),) * 3


@checks(LEMMA_24, Repair("the gaps exceed 4 alpha_H", alpha_h=Fraction(1, 17)))
def printed_spacing_leaves_at_most_one_with_too_few(alpha_h: Number = TENTH) -> Trials:
    short = with_too_few_examples(THREE_BETWEEN, 1, alpha_h)
    shown = {
        "alpha_H": alpha_h,
        "thresholds": QUARTERS,
        "sample": THREE_BETWEEN,
        "with_too_few_examples": short,
    }
    return [Witness([Verdict(len(short) <= 1, **shown)])]


@checks(
    LEMMA_24,
    Mutant("needs only 2m - 2 samples", fewer=2),
    Mutant("promises 3.99 alpha_H", times=Fraction(399, 100)),
    Mutant("takes gaps of 1.99 alpha_H", gap=Fraction(199, 100)),
)
def thresholds_with_too_few_examples_are_close(
    fewer: int = 1, times: Number = 4, gap: Number = 2
) -> Trials:
    def theorem(given: Given) -> Verdict:
        kinds = ("kept by both", "kept by s alone", "kept by t alone", "kept by neither", "m")
        both, s_alone, t_alone, neither, m = counts = [given.real(kind) for kind in kinds]
        given.assume(all_of(count >= 0 for count in counts))
        given.assume(both + s_alone + t_alone + neither >= 2 * m - fewer)
        given.assume((both + s_alone <= m - 1) & (both + t_alone <= m - 1))

        label, s, middle, t, alpha_h = map(given.unit, ("label", "s", "middle", "t", "alpha_H"))
        given.assume(
            negation(is_unambiguous(label, s, alpha_h) | is_unambiguous(label, t, alpha_h))
        )
        fits_between = (middle - s > gap * alpha_h) & (t - middle > gap * alpha_h)
        return Verdict((neither >= 1) & (t - s <= times * alpha_h) & negation(fits_between))

    return [Prove(theorem, SIZE_IS_AN_INPUT)]


def _few_have_too_few(
    spacing: int,
    /,
    most: int,
    size: Callable[[int], int],
    alpha_h: Number,
    label: Label = unambiguous_labels,
) -> Trials:
    def samples(limit: int) -> Iterator[tuple[int, Sequence[Number]]]:
        for m in range(1, limit + 1):
            sixteenths = [n / 16 for n in (0, 2, 3, 4, 6, 8, 16)]
            yield from ((m, s) for s in combinations_with_replacement(sixteenths, size(m)) if s)

    def judge(both: tuple[int, Sequence[Number]]) -> Verdict:
        needed, sample = both
        short = with_too_few_examples(sample, needed, alpha_h, label)
        are_few_and_adjacent = not short or short[-1] - short[0] <= QUARTERS[most - 1]
        return Verdict(are_few_and_adjacent, m=needed, sample=sample, with_too_few_examples=short)

    domain = f"every sample from seven distances for m <= {{}}, at quarters and alpha_H = {alpha_h}"
    return [Exhaust(judge, samples, domain, (2, 4)), few_have_too_few(label, spacing, most, size)]


checks(
    LEMMA_24,
    Mutant("takes gaps of just 4 alpha_H", alpha_h=Fraction(1, 16)),
    Mutant("needs only 2m - 2 samples", size=lambda m: 2 * m - 2),
    _band("leaves out 17/8 alpha_H either way", "17 / 8"),
    clause="wide_spacing_leaves_at_most_one_with_too_few",
)(partial(_few_have_too_few, 4, most=1, size=lambda m: 2 * m - 1, alpha_h=Fraction(1, 17)))
checks(
    LEMMA_24,
    Mutant("promises one, as printed", most=1),
    _band("leaves out 17/8 alpha_H either way", "17 / 8"),
    clause="printed_spacing_leaves_at_most_two_with_too_few",
)(partial(_few_have_too_few, 2, most=2, size=lambda m: 3 * m, alpha_h=Fraction(2, 17)))
