"""Whole interviews of the sure ruler: true intervals at every stop, narrow ones at the end."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import count, product
from operator import itemgetter
from typing import Any

from submetric import ExactArbiter
from submetric.ruler import TOO_CLOSE, Question, Ruler
from submetric.ruler._history import History
from submetric.ruler._proved import ProvedIntervals
from submetric.ruler.questions import Answer, Pair
from submetric_checks.engines.kit import Edit, Exhaust, Mutant, Trials, Verdict, checks
from submetric_checks.ilvento.instances.cases import on_line
from submetric_checks.ruler.cases import Case, Make, told
from submetric_checks.ruler.faults import IN_ANY_INTERVIEW, STOPS_EARLY
from submetric_checks.ruler.guarantees import Limit, compares_little, guarantees
from submetric_checks.ruler.scopes import Scope
from submetric_checks.ruler.seeded import Seeded
from submetric_checks.ruler.steps import MakeHistory, MakeProved, learns, with_parts
from submetric_spec.ruler.intervals import PATIENCE, RULER, most_comparisons

# Beside being near misses, these show that the cases reach each kind of step.
_TRUSTS_A_QUAD = Mutant(
    "takes a quad query's closer as closer by alpha/4",
    make=learns("(first, second, 0,", "(first, second, -self.alpha / 4 * (first[0] != second[0]),"),
)
_SKEWS_A_TRIANGLE = Mutant(
    "takes a side of a triangle at its lower end",
    proved=Edit("from_u[s])", "(from_u[s][0],) * 2)", ProvedIntervals.use_triangles),
)
_TOO_CLOSE_IS_NEARER = Mutant(
    "takes too close as within alpha_H/2", make=learns("second, margin,", "second, margin / 2,")
)
_NO_TIE_TEST = Mutant("no comparison is allowed for a tie", limit=Edit("else 1", "else 0"))
_ONLY_HALVINGS = Mutant(
    "allows one comparison fewer than the halvings",
    limit=Edit("+ (STALLS if may_stall else 1)", "- 1"),
)


@checks(RULER, *IN_ANY_INTERVIEW, STOPS_EARLY, _TRUSTS_A_QUAD, _SKEWS_A_TRIANGLE, _NO_TIE_TEST)
def sure_with_an_exact_arbiter(
    make: Make = Ruler, proved: MakeProved = ProvedIntervals, limit: Limit = most_comparisons
) -> Trials:
    judge = partial(guarantees, with_parts(make, proved), limit=limit)
    return [Scope().from_the_start(judge, 2, (3, 3)), Scope().from_the_start(judge, 1, (3, 5))]


@checks(
    RULER,
    *IN_ANY_INTERVIEW,
    STOPS_EARLY,
    _ONLY_HALVINGS,
    _TOO_CLOSE_IS_NEARER,
    Mutant("allows a number 9/10 of its noise", make=learns("+ margin", "+ margin * 9 / 10")),
)
def sure_with_a_relaxed_arbiter(make: Make = Ruler, limit: Limit = most_comparisons) -> Trials:
    judge = partial(guarantees, make, limit=limit)
    return [
        Scope(is_relaxed=True).from_the_start(judge, 1, (3, 4)),
        Scope(is_relaxed=True, is_fixed=True).from_the_start(judge, 2, (2, 3)),
    ]


@checks(
    RULER,
    *IN_ANY_INTERVIEW,
    STOPS_EARLY,
    _ONLY_HALVINGS,
    _TRUSTS_A_QUAD,
    _SKEWS_A_TRIANGLE,
    _TOO_CLOSE_IS_NEARER,
)
def sure_across_relaxed_representatives(
    make: Make = Ruler, proved: MakeProved = ProvedIntervals, limit: Limit = most_comparisons
) -> Trials:
    judge = partial(guarantees, with_parts(make, proved), limit=limit)
    return [Scope(is_relaxed=True, is_fixed=True).second_row(judge, (3, 3))]


class _TakesASkipAsFarther(Ruler[str]):
    def record(self, question: Question[str], answer: Answer) -> None:
        super().record(question, 0 if answer is None and question.kind != "real" else answer)


@checks(
    RULER,
    *IN_ANY_INTERVIEW,
    _NO_TIE_TEST,
    Mutant("takes a skipped comparison as a no", make=_TakesASkipAsFarther),
    Mutant(
        "asks a skipped comparison again",
        make=Edit("self._may_compare(Question(pair, mark.pair))", "mark", Ruler._marks_inside),
    ),
)
def sure_despite_skips(make: Make = Ruler, limit: Limit = most_comparisons) -> Trials:
    judge = partial(guarantees, make, limit=limit)
    return [
        Scope(skips=3).from_the_start(judge, 1, (3, 4)),
        Scope(is_relaxed=True, skips=3, is_fixed=True).from_the_start(judge, 1, (3, 4)),
        Seeded(skips=0.25).at_random(judge, (10, 24), (12, 60)),
    ]


@checks(
    RULER,
    *IN_ANY_INTERVIEW,
    STOPS_EARLY,
    _NO_TIE_TEST,
    Mutant(
        "takes farther as farther by alpha/4", make=learns("first, 0,", "first, -self.alpha / 4,")
    ),
)
def sure_whatever_the_advice(make: Make = Ruler, limit: Limit = most_comparisons) -> Trials:
    judge = partial(guarantees, make, limit=limit)
    return [
        Scope(is_fixed=True).one_turn(judge, (3, 4)),
        Scope(is_relaxed=True, is_fixed=True).one_turn(judge, (2, 3)),
    ]


class _MorePatient(Ruler[str]):
    _patience = PATIENCE + 1


class _StalledOnlyBySkips(History[str]):
    def is_stalled(self, pair: Pair[str]) -> bool:
        return any(answer is None for _, answer in self.answers) and super().is_stalled(pair)


class _NeverStalled(History[str]):
    def is_stalled(self, pair: Pair[str]) -> bool:
        return False


@checks(
    RULER,
    _NO_TIE_TEST,
    Mutant("follows advice once more", make=_MorePatient),
    Mutant("cuts the marks at a third", make=Edit("// 2]", "// 3]", Ruler._question)),
    Mutant("goes on after three skips", history=_NeverStalled),
    Mutant("takes too close for no stall", history=_StalledOnlyBySkips),
    Mutant("allows nothing more for stalls", limit=Edit("(STALLS if", "(1 if")),
)
def bad_advice_wastes_few_comparisons(
    make: Make = Ruler, history: MakeHistory = History, limit: Limit = most_comparisons
) -> Trials:
    def judge(case: Case) -> Verdict:
        record = case.finish(case.new(with_parts(make, history=history)))
        return Verdict(
            compares_little(case, record, limit), answers=told(record[len(case.opening) :])
        )

    def cases(marks: int) -> Iterator[Case]:
        for position, end, skips in product(range(2 * marks + 2), (0, -1), (False, True)):
            yield _badly_advised(marks, position, end, skips)

    domain = (
        "a distance at or between any of {} even marks, where the advice is always the lowest mark "
        "or always the highest, and the arbiter is exact or skips all that follows the advice"
    )

    def vague(marks: int) -> Iterator[Case]:
        starts = range(PATIENCE + marks.bit_length())
        for end, start, length in product((0, -1), starts, (2, marks)):
            yield _crowded(marks, end, range(start, start + length))

    crowded = (
        "a distance beside {} marks that are all within alpha_H of it, where the advice is always "
        "the farthest mark, and from any comparison on two or all are too close to call"
    )
    return [Exhaust(judge, cases, domain, (31, 63)), Exhaust(judge, vague, crowded, (31, 63))]


def _badly_advised(marks: int, position: int, end: int, skips: bool) -> Case:
    step, numbers = Fraction(1, 2 * marks + 2), count()
    line = on_line([0, *(2 * step * (k + 1) for k in range(marks)), position * step])
    arbiter, (r, *marked, _) = ExactArbiter(line.metric), line.individuals

    def reply(question: Question[str]) -> Answer:
        return None if skips and next(numbers) >= PATIENCE else question.put_to(arbiter)

    opening = [(Question((r, u)), line.metric(r, u)) for u in marked]
    case = Case(line.metric, line.individuals, [r], step, None, reply)
    return replace(case, opening=opening, advice=itemgetter(end))


def _crowded(marks: int, end: int, too_close: range) -> Case:
    alpha_h, numbers = Fraction(1, 8), count()
    positions = [Fraction(1, 2) + alpha_h * k / (marks + 1) for k in range(marks + 1)]
    line = on_line([0, *(positions if end == 0 else reversed(positions))])
    arbiter, (r, *marked, _) = ExactArbiter(line.metric), line.individuals

    def reply(question: Question[str]) -> Answer:
        is_vague = question.kind != "real" and next(numbers) in too_close
        return TOO_CLOSE if is_vague else question.put_to(arbiter)

    opening = [(Question((r, u)), line.metric(r, u)) for u in marked]
    case = Case(line.metric, line.individuals, [r], 2 * alpha_h, alpha_h, reply)
    return replace(case, opening=opening, advice=itemgetter(end))


class _RoundsUp(History[str]):
    def has_real_queries_left(self) -> bool:
        return self.budget is None or 20 * self.real_queries < self.budget


class _AsksOneMore(Ruler[str]):
    def __init__(self, individuals: Iterable[str], *, budget: int | None, **options: Any) -> None:
        super().__init__(individuals, budget=budget and budget + 1, **options)


class _NeverHalves(Ruler[str]):
    def _question(self, pair: Pair[str]) -> Question[str]:
        question, marks = super()._question(pair), self._marks_inside(pair)
        return Question(pair, marks[0].pair) if question.kind != "real" and marks else question


_ROUNDS_UP = Mutant("rounds its share of real queries up", history=_RoundsUp)
_ASKS_ONE_MORE = Mutant("asks one question more", make=_AsksOneMore)


@checks(
    RULER,
    *IN_ANY_INTERVIEW,
    _NO_TIE_TEST,
    _ROUNDS_UP,
    _ASKS_ONE_MORE,
)
def sure_within_a_budget(
    make: Make = Ruler, history: MakeHistory = History, limit: Limit = most_comparisons
) -> Trials:
    judge = partial(guarantees, with_parts(make, history=history), limit=limit)
    budgets = [(21, 19), (39, 0), (40, 0)]
    return [
        Scope(is_fixed=True).on_a_budget(judge, budgets, (3, 3)),
        Seeded(skips=0.1, beside_a_budget=True).listed(judge, 25, (21, 84)),
    ]


@checks(
    RULER,
    *IN_ANY_INTERVIEW,
    STOPS_EARLY,
    Mutant("always compares with the lowest mark", make=_NeverHalves),
    _ROUNDS_UP,
    _ASKS_ONE_MORE,
    _TRUSTS_A_QUAD,
    _SKEWS_A_TRIANGLE,
)
def sure_among_hundreds(
    make: Make = Ruler, proved: MakeProved = ProvedIntervals, history: MakeHistory = History
) -> Trials:
    judge = partial(guarantees, with_parts(make, proved, history))
    return [
        Seeded().listed(judge, 200, (5, 42)),
        Seeded(skips=0.05, on_a_budget=True).listed(judge, 200, (3, 42)),
    ]


@checks(
    RULER,
    *IN_ANY_INTERVIEW,
    STOPS_EARLY,
    Mutant(
        "hears an early too close as farther",
        make=Edit("answer == FARTHER", "answer != CLOSER", Ruler._keep_if_early),
    ),
    Mutant(
        "hears an early order as an order by alpha/4",
        make=Edit("far, 0,", "far, -self.alpha / 4,", Ruler._propagate),
    ),
    Mutant(
        "reports any repeat",
        history=Edit(">= {CLOSER, FARTHER}", "and indices[1:]", History.reversals),
    ),
    Mutant("asks an early comparison again", make=Edit(" or self._early", "", Ruler._marks_inside)),
)
def sure_whatever_was_recorded(make: Make = Ruler, history: MakeHistory = History) -> Trials:
    judge = partial(guarantees, with_parts(make, history=history))
    return [
        Scope(is_fixed=True).unasked(judge, (3, 4)),
        Scope(is_relaxed=True, is_fixed=True).unasked(judge, (3, 3)),
        Seeded(unasked=True).listed(judge, 8, (14, 140)),
    ]
