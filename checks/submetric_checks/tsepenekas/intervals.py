"""The interval that the answers allow: it contains sigma, and no narrower interval does."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations, product
from math import inf
from typing import TypeAlias

from submetric import tsepenekas as reference
from submetric.tsepenekas.groups import Member
from submetric_checks.engines.kit import (
    AllSizes,
    Edit,
    Examples,
    Exhaust,
    Given,
    Induction,
    Mutant,
    Prove,
    Trials,
    Verdict,
    checks,
    without_forks,
)
from submetric_checks.tsepenekas.inputs import (
    NEARLY,
    any_metric,
    any_two_groups,
    for_each_size,
    gap,
    in_order,
    names,
)
from submetric_spec.logic import Distance, Number, all_of, between, implies
from submetric_spec.tsepenekas.groups import is_similarity
from submetric_spec.tsepenekas.intervals import ACROSS_INTERVAL

Ends: TypeAlias = tuple[Number, Number]
Interval: TypeAlias = Callable[..., Ends]
Conflicts: TypeAlias = Callable[..., Sequence[object]]
Answers: TypeAlias = dict[tuple[str, str], Number]
#: sigma at each pair of two small groups.
Table: TypeAlias = dict[tuple[int, int], int]

_LISTS_A_TIGHT_PAIR = Mutant("lists a tight pair", conflicts=Edit("> first(", ">= first("))


def _reaching(share: Fraction) -> tuple[Mutant, Mutant]:
    return (
        Mutant(f"reaches {share} of the way down", reach=(share, 1)),
        Mutant(f"reaches {share} of the way up", reach=(1, share)),
    )


def _intersect(ends: Ends, answer: Number, moved: Number, reach: Ends) -> Ends:
    """The model of one step: the interval after one more answer, `moved` away from the pair."""
    lower = without_forks(lambda: max(ends[0], answer - reach[0] * moved))
    return lower, without_forks(lambda: min(ends[1], answer + reach[1] * moved))


def _clipped(value: Number, ends: Ends) -> Number:
    return without_forks(lambda: max(ends[0], min(value, ends[1])))


def _apart(d: Distance[str], other_d: Distance[str]) -> Distance[Sequence[str]]:
    """The most by which sigma can differ between two pairs."""
    return lambda pair, other: d(pair[0], other[0]) + other_d(pair[1], other[1])


def _do_not_conflict(answers: Answers, apart: Distance[Sequence[str]]) -> bool:
    return all_of(gap(answers[p], answers[q]) <= apart(p, q) for p, q in combinations(answers, 2))


def _any_answers(given: Given, size: int) -> Answers:
    """No two pairs share an element, but elements may be at distance 0."""
    return {(a, a.upper()): given.nonnegative(f"answer for {a}") for a in names(size)}


@checks(ACROSS_INTERVAL, *_reaching(NEARLY))
def one_more_answer_keeps_the_truth_inside(reach: Ends = (1, 1)) -> Trials:
    def theorem(given: Given) -> Verdict:
        case, ends = any_two_groups(given, "xa", "yb"), (given.real("lower"), given.real("upper"))
        truth = case.sigma("x", "y")
        given.assume(between(ends[0], truth, ends[1]))
        moved = _apart(case.d, case.other_d)("xy", "ab")
        lower, upper = _intersect(ends, case.sigma("a", "b"), moved, reach)
        return Verdict(between(lower, truth, upper), lower=lower, upper=upper)

    return [Prove(theorem, Induction("the answers"))]


@checks(ACROSS_INTERVAL, *_reaching(Fraction(101, 100)))
def one_more_answer_keeps_the_ends_valid(reach: Ends = (1, 1)) -> Trials:
    def theorem(given: Given) -> Verdict:
        apart = _apart(any_metric(given, "xza"), any_metric(given, "ywb", "d'"))
        answer, constant = given.nonnegative("answer"), given.real("constant")
        before = {
            pair: (
                given.nonnegative(f"lower at {pair}"),
                given.nonnegative(f"upper at {pair}"),
            )
            for pair in ("xy", "zw")
        }

        def is_valid(here: Sequence[Number], there: Sequence[Number]) -> bool:
            return all_of(
                (u >= 0) & (v >= 0) & (gap(u, v) <= apart("xy", "zw"))
                for u, v in zip(here, there, strict=True)
            )

        given.assume(is_valid(*before.values()))
        after = [_intersect(before[pair], answer, apart(pair, "ab"), reach) for pair in before]
        return Verdict(is_valid(*([*ends, _clipped(constant, ends)] for ends in after)))

    return [Prove(theorem, Induction("the answers"))]


@checks(ACROSS_INTERVAL, *_reaching(NEARLY))
def the_ends_repeat_each_answer(reach: Ends = (1, 1)) -> Trials:
    def theorem(given: Given) -> Verdict:
        d, other_d = any_metric(given, names(2)), any_metric(given, "CA", "d'")
        answers = _any_answers(given, 2)
        given.assume(_do_not_conflict(answers, _apart(d, other_d)))
        (pair, answer), (other, other_answer) = answers.items()
        own = reference.similarity_interval({pair: answer}, d, other_d, *pair)
        lower, upper = _intersect(own, other_answer, _apart(d, other_d)(pair, other), reach)
        return Verdict((lower == answer) & (upper == answer), lower=lower, upper=upper)

    return [Prove(theorem, AllSizes("the statement speaks of two answers among any number"))]


@checks(
    ACROSS_INTERVAL,
    Mutant("has a higher lower end", interval=Edit("- moved[pair]", "- moved[pair] * 99 / 100")),
    Mutant("has a lower upper end", interval=Edit("+ moved[pair]", "+ moved[pair] * 99 / 100")),
    Mutant("ignores the second group's move", interval=Edit(" + from_y(b)", "")),
)
def holds_the_truth(interval: Interval = reference.similarity_interval) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        case = any_two_groups(given, [*names(size), "x"], [*names(size), "y"])
        answers = {(a, a): case.sigma(a, a) for a in names(size)}
        lower, upper = interval(answers, case.d, case.other_d, "x", "y")
        return Verdict(between(lower, case.sigma("x", "y"), upper), lower=lower, upper=upper)

    return [for_each_size(theorem, "all metrics, every valid sigma, and N answers", (4, 5))]


@checks(
    ACROSS_INTERVAL,
    Mutant("has a lower lower end", interval=Edit("- moved[pair]", "- moved[pair] * 101 / 100")),
    Mutant("has a higher upper end", interval=Edit("+ moved[pair]", "+ moved[pair] * 101 / 100")),
    Mutant("adds 1 to the upper end", interval=Edit("lower, upper", "lower, upper + 1")),
    Mutant("goes below 0", interval=Edit("max(0, ", "max(-1, ")),
    Mutant(
        "bounds from above by the nearest answer alone",
        interval=Edit(
            "+ moved[pair] for pair in answers",
            "+ moved[pair] for pair in [min(moved, key=moved.get)]",
        ),
    ),
)
def cannot_be_narrowed(interval: Interval = reference.similarity_interval) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        answers, constant = _any_answers(given, size), given.real("constant")
        d = any_metric(given, [*(a for a, _ in answers), "x", "z"])
        other_d = any_metric(given, [*(b for _, b in answers), "y", "w"], "d'")
        given.assume(_do_not_conflict(answers, _apart(d, other_d)))
        apart, ends = _apart(d, other_d), interval(answers, d, other_d, "x", "y")
        here = _clipped(constant, ends)
        there = _clipped(constant, interval(answers, d, other_d, "z", "w"))
        repeats = all_of(implies(apart("xy", p) == 0, here == answers[p]) for p in answers)
        valid = (here >= 0) & (gap(here, there) <= apart("xy", "zw"))
        return Verdict(valid & repeats & (ends[0] <= ends[1]), here=here, there=there)

    domain = "all metrics, any N answers that do not conflict, and any two pairs"
    return [for_each_size(theorem, domain, (2, 3))]


@checks(
    ACROSS_INTERVAL,
    _LISTS_A_TIGHT_PAIR,
    Mutant("stops at 1 with no answers", interval=Edit("0, inf", "0, 1")),
    Mutant(
        "bounds from below by one answer for each first element",
        interval=Edit(
            "- moved[pair] for pair in answers",
            "- moved[pair] for pair in dict(list(answers)).items()",
        ),
    ),
    Mutant(
        "skips pairs that share an element",
        conflicts=Edit("if absolute(", "if a != x and absolute("),
    ),
)
def agrees_with_listing_every_sigma(
    interval: Interval = reference.similarity_interval,
    conflicts: Conflicts = reference.conflicting_answers,
) -> Trials:
    first, second = (1, 0), (0, 2)
    pairs = list(product(first, second))

    def is_valid(table: Table) -> bool:
        return is_similarity(lambda x, y: table[x, y], gap, gap, first, second)

    def judge(case: tuple[list[Table], Sequence[int | None]]) -> Verdict:
        valid, values = case
        answers = {pair: v for pair, v in zip(pairs, values, strict=True) if v is not None}
        fitting = [table for table in valid if answers.items() <= table.items()]
        found = [interval(answers, gap, gap, *pair) for pair in pairs]
        taken = [[table[pair] for table in fitting] for pair in pairs]
        ranges = [(min(of_it), max(of_it) if answers else inf) for of_it in taken if of_it]
        listed = conflicts(answers, gap, gap)
        holds = not listed and found == ranges if fitting else bool(listed)
        return Verdict(holds, answers=answers, conflicts=listed, intervals=found, ranges=ranges)

    def cases(most: int) -> Iterator[tuple[list[Table], Sequence[int | None]]]:
        """No pair is more than 3 from an answered one, so no valid sigma is left out."""
        tables = (dict(zip(pairs, v, strict=True)) for v in product(range(most + 4), repeat=4))
        return product(
            [list(filter(is_valid, tables))], product((None, *range(most + 1)), repeat=4)
        )

    domain = "two groups of 2, at distances 1 and 2, with any whole answers up to {} to any pairs"
    return [Exhaust(judge, cases, domain, (4, 7))]


@checks(
    ACROSS_INTERVAL,
    _LISTS_A_TIGHT_PAIR,
    Mutant("looks one way only", conflicts=Edit("if absolute(", "if (")),
    Mutant(
        "lists each twice",
        conflicts=Edit("combinations(answers, 2)", "[*combinations(answers, 2)] * 2"),
    ),
)
def lists_the_conflicts(conflicts: Conflicts = reference.conflicting_answers) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        answers = _any_answers(given, size)
        d = any_metric(given, names(size))
        other_d = any_metric(given, [b for _, b in answers], "d'")
        found, apart = conflicts(answers, d, other_d), _apart(d, other_d)
        holds = all_of(
            (gap(answers[p], answers[q]) > apart(p, q)) == ((p, q) in found)
            for p, q in combinations(answers, 2)
        )
        once = list(found) == [two for two in combinations(answers, 2) if two in found]
        return Verdict(holds & once, conflicts=found)

    return [for_each_size(theorem, "all metrics and any N answers", (4, 5))]


@checks(
    ACROSS_INTERVAL,
    Mutant(
        "takes a third group's answers",
        interval=Edit("(of_a, of_b) == (first, second)", "of_a == first"),
    ),
    Mutant("keeps the caller's order", interval=Edit("self._oracle.as_asked(u, v)", "u, v")),
    Mutant("uses one metric for both", interval=Edit("[second].metric", "[first].metric")),
    Mutant("does not ask first", interval=Edit("    self(u, v)\n", "")),
)
def a_learner_uses_the_answers_of_the_two_groups(
    interval: Interval = reference.LearnedSimilarity.interval,
) -> Trials:
    groups = {
        "B": reference.Group([6, 0], gap),
        "C": reference.Group([1, 5, 3], lambda u, v: 2 * gap(u, v)),
        "A": reference.Group([2], lambda u, v: 3 * gap(u, v)),
    }

    def sigma(u: Member, v: Member) -> Number:
        return gap(u[1], v[1]) + 10 * list(groups).index(str(u[0])) + list(groups).index(str(v[0]))

    def judge(case: tuple[tuple[str, ...], int, int, bool, bool]) -> Verdict:
        (g, h), x, y, lazy, symmetric = case
        learned = reference.learn_from_samples(sigma, groups, lazy=lazy, symmetric=symmetric)
        found = interval(learned, (g, x), (h, y))
        u, v = in_order(groups, (g, x), (h, y)) if symmetric else ((g, x), (h, y))
        first, second = groups[str(u[0])], groups[str(v[0])]
        proxies = tuple(element for _, element in learned.proxies(u, v))
        asked = [proxies] if lazy else product(first.samples, second.samples)
        answers = {(a, b): sigma((u[0], a), (v[0], b)) for a, b in asked}
        wanted = reference.similarity_interval(answers, first.metric, second.metric, u[1], v[1])
        return Verdict(found == wanted, pair=[(g, x), (h, y)], interval=found, should_be=wanted)

    def cases(size: int) -> Iterator[tuple[tuple[str, ...], int, int, bool, bool]]:
        both = (False, True)
        return product(permutations(groups, 2), range(size), range(size), both, both)

    domain = (
        "each ordered pair of three groups on a line, {} unsampled elements in each, lazy or not"
    )
    return [Examples(judge, cases, domain, (7, 20))]
