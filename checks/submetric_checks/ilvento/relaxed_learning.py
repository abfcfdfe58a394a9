"""Assumption 2, Algorithm 12 and Theorem 27."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise, product
from math import ceil, log
from typing import TypeAlias

from submetric import SimulatedArbiter, _arguments
from submetric.ilvento import (
    BallLearner,
    Budget,
    FiniteClassLearner,
    ThresholdLearner,
    ThresholdTask,
    learn_relaxed_pac_submetric,
    train_on_unambiguous,
    unambiguous_labels,
)
from submetric_checks.engines.kit import (
    Edit,
    Exhaust,
    Mutant,
    Repair,
    Stated,
    Trials,
    Verdict,
    Witness,
    checks,
)
from submetric_checks.ilvento import printed_relaxed
from submetric_checks.ilvento.generalising import Listener
from submetric_checks.ilvento.grouping_guarantees import COUNTING, is_within_bounds
from submetric_checks.ilvento.relaxed_cases import RelaxedCase, RelaxedReferee, refereeing
from submetric_checks.ilvento.supports import supports
from submetric_checks.ilvento.unambiguous import (
    QUARTERS,
    THREE_BETWEEN,
    are_true_and_complete,
    on_samples,
    sample_and_thresholds,
    starved,
)
from submetric_spec.ilvento.grouping import grouping_query_bounds
from submetric_spec.ilvento.relaxed_learning import ALG_12, ASSUMPTION_2, THM_27
from submetric_spec.logic import Number, all_of

Learn: TypeAlias = Callable[..., object]

_TENTH, _HAIR = Fraction(1, 10), Fraction(1, 10**30)
_B, _BUDGET = Fraction(1, 2), Budget(0.1, 0.3)


@checks(ASSUMPTION_2, Repair("the smallest gap", pick=min))
def printed_spacing_is_what_lemma_24_needs(
    pick: Callable[[Iterable[Number]], Number] = max,
) -> Trials:
    thresholds = [n * _TENTH for n in (0, 4, 5, 6, 10)]
    gaps = [above - below for below, above in pairwise(thresholds)]
    holds = not pick(gaps) > 2 * _TENTH or all(gap > 2 * _TENTH for gap in gaps)
    return [Witness([Verdict(holds, alpha_H=_TENTH, thresholds=thresholds, gaps=gaps)])]


def _spacing(name: str, old: str, new: str) -> Mutant:
    edit = Edit(old, new, _arguments.require_spacing)
    return Mutant(name, learn=edit, label=edit)


@checks(
    ASSUMPTION_2,
    _spacing("takes gaps of just 2 alpha_H", "> 2 * alpha_h", ">= 2 * alpha_h"),
    _spacing("wants gaps of 2.01 alpha_H", "> 2 * alpha_h", "> alpha_h * 201 / 100"),
    _spacing("skips the first gap", "pairwise(thresholds)", "pairwise(thresholds[1:])"),
    Mutant("draws before it looks", learn=Edit("require_spacing(thresholds, ", "(thresholds, ")),
)
def close_thresholds_are_refused(
    learn: Learn = learn_relaxed_pac_submetric, label: Learn = unambiguous_labels
) -> Trials:
    def refusals(narrow: int | None) -> Iterator[bool]:
        gaps = [2 * _TENTH + _HAIR * (place != narrow) for place in range(3)]
        thresholds, drawn = [sum(gaps[:count]) for count in range(4)], list[int]()

        def draw(count: int) -> list[str]:
            drawn.append(count)
            return ["r"] * count

        calls: tuple[Callable[[RelaxedReferee], object], ...] = (
            lambda referee: label(referee, ["u"], ["r"], thresholds),
            lambda referee: learn(referee, draw, Listener(1), thresholds, _B, _BUDGET),
        )
        for call in calls:
            referee = refereeing(SimulatedArbiter.never_unsure(lambda u, v: u != v, 0, _TENTH))
            try:
                call(referee)
                yield False
            except ValueError as error:
                yield "2 alpha_h" in str(error) and not (drawn or referee.transcript)

    true = {f"gap {place + 1} of 3 is 2 alpha_H": all(refusals(place)) for place in range(3)}
    return [Stated(true, {"each is 10^-30 more": any(refusals(None))})]


def _subsets(members: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Largest first."""
    return (s for count in range(len(members), -1, -1) for s in combinations(members, count))


