"""Section 8.3."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import TypeAlias

from submetric import Pseudometric, learn_submetric
from submetric.ilvento import Panel, maxmerge, minmerge, representative_submetric
from submetric_checks.engines.kit import (
    Edit,
    Exhaust,
    Given,
    Mutant,
    Stated,
    Trials,
    Verdict,
    checks,
)
from submetric_checks.ilvento.instances.symbolic import PAIR, any_table, explore
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_spec.ilvento.panels import SEC_8_3
from submetric_spec.ilvento.submetrics import is_submetric, overestimates_by_at_most
from submetric_spec.logic import Distance, all_of, is_maximum
from submetric_spec.metrics import is_pseudometric

Merge: TypeAlias = Callable[[Iterable[Distance[str]]], Distance[str]]

_EVERYONE = ("r", "u", "v")
#: Three arbiters, each of whom has the least distance for some pair.
_LINES = [
    Pseudometric.on_line({"r": 0, "u": Fraction(u, 10), "v": Fraction(v, 10)})
    for u, v in ((1, 10), (2, 10), (9, 8))
]


def _learned(arbiters: Iterable[RecordingArbiter[str]]) -> list[Distance[str]]:
    return [learn_submetric(arbiter, _EVERYONE, ["r"], alpha=0) for arbiter in arbiters]


@checks(
    SEC_8_3,
    Mutant("leaves out the last arbiter", merge=Edit("in parts)", "in parts[:-1] or parts)")),
    Mutant("takes 99/100 of the least", merge=Edit("part(u, v) for", "part(u, v) * 99 / 100 for")),
    Mutant("reads the pair backwards", merge=Edit("part(u, v)", "part(v, u)")),
)
def stays_below_each_arbiter(merge: Merge = minmerge) -> Trials:
    def theorem(given: Given, count: int) -> Verdict:
        parts = [any_table(given, f"D'_{index}") for index in range(count)]
        truths = [(given.unit(f"D_{n}(u, v)"), given.unit(f"alpha_{n}")) for n in range(count)]
        values = [part(*PAIR) for part in parts]
        given.assume(
            all_of(overestimates_by_at_most(x, *t) for x, t in zip(values, truths, strict=True))
        )
        value = merge(parts)(*PAIR)
        is_least = is_maximum(-value, (-x for x in values))
        return Verdict(
            is_least & all_of(overestimates_by_at_most(value, *t) for t in truths), value=value
        )

    domain = "any pair, with every metric, submetric and alpha for each arbiter"
    return explore(theorem, domain, (6, 10), measure="arbiters")


@checks(
    SEC_8_3,
    Mutant("maxmerge is safe", largest=minmerge),
    Mutant("minmerge takes the last", smallest=Edit("in parts)", "in parts[-1:])")),
)
def maxmerge_can_exceed_an_arbiter(largest: Merge = maxmerge, smallest: Merge = minmerge) -> Trials:
    parts = _learned(map(RecordingArbiter, _LINES[:2]))

    def is_safe(merge: Merge, arbiters: Sequence[Distance[str]]) -> bool:
        return all(is_submetric(merge(parts), metric, _EVERYONE, 0) for metric in arbiters)

    true = {"minmerge is a submetric for both": is_safe(smallest, _LINES[:2])}
    return [Stated(true, {"maxmerge is a submetric for the first": is_safe(largest, _LINES[:1])})]


@checks(SEC_8_3, Mutant("takes the largest", merge=Edit("min(part", "max(part")))
def minmerge_can_break_the_triangle_inequality(merge: Merge = minmerge) -> Trials:
    parts = _learned(map(RecordingArbiter, _LINES[:2]))
    true = {"each submetric is a pseudometric": all(is_pseudometric(p, _EVERYONE) for p in parts)}
    return [Stated(true, {"their minmerge is one": is_pseudometric(merge(parts), _EVERYONE)})]


@checks(
    SEC_8_3,
    Mutant("a newcomer replaces the others", kind=Edit("**self.submetrics, ", "", Panel.adding)),
    Mutant("nobody leaves", kind=Edit(" if other != name", "", Panel.without)),
    Mutant(
        "a newcomer joins the earlier panel too",
        kind=Edit(
            "return Panel(", "self.submetrics[name] = submetric; return Panel(", Panel.adding
        ),
    ),
    Mutant(
        "a member is asked whenever it is read",
        learn=lambda arbiters: [representative_submetric(arbiter, "r") for arbiter in arbiters],
    ),
)
def members_change_without_queries(
    kind: Callable[..., Panel[str]] = Panel,
    learn: Callable[[Iterable[RecordingArbiter[str]]], list[Distance[str]]] = _learned,
) -> Trials:
    def changes(limit: int) -> Iterator[tuple[int, ...]]:
        return product(range(len(_LINES)), repeat=limit)

    def judge(turns: tuple[int, ...]) -> Verdict:
        """At each turn that arbiter joins, or leaves if it is a member and not the only one."""
        arbiters = [RecordingArbiter(line) for line in _LINES]
        parts, asked = learn(arbiters), repr(arbiters)
        history = [({0}, kind({0: parts[0]}))]
        for n in turns:
            members, panel = history[-1]
            if members != {n}:
                changed = panel.without(n) if n in members else panel.adding(n, parts[n])
                history.append((members ^ {n}, kind(changed.submetrics)))
        holds = all(
            panel(u, v) == min(parts[n](u, v) for n in members)
            for members, panel in history
            for u, v in product(_EVERYONE, repeat=2)
        )
        return Verdict(holds and repr(arbiters) == asked, turns=turns)

    return [Exhaust(judge, changes, "every run of {} changes among three arbiters", (4, 7))]
