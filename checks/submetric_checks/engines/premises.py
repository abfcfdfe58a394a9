"""Keeping premises to the inputs, since one about an output would discard the paths that fail.

The run begins when a theorem first branches on a term, when the reference first works on a term or
asks for an input, or when a value is computed that reaches a branch or the verdict. A `choice` is
no branch. Before then, any premise is allowed. After, a premise may narrow only the input drawn
last, before anything is done with it, and must leave it a value whatever the earlier inputs are.

The rule cannot see code outside the reference that does not branch, if its result reaches only the
premise: in `assume(2 * x <= 1)`, nothing tells code from a condition on x. Nor can it see work on
plain values, such as the option of a choice.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from submetric_checks.engines.evidence import BrokenTrialError, Undecided
from submetric_checks.engines.solvers import Session
from submetric_checks.engines.timeline import Timeline


@dataclass(frozen=True)
class Event:
    """An input drawn, or a premise if it has no `symbol`, with its part of the trail."""

    symbol: str | None
    start: int
    end: int


@dataclass
class _Narrowing:
    """What the steps that follow a draw leave of it. Each option of a choice adds a case."""

    cases: set[str] = field(default_factory=set)
    setting: tuple[str, ...] | None = None  # the conditions before the run, if that had begun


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

    def require_that_none_discards(self, symbols: Sequence[str], seconds: float) -> None:
        late = [(key, n) for key, n in self._narrowings.items() if n.setting is not None]
        if not late:
            return
        solver = Session(seconds)
        solver.send("".join(f"(declare-const {symbol} Real)" for symbol in symbols))
        harmless = set()  # the setting is mostly enough, and many paths share it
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
                    "a premise comes after the run began, and discards values of earlier inputs. "
                    "State it before any branch, and before computing what the verdict uses; if "
                    "it is about an output, put it in the conclusion with `implies`. It is "
                    f"{min(narrowing.cases).removeprefix('(and true ')[:-1][:200]}"
                )


def _joined(events: Sequence[Event], timeline: Timeline) -> Iterator[tuple[Event, bool]]:
    """Each event with the premises that follow it at once, and whether the run had begun."""
    heads = [n for n, event in enumerate(events) if n == 0 or event.symbol or timeline.ran_at(n)]
    is_late = False
    for head, following in zip(heads, [*heads[1:], len(events)], strict=False):
        is_late |= timeline.ran_at(head)
        yield Event(events[head].symbol, events[head].start, events[following - 1].end), is_late


def _is_possible(solver: Session, *conditions: str) -> bool:
    check = "(check-sat-using (then simplify qe smt))"  # qe eliminates the quantifier
    reply = solver.send(f"(push)(assert (and true {' '.join(conditions)})){check}(pop)").strip()
    if reply not in ("sat", "unsat"):
        raise Undecided("Z3 cannot tell whether a late premise discards any input")
    return reply == "sat"