def _against_removals(
    learner_for: Callable[[int], ThresholdLearner[int]],
) -> Exhaust[tuple[int, ...]]:
    """Individual u is at distance u from 0. `cut` of them are below, and a run is not clear."""

    def shapes(limit: int) -> Iterator[tuple[int, ...]]:
        for size in range(2, limit + 1):
            for cut, width in product(range(size + 1), (1, 2)):
                yield from product([size], [cut], [width], (size + 1, 2 * size), (3, 20))

    def judge(shape: tuple[int, ...]) -> Verdict:
        size, cut, width, over_epsilon, over_delta = shape
        budget = Budget(Fraction(1, over_epsilon), Fraction(1, over_delta))
        learner, unclear = learner_for(size), range(cut - 1, cut - 1 + width)

        def fails(examples: Sequence[int]) -> bool:
            labels = [u < cut for u in examples]
            h = learner.learn(ThresholdTask(0, Fraction(cut, size), examples, labels, budget))
            wrong = sum(h(u) != (u < cut) for u in range(size) if u not in unclear)
            return Fraction(wrong, size) > budget.epsilon

        failure = sum(
            chance * any(fails([u for u in seen if u not in gone]) for gone in _subsets(unclear))
            for seen, chance in supports([Fraction(1, size)] * size, learner.sample_size(budget))
        )
        shown = {"individuals": size, "below": cut, "not_clear": unclear, "budget": budget}
        return Verdict(failure <= budget.delta, **shown, chance_of_failure=failure)

    domain = "up to {} individuals, with each threshold, one or two not clear, and four budgets"
    return Exhaust(judge, shapes, domain, (5, 7))


@checks(
    ASSUMPTION_2,
    Mutant(
        "ignores the size of its class",
        finite=Edit("len(self.hypotheses)", "1", FiniteClassLearner.sample_size),
    ),
    Mutant(
        "asks for half as many examples",
        balls=Edit("budget.epsilon", "budget.epsilon * 2", BallLearner.sample_size),
    ),
)
def consistent_learners_meet_it(
    finite: Callable[..., ThresholdLearner[int]] = FiniteClassLearner,
    balls: Callable[..., ThresholdLearner[int]] = BallLearner,
) -> Trials:
    return [
        _against_removals(lambda size: finite([s.__contains__ for s in _subsets(range(size))])),
        _against_removals(lambda size: balls(lambda r, u: abs(r - u))),
    ]


def _dropping_each(
    thresholds: Sequence[Number], is_starved: Callable[[Number], bool]
) -> set[Number]:
    return {t for t in thresholds if not is_starved(t)}


@checks(ALG_12, Repair("line 10 goes on from T_r", loop=_dropping_each))
def printed_loop_trains_no_learner_short(
    loop: Callable[..., set[Number]] = printed_relaxed.thresholds_left,
) -> Trials:
    short = starved(THREE_BETWEEN, 1, _TENTH)
    left = loop(QUARTERS, short.__contains__)
    return [Witness([Verdict(left.isdisjoint(short), starved=short, still_in_use=sorted(left))])]


class _Run:
    """The whole learner on one case, whose representatives and sample are what it draws."""

    def __init__(self, learn: Learn, case: RelaxedCase) -> None:
        self.referee, self.sizes = case.referee(), list[int]()
        self.sample, self.thresholds = sample_and_thresholds(case, self.referee.alpha_h)
        self.listener = Listener(len(self.sample))

        def draw(count: int) -> Sequence[str]:
            self.sizes.append(count)
            source = self.sample if self.sizes[1:] else case.representatives
            return [source[place % len(source)] for place in range(count)]

        learn(self.referee, draw, self.listener, self.thresholds, _B, _BUDGET)


