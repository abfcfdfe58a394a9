"""How many ranges Algorithm 4 splits: at each depth, and so in all. No code is read here."""

from collections.abc import Callable, Sequence

from z3 import And, ArithRef, BoolRef, Const, FuncDeclRef, If, Implies, Ints, Or, Reals

from submetric_checks.engines.kernel import Fact, induct, prove
from submetric_checks.lemmas.notation import (
    INT,
    NUMBERS,
    below,
    defined,
    every,
    given,
    induct_varying,
    lemma,
    recursive,
)
from submetric_checks.lemmas.powers import (
    lg,
    lg_is_at_most,
    lg_is_not_negative,
    two_to,
    two_to_exceeds,
)

d = Const("d", NUMBERS)
alpha, x, y, z = Reals("alpha x y z")
first, last, depth, size, n, k = Ints("first last depth size n k")
middle = (first + last) / 2
_HALVES = (first, middle), (middle, last)
_IS_SPLIT = And(last - first > 1, d[last] - d[first] > alpha)
_ARE_DISTANCES = And(
    every(size, lambda i: And(d[i] >= 0, d[i] <= 1)),
    every(size, lambda j: every(j, lambda i: d[i] <= d[j])),
)


def _least(a: ArithRef, b: ArithRef) -> ArithRef:
    return If(a <= b, a, b)


@recursive(alpha, n, sort=INT, measure=n)
def wide_ranges(itself: FuncDeclRef) -> ArithRef:
    """K: the largest count up to n that is below 1 / alpha."""
    return If(n <= 0, 0, If(n * alpha < 1, n, itself(alpha, n - 1)))


@recursive(n, k, depth, sort=INT, measure=depth)
def sum_over_levels(itself: FuncDeclRef) -> ArithRef:
    """The sum over l < depth of min(2^l, n - 2^l, k)."""
    ranges = two_to(depth - 1)
    return If(depth <= 0, 0, itself(n, k, depth - 1) + _least(_least(ranges, n - ranges), k))


@defined(size, alpha)
def splitting_cost() -> ArithRef:
    """The spec's function of this name."""
    levels = sum_over_levels(size - 1, wide_ranges(alpha, size), lg(size - 1))
    return If(size <= 2, size, 2 + levels)


@recursive(d, alpha, first, last, sort=INT, measure=last - first)
def splits(itself: FuncDeclRef) -> ArithRef:
    """How many ranges are split, of this one and those inside it."""
    return If(_IS_SPLIT, 1 + sum(itself(d, alpha, *half) for half in _HALVES), 0)


@recursive(d, alpha, first, last, depth, sort=INT, measure=depth)
def _splits_at(itself: FuncDeclRef) -> ArithRef:
    """How many of those are at this depth."""
    deeper = sum(itself(d, alpha, *half, depth - 1) for half in _HALVES)
    return If(_IS_SPLIT, If(depth <= 0, 1, deeper), 0)


@recursive(d, alpha, first, last, depth, sort=INT, measure=depth)
def _splits_above(itself: FuncDeclRef) -> ArithRef:
    """How many are at a smaller depth."""
    whole = d, alpha, first, last, depth - 1
    return If(depth <= 0, 0, itself(*whole) + _splits_at(*whole))


def _from_the_halves(claim: BoolRef, by: Callable[[ArithRef | int], Sequence[Fact]]) -> Fact:
    """Induction on the depth, where the step may use the claim of each half of the range."""
    return induct_varying(
        claim,
        depth,
        (first, last),
        by(0),
        lambda earlier: [*(earlier.at(*half) for half in _HALVES), *by(depth + 1)],
    )


@lemma(first, last, depth)
def _few_fit_at_one_depth() -> Fact:
    """At depth l there are at most 2^l ranges, and at most n - 2^l have an entry inside."""
    count, ranges = _splits_at(d, alpha, first, last, depth), two_to(depth)
    return _from_the_halves(
        And(count >= 0, count <= ranges, Or(count == 0, count <= last - first - ranges)),
        lambda at: [_splits_at.at(d, alpha, first, last, at), two_to.at(at), two_to_exceeds(depth)],
    )


