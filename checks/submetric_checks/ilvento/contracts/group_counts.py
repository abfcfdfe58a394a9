"""How many pairs and groups there are, and so how many queries. No code is read here.

The ghost `v.pairs` is a list that has the pair (r, u) at the index `v.number(r, u)`.
"""

from z3 import And, ArithRef, BoolRef, Const, ExprRef, Implies, Ints, MultiPattern

from submetric_checks.engines.kernel import Fact, generalise, induct, prove
from submetric_checks.engines.kit import (
    INDIVIDUAL,
    INT,
    MapOf,
    Seq,
    SequenceOf,
    TupleOf,
    View,
    each,
    equal,
)
from submetric_checks.ilvento.contracts.arguments import PAIR
from submetric_checks.ilvento.contracts.merging import scaling
from submetric_checks.ilvento.contracts.splitting import alpha as _alpha
from submetric_checks.ilvento.contracts.splitting import is_at_most_wide_ranges, wide_ranges
from submetric_checks.lemmas.counting import count, pigeonholes
from submetric_checks.lemmas.naming import table_of
from submetric_checks.lemmas.notation import (
    EVERYONE,
    SEQUENCE,
    below,
    defined,
    every,
    given,
    lemma,
)
from submetric_checks.lemmas.powers import lg, lg_is_monotone, lg_is_not_negative

LISTED_PAIRS = {"pairs": SequenceOf(PAIR), "number": MapOf(INDIVIDUAL, INDIVIDUAL, INT)}
#: `v.origin` gives the indices of each pair's two members, in their own lists.
EXACT_PAIRS = {**LISTED_PAIRS, "origin": MapOf(INT, TupleOf(INT, INT))}

_n, _k, _i, _j, _height, _width = Ints("n k i j height width")
_groups, _inserted, _asked = Ints("groups inserted asked")
_rows, _columns = Const("rows", SEQUENCE), Const("columns", SEQUENCE)


def most_groups(pairs: ArithRef, alpha_l: ArithRef) -> ArithRef:
    """The spec's function of this name."""
    return wide_ranges(alpha_l, pairs) + 1


def grouping_query_bounds(pairs: ArithRef, alpha_l: ArithRef) -> dict[str, ArithRef]:
    """The spec's function of this name."""
    groups = most_groups(pairs, alpha_l)
    return {"real": groups - 1, "relative": pairs * lg(groups + 1)}


def lists_each_pair(v: View, chosen: Seq, everyone: Seq) -> BoolRef:
    def is_listed(r: ExprRef, u: ExprRef) -> BoolRef:
        k = v.number(r, u)
        return (r == u) | (below(v.pairs.size, k) & equal(v.pairs[k], (r, u)))

    return chosen.every(lambda r: everyone.every(lambda u: is_listed(r, u)))


def are_the_pairs(v: View, chosen: Seq, everyone: Seq) -> dict[str, BoolRef]:
    """So `v.pairs.size` is the number of distinct pairs (r, u) with u not r."""

    def is_a_pair(k: ArithRef) -> BoolRef:
        (i, j), (r, u) = v.origin(k), v.pairs[k]
        are_members = And(below(chosen.size, i), below(everyone.size, j))
        return And(are_members, r == chosen[i], u == everyone[j], r != u, v.number(r, u) == k)

    return {
        "each pair (r, u) is listed": lists_each_pair(v, chosen, everyone),
        "it is listed once, and nothing else is": each(0, v.pairs.size, is_a_pair),
    }


