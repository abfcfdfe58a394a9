"""What the theorems speak of: any finite pseudometric space, any distribution, and a random pair.

The formulas here call the spec's own predicates and bounds, so a change to those changes them.
"""

from collections.abc import Callable

import z3
from z3 import And, Implies

from submetric_checks.engines.kernel.logic import Value
from submetric_checks.engines.lifting import lift
from submetric_checks.lemmas.balls import is_pseudometric
from submetric_checks.lemmas.chance import OneDraw
from submetric_checks.lemmas.draws import Draws
from submetric_checks.lemmas.naming import Table, table_of
from submetric_checks.lemmas.notation import MATRIX, NUMBERS, SET, below, defined, every, some
from submetric_spec.ilvento import net_nontriviality, nets, representatives, submetrics
from submetric_spec.logic import Number

metric, weight = z3.Const("metric", MATRIX), z3.Const("weight", NUMBERS)
n, r, i = z3.Ints("n r i")
#: The representatives, and those whom they cover.
chosen, covered = z3.Consts("chosen covered", SET)
alpha, gamma, loss, a, b, c, p, w = z3.Reals("alpha gamma loss a b c p w")
epsilon, delta = z3.Reals("epsilon delta")

ANY_POPULATION = "every finite pseudometric space and every distribution on it"

ONE, PAIRS = OneDraw(weight, n), Draws(weight, n, 2)
pair = PAIRS.outcome
u, v = pair[0], pair[1]
truth = metric[u][v]


def distance(x: z3.ArithRef, y: z3.ArithRef) -> z3.ArithRef:
    return metric[x][y]


def is_a_population() -> z3.BoolRef:
    return And(is_pseudometric(metric, n), ONE.is_valid)


def each_of(members: z3.ArrayRef, holds: Callable[[z3.ArithRef], z3.BoolRef]) -> z3.BoolRef:
    return every(n, lambda x: Implies(members[x], holds(x)))


def one_of(members: z3.ArrayRef, holds: Callable[[z3.ArithRef], z3.BoolRef]) -> z3.BoolRef:
    return some(n, lambda x: And(members[x], holds(x)))


def seen_from(representative: z3.ArithRef) -> z3.ArithRef:
    """D_r(u, v)."""
    return lift(representatives.representative_distance, distance, representative, u, v)


def is_near(representative: z3.ArithRef, x: z3.ArithRef, radius: Value) -> z3.BoolRef:
    return lift(nets.is_net, distance, [representative], [x], radius)


@defined(metric, n, chosen, covered, gamma)
def is_net() -> z3.BoolRef:
    """Definition 6."""
    return each_of(covered, lambda x: one_of(chosen, lambda r: is_near(r, x, gamma)))


def loses_at_most(value: z3.ArithRef, representative: z3.ArithRef, most: Value) -> z3.BoolRef:
    """The value at (u, v) is at most this much below D_r."""
    return lift(submetrics.contracts_by_at_most, value, seen_from(representative), most)


def far_pairs(radius: Value, fraction: Value, contraction: Value, share: Number = 1) -> Table:
    """The event whose chance Definition 8 bounds, at the zeta that a net of this radius needs."""
    zeta = lift(
        lambda *at: share * net_nontriviality.far_enough(*at), radius, fraction, contraction
    )
    return table_of(pair, truth >= zeta)


def kept_pairs(value: z3.ArithRef, far: Table, fraction: Value) -> Table:
    """The event whose chance Definition 5 bounds, but of far pairs only, which is stronger."""
    return table_of(pair, And(far.entry, lift(submetrics.keeps, value, truth, fraction)))


def is_a_pair() -> z3.BoolRef:
    return below(n, u, v)
