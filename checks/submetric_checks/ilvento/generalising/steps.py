"""Definition 9, Algorithms 2 and 8, and the deterministic steps of Theorems 7 and 19."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise, product
from math import ceil, log

from submetric import Pseudometric
from submetric.ilvento import (
    Budget,
    ThresholdTask,
    draw_and_combine,
    largest_gap,
    learn_pac_submetric,
    maxmerge,
    remap_thresholds,
    train_by_asking,
)
from submetric_checks.engines.kit import (
    SIZE_IS_AN_INPUT,
    AllSizes,
    Edit,
    Exhaust,
    Given,
    Mutant,
    NoSize,
    Prove,
    Repair,
    Stated,
    Trials,
    Verdict,
    Witness,
    checks,
)
from submetric_checks.ilvento import training_data
from submetric_checks.ilvento.chance.covering import few_far_pairs_escape_or_err
from submetric_checks.ilvento.chance.smallest import derived
from submetric_checks.ilvento.instances.cases import Algorithm, Case
from submetric_checks.ilvento.instances.constants import NEARLY, QUARTER, TINY
from submetric_checks.ilvento.instances.symbolic import (
    any_budget,
    any_count,
    any_three,
    any_thresholds,
    explore,
)
from submetric_checks.ilvento.judging import pointwise
from submetric_checks.ilvento.judging.recording import (
    RecordingArbiter,
    RecordingLearner,
    ScriptedDraw,
    ScriptedLearner,
)
from submetric_checks.ilvento.mutants.edits import editing
from submetric_checks.ilvento.one_representative import algorithm_1
from submetric_checks.ilvento.printed import exact as printed
from submetric_spec.ilvento.density import weight_of_pairs
from submetric_spec.ilvento.generalising import (
    ALG_2,
    ALG_8,
    DEF_9,
    THM_19,
    is_nearly_a_submetric,
    is_overestimate,
)
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.ilvento.threshold_learning import is_below
from submetric_spec.logic import Distance, Number, all_of


def _is_good_as_printed(
    h: Distance[str], metric: Distance[str], weights: dict[str, Number], alpha: Number, eps: Number
) -> bool:
    return weight_of_pairs(weights, lambda u, v: h(u, v) - metric(u, v) >= alpha) <= eps


@checks(DEF_9, Repair("> in place of >=", accepts=is_nearly_a_submetric))
def printed_form_admits_the_metric_itself(
    accepts: Callable[..., bool] = _is_good_as_printed,
) -> Trials:
    metric, epsilon = Pseudometric.on_line({"u": 0}), Fraction(99, 100)
    holds = accepts(metric, metric, {"u": 1}, 0, epsilon)
    return [Witness([Verdict(holds, individuals=["u"], alpha=0, epsilon=epsilon)])]


@checks(
    DEF_9,
    Mutant("counts D + alpha as an error", accepts=Edit(" > truth", " >= truth", is_overestimate)),
    Mutant("rejects a weight of exactly epsilon", accepts=Edit("<= epsilon", "< epsilon")),
    Mutant("overlooks the diagonal", accepts=Edit("v: is_over", "v: u != v and is_over")),
    Mutant(
        "weighs the first draw twice",
        accepts=Edit("distribution[v]", "distribution[u]", weight_of_pairs),
    ),
)
def accepts_weight_up_to_epsilon(accepts: Callable[..., bool] = is_nearly_a_submetric) -> Trials:
    metric = Pseudometric.on_line({"u": 0, "v": QUARTER})
    weights = {"u": QUARTER, "v": 3 * QUARTER}

    def answers(less: Number) -> Iterator[bool]:
        for pair in product(weights, repeat=2):

            def h(u: str, v: str, pair: tuple[str, ...] = pair) -> Number:
                return metric(u, v) + QUARTER + TINY * ((u, v) == pair)

            yield accepts(h, metric, weights, QUARTER, weights[pair[0]] * weights[pair[1]] - less)

    true = {"D + alpha, and 10^-30 more at any one ordered pair of weight epsilon": all(answers(0))}
    return [Stated(true, {"the same, with epsilon smaller by 10^-30": any(answers(TINY))})]


def _outline(arbiter: RecordingArbiter[str], case: Case) -> object:
    return [printed.outline(arbiter, case.individuals, case.alpha, way) for way in (False, True)]


@checks(ALG_2, Repair("label_sample", asks=[training_data.by_binary_search] * 2))
def algorithm_1_determines_the_training_labels(
    asks: Sequence[Algorithm] = (algorithm_1, _outline),
) -> Trials:
    lists = [[Fraction(n, 10) for n in tenths] for tenths in ((0, 4), (0, 1, 2, 3))]
    return [Witness([training_data.hides_a_label(*both) for both in zip(asks, lists, strict=True)])]


_training = editing("learn", train_by_asking)
_remapping = editing("learn", remap_thresholds)


@checks(
    ALG_2,
    _training("labels by the printed <=", "< threshold", "<= threshold"),
    _training(
        "sizes the sample for twice the epsilon",
        "size(budget)",
        "size(Budget(2 * budget.epsilon, budget.delta))",
    ),
    _training("labels anew for each learner", "@cache", ""),
    _training("draws one example more", "draw, size)", "draw, size + 1)"),
    _training(
        "tells each learner twice its delta",
        "labels, budget)",
        "labels, Budget(budget.epsilon, 2 * budget.delta))",
    ),
    Mutant("asks every real query twice", learn=training_data.ASKS_TWICE),
)
def trains_on_one_sample_with_true_labels(
    learn: Callable[..., object] = learn_pac_submetric,
) -> Trials:
    def judge(case: Case) -> Verdict:
        sample, thresholds = training_data.sample_of(case), training_data.thresholds_of(case)
        arbiter, learner = RecordingArbiter(case.metric), RecordingLearner[str](len(sample))
        draw = ScriptedDraw(case.representatives, sample)
        learn(arbiter, draw, learner, thresholds, Fraction(1, 2), Budget(0.1, 0.3))
        wanted = list(product(case.representatives, thresholds[1:]))
        if len(learner.tasks) != len(wanted) or draw.counts[1:] != [len(sample)] * bool(wanted):
            return Verdict(False, tasks=len(learner.tasks), samples_drawn=draw.counts[1:])
        parts = 2 * len(case.representatives) * len(thresholds)
        share = Budget(Fraction(1, 10 * parts), Fraction(3, 10 * parts))
        right = (learner.sized_for <= {share}) & all_of(
            (task.threshold == t)
            & ((task.representative, task.examples, task.budget) == (r, sample, share))
            & (task.labels == [bool(is_below(case.metric, r, t, u)) for u in sample])
            for task, (r, t) in zip(learner.tasks, wanted, strict=True)
        )
        counted = training_data.is_within_bounds(arbiter, case)
        labels = [task.labels for task in learner.tasks]
        return Verdict(right & counted.holds(), labels=labels, **counted.shown)

    return training_data.TRAINING.trials(judge)


def _perfectly(metric: Distance[str], task: ThresholdTask[str]) -> Callable[[str], bool]:
    return partial(is_below, metric, task.representative, task.threshold)


@checks(
    ALG_2,
    _remapping("cuts gaps to 1.01 alpha", "below, alpha)", "below, alpha * 101 / 100)"),
    _remapping("cuts gaps to 0.99 alpha", "below, alpha)", "below, alpha * 99 / 100)"),
    Mutant("does not remap", learn=Edit("remap_to=remap_to", "remap_to=None")),
)
def remapping_trades_distance_for_error(
    learn: Callable[..., Distance[str]] = learn_pac_submetric,
) -> Trials:
    def theorem(given: Given, count: int) -> Verdict:
        (metric, r, u, v), thresholds = any_three(given), any_thresholds(given, count)
        alpha = given.unit("alpha")
        learner = ScriptedLearner(1, partial(_perfectly, metric))
        inputs = RecordingArbiter(metric), ScriptedDraw([r]), learner, thresholds
        value = learn(*inputs, 1, Budget(0.5, 0.5), remap_to=alpha)(u, v)
        cut = sum(max(0, above - below - alpha) for below, above in pairwise(thresholds))
        loss = largest_gap(thresholds) + cut
        exact = representative_distance(metric, r, u, v)
        return Verdict((value <= metric(u, v) + alpha) & (value >= exact - loss), value=value)

    domain = "any pair of any pseudometric, and every alpha and set T"
    return explore(theorem, domain, (4, 5), measure="|T|")


@checks(
    ALG_8,
    Mutant("keeps no delta for the draw", kind=Edit("delta / 2", "delta", Budget.after_drawing)),
    Mutant("halves epsilon too", kind=Edit("epsilon,", "epsilon / 2,", Budget.after_drawing)),
)
def shares_add_up_to_the_budget(kind: Callable[[Number, Number], Budget] = Budget) -> Trials:
    def theorem(given: Given) -> Verdict:
        representatives, thresholds = any_count(given, "size of R"), any_count(given, "size of T")
        whole = any_budget(given, kind)
        half, learners = whole.after_drawing(), representatives * thresholds
        share = half.per_representative(representatives).per_threshold(thresholds)
        errors, failures = 2 * learners * share.epsilon, half.delta + learners * share.delta
        return Verdict((errors == whole.epsilon) & (failures == whole.delta))

    return [Prove(theorem, SIZE_IS_AN_INPUT)]


@checks(
    ALG_8,
    Mutant("draws for the whole delta", learn=Edit("half.delta", "budget.delta")),
    Mutant("learns with the whole delta", learn=Edit("), half)", "), budget)")),
    Mutant("adds the hypotheses up", learn=Edit("max(part", "sum(part", maxmerge)),
)
def draws_and_then_combines(learn: Callable[..., Distance[int]] = draw_and_combine) -> Trials:
    def judge(shape: tuple[int, ...]) -> Verdict:
        b, delta = (Fraction(1, k) for k in shape)
        count = ceil(log(2 / (b * delta)) / b)
        distinct, calls = sorted({index // 2 for index in range(count)}), []

        def learner(r: int, share: Budget) -> Distance[int]:
            calls.append((r, share))
            return lambda u, v: Fraction(1 + (r == u), 2)

        def draw(size: int) -> list[int]:
            calls.append((size, whole))
            return [index // 2 for index in range(size)]

        whole = Budget(Fraction(1, 7), delta)
        merged = learn(draw, lambda representatives: learner, b, whole)
        share = Budget(whole.epsilon / len(distinct), delta / (2 * len(distinct)))
        holds = calls == [(count, whole), *((r, share) for r in distinct)]
        holds &= all(merged(r, -1) == 1 for r in distinct) and 2 * merged(-1, -1) == 1
        return Verdict(holds, b=b, delta=delta, should_draw=count, calls=calls[:2])

    def shapes(limit: int) -> Iterator[tuple[int, ...]]:
        return product(range(1, limit + 1), repeat=2)

    return [Exhaust(judge, shapes, "b and delta each 1/k for k <= {}", (12, 30))]


pointwise.register(THM_19, pointwise.a_representative_within_3_gamma, "a_far_covered_pair_is_kept")


@checks(THM_19, Mutant("subtracts only 99/100 as much", share=NEARLY))
def such_pairs_weigh_enough(share: Number = 1) -> Trials:
    def theorem(given: Given) -> Verdict:
        kinds = product((True, False), repeat=3)
        weight = {kind: given.unit("far {}, covered {}, right {}".format(*kind)) for kind in kinds}

        def total(index: int, value: bool) -> Number:
            return sum(w for kind, w in weight.items() if kind[index] == value)

        p, epsilon, uncovered = (given.unit(name) for name in ("p", "epsilon", "(1 - a)^2"))
        given.assume((sum(weight.values()) == 1) & (total(0, True) >= p))
        given.assume((total(1, False) <= uncovered) & (total(2, False) <= epsilon))
        return Verdict(weight[True, True, True] >= p - share * (uncovered + epsilon))

    def uncovered_pairs(given: Given) -> Verdict:
        most, outside = given.unit("1 - a"), given.unit("weight not covered")
        given.assume(outside <= most)
        return Verdict(outside * outside <= share * most * most)

    return [
        Prove(theorem, AllSizes("any distribution is summed into these few weights")),
        Prove(uncovered_pairs, NoSize()),
        derived(partial(few_far_pairs_escape_or_err, share), "every finite distribution"),
    ]
