"""Two groups with any finite distributions, and what "over the samples" means."""

from collections.abc import Callable, Sequence
from functools import cache

import z3
from z3 import And, Implies

from submetric_checks.engines.kernel import Fact
from submetric_checks.engines.kit import Behaviour, Derive, Instance
from submetric_checks.lemmas.balls import dense
from submetric_checks.lemmas.chance import OneDraw
from submetric_checks.lemmas.draws import Draws, outside
from submetric_checks.lemmas.expectation import hits
from submetric_checks.lemmas.instances import instance_at
from submetric_checks.lemmas.naming import Always
from submetric_checks.lemmas.notation import MATRIX, NUMBERS, SEQUENCE, below
from submetric_checks.lemmas.powers import exp_of_zero, ln_is_at_most
from submetric_checks.lemmas.spread import is_metric
from submetric_checks.tsepenekas.contracts.drawing import sample_count

epsilon, delta = z3.Reals("epsilon delta")
#: The number of draws from each group.
N = z3.Int("N")
sigma = z3.Const("sigma", MATRIX)


class Population:
    """The elements 0, ..., n - 1 of a group, with their metric and their weights.

    `draws` stands for its N samples, and `x` for one more draw, at which an estimate is tested.
    """

    def __init__(self, name: str) -> None:
        self.n, self.x = z3.Ints(f"{name}_n {name}_x")
        self.metric = z3.Const(f"{name}_metric", MATRIX)
        self.weight = z3.Const(f"{name}_weight", NUMBERS)
        self.draws = z3.Const(f"{name}_draws", SEQUENCE)
        self.one, self.samples = OneDraw(self.weight, self.n), Draws(self.weight, self.n, N)

    @property
    def is_valid(self) -> z3.BoolRef:
        return And(is_metric(self.metric, self.n), self.one.is_valid)

    @property
    def balls(self) -> tuple[z3.ExprRef, ...]:
        """The arguments with which a lemma about balls speaks of this group."""
        return self.metric, self.weight, self.n, epsilon, delta

    @property
    def dense(self) -> z3.ArrayRef:
        return dense(*self.balls)

    @property
    def rare(self) -> z3.ArrayRef:
        return outside(self.dense)

    @property
    def p(self) -> z3.ArithRef:
        """The rare mass."""
        return self.one.chance(self.rare)

    def rare_among(self, draws: z3.ArrayRef) -> z3.ArithRef:
        return hits(self.rare, draws, 0, N)


FIRST, SECOND = BOTH = Population("first"), Population("second")


def are_parameters() -> z3.BoolRef:
    return And(epsilon >= 0, delta > 0, delta <= 1, sample_count(delta) == N)


def are_populations() -> z3.BoolRef:
    return And(FIRST.is_valid, SECOND.is_valid, are_parameters())


def are_drawn() -> z3.BoolRef:
    return And([group.samples.contains(group.draws) for group in BOTH])


@cache
def similarity() -> Always:
    """Sigma is never negative, and has properties M1 and M2."""
    x, z, y, w = z3.Ints("x z y w")
    m1 = sigma[x][y] <= FIRST.metric[x][z] + sigma[z][y]
    m2 = sigma[x][y] <= sigma[x][w] + SECOND.metric[w][y]
    are_elements = And(below(FIRST.n, x, z), below(SECOND.n, y, w))
    return Always([x, z, y, w], Implies(are_elements, And(sigma[x][y] >= 0, m1, m2)))


def behaviour(
    outcomes: Sequence[z3.ExprRef],
    requires: z3.BoolRef,
    ensures: Callable[[z3.ArithRef], z3.BoolRef],
) -> tuple[Behaviour, Always]:
    """What the code returns at each outcome, and the same under a name that has no quantifier."""
    sort = z3.RealSort()
    for outcome in reversed(outcomes):
        sort = z3.ArraySort(outcome.sort(), sort)
    result = z3.Const("result", sort)
    for outcome in outcomes:
        result = result[outcome]
    whole = Behaviour(outcomes, requires, ensures, result)
    return whole, Always(outcomes, whole.at_one_outcome)


def smallest(premises: z3.BoolRef, *_: z3.BoolRef) -> Instance:
    """Each group is one element."""
    ones = [f"{name}_{part}" for name in ("first", "second") for part in ("n", "weight")]
    values = dict.fromkeys([*ones, "delta", "N"], 1)
    return instance_at(values, [exp_of_zero(), ln_is_at_most(1, 0)], premises)


def derived(theorem: Callable[[], Fact]) -> Derive:
    """The trial of a theorem whose premises that instance meets."""
    proved = cache(theorem)
    return Derive(
        proved,
        "every finite distribution and metric, and every epsilon and delta",
        lambda: smallest(proved().formula.arg(0)),
    )
