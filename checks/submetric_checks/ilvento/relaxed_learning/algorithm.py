"""Algorithm 12 and Theorem 27."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from math import ceil, log
from typing import TypeAlias

from submetric import SimulatedArbiter
from submetric.ilvento import (
    Budget,
    ThresholdTask,
    draw_and_combine,
    learn_relaxed_pac_submetric,
    train_on_unambiguous,
)
from submetric_checks.engines.kit import (
    Edit,
    Exhaust,
    Mutant,
    Repair,
    Trials,
    Verdict,
    Witness,
    checks,
)
from submetric_checks.ilvento.contracts import relaxed_training
from submetric_checks.ilvento.grouping.theorems import COUNTING, NEVER_JOINS, is_within_bounds
from submetric_checks.ilvento.instances.constants import TENTH
from submetric_checks.ilvento.instances.relaxed_cases import RelaxedCase
from submetric_checks.ilvento.judging.recording import (
    RecordingLearner,
    ScriptedDraw,
    ScriptedLearner,
)
from submetric_checks.ilvento.mutants.edits import editing
from submetric_checks.ilvento.printed import relaxed as printed_relaxed
from submetric_checks.ilvento.unambiguous import (
    QUARTERS,
    THREE_BETWEEN,
    are_true_and_complete,
    on_samples,
    sample_and_thresholds,
    with_too_few_examples,
)
from submetric_spec.ilvento.grouping import grouping_query_bounds
from submetric_spec.ilvento.relaxed_learning import ALG_12, THM_27
from submetric_spec.ilvento.voting import winning_place
from submetric_spec.logic import Distance, Number, all_of

Learn: TypeAlias = Callable[..., object]

_B, _BUDGET = Fraction(1, 2), Budget(0.1, 0.3)


def _dropping_each(
    thresholds: Sequence[Number], has_too_few: Callable[[Number], bool]
) -> set[Number]:
    return {t for t in thresholds if not has_too_few(t)}


@checks(ALG_12, Repair("line 10 goes on from T_r", loop=_dropping_each))
def printed_loop_trains_no_learner_short(
    loop: Callable[..., set[Number]] = printed_relaxed.thresholds_left,
) -> Trials:
    short = with_too_few_examples(THREE_BETWEEN, 1, TENTH)
    left = loop(QUARTERS, short.__contains__)
    shown = {"with_too_few_examples": short, "still_in_use": sorted(left)}
    return [Witness([Verdict(left.isdisjoint(short), **shown)])]


class _Run:
    """The whole learner on one case, whose representatives and sample are what it draws."""

    def __init__(self, learn: Learn, case: RelaxedCase) -> None:
        self.arbiter = case.new_arbiter()
        self.sample, self.thresholds = sample_and_thresholds(case, self.arbiter.alpha_h)
        self.learner = RecordingLearner[str](len(self.sample))
        self.draw = ScriptedDraw(case.representatives, self.sample)
        learn(self.arbiter, self.draw, self.learner, self.thresholds, _B, _BUDGET)


_training = editing("learn", train_on_unambiguous)
_LABELS_ANEW = _training("labels anew for each learner", "= cache(", "= (")


@checks(
    ALG_12,
    _training("draws 3m, as printed", "draw, size)", "draw, 3 * size)"),
    _training(
        "gives each learner the examples of the one before", "(threshold)]", "(threshold) - 1]"
    ),
    _training(
        "passes on the budget of a representative", "labels, budget)", "labels, Budget(1, 1))"
    ),
    _LABELS_ANEW,
    _training("flips every label", "[label for", "[not label for"),
    _training("drops the last example", "(threshold)]", "(threshold)][:-1]"),
    Mutant(
        "draws representatives for the whole delta",
        learn=Edit("half.delta", "budget.delta", draw_and_combine),
    ),
)
def trains_every_threshold_on_one_sample(learn: Learn = learn_relaxed_pac_submetric) -> Trials:
    def judge(case: RelaxedCase) -> Verdict:
        run, chosen = _Run(learn, case), case.representatives
        tasks, wanted = run.learner.tasks, list(product(chosen, run.thresholds[1:]))
        sizes = [ceil(log(2 / (_B * _BUDGET.delta)) / _B), len(run.sample)]
        if len(tasks) != len(wanted) or run.draw.counts != sizes:
            return Verdict(False, tasks=len(tasks), drawn=run.draw.counts, should_draw=sizes)
        parts = 2 * len(chosen) * len(run.thresholds)
        share = Budget(_BUDGET.epsilon / parts, _BUDGET.delta / parts)
        examples = [list(zip(task.examples, task.labels, strict=True)) for task in tasks]
        holds = (run.learner.sized_for == {share}) & all_of(
            (task.threshold == t)
            & ((task.representative, task.budget) == (r, share))
            & are_true_and_complete(kept, run.sample, case.metric, r, t, run.arbiter.alpha_h)
            for task, kept, (r, t) in zip(tasks, examples, wanted, strict=True)
        )
        return Verdict(holds, examples=examples)

    return on_samples(judge)


def _read_a_bit(task: ThresholdTask[int]) -> Callable[[int], bool]:
    """Each hypothesis reads one bit of an individual, so 256 individuals give every vote."""
    bit = 4 * (task.representative > 0) + QUARTERS.index(Fraction(task.threshold)) - 1
    return lambda u: bool(u >> bit & 1)


@checks(
    ALG_12,
    _training(
        "overrules a hypothesis that had no examples",
        "return learner.learn(",
        "return (lambda u: True) if not kept else learner.learn(",
    ),
    _training("votes for narrower values", "r), budget)", "r), budget, remap_to=0.24)"),
)
def votes_on_every_hypothesis(
    learn: Callable[..., Distance[int]] = learn_relaxed_pac_submetric,
) -> Trials:
    arbiter = SimulatedArbiter[int].never_unsure(lambda u, v: abs(u - v) / 8, 0, 0.1)
    votes = [
        winning_place([False, *(bool(u >> bit & 1) for bit in range(4))]) / 4 for u in range(16)
    ]

    def samples(limit: int) -> Iterator[tuple[int, ...]]:
        for size in range(1, limit + 1):
            yield from combinations((0, 3, 4, 8), size)

    def judge(sample: tuple[int, ...]) -> Verdict:
        learner = ScriptedLearner(len(sample), _read_a_bit)
        h = learn(arbiter, ScriptedDraw((0, 8), sample), learner, QUARTERS, _B, _BUDGET)
        for u, v in product(range(256), (0, 255)):
            wanted = max(abs(votes[u >> n & 15] - votes[v >> n & 15]) for n in (0, 4))
            if h(u, v) != wanted:
                return Verdict(False, eighths=sample, bits=(u, v), value=h(u, v), should_be=wanted)
        return Verdict(True)

    domain = "samples of up to {} from four distances, with every vote of two representatives"
    return [Exhaust(judge, samples, domain, (2, 4))]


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
    for_epsilon = Verdict(errors <= whole.epsilon, **shown, epsilon=whole.epsilon, errors=errors)
    for_delta = Verdict(failures <= whole.delta / 2, **shown, delta=whole.delta, failures=failures)
    return [Witness([for_epsilon, for_delta])]


@checks(THM_27, *COUNTING, _LABELS_ANEW, Mutant("never joins a group", learn=NEVER_JOINS))
def queries_within_bounds(
    learn: Learn = learn_relaxed_pac_submetric,
    bounds: Callable[..., dict[str, int]] = grouping_query_bounds,
) -> Trials:
    def judge(case: RelaxedCase) -> Verdict:
        run = _Run(learn, case)
        pairs = sum(r != u for r, u in product(case.representatives, set(run.sample)))
        return is_within_bounds(run.arbiter, pairs, "quad", bounds)

    return [relaxed_training.queries_within_bounds(learn), *on_samples(judge)]
