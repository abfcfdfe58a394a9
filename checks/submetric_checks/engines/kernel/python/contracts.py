"""What a contract says. Nothing here is believed until it is proved.

Most parts are functions of a view `v`, whose attributes are the variables at that point.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, TypeAlias

from submetric_checks.engines.kernel.logic import Fact
from submetric_checks.engines.kernel.python.shapes import Shape
from submetric_checks.engines.kernel.python.values import Term, Value

View: TypeAlias = SimpleNamespace
#: Conditions, each under the words that a failed proof shows for it.
Conditions: TypeAlias = Callable[[View], Mapping[str, Term]]
#: Proved facts, and formulas that are to be proved first, as stepping stones.
Lemmas: TypeAlias = Callable[[View], Iterable[Fact | Term]]


def _none(v: View) -> Any:
    return {}


@dataclass(frozen=True, eq=False)
class Function(Shape):
    """An argument that is called, such as an arbiter's method. It changes nothing.

    Each part takes the view of the contract's arguments, and then the arguments of the call. The
    call must meet `requires`, adds `cost` to `v.asked.<the argument's name>`, and returns `answer`.
    With `allows`, which takes an answer last, it returns any allowed answer, and `answer` only
    shows that there is one. With `cost` None, calls are not counted.

    If it `is_random`, two calls with the same arguments may differ. Its parts then see which call
    this is: number `v.call`, from 0, in the evaluation of cache number `v.cache` at `v.key`. Both
    of those are 0 outside any cache. In a comprehension it can be called only through a cache.

    An optional argument is None instead, exactly where `is_none` holds.
    """

    takes: Sequence[Shape]
    returns: Shape
    answer: Callable[..., Value]
    requires: Callable[..., Term] = lambda *_: True
    allows: Callable[..., Term] | None = None
    cost: Callable[..., Term] | None = lambda *_: 1
    is_random: bool = False
    is_none: Callable[[View], Term] = lambda _: False

    def fresh(self, name: str, *at: Term) -> Value:
        """A contract sees nothing of it but its count."""
        return None


@dataclass(frozen=True)
class Ghost:
    """A variable that only the proof has: its value before the loop, and after each turn."""

    shape: Shape
    start: Callable[[View], Value]
    step: Callable[[View], Value]


@dataclass(frozen=True)
class Loop:
    """`invariant` holds before each turn and after the last.

    `before` gives lemmas before the loop, and `by` after a turn, where `v.before` is its start.

    A `while` loop needs `decreases`: a whole number that falls in each turn, from 0 or more. In a
    `for` loop, `v.items` is what it goes through, and the variable `index` counts finished turns.
    A comprehension that asks questions is a loop too. It `builds` a collection, which is `v.built`.
    """

    invariant: Conditions = _none
    decreases: Callable[[View], Term] | None = None
    ghosts: Mapping[str, Ghost] = field(default_factory=dict)
    by: Lemmas = _none
    before: Lemmas = _none
    index: str = "done"
    builds: Shape | None = None


@dataclass(frozen=True)
class Call:
    """A callee's contract. `given` gives its ghosts, which default to ours of the same name."""

    contract: "Contract"
    given: Callable[[View], Mapping[str, Value]] = _none
    by: Lemmas = _none


@dataclass(frozen=True)
class Allowance:
    """What a pure cache may ask: nothing, except at `key`, where each count is at most `costs`.

    Both take the view of the contract's arguments. The cache works each key out at most once, so
    the counts rise by at most `costs` in all. That is added to them at the function's end.
    """

    key: Callable[[View], Term]
    costs: Callable[[View], Mapping[str, Term]]


@dataclass(frozen=True, eq=False)
class Contract:
    """On any arguments that meet `requires`, the function returns, and then `ensures` holds.

    docs/reference/proofs.md describes each part.
    """

    # What a caller sees.
    takes: Mapping[str, Shape]
    ghosts: Mapping[str, Shape] = field(default_factory=dict)
    requires: Conditions = _none
    returns: Shape | None = None
    changes: Sequence[str] = ()
    shows: Mapping[str, tuple[Shape, Callable[[View], Value]]] = field(default_factory=dict)
    equals: Mapping[str, Callable[[View], Value]] = field(default_factory=dict)
    ensures: Conditions = _none
    may_warn: bool = False

    # How it is proved.
    let: Mapping[str, Callable[[View], Value]] = field(default_factory=dict)
    locals: Mapping[str, Shape] = field(default_factory=dict)
    loops: Mapping[str, Loop] = field(default_factory=dict)
    calls: Mapping[str, Call] = field(default_factory=dict)
    pure_caches: bool = False
    allowances: Mapping[int, Allowance] = field(default_factory=dict)
    forgets: Sequence[str] = ()
    lemmas: Lemmas = _none
    by: Lemmas = _none