def _training(name: str, old: str, new: str) -> Mutant:
    return Mutant(name, learn=Edit(old, new, train_on_unambiguous))


_LABELS_ANEW = _training("labels anew for each learner", "cache(lambda", "(lambda")


@checks(
    ALG_12,
    _training("draws 3m, as printed", "draw(size)", "draw(3 * size)"),
    _training(
        "gives each learner the examples of the one before", "(threshold)]", "(threshold) - 1]"
    ),
    _training(
        "passes on the budget of a representative", "labels, budget)", "labels, Budget(1, 1))"
    ),
    _LABELS_ANEW,
)
def trains_every_threshold_on_one_sample(learn: Learn = learn_relaxed_pac_submetric) -> Trials:
    def judge(case: RelaxedCase) -> Verdict:
        run, chosen = _Run(learn, case), case.representatives
        tasks, wanted = run.listener.tasks, list(product(chosen, run.thresholds[1:]))
        sizes = [ceil(log(2 / (_B * _BUDGET.delta)) / _B), len(run.sample)]
        if len(tasks) != len(wanted) or run.sizes != sizes:
            return Verdict(False, tasks=len(tasks), drawn=run.sizes, should_draw=sizes)
        parts = 2 * len(chosen) * len(run.thresholds)
        share = Budget(_BUDGET.epsilon / parts, _BUDGET.delta / parts)
        examples = [list(zip(task.examples, task.labels, strict=True)) for task in tasks]
        holds = (run.listener.sized_for == {share}) & all_of(
            (task.threshold == t)
            & ((task.representative, task.budget) == (r, share))
            & are_true_and_complete(kept, run.sample, case.metric, r, t, run.referee.alpha_h)
            for task, kept, (r, t) in zip(tasks, examples, wanted, strict=True)
        )
        return Verdict(holds, examples=examples)

    return on_samples(judge)


def _printed_shares(
    whole: Budget, alpha_h: Number, representatives: int, thresholds: int
) -> Budget:
    return Budget(
        2 * whole.epsilon * alpha_h / representatives, 4 * whole.delta * alpha_h / representatives
    )


def _shipping_shares(
    whole: Budget, alpha_h: Number, representatives: int, thresholds: int
) -> Budget:
    return whole.after_drawing().per_representative(representatives).per_threshold(thresholds)


@checks(THM_27, Repair("divided by 2 |R| |T|", shares=_shipping_shares))
def printed_shares_meet_the_union_bound(shares: Callable[..., Budget] = _printed_shares) -> Trials:
    whole, alpha_h, representatives, thresholds = Budget(0.1, 0.1), Fraction(1, 50), 10, 21
    share = shares(whole, alpha_h, representatives, thresholds)
    learners = representatives * (thresholds - 1)  # one hypothesis cannot affect a vote
    errors, failures = 2 * learners * share.epsilon, learners * share.delta
    shown = {"alpha_H": alpha_h, "learners": learners}
    return [
        Witness(
            [
                Verdict(errors <= whole.epsilon, **shown, epsilon=whole.epsilon, errors=errors),
                Verdict(failures <= whole.delta / 2, **shown, delta=whole.delta, failures=failures),
            ]
        )
    ]


@checks(THM_27, *COUNTING, _LABELS_ANEW)
def queries_within_bounds(
    learn: Learn = learn_relaxed_pac_submetric,
    bounds: Callable[..., dict[str, int]] = grouping_query_bounds,
) -> Trials:
    def judge(case: RelaxedCase) -> Verdict:
        run = _Run(learn, case)
        pairs = sum(r != u for r, u in product(case.representatives, set(run.sample)))
        return is_within_bounds(run.referee, pairs, "quad", bounds)

    return on_samples(judge)
