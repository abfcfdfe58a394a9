"""The code that trains threshold learners on an exact arbiter's labels, joined to its theorems."""

from collections.abc import Callable
from functools import cache, partial

import z3
from z3 import And, BoolRef, Or

from submetric.ilvento import ThresholdTask
from submetric_checks.engines.kernel.python.values import Map, Record, same
from submetric_checks.engines.kit import (
    BOOL,
    INDIVIDUAL,
    INT,
    REAL,
    Call,
    Code,
    Exactly,
    Function,
    Guarantee,
    MapOf,
    Object,
    Seq,
    SequenceOf,
    Shape,
    View,
    each,
)
from submetric_checks.ilvento.chance import of_learners
from submetric_checks.ilvento.chance.arguments import (
    ASKING,
    BUDGET,
    DRAW,
    REPRESENTATIVES,
    about_distances,
    about_the_draws,
    after_drawing,
    are_listed,
    counting,
    distance_between,
    is_the_draw_of_representatives,
)
from submetric_checks.ilvento.chance.behaviour import Theorem, guarantee, number, who
from submetric_checks.ilvento.chance.learner_code import A_BUDGET, at_a_pair, is_share, theorem_of
from submetric_checks.ilvento.chance.learners import ThresholdLearners, alpha_h, thresholds
from submetric_checks.ilvento.chance.setting import (
    ANY_POPULATION,
    alpha,
    b,
    delta,
    epsilon,
    metric,
    r,
)
from submetric_checks.ilvento.chance.training import (
    above_0,
    representative_share,
    size,
    threshold_share,
)
from submetric_checks.ilvento.chance.voting_code import CLOSE_VOTE, VOTING
from submetric_checks.ilvento.contracts.arguments import DISTINCT, PEOPLE
from submetric_checks.ilvento.contracts.training_data import LABEL_SAMPLE
from submetric_spec.ilvento.arbiters import quad_answer, triplet_answer
from submetric_spec.ilvento.threshold_learning import is_below

#: The size that the learner asks for, and the one sample of that size.
sample_size = z3.Int("sample_size")
SAMPLE = Seq(sample_size, z3.Function("sample", z3.IntSort(), INDIVIDUAL.sort))

THRESHOLDS = Exactly(Seq(size, lambda index: thresholds[index]))
A_TASK = Object(
    ThresholdTask,
    representative=INDIVIDUAL,
    threshold=REAL,
    examples=PEOPLE,
    labels=SequenceOf(BOOL),
    budget=A_BUDGET,
)


def _drawing(is_drawn: bool) -> Function:
    """The representatives, if they are drawn, and then one sample, which the first cache keeps."""

    def is_expected(at: View, count: z3.ArithRef) -> BoolRef:
        is_the_sample = And(at.cache == 1, at.key == count, at.call == 0, count == sample_size)
        return Or(is_the_sample, And(is_drawn, is_the_draw_of_representatives(at, count)))

    def answer(at: View, count: z3.ArithRef) -> object:
        return SAMPLE if z3.is_true(z3.simplify(at.cache == 1)) else DRAW.answer(at, count)

    return Function([INT], PEOPLE, answer, is_expected, cost=None, is_random=True)


def learner_of(
    learners: ThresholdLearners, is_one: bool, has_its_examples: Callable[..., list[BoolRef]]
) -> Shape:
    """It may be given only the tasks that the assumption speaks of, and then answers `says`."""
    many = representative_share(learners.representatives, epsilon, learners.delta)
    share = threshold_share(*((epsilon, delta) if is_one else many))

    def is_proper(at: View, task: Record) -> BoolRef:
        def is_true(j: z3.ArithRef) -> BoolRef:
            truth = is_below(
                distance_between, task.representative, task.threshold, task.examples[j]
            )
            return task.labels[j] == truth

        are_true = And(task.labels.size == task.examples.size, each(0, task.examples.size, is_true))
        return And(is_share(task.budget, share), are_true, *has_its_examples(at, task))

    def hypothesis(at: View, task: Record) -> Map:
        return Map(lambda x: learners.says(number(task.representative), task.threshold, number(x)))

    def is_sized(at: View, budget: Record) -> BoolRef:
        return is_share(budget, share)

    return Object(
        sample_size=Function([A_BUDGET], INT, lambda *_: sample_size, is_sized, cost=None),
        learn=Function([A_TASK], MapOf(INDIVIDUAL, BOOL), hypothesis, is_proper, cost=None),
    )


