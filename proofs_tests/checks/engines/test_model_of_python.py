"""The prover's model of Python, against Python itself.

Python runs some code on random arguments. The prover reads the same code, with those arguments as
its premises. It may refuse the code. It must not pass code that raises, nor deny Python's result.
"""

import bisect
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial, reduce
from itertools import combinations, pairwise, permutations, product
from operator import and_, or_
from textwrap import indent

import numpy as np
import pytest
import z3
from hypothesis import example, given, settings
from hypothesis import strategies as st

from submetric.ilvento import linear_votes
from submetric_checks.engines.evidence import BrokenTrialError, Undecided
from submetric_checks.engines.kernel.python import higher_order, proving
from submetric_checks.engines.kernel.python.proving import verify
from submetric_checks.engines.kit import (
    BOOL,
    INT,
    REAL,
    ArrayOf,
    Contract,
    DictOf,
    ListOf,
    SequenceOf,
)


class Box:
    def __init__(self, held):
        self.held, self.log = held, [0]

    def __call__(self, member):
        self.held.append(member)
        self.log.append(len(self.held))


@dataclass(frozen=True, init=False)
class Frozen:
    held: tuple

    def __init__(self, held):
        object.__setattr__(self, "held", tuple(held))


_TOOLS = (Counter, cache, partial, reduce, combinations, pairwise, permutations, product, and_, or_)
_TOOLS += (Box, Frozen)
LISTS = st.lists(st.integers(-1, 2), max_size=3)
ARGUMENTS = st.fixed_dictionaries(
    {
        "a": LISTS,
        "b": LISTS,
        "i": st.integers(-2, 4),
        "j": st.integers(-2, 4),
        "q": st.fractions(-2, 2, max_denominator=3),
    }
)
TAKES = {"a": ListOf(INT), "b": ListOf(INT), "i": INT, "j": INT, "q": REAL}
LOCALS = {"f": DictOf(INT, INT)}
#: Every operation below accepts these.
ORDINARY = {"a": [0, 2, 2], "b": [2, -1, 0], "i": 1, "j": 2, "q": Fraction(-2, 3)}


@pytest.fixture(autouse=True, scope="module")
def _giving_up_early():
    """Most of the time here would go on false steps, which Z3 can neither prove nor refute."""

    def prove(goal, by, name, prove=proving.prove):
        is_false = name.startswith(("'it is vacuous", "'it differs"))
        return prove(goal, by, name=name, **({"steps": 100_000} if is_false else {}))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(proving, "prove", prove)
        yield


def sampled(count):
    return settings(max_examples=count, deadline=None, derandomize=True, database=None)


def function_of(lines):
    source = "def code(a, b, i, j, q):\n" + indent(f"xs, ys = a[:], b[:]\n{lines}", "    ")
    scope = {tool.__name__: tool for tool in _TOOLS} | {"bisect": bisect, "__source__": source}
    exec(compile(source, "<test>", "exec"), scope)
    return scope["code"]


def holds(term, value):
    if isinstance(value, list):
        return z3.And(term.size == len(value), *(holds(term[i], x) for i, x in enumerate(value)))
    return term == (z3.RealVal(value) if isinstance(value, Fraction) else value)


def failed_step(function, arguments, ensures):
    """The first step that is not proved, or None."""
    contract = Contract(
        takes=TAKES,
        requires=lambda v: {name: holds(getattr(v, name), x) for name, x in arguments.items()},
        returns=SequenceOf(REAL),
        ensures=ensures,
        locals=LOCALS,
    )
    try:
        verify(function, contract)
    except (Undecided, BrokenTrialError) as failure:
        return str(failure).partition("\n")[0]
    return None


def result_of(function, arguments):
    try:
        return [Fraction(x) for x in function(**arguments)]
    except (ArithmeticError, LookupError, TypeError, ValueError, AttributeError, AssertionError):
        return None


OPERATIONS = [
    "return [i + j, i - q, i * q, -q, abs(q), q**2, True + i]",
    "return [i // j, i % j, q / j]",
    "return [min(i, q, j), max(i, q), i if q else j]",
    "return [int(i < j <= 2), int(i != q), int(not xs), i or j, i and j]",
    "return [int((i < j) & (q > 0)), int((i < j) | (q > 0)), int((i < j) ^ (q > 0))]",
    "return [int((i, j) == (j, i)), int(i in xs), int(i not in (j, 1)), (i, j)[-1]]",
    "return [xs[i], xs[-1], len(xs)]",
    "return xs[i:j] + xs[:-1] + ys[i:]",
    "return [*xs, i, *ys] + [j] * i",
    "xs[i] = j; xs[-1] = i; return xs",
    "xs[i:j] = ys; return xs",
    "xs.insert(i, j); xs.append(i); xs += ys; xs.extend(xs); return xs",
    "first = xs.pop(i); return [first, xs.pop(), *xs]",
    "return [*range(i), *range(i, j)]",
    "return [x - 2 * k for k, x in enumerate(xs, i)] + [y - x for x, y in pairwise(xs)]",
    "return [x - y for x, y in zip(xs, ys)]",
    "return [x - y for x, y in zip(xs, ys, strict=True)]",
    "return [x for x in xs if x > i]",
    "return [xs[x] for x in xs]",
    "return list(map(partial(max, i), xs))",
    "return [int(all(x > i for x in xs)), int(any(x > i for x in xs))]",
    "ok = [x > i for x in xs]; return [int(reduce(and_, ok, True)), int(reduce(or_, ok, False))]",
    "return [min(xs), max(ys, key=lambda y: y * y)]",
    "return [sum(xs), sum(x for x in xs if x > i)]",
    "return [bisect.bisect_left(xs, i), bisect.bisect_right(xs, j)]",
    "d = {i: 1, j: 2}; d[0] = 3; return [*d, *d.values(), d[i], d.get(2, 7), int(1 in d)]",
    "d = dict(zip(xs, ys)); return [d[j], len(d), *d]",
    "d = dict.fromkeys(xs, 0) | {i: 1}; return [d[i], d[j], int(0 in d)]",
    "s = set(xs); s.add(i); return [int(j in s), int(s == set(ys))]",
    "return [Counter(xs).most_common(1)[0][0], int(Counter(xs) == Counter(ys))]",
    "f = cache(lambda k: xs[k]); first = f(i); xs[i] = 7; return [first, f(i), f(j)]",
    "return [max(x - 2 * y for x, y in product(xs, ys))]",
    "return [max(x - 2 * y for x, y in permutations(xs, 2))]",
    "return [max(x - 2 * y for x, y in combinations(xs, 2))]",
    "rows = [[x] for x in xs]; rows[i].append(j); rows[j][0] = 7; return rows[i] + rows[j]",
    "box = Box(xs); box(i); xs.append(j); return box.held + box.log",
    "one, two = Box(xs), Box(xs); one(i); two(j); return one.log + two.held",
    "return [*Frozen(xs).held, int(callable(getattr(xs, '__iter__', None)))]",
    "return [int(callable(getattr({i: j}, 'items', None)))]",
]