@lemma(first, last, depth)
def _split_ranges_do_not_overlap() -> Fact:
    """Those that are split at one depth are each wider than alpha, and share the range's width."""
    count, width = _splits_at(d, alpha, first, last, depth), d[last] - d[first]
    parts = [_splits_at(d, alpha, *half, depth) for half in _HALVES]
    spreads = prove(Implies(x == y + z, x * alpha == y * alpha + z * alpha))
    is_a_range = And(first <= last, below(size, first, last))
    return _from_the_halves(
        given(_ARE_DISTANCES, is_a_range, then=Or(count == 0, count * alpha < width)),
        lambda at: [
            _splits_at.at(d, alpha, first, last, at),
            spreads.at(x=_splits_at(d, alpha, first, last, at), y=parts[0], z=parts[1]),
        ],
    )


@lemma(k, n)
def is_at_most_wide_ranges() -> Fact:
    claim = given(k >= 0, k <= n, k * alpha < 1, then=k <= wide_ranges(alpha, n))
    return induct(claim, n, [wide_ranges.at(alpha, 0), wide_ranges.at(alpha, n + 1)])


@lemma(first, last, depth)
def _all_splits_are_above() -> Fact:
    """A range of length up to 2^l has no split at depth l or below."""

    def above(at: ArithRef, ends: tuple[ArithRef, ArithRef] = (first, last)) -> ArithRef:
        return _splits_above(d, alpha, *ends, at)

    by_halves = induct(
        above(depth + 1) == If(_IS_SPLIT, 1 + sum(above(depth, half) for half in _HALVES), 0),
        depth,
        [
            *(_splits_above.at(d, alpha, first, last, at) for at in (0, 1, depth + 2)),
            *(_splits_above.at(d, alpha, *half, at) for half in _HALVES for at in (0, depth + 1)),
            *(_splits_at.at(d, alpha, first, last, at) for at in (0, depth + 1)),
        ],
    )
    unfolded = [splits.at(d, alpha, first, last), _splits_above.at(d, alpha, first, last, 0)]
    return _from_the_halves(
        Implies(last - first <= two_to(depth), splits(d, alpha, first, last) == above(depth)),
        lambda at: [by_halves, two_to.at(at), *unfolded],
    )


@lemma(d, alpha, size)
def splits_are_few() -> Fact:
    """Both ends of a sorted list and the midpoints of its split ranges are within the cost."""
    end, wide = size - 1, wide_ranges(alpha, size)
    count, premises = _splits_at(d, alpha, 0, end, depth), And(size > 2, _ARE_DISTANCES)
    at_one_depth = prove(
        given(premises, depth >= 0, then=count <= wide),
        [
            _few_fit_at_one_depth(0, end, depth),
            _split_ranges_do_not_overlap(0, end, depth),
            is_at_most_wide_ranges(count, size),
            is_at_most_wide_ranges(0, size),
            two_to_exceeds(depth),
        ],
    )
    within = _splits_above(d, alpha, 0, end, depth) <= sum_over_levels(end, wide, depth)
    summed = induct(
        given(premises, depth <= lg(end), then=within),
        depth,
        [
            at_one_depth,
            _few_fit_at_one_depth(0, end, depth),
            lg_is_at_most(end, depth),
            *(_splits_above.at(d, alpha, 0, end, at) for at in (0, depth + 1)),
            *(sum_over_levels.at(end, wide, at) for at in (0, depth + 1)),
        ],
    )
    asked = _least(size, 2) + splits(d, alpha, 0, end)
    return prove(
        Implies(_ARE_DISTANCES, asked <= splitting_cost(size, alpha)),
        [
            summed.at(depth=lg(end)),
            _all_splits_are_above(0, end, lg(end)),
            lg_is_at_most(end, lg(end)),
            lg_is_not_negative(end),
            splits.at(d, alpha, 0, end),
            splitting_cost.at(size, alpha),
        ],
    )
