"""Premises must be about inputs, since a premise about an output could discard the failing paths.

We say that the run begins at the first of these: the theorem branches on a solver term (a `choice`
does not count), the reference computes with a term or asks for an input, or a value is computed
that later reaches a branch or the verdict. Before that, any premise is allowed. A later premise may
restrict only an input that the running reference has just asked for, such as an arbiter's answer,
before anything is done with that input. It must leave the input some possible value, whatever the
earlier inputs are. Any other late input keeps its whole range.

The rule has two blind spots. One is code outside the reference that does not branch, and whose
result reaches only the premise: in `assume(2 * x <= 1)`, nothing distinguishes such code from a
condition on x. The other is work on plain values, such as the option of a choice.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from submetric_checks.engines.evidence import BrokenTrialError, Undecided
from submetric_checks.engines.settings import Settings
from submetric_checks.engines.solvers import Session
from submetric_checks.engines.timeline import Timeline


@dataclass(frozen=True)
class Event:
    """The drawing of an input, or a premise if `symbol` is None. It covers `trail[start:end]`."""

    symbol: str | None
    start: int
    end: int
    is_range: bool = False  # the premise is the input's own range, such as that of `Given.unit`


@dataclass
class _Narrowing:
    """The values of an input that its premises allow. Each option of a choice adds a case."""

    cases: set[str] = field(default_factory=set)
    setting: tuple[str, ...] | None = None  # if it is late, the conditions before the run began


class Premises:
    """Collects the premises of every path, since a choice's options are on different paths."""

    def __init__(self) -> None:
        self._narrowings: dict[tuple[tuple[str, ...], str | None], _Narrowing] = {}

    def add(self, trail: Sequence[str], events: Sequence[Event], timeline: Timeline) -> None:
        began = next((e.start for n, e in enumerate(events) if timeline.ran_at(n)), len(trail) + 1)
        for event, is_late in _joined(events, timeline):
            key = tuple(trail[: event.start]), event.symbol
            narrowing = self._narrowings.setdefault(key, _Narrowing())
            narrowing.cases.add(f"(and true {' '.join(trail[event.start : event.end])})")
            if is_late:
                narrowing.setting = tuple(trail[:began])

    def take_those_on(self, trails: Sequence[Sequence[str]]) -> "Premises":
        """Remove and return those stated along these trails, which other paths may add cases to."""
        taken = Premises()
        for key in list(self._narrowings):
            if any(key[0] == tuple(trail[: len(key[0])]) for trail in trails):
                taken._narrowings[key] = self._narrowings.pop(key)
        return taken

    def __add__(self, later: "Premises") -> "Premises":
        both = Premises()
        for key, narrowing in [*self._narrowings.items(), *later._narrowings.items()]:
            joined = both._narrowings.setdefault(key, _Narrowing())
            joined.cases |= narrowing.cases
            if narrowing.setting is not None:
                joined.setting = narrowing.setting
        return both

    def require_that_none_discards(self, symbols: Sequence[str], settings: Settings) -> None:
        late = [(key, n) for key, n in self._narrowings.items() if n.setting is not None]
        if not late:
            return
        solver = Session(settings)
        solver.send("".join(f"(declare-const {symbol} Real)" for symbol in symbols))
        harmless = set()  # the setting alone usually settles it, and many paths share one
        for (before, symbol), narrowing in late:
            discarded = f"(not (or false {' '.join(sorted(narrowing.cases))}))"
            if symbol:
                discarded = f"(forall (({symbol} Real)) {discarded})"
            if (narrowing.setting, discarded) in harmless:
                continue
            if not _is_possible(solver, discarded, *narrowing.setting or ()):
                harmless.add((narrowing.setting, discarded))
            elif _is_possible(solver, discarded, *before):
                raise BrokenTrialError(
                    "a premise comes after the run began, and discards values of the inputs. "
                    "State it before any branch, and before computing what the verdict uses; if "
                    "it is about an output, put it in the conclusion with `implies`. It is "
                    f"{min(narrowing.cases).removeprefix('(and true ')[:-1][:200]}"
                )


def _joined(events: Sequence[Event], timeline: Timeline) -> Iterator[tuple[Event, bool]]:
    """Each event with the premises that may narrow its input, and whether the run had begun."""
    head, is_late = 0, timeline.ran_at(0)
    for n, event in enumerate(events[1:], start=1):
        may_narrow = not is_late or event.is_range or timeline.asked_at(head)
        if event.symbol or timeline.ran_at(n) or not may_narrow:
            yield replace(events[head], end=events[n - 1].end), is_late
            head, is_late = n, is_late or timeline.ran_at(n)
    if events:
        yield replace(events[head], end=events[-1].end), is_late


def _is_possible(solver: Session, *conditions: str) -> bool:
    check = "(check-sat-using (then simplify qe smt))"  # qe eliminates the quantifier
    reply = solver.send(f"(push)(assert (and true {' '.join(conditions)})){check}(pop)").strip()
    if reply not in ("sat", "unsat"):
        raise Undecided("Z3 cannot tell whether a late premise discards any input")
    return reply == "sat"
