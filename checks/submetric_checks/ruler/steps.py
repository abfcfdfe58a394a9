"""One step of the sure ruler, from any intervals that hold. It involves three distances at most."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from submetric.ruler import Question, Ruler
from submetric.ruler._history import History
from submetric.ruler._proved import End, ProvedIntervals
from submetric.ruler.questions import Pair
from submetric_checks.engines.kit import (
    Edit,
    Given,
    Induction,
    Mutant,
    Prove,
    Trials,
    Verdict,
    checks,
)
from submetric_checks.ilvento.instances.symbolic import any_pseudometric
from submetric_checks.ruler.bounds import any_interval
from submetric_checks.ruler.cases import Make
from submetric_checks.ruler.scopes import any_answer
from submetric_spec.logic import Distance, Number, all_of
from submetric_spec.ruler.intervals import RULER, Interval, holds

Known: TypeAlias = dict[Pair[str], Interval]
MakeProved: TypeAlias = type[ProvedIntervals[str]]
MakeHistory: TypeAlias = type[History[str]]


def with_parts(
    make: Make, proved: MakeProved = ProvedIntervals, history: MakeHistory = History
) -> Make:
    """The ruler, holding parts of these classes, which may be mutants."""

    def start(self: Ruler[str], individuals: Iterable[str], **options: Any) -> None:
        make.__init__(self, individuals, **options)
        self._proved.__class__, self._history.__class__ = proved, history

    return type(make.__name__, (make,), {"__init__": start})


def _any_state(given: Given, metric: Distance[str], pairs: Iterable[Pair[str]]) -> Known:
    return {pair: any_interval(given, " to ".join(pair), metric(*pair)) for pair in pairs}


def _load(proved: ProvedIntervals[str], known: Known) -> None:
    for pair, (low, high) in known.items():
        proved._set(pair, End(low), End(high))


def _has_only_narrowed(
    proved: ProvedIntervals[str], metric: Distance[str], before: Known
) -> Verdict:
    after = {pair: proved.interval(pair) for pair in before}
    is_kept = all_of(
        holds((low, high), metric(*pair)) & (low >= before[pair][0]) & (high <= before[pair][1])
        for pair, (low, high) in after.items()
    )
    found = len(proved.conflicts)
    return Verdict(is_kept & (found == 0), intervals=after, contradictions=found)


def learns(old: str, new: str) -> Edit:
    return Edit(old, new, Ruler._learn)


def _orders(old: str, new: str) -> Edit:
    return Edit(old, new, ProvedIntervals.learn_order)


class _LosesAnUpperEnd(ProvedIntervals[str]):
    def learn_range(self, pair: Pair[str], least: Number, most: Number, index: int) -> None:
        super().learn_range(pair, least, most, index)
        self._set(pair, self.ends(pair)[0], End(most, index))


@checks(
    RULER,
    Mutant(
        "allows a number 99/100 of its noise",
        make=learns("answer - margin", "answer - margin * 99 / 100"),
    ),
    Mutant(
        "takes too close as within 99/100 of alpha_H",
        make=learns("first, margin,", "first, margin * 99 / 100,"),
    ),
    Mutant("takes farther as farther by alpha_H", make=learns("first, 0,", "first, -margin,")),
    Mutant(
        "bounds the nearer by the farther's lower end",
        proved=_orders("far_high.value +", "far_low.value +"),
    ),
    Mutant("reports a tie", proved=_orders("> most.value", ">= most.value")),
    Mutant(
        "forgets on a number",
        proved=Edit("max(new_low, low, key=_value)", "new_low", ProvedIntervals.learn_range),
    ),
    Mutant("forgets its upper end on a number", proved=_LosesAnUpperEnd),
)
def an_answer_keeps_the_truth_inside(
    make: Make = Ruler, proved: MakeProved = ProvedIntervals
) -> Trials:
    """Any two values are the distances of two pairs, whether or not these share an individual."""

    def theorem(given: Given) -> Verdict:
        distances = {pair: given.unit(f"D({', '.join(pair)})") for pair in (("r", "u"), ("s", "v"))}
        question = given.choice("question", [Question(("r", "u")), Question(*distances)])
        alpha_h = None if given.choice("exact", (True, False)) else given.unit("alpha_H")
        given.assume(alpha_h is None or (alpha_h > 0) & (2 * alpha_h <= 1))

        def metric(r: str, u: str) -> Number:
            return distances[r, u]

        before = _any_state(given, metric, question.pairs)
        answer = any_answer(given, "answer", question, metric, alpha_h)
        ruler = with_parts(make, proved)(list("rsuv"), budget=0, alpha_h=alpha_h or 0)
        _load(ruler._proved, before)
        ruler._learn(question, answer, 0)
        return _has_only_narrowed(ruler._proved, metric, before)

    return [Prove(theorem, Induction("the ruler's steps"))]


@checks(
    RULER,
    Mutant(
        "lengthens the longer side",
        proved=Edit("from_r[s],", "(from_r[s][1],) * 2,", ProvedIntervals.use_triangles),
    ),
    Mutant(
        "reports a flat triangle",
        proved=Edit("> high.value", ">= high.value", ProvedIntervals.use_triangles),
    ),
    Mutant(
        "forgets what it knew", proved=Edit("(known,", "(_UNKNOWN,", ProvedIntervals.use_triangles)
    ),
)
def a_triangle_keeps_the_truth_inside(proved: MakeProved = ProvedIntervals) -> Trials:
    def theorem(given: Given) -> Verdict:
        metric, state = any_pseudometric(given, "rsu"), proved()
        before = _any_state(given, metric, [("r", "u"), ("r", "s"), ("s", "u")])
        _load(state, before)
        state.conflicts += state.use_triangles(("r", "u"), ["s"])
        return _has_only_narrowed(state, metric, before)

    return [Prove(theorem, Induction("the ruler's steps"))]
