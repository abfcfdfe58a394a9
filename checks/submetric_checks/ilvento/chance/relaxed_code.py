"""The code that learns from a relaxed arbiter, joined to its theorems, and Lemma 24."""

from collections.abc import Callable
from functools import cache, partial

import z3
from z3 import BoolRef, Implies

from submetric_checks.engines.kernel.python.values import Record
from submetric_checks.engines.kit import (
    BOOL,
    INDIVIDUAL,
    INT,
    REAL,
    Call,
    Code,
    Contract,
    DictOf,
    Exactly,
    Function,
    Guarantee,
    MapOf,
    Object,
    Seq,
    SequenceOf,
    Shape,
    TupleOf,
    View,
    each,
    some,
)
from submetric_checks.engines.lifting import lift
from submetric_checks.ilvento.chance.arguments import distance_between
from submetric_checks.ilvento.chance.behaviour import guarantee
from submetric_checks.ilvento.chance.learner_code import at_a_pair
from submetric_checks.ilvento.chance.learners import ThresholdLearners, alpha_h, alpha_l
from submetric_checks.ilvento.chance.setting import ANY_POPULATION
from submetric_checks.ilvento.chance.threshold_code import (
    SAMPLE,
    code_of,
    learner_of,
    theorem_about,
)
from submetric_checks.ilvento.contracts.arguments import PEOPLE
from submetric_checks.ilvento.contracts.grouping import (
    LABEL_BY_GROUPS,
    UNCOUNTED,
    is_legal,
    legal_answer,
)
from submetric_checks.lemmas.notation import below
from submetric_spec.ilvento.grouping import is_roughly_labelled
from submetric_spec.ilvento.relaxed_arbiters import is_legal_estimate
from submetric_spec.ilvento.unambiguous import is_clear, is_unambiguous


def any_legal_arbiter(
    metric: Callable[..., z3.ArithRef], low: z3.ArithRef, high: z3.ArithRef
) -> Shape:
    estimate = Function(
        [INDIVIDUAL] * 2,
        REAL,
        lambda _, a, b: metric(a, b),
        allows=lambda _, a, b, answer: lift(is_legal_estimate, answer, metric(a, b), high),
        cost=None,
    )
    compare_pairs = Function(
        [INDIVIDUAL] * 4,
        INT,
        lambda _, a, b, x, y: legal_answer(metric(a, b), metric(x, y), low),
        allows=lambda _, a, b, x, y, answer: is_legal(
            answer, metric(a, b), metric(x, y), low, high
        ),
        cost=None,
    )
    return Object(
        estimate=estimate, compare_pairs=compare_pairs, alpha_l=Exactly(low), alpha_h=Exactly(high)
    )


def origin_of(member: z3.ExprRef, sample: Seq = SAMPLE) -> z3.ArithRef:
    """A guess at the index in the sample that a member came from. A wrong one loses the proof."""
    waiting = [member]
    for term in waiting:
        if term.decl().eq(sample[0].decl()):
            return term.arg(0)
        waiting += term.children()
    return z3.IntVal(-1)


def is_filtered(examples: Seq, must_stay: Callable[[z3.ExprRef], BoolRef]) -> list[BoolRef]:
    """The examples are the sample in its order, less some draws, but none that must stay."""

    def origin(j: z3.ArithRef) -> z3.ArithRef:
        return origin_of(examples[j])

    def is_kept(i: z3.ArithRef) -> BoolRef:
        return some(0, examples.size, lambda j: origin(j) == i)

    size = examples.size
    return [
        each(0, size, lambda j: below(SAMPLE.size, origin(j)) & (examples[j] == SAMPLE[origin(j)])),
        each(0, size, lambda j, k: Implies(j < k, origin(j) < origin(k))),
        each(0, SAMPLE.size, lambda i: Implies(must_stay(SAMPLE[i]), is_kept(i))),
    ]


