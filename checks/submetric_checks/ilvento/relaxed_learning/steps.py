"""The deterministic steps of Lemma 25, Theorem 26 and section 7.2."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise, permutations, product
from typing import TypeAlias

from submetric import Pseudometric, SimulatedArbiter
from submetric import ilvento as reference
from submetric.ilvento.voting import count_vote
from submetric_checks.engines.kit import (
    ONE_PAIR,
    Edit,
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
from submetric_checks.ilvento.chance import voting_code
from submetric_checks.ilvento.combining import AGAINST_D_R, Combine, errs_rarely_with_r_midway
from submetric_checks.ilvento.instances.constants import TENTH
from submetric_checks.ilvento.instances.relaxed_cases import recording_if_legal
from submetric_checks.ilvento.instances.symbolic import PAIR, any_thresholds, explore
from submetric_checks.ilvento.judging import pointwise
from submetric_checks.ilvento.judging.recording import ScriptedDraw
from submetric_checks.ilvento.printed.learning import Target, true_distance
from submetric_checks.ilvento.voting import LAGS
from submetric_spec.ilvento.density import weight_of_pairs
from submetric_spec.ilvento.relaxed_arbiters import TOO_CLOSE
from submetric_spec.ilvento.relaxed_learning import LEMMA_25, SEC_7_2, THM_26, vote_error
from submetric_spec.ilvento.threshold_learning import is_below
from submetric_spec.ilvento.unambiguous import is_clear
from submetric_spec.logic import Distance, Number, absolute, all_of, any_of, between, implies

#: The error that is promised, from alpha_T and alpha_H.
Bound: TypeAlias = Callable[[Number, Number], Number]


def _four_alpha_t(alpha_t: Number, alpha_h: Number) -> Number:
    return 4 * alpha_t


@checks(LEMMA_25, AGAINST_D_R)
def printed_form_holds_for_d(against: Target = true_distance) -> Trials:
    tenths = [n * TENTH for n in range(11)]
    return errs_rarely_with_r_midway(against, tenths, lambda gap: gap > 4 * TENTH, alpha_T=TENTH)


# x and y each join a group whose leader, and its noise, lie on the side away from the other.
_ALPHA_H, _ALPHA_T, _STEP = Fraction(1, 50), Fraction(1, 20), Fraction(195, 10_000)
_X, _Y = Fraction(421, 1000), Fraction(379, 1000)
_AT = {"r": Fraction(0), "above x": _X + _STEP, "below y": _Y - _STEP, "x": _X, "y": _Y}
_WEIGHTS = dict(zip(_AT, (Fraction(n, 20) for n in (10, 4, 4, 1, 1)), strict=True))
_LINE = Pseudometric.on_line(_AT)
_NOISE: dict[Number, Number] = {_X + _STEP: _STEP, _X: _STEP, _Y: -_STEP, _Y - _STEP: -_STEP}
_ARBITER = SimulatedArbiter(
    _LINE, _ALPHA_H / 2, _ALPHA_H, lambda *query: True, lambda a, b: _NOISE.get(_LINE(a, b), 0)
)
_TWENTIETHS = [n * _ALPHA_T for n in range(21)]
_BUDGET = reference.Budget(Fraction(1, 1000), Fraction(1, 100))


@cache
def _require_noise_to_agree_with_comparisons() -> None:
    """A witness must meet the strongest reading of the assumption after Definition 21."""
    for first, second in product(product(_AT, repeat=2), repeat=2):
        gap = absolute(_ARBITER.estimate(*first) - _ARBITER.estimate(*second))
        is_unsure = _ARBITER.compare_pairs(*first, *second) == TOO_CLOSE
        if not (gap <= _ARBITER.alpha_h if is_unsure else gap >= _ARBITER.alpha_l):
            raise ValueError(f"the premise fails for {first} and {second}")


@dataclass(frozen=True)
class _PrefersOneCut:
    """FiniteClassLearner over two hypotheses: 'below 2/5', and then the truth."""

    without_repeats: int

    def sample_size(self, budget: reference.Budget, /) -> int:
        return self.without_repeats

    def learn(self, task: reference.ThresholdTask[str], /) -> Callable[[str], bool]:
        cuts = Fraction(2, 5), task.threshold
        hypotheses = [partial(is_below, _LINE, task.representative, cut) for cut in cuts]
        return reference.FiniteClassLearner(hypotheses).learn(task)


def _starting_with_the_leaders() -> Iterator[list[str]]:
    """Each such sample, without its repeats, which change no label and no hypothesis."""
    for count in range(4):
        yield from (["above x", "below y", *rest] for rest in permutations("rxy", count))


def _one_representative(sample: Sequence[str]) -> Distance[str]:
    arbiter, learner = recording_if_legal(_ARBITER), _PrefersOneCut(len(sample))
    return reference.train_on_unambiguous(arbiter, lambda _: sample, learner, _TWENTIETHS, ["r"])(
        "r", _BUDGET
    )


def _whole_learner(sample: Sequence[str]) -> Distance[str]:
    arbiter, learner = recording_if_legal(_ARBITER), _PrefersOneCut(len(sample))
    draw, b = ScriptedDraw(["r"], sample), min(_WEIGHTS.values())
    return reference.learn_relaxed_pac_submetric(arbiter, draw, learner, _TWENTIETHS, b, _BUDGET)


def _on_two_groups(
    learn: Callable[[Sequence[str]], Distance[str]], subtracts: bool, bound: Bound = _four_alpha_t
) -> Trials:
    """On this line D_r is D. It holds if even one of the samples gives a good enough result."""
    _require_noise_to_agree_with_comparisons()
    error = bound(_ALPHA_T, _ALPHA_H)

    def weight_of_errors(h: Distance[str]) -> Number:
        result, allowed = (reference.subtract_alpha(h, error), 0) if subtracts else (h, error)
        return weight_of_pairs(_WEIGHTS, lambda u, v: result(u, v) > _LINE(u, v) + allowed)

    best = min(map(learn, _starting_with_the_leaders()), key=weight_of_errors)
    shown = {"distances": _AT, "weights": _WEIGHTS, "h(x, y)": best("x", "y"), "bound": error}
    wrong, epsilon = weight_of_errors(best), _BUDGET.epsilon
    return [Witness([Verdict(wrong <= epsilon, **shown, epsilon=epsilon, weight_of_errors=wrong)])]


for _claim, _clause, _learn in (
    (LEMMA_25, "printed_constant_holds_for_d_r", _one_representative),
    (THM_26, "printed_constant_bounds_the_overestimate", _whole_learner),
    (SEC_7_2, "subtracting_4_alpha_t_is_enough", _whole_learner),
):
    checks(_claim, Repair("alpha_T + 8 alpha_H", bound=vote_error), clause=_clause)(
        partial(_on_two_groups, _learn, subtracts=_claim is SEC_7_2)
    )


@checks(
    LEMMA_25,
    Mutant("promises 7.99 alpha_H", bound=Edit("8 * alpha_h", "alpha_h * 799 / 100", vote_error)),
    Mutant("promises 0.99 alpha_T", bound=Edit("alpha_t + ", "alpha_t * 99 / 100 + ", vote_error)),
    Mutant("promises only 9 alpha_H", bound=Edit("8 * alpha_h", "9 * alpha_h", vote_error)),
    Mutant("the vote lags one place", combine=LAGS),
)
def a_pair_without_clear_errors_is_close(
    combine: Combine = reference.combine_thresholds,
    bound: Callable[..., Number] = reference.relaxed_error_bound,
) -> Trials:
    def theorem(given: Given, count: int) -> Verdict:
        thresholds, alpha_h = any_thresholds(given, count), given.unit("alpha_H")
        distance, indices = {u: given.unit(f"d({u})") for u in PAIR}, iter(range(1, count))
        given.assume(alpha_h > 0)

        def learn(t: Number, budget: reference.Budget) -> Callable[[str], bool]:
            index, says = next(indices), {}
            for u, d in distance.items():
                says[u] = given.choice(f"h_{index}({u})", [False, True])
                given.assume(implies(is_clear(d, t, alpha_h), (d < t) == says[u]))
            return says.__getitem__

        value = combine(thresholds, learn, reference.Budget(1, 1))(*PAIR)
        error = value - absolute(distance["u"] - distance["v"])
        promised, gaps = bound(thresholds, alpha_h), (b - a for a, b in pairwise([*thresholds, 1]))
        is_no_looser = any_of(promised <= gap + 8 * alpha_h for gap in gaps)
        return Verdict((absolute(error) < promised) & is_no_looser, value=value)

    domain = "any two distances, alpha_H, set T and such hypotheses"
    proof = voting_code.a_pair_without_clear_errors_is_close(combine, bound)
    return [*explore(theorem, domain, (3, 5), measure="|T|"), proof]


@checks(
    LEMMA_25,
    Mutant("the vote lags one place", vote=LAGS),
    Mutant("the vote counts a yes as a no", vote=Edit("-1 if below", "1 if below", count_vote)),
    Mutant("promises 7.99 alpha_H", bound=Edit("8 * alpha_h", "alpha_h * 799 / 100")),
)
def the_same_for_any_number_of_thresholds(
    vote: Callable[..., Number] = reference.linear_vote, bound: Bound = vote_error
) -> Trials:
    def the_vote(given: Given, count: int) -> Verdict:
        thresholds, alpha_h, d = (
            any_thresholds(given, count),
            given.unit("alpha_H"),
            given.unit("d"),
        )
        says = [given.choice(f"h_{index}", [False, True]) for index in range(count)]
        for t, is_said in zip(thresholds, says, strict=True):
            given.assume((alpha_h > 0) & implies(is_clear(d, t, alpha_h), (d < t) == is_said))
        value = vote(thresholds, says)
        holds = all_of(voting_code.lies_between(value, d, t, alpha_h) for t in thresholds)
        return Verdict(holds, value=value)

    def the_pair(given: Given) -> Verdict:
        alpha_t, alpha_h = given.unit("alpha_T"), given.unit("alpha_H")
        given.assume(alpha_h > 0)

        def distance_and_vote(u: str) -> tuple[Number, Number]:
            d, vote, low, high = (given.unit(f"{x} of {u}") for x in ("d", "vote", "low", "high"))
            following = given.unit(f"the threshold after low of {u}, or 1")
            given.assume(between(low, following, low + alpha_t) & (following > d - 4 * alpha_h))
            given.assume(between(low, vote, high) & ((high == 0) | (high < d + 4 * alpha_h)))
            return d, vote

        (d_u, vote_u), (d_v, vote_v) = map(distance_and_vote, PAIR)
        error = absolute(vote_u - vote_v) - absolute(d_u - d_v)
        return Verdict(absolute(error) < bound(alpha_t, alpha_h))

    return [
        *explore(the_vote, "any distance, alpha_H, set T and such hypotheses", (3, 5), "|T|"),
        Prove(the_pair, ONE_PAIR),
        voting_code.votes_are_on_the_right_side(vote, bound),
    ]


@checks(
    LEMMA_25,
    Mutant("the bound has 8.01 alpha_H", bound=Edit("8 * alpha_h", "alpha_h * 801 / 100")),
    Mutant("the bound has 7.99 alpha_H", bound=Edit("8 * alpha_h", "alpha_h * 799 / 100")),
    Mutant("promises 4.99 alpha_T", times=Fraction(499, 100)),
)
def printed_constant_holds_for_wide_gaps(bound: Bound = vote_error, times: Number = 5) -> Trials:
    def theorem(given: Given) -> Verdict:
        alpha_t, alpha_h = given.unit("alpha_T"), given.unit("alpha_H")
        error = bound(alpha_t, alpha_h)
        is_within_5 = implies(alpha_t > 2 * alpha_h, error < times * alpha_t)
        return Verdict(((error <= 4 * alpha_t) == (3 * alpha_t >= 8 * alpha_h)) & is_within_5)

    return [Prove(theorem, NoSize())]


pointwise.register(THM_26, pointwise.a_representative_within_3_gamma, is_strict=True)
pointwise.register(SEC_7_2, pointwise.a_representative_within_3_gamma, subtracts=True)