def theorem_about(learners: ThresholdLearners, is_one: bool) -> Theorem:
    return of_learners.one_representative_is_learned(learners) if is_one else theorem_of(learners)


def _close_vote(learners: ThresholdLearners, nothing_is_wrong: BoolRef) -> Call:
    def given(at: View) -> dict[str, object]:
        of_a_threshold, x = z3.simplify(at.callee.below[1]).children()  # it is says[r][t][x]
        return {
            "distance": metric[of_a_threshold.arg(0).arg(1)][x],
            "gap": alpha,
            "margin": 4 * alpha_h if learners.is_relaxed else 0,
            "is_right": nothing_is_wrong,
        }

    return Call(CLOSE_VOTE, given)


def code_of(
    learners: ThresholdLearners,
    is_one: bool,
    arbiter: Shape,
    learner: Shape,
    calls: dict[str, Call],
) -> Code:
    distinct = Call(DISTINCT) if is_one else counting(learners.representatives)
    given = Object(
        arbiter=arbiter,
        thresholds=THRESHOLDS,
        representatives=Exactly(Seq.of(who(r))) if is_one else REPRESENTATIVES,
        b=Exactly(b),
        budget=BUDGET,
    )
    behaviour = theorem_about(learners, is_one).behaviour
    if not is_one:
        nothing_is_wrong = behaviour.ensures(behaviour.result).arg(0)
        calls = {**calls, "linear_vote": _close_vote(learners, nothing_is_wrong)}
    return behaviour.code(
        {"e": given, "draw": _drawing(learners.is_drawn), "learner": learner},
        And(sample_size >= 1, is_one or learners.is_drawn or are_listed()),
        forgets=["combine_thresholds: [for t]"],
        calls={**VOTING, "distinct": distinct, "without_repeats": after_drawing(), **calls},
        lemmas=lambda _: [
            *about_distances(),
            above_0().everywhere,
            *about_the_draws() * learners.is_drawn,
        ],
    )


def _answering(count: int, answer: Callable[..., object]) -> Function:
    return Function(
        [INDIVIDUAL] * count, BOOL, lambda _, *asked: answer(distance_between, *asked), cost=None
    )


@cache
def _exactly(learners: ThresholdLearners, is_one: bool) -> Code:
    arbiter = Object(
        distance=ASKING,
        is_closer=_answering(3, triplet_answer),
        is_closer_pair=_answering(4, quad_answer),
    )
    learner = learner_of(learners, is_one, lambda _, task: [same(task.examples, SAMPLE)])
    labelling = Call(LABEL_SAMPLE, lambda _: {"metric": distance_between, "anchor": who(0)})
    return code_of(learners, is_one, arbiter, learner, {"label_sample": labelling})


def _guarantee(run: Callable[..., object], learners: ThresholdLearners, is_one: bool) -> Guarantee:
    code, theorem = partial(_exactly, learners, is_one), partial(theorem_about, learners, is_one)
    covers = f"{ANY_POPULATION}, any thresholds, and any learner that meets Assumption 1"
    return guarantee(at_a_pair(run), code, theorem, covers)


def learns_one(run: Callable[..., object]) -> Guarantee:
    return _guarantee(run, ThresholdLearners(), is_one=True)


def learns_many(run: Callable[..., object], is_drawn: bool) -> Guarantee:
    return _guarantee(run, ThresholdLearners(is_drawn=is_drawn), is_one=False)