def _has_the_clear_draws(at: View, task: Record) -> list[BoolRef]:
    def counts(x: z3.ExprRef) -> BoolRef:
        return lift(is_clear, distance_between(task.representative, x), task.threshold, alpha_h)

    return is_filtered(task.examples, counts)


def _origin(at: View) -> Callable[[z3.ArithRef], z3.ArithRef]:
    return lambda j: origin_of(at.result[j][0], at.drawn)


def _are_the_unambiguous(at: View) -> dict[str, BoolRef]:
    def is_kept(i: z3.ArithRef) -> BoolRef:
        is_listed = some(0, at.size, lambda j: at.origin(j) == i)
        return Implies(lift(is_unambiguous, at.f[at.drawn[i]], at.t, at.alpha_h), is_listed)

    return {
        "each is a draw": each(0, at.size, lambda j: below(at.drawn.size, at.origin(j))),
        "they are in order": each(
            0, at.size, lambda j, k: Implies(j < k, at.origin(j) < at.origin(k))
        ),
        "each unambiguous draw is kept": each(0, at.drawn.size, is_kept),
    }


def _are_rough(at: View) -> dict[str, BoolRef]:
    def is_rough(x: z3.ExprRef) -> BoolRef:
        return lift(is_roughly_labelled, at.f[x], at.distance(x), at.alpha_h)

    return {
        "everyone has a label": at.everyone.every(at.f.has),
        "each draw is listed": at.drawn.every(at.everyone.has),
        "each draw's label is near": at.drawn.every(is_rough),
    }


def _with_true_labels(at: View) -> Seq:
    def example(j: z3.ArithRef) -> tuple[z3.ExprRef, BoolRef]:
        x = at.drawn[at.origin(j)]
        return x, at.distance(x) < at.t

    return Seq(at.size, example)


_EXAMPLES_FOR = Contract(
    takes={
        "t": REAL,
        "f": DictOf(INDIVIDUAL, REAL),
        "drawn": PEOPLE,
        "everyone": PEOPLE,
        "alpha_h": REAL,
    },
    ghosts={"distance": MapOf(INDIVIDUAL, REAL)},
    requires=_are_rough,
    returns=SequenceOf(TupleOf(INDIVIDUAL, BOOL)),
    shows={"size": (INT, lambda at: at.result.size), "origin": (MapOf(INT, INT), _origin)},
    equals={"result": _with_true_labels},
    ensures=lambda at: {"its size is 0 or more": at.size >= 0, **_are_the_unambiguous(at)},
)


def examples_at(metric: Callable[..., z3.ArithRef]) -> Call:
    def given(at: View) -> dict[str, object]:
        *_, r, _ = at.callee.f[SAMPLE[0]].children()  # a label is a function of r and of a draw
        return {"distance": partial(metric, r)}

    return Call(_EXAMPLES_FOR, given)


@cache
def _relaxed(learners: ThresholdLearners, is_one: bool) -> Code:
    ghosts = {"metric": distance_between, "alpha_l": alpha_l, "alpha_h": alpha_h}
    arbiter = any_legal_arbiter(distance_between, alpha_l, alpha_h)
    learner = learner_of(learners, is_one, _has_the_clear_draws)
    calls = {
        "label_by_groups": Call(LABEL_BY_GROUPS, lambda _: ghosts | UNCOUNTED),
        "examples_for": examples_at(distance_between),
    }
    return code_of(learners, is_one, arbiter, learner, calls)


def learns(run: Callable[..., object], is_one: bool, subtracts: bool = False) -> Guarantee:
    learners = ThresholdLearners(is_drawn=not is_one, is_relaxed=True, subtracts=subtracts)
    code, theorem = partial(_relaxed, learners, is_one), partial(theorem_about, learners, is_one)
    covers = f"{ANY_POPULATION}, any legal arbiter, and any learner that meets Assumption 2"
    return guarantee(at_a_pair(run), code, theorem, covers)