@lemma(_groups, _inserted, _asked, _n, _alpha)
def searches_are_few() -> Fact:
    """Of at most n pairs, each that is inserted adds at most one group, and costs one search."""
    most = most_groups(_n, _alpha)
    premises = And(_groups >= 1, _groups <= _inserted + 1, _inserted <= _n)
    are_apart = (_groups - 1) * _alpha < 1
    few = prove(
        given(premises, are_apart, then=_groups <= most), [is_at_most_wide_ranges(_groups - 1, _n)]
    )
    is_cheap = _asked <= _inserted * lg(_groups + 1)
    return prove(
        given(
            premises, are_apart, is_cheap, then=(_groups <= most) & (_asked <= _n * lg(most + 1))
        ),
        [
            few,
            lg_is_monotone(_groups + 1, most + 1),
            lg_is_not_negative(most + 1),
            scaling(lg(_groups + 1), lg(most + 1), _inserted),
            scaling(_inserted, _n, lg(most + 1)),
        ],
    )


@lemma(_n, _alpha)
def bounds_are_not_negative() -> Fact:
    bounds, most = grouping_query_bounds(_n, _alpha).values(), lg(most_groups(_n, _alpha) + 1)
    by = [is_at_most_wide_ranges(0, _n), lg_is_not_negative(most.arg(0)), scaling(0, most, _n)]
    return prove(Implies(_n >= 0, And([bound >= 0 for bound in bounds])), by)


@lemma(_n)
def count_of_everyone() -> Fact:
    return induct(count(EVERYONE, _n) == _n, _n, [count.at(EVERYONE, n) for n in (0, _n + 1)])


@defined(_i, _j, _width)
def _cell() -> ArithRef:
    """The cells of a table, numbered row by row."""
    return _i * _width + _j


@lemma(_rows, _columns, _n, _height, _width)
def _cells_are_few() -> Fact:
    """n distinct cells of a table are at most its height times its width."""
    cells, size = table_of(_k, _cell(_rows[_k], _columns[_k], _width)), _height * _width

    def is_inside(k: ArithRef) -> BoolRef:
        return below(_height, _rows[k]) & below(_width, _columns[k])

    def differ(i: ArithRef, j: ArithRef) -> BoolRef:
        return (_rows[i] != _rows[j]) | (_columns[i] != _columns[j])

    known = [f for k in (_i, _j) for f in (cells.at(k), _cell.at(_rows[k], _columns[k], _width))]
    housed = prove(
        Implies(is_inside(_i), below(size, cells.term[_i])),
        [*known, scaling(0, _rows[_i], _width), scaling(_rows[_i] + 1, _height, _width)],
    )
    alone = prove(
        given(is_inside(_i), is_inside(_j), differ(_i, _j), then=cells.term[_i] != cells.term[_j]),
        [*known, *(scaling(_rows[a] + 1, _rows[b], _width) for a, b in ((_i, _j), (_j, _i)))],
    )
    are_distinct = every(_n, lambda i: every(i, lambda j: differ(i, j)))
    premises = And(_n >= 0, _height >= 0, _width >= 0, every(_n, is_inside), are_distinct)
    few = pigeonholes(EVERYONE, _n, cells.term, EVERYONE, size)
    _, are_housed, are_alone = few.formula.arg(1).arg(0).children()
    both = MultiPattern(cells.term[_i], cells.term[_j])
    steps = [
        prove(Implies(premises, are_housed), [generalise(housed, _i)]),
        prove(Implies(premises, are_alone), [generalise(alone, _i, _j, patterns=[both])]),
        scaling(0, _height, _width),
    ]
    return prove(Implies(premises, _n <= size), [*steps, few, *map(count_of_everyone, (_n, size))])


def pairs_are_few(v: View, chosen: Seq, everyone: Seq) -> list[Fact]:
    """From `are_the_pairs`, there are at most |R| N of them."""
    rows, columns = (table_of(_k, index) for index in v.origin(_k))
    premises = And(
        *are_the_pairs(v, chosen, everyone).values(),
        *(members.size >= 0 for members in (v.pairs, chosen, everyone)),
    )
    few = _cells_are_few(rows.term, columns.term, v.pairs.size, chosen.size, everyone.size)
    by = [rows.everywhere, columns.everywhere]
    steps = [prove(Implies(premises, part), by) for part in few.formula.arg(0).children()]
    return [prove(Implies(premises, few.formula.arg(1)), [few, *steps])]
