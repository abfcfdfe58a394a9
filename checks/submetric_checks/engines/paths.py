"""Running a checker down every path that some real-valued input can take.

This is symbolic execution, depth first. The trail is the list of premises and branches on the
current path. Each run follows the previous trail up to its last branch with an unexplored side, and
takes that side. At the end of a path, Z3 looks for inputs that break the conclusion. Those, or else
any inputs of the path, are then replayed on fractions with no solver, and must give the same
outputs. Z3 tends to pick boundary values, so the first paths are also replayed at random points.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random
from typing import TypeAlias, cast

from submetric_checks.engines.evidence import BrokenTrialError, Leak, Undecided
from submetric_checks.engines.given import Given
from submetric_checks.engines.premises import Event, Premises
from submetric_checks.engines.settings import Settings
from submetric_checks.engines.solvers import Stack
from submetric_checks.engines.terms import (
    DividesByZero,
    Formula,
    Symbolic,
    Term,
    deciding,
    moments_of,
    noting,
    text_of,
    truth_text,
)
from submetric_checks.engines.timeline import Timeline, is_called_from
from submetric_checks.engines.verdict import Verdict, describe
from submetric_spec.logic import Number

Theorem: TypeAlias = Callable[[Given], Verdict]

CONTRADICTION = "the premises contradict each other, so anything would follow"

_MOST_REPLAYS_OF_A_PATH = 8
_NO_VERDICT = Verdict(False)


@dataclass(frozen=True)
class Step:
    """A premise, or a condition that the code branched on."""

    condition: str
    taken: bool
    is_premise: bool = False
    is_open: bool = False  # the other branch is possible too, and not yet explored

    @property
    def literal(self) -> str:
        return self.condition if self.taken else f"(not {self.condition})"


@dataclass(frozen=True)
class Path:
    """`conclusion` is None if a premise ruled the path out. It has a `witness` if it fails."""

    steps: tuple[Step, ...]
    conclusion: str | None
    witness: Mapping[str, str] | None = None


class _RuledOut(BaseException):
    pass


class Walk:
    """Walks that run one after another may share a `solver`, since it is slow to start one."""

    def __init__(
        self, theorem: Theorem, settings: Settings, random_replays: int, solver: Stack | None = None
    ) -> None:
        self.variables: dict[str, str] = {}  # each input's name, and its SMT-LIB symbol
        self._theorem = theorem
        self._solver = solver or Stack(settings)
        self._random, self._random_replays = Random(settings.seed), random_replays
        self._trail: list[Step] = []  # each step is asserted at a solver level of its own
        self._levels: dict[str, int] = {}  # the symbols in scope, and where each was declared
        self._leaks: list[Leak] = []
        self._was_certain: set[str] = set()  # conditions that some path had to take as true
        self._position = 0
        self._decided: dict[str, bool] = {}  # so far in this run, as are the next two
        self._events: list[Event] = []
        self._timeline = Timeline()
        self._premises, self._settings = Premises(), settings

    def paths(self) -> Iterator[Path]:
        """Every path. Raises BrokenTrialError at the end if the premises are at fault."""
        satisfiable = False
        self._solver.push("true")  # a level for the first inputs
        while True:
            path = self._run()
            satisfiable |= path.conclusion is not None
            yield path
            if not self._backtrack():
                break
        self._solver.pop()
        if self._leaks:  # raised last, since a replayed witness is valid even after a leak
            raise self._leaks[0]
        if not satisfiable:
            raise BrokenTrialError(CONTRADICTION)
        self._premises.require_that_none_discards(list(self.variables.values()), self._settings)

    def _run(self) -> Path:
        self._position, self._decided, self._events, self._timeline = 0, {}, [], Timeline()
        verdict = _NO_VERDICT
        recording = self._timeline.recording()
        with noting(self._leaks), recording, deciding(self._decide), suppress(_RuledOut):
            verdict = self._theorem(Given(self._real, self._index, self._assume))
        _substitute([verdict.conclusion, verdict.shown], self._use)
        self._premises.add([step.literal for step in self._trail], self._events, self._timeline)
        if verdict is _NO_VERDICT:
            return Path(tuple(self._trail), None)
        if self._position != len(self._trail):
            raise BrokenTrialError("the code is not deterministic: it left a path early")
        conclusion = truth_text(verdict.conclusion)
        return Path(tuple(self._trail), conclusion, self._conclude(conclusion, verdict))

    def _backtrack(self) -> bool:
        while self._trail:
            step = self._trail.pop()
            self._solver.pop()
            if step.is_open:
                self._levels = {s: n for s, n in self._levels.items() if n <= len(self._trail)}
                self._push(replace(step, taken=False, is_open=False))
                return True
        return False

    def _real(self, name: str) -> Number:
        symbol = self._declare(name)
        self._record(symbol, self._position)
        return cast(Number, Term(symbol))

    def _index(self, name: str, count: int) -> int:
        symbol, start = self._declare(name), self._position
        index = next((n for n in range(count - 1) if self._fork(f"(= {symbol} {n}.0)")), count - 1)
        self._record(symbol, start)
        return index

    def _declare(self, name: str) -> str:
        self._timeline.note_a_request()
        symbol = self.variables.setdefault(name, f"|{name}|")
        if symbol not in self._levels:
            self._levels[symbol] = len(self._trail)
            self._solver.declare(symbol)
        return symbol

    def _assume(self, premise: bool) -> None:
        condition, start = truth_text(premise), self._position
        is_new = self._follow(condition) is None
        self._record(None, start, is_range=is_called_from(Given.__module__))
        if is_new:
            possible = self._solver.is_satisfiable(condition)
            self._push(Step(condition, True, is_premise=True))
            if not possible:
                raise _RuledOut

    def _record(self, symbol: str | None, start: int, is_range: bool = False) -> None:
        self._events.append(Event(symbol, start, self._position, is_range))
        self._timeline.advance()

    def _use(self, value: Symbolic) -> None:
        """A branch or the verdict depends on the value, so computing it was part of the run."""
        self._timeline.ran |= moments_of(value)

    def _decide(self, condition: Formula) -> bool:
        taken = self._fork(text_of(condition))
        if taken or not isinstance(condition, DividesByZero):  # a premise may divide
            self._use(condition)
            self._timeline.ran |= self._timeline.now
        return taken

    def _fork(self, condition: str) -> bool:
        if condition in self._decided:
            return self._decided[condition]
        taken = self._follow(condition)
        if taken is None:
            self._push(step := self._branch(condition))
            taken = step.taken
        self._decided[condition] = taken
        return taken

    def _branch(self, condition: str) -> Step:
        """The path is feasible, so one impossible side settles it. The likelier is asked first."""
        sides = [Step(condition, True), Step(condition, False)]
        if condition in self._was_certain:
            sides.reverse()
        for side, other in (sides, reversed(sides)):
            if not self._solver.is_satisfiable(side.literal):
                if other.taken:
                    self._was_certain.add(condition)
                return other
        return Step(condition, True, is_open=True)

    def _follow(self, condition: str) -> bool | None:
        """The branch that the trail takes here, or None beyond the trail's end."""
        self._position += 1
        if self._position > len(self._trail):
            return None
        step = self._trail[self._position - 1]
        if step.condition != condition:
            raise BrokenTrialError("the code is not deterministic: it changed a comparison")
        return step.taken

    def _push(self, step: Step) -> None:
        self._trail.append(step)
        self._solver.push(step.literal)

    def _conclude(self, conclusion: str, symbolic: Verdict) -> Mapping[str, str] | None:
        terms = dict.fromkeys(self._levels)
        _substitute(symbolic.shown, lambda term: terms.setdefault(text_of(term)))
        if conclusion != "true":
            counterexample = self._solver.model(f"(not {conclusion})", list(terms))
            if counterexample is not None:
                return self._replay(counterexample, symbolic, holds=False)
        self._replay(self._solver.model("true", list(terms)) or {}, symbolic, holds=True)
        for _ in range(min(self._random_replays, _MOST_REPLAYS_OF_A_PATH)):
            self._random_replays -= 1
            with suppress(Undecided):  # the point is irrational, and the next may not be
                point = self._solver.model(self._random_point(), list(terms))
                self._replay(point or {}, symbolic, holds=True)
        return None

    def _random_point(self) -> str:
        """A condition that pins as many inputs to random values as the path allows."""
        pinned = "true"
        for symbol in self._random.sample(list(self._levels), len(self._levels)):
            more = f"(and {pinned} (= {symbol} (/ {self._random.randrange(65)}.0 64.0)))"
            pinned = more if self._solver.is_satisfiable(more) else pinned
        return pinned

    def _replay(
        self, point: Mapping[str, Fraction | bool], symbolic: Verdict, holds: bool
    ) -> Mapping[str, str]:
        def require(premise: bool) -> None:
            if not premise:
                raise BrokenTrialError("a premise that held for the solver fails on fractions")

        def real(name: str) -> Fraction:
            return Fraction(point[self.variables[name]])

        def index(name: str, count: int) -> int:
            return next((n for n in range(count - 1) if real(name) == n), count - 1)

        given = Given(real, index, require)
        concrete = self._theorem(given)
        predicted = _substitute(symbolic.shown, lambda term: point[text_of(term)])
        if concrete.holds() != holds or predicted != concrete.shown:
            raise BrokenTrialError(
                "the code treats solver terms and fractions differently at "
                f"{describe(given.inputs)}: {describe(predicted)}, not {describe(concrete.shown)}"
            )
        return {} if holds else concrete.witness(given.inputs)


def _substitute(value: object, lookup: Callable[[Symbolic], object]) -> object:
    if isinstance(value, Symbolic):
        return lookup(value)
    if isinstance(value, dict):
        return {key: _substitute(item, lookup) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_substitute(item, lookup) for item in value)
    return value