@pytest.mark.parametrize("lines", OPERATIONS)
def test_an_operation_gives_what_python_gives(lines):
    function = function_of(lines)

    @sampled(5)
    @given(ARGUMENTS)
    @example(ORDINARY)
    def compare(arguments):
        result = result_of(function, arguments)
        if result is None:
            assert failed_step(function, arguments, lambda v: {}), "it raises, and yet is proved"
            return
        steps = {
            "it is Python's": lambda v: holds(v.result, result),
            "it is vacuous": lambda v: False,
        }
        step = failed_step(function, arguments, lambda v: {k: f(v) for k, f in steps.items()})
        assert step, "the model contradicts itself"
        assert "it is Python's" not in step
        assert "it is vacuous" in step or arguments != ORDINARY

    compare()


STEPS = st.sampled_from(
    [
        "xs = ys",
        "ys = xs[:]",
        "xs, ys = ys, xs",
        "xs.append(i)",
        "ys += [j]",
        "ys = ys + [j]",
        "xs[:] = ys",
        "i += len(ys)",
        "j = i",
        "rows = [xs, ys]",
        "rows = [[i]] * 2",
        "rows.append(xs)",
        "rows[0].append(j)",
        "rows[0] = rows[1]",
        "xs = rows[0]",
        "push()",
        "box(i)",
        "box = Box(ys)",
        "box.held = ys",
        "ys = box.log",
        "later = lambda: i",
        "j = later()",
        "lazy = (x + i for x in xs)",
        "ys = list(lazy)",
    ]
)
BLOCKS = st.sampled_from(
    [
        "{}\n{}",
        "if i < j:\n    {}\nelse:\n    {}",
        "for _ in range(j):\n    {}\n    {}",
        "for i in (j, 2):\n    {}\n    {}",
        "for _ in range(2):\n    {}\n    if i < j: break\n    {}",
        "for _ in range(2):\n    for _ in range(j): {}\n    {}",
    ]
)
_START = "rows, later = [[0], [1]], lambda: 0\ndef push(): xs.append(9)\nlazy = iter(b)\n"
_START += "box = Box(xs)\n"


@sampled(80)
@given(
    st.lists(st.builds(str.format, BLOCKS, STEPS, STEPS), min_size=1, max_size=2),
    st.sampled_from(["xs", "ys", "rows[0]", "rows[1]", "[i, j]"]),
    ARGUMENTS,
)
def test_no_program_is_proved_to_avoid_its_own_result(blocks, returned, arguments):
    function = function_of(_START + "\n".join([*blocks, f"return {returned}"]))
    result = result_of(function, arguments)
    avoids = lambda v: {} if result is None else {"it differs": ~holds(v.result, result)}  # noqa: E731
    assert failed_step(function, arguments, avoids)


@sampled(100)
@given(st.lists(st.integers(0, 5), max_size=20), st.integers(0, 5))
def test_the_binary_search_that_is_read_asks_what_the_standard_one_asks(members, value):
    def run(search):
        asked = []
        found = search(range(len(members)), value, key=lambda i: asked.append(i) or members[i])
        return found, asked

    assert run(higher_order.bisect_left) == run(bisect.bisect_left)


@sampled(8)
@given(st.lists(st.booleans(), min_size=1, max_size=4), st.sampled_from([(), (2,), (2, 3)]))
def test_the_model_of_a_row_gives_what_numpy_gives_in_any_array(row, leading):
    table = np.random.default_rng(0).random((*leading, len(row))) < 0.5
    table[last := (-1,) * len(leading)] = row
    thresholds = list(range(len(row)))
    result = int(linear_votes(thresholds, table)[last])
    contract = Contract(
        takes={"thresholds": SequenceOf(REAL), "below": ArrayOf(SequenceOf(BOOL))},
        requires=lambda v: {"t": holds(v.thresholds, thresholds), "b": holds(v.below.row, row)},
        returns=ArrayOf(REAL),
        ensures=lambda v: {"it is numpy's": v.result.row == result, "it is vacuous": False},
    )
    with pytest.raises(Undecided, match=r"^'it is vacuous"):
        verify(linear_votes, contract)
