"""Our lower bound on real queries."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, pairwise, product
from random import Random
from typing import TypeAlias

from submetric import Arbiter, Pseudometric
from submetric.ilvento import Adversary, hard_instance, order_then_label
from submetric_checks.engines.kit import Edit, Examples, Exhaust, Mutant, Trials, Verdict, checks
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_spec.ilvento.arbiters import quad_answer
from submetric_spec.ilvento.lower_bound import LOWER_BOUND, hidden_jumps, real_query_lower_bound
from submetric_spec.logic import Distance, Number, absolute
from submetric_spec.metrics import is_pseudometric

Build: TypeAlias = Callable[[int, Number, Sequence[int]], Pseudometric[int]]
Bound: TypeAlias = Callable[[int, Number], int]

_SHAPES = "each N from 2 to {} with eight values of alpha, two for each k from 1 to 4"


def _shapes(limit: int) -> Iterator[tuple[int, Fraction]]:
    for size, groups in product(range(2, limit + 1), range(1, 5)):
        yield size, Fraction(1, 4 * groups + 4)  # the smallest alpha that gives this k
        yield size, Fraction(100, 400 * groups + 1)  # and nearly the largest


def _each_shape(judge: Callable[[int, Fraction], Verdict], up_to: tuple[int, int]) -> Trials:
    return [Exhaust(lambda shape: judge(*shape), _shapes, _SHAPES, up_to)]


def _instances(build: Build, size: int, alpha: Fraction) -> dict[tuple[int, ...], Distance[int]]:
    groups, members = hidden_jumps(size, alpha)
    every_jumps = product(range(members + 1), repeat=groups)
    return {jumps: cache(build(size, alpha, jumps).distance) for jumps in every_jumps}


@checks(
    LOWER_BOUND,
    Mutant("starts at 2/5", build=Edit("Fraction(1, 2) + level", "Fraction(2, 5) + level")),
)
def instances_are_metrics(build: Build = hard_instance) -> Trials:
    def judge(size: int, alpha: Fraction) -> Verdict:
        instances = _instances(build, size, alpha)
        broken = [j for j, metric in instances.items() if not is_pseudometric(metric, range(size))]
        return Verdict(not broken, N=size, alpha=alpha, jumps=broken[:1])

    return _each_shape(judge, (9, 13))


@checks(LOWER_BOUND, Mutant("has no rising offset", build=Edit("(u + v) * offset", "0")))
def relative_queries_reveal_nothing(build: Build = hard_instance) -> Trials:
    def judge(size: int, alpha: Fraction) -> Verdict:
        # The instances are symmetric, and a triplet is a quad whose pairs share a member.
        pairs = list(combinations_with_replacement(range(size), 2))
        by_answers = {
            tuple(quad_answer(metric, *p, *q) for p, q in product(pairs, pairs)): jumps
            for jumps, metric in _instances(build, size, alpha).items()
        }
        return Verdict(len(by_answers) == 1, N=size, alpha=alpha, told_apart=[*by_answers.values()])

    return _each_shape(judge, (8, 11))


@checks(
    LOWER_BOUND,
    Mutant(
        "levels are exactly 2 alpha apart",
        build=Edit("Fraction(1, 2 * groups)) / 2", "2 * Fraction(alpha)) / 2"),
    ),
)
def no_labels_fit_two_instances(build: Build = hard_instance) -> Trials:
    def judge(size: int, alpha: Fraction) -> Verdict:
        alike = [
            (one, other)
            for (one, d), (other, e) in combinations(_instances(build, size, alpha).items(), 2)
            if all(absolute(d(0, u) - e(0, u)) <= 2 * alpha for u in range(size))
        ]
        return Verdict(not alike, N=size, alpha=alpha, jumps=alike[:1])

    return _each_shape(judge, (9, 13))


def _best_depth(instances: Sequence[Distance[int]], size: int) -> int:
    """The fewest real queries, about any pairs, that identify the instance in the worst case."""
    columns = [[d(*pair) for d in instances] for pair in combinations(range(size), 2)]
    queries = {tuple(column.index(answer) for answer in column) for column in columns}

    @cache
    def depth(candidates: tuple[int, ...]) -> int:
        if len(candidates) == 1:
            return 0
        options = []
        for answers in queries:
            branches = defaultdict(list)
            for candidate in candidates:
                branches[answers[candidate]].append(candidate)
            if len(branches) > 1:
                options.append(1 + max(depth(tuple(branch)) for branch in branches.values()))
        return min(options)

    return depth(tuple(range(len(instances))))


_ONE_MORE = Mutant("counts m + 2 options in a group", bound=Edit("members + 1", "members + 2"))


@checks(
    LOWER_BOUND,
    _ONE_MORE,
    Mutant("counts m options in a group", bound=Edit("members + 1", "members")),
)
def best_decision_tree_matches_the_bound(bound: Bound = real_query_lower_bound) -> Trials:
    def judge(size: int, alpha: Fraction) -> Verdict:
        depth = _best_depth([*_instances(hard_instance, size, alpha).values()], size)
        claimed = bound(size, alpha)
        return Verdict(depth == claimed, N=size, alpha=alpha, best_depth=depth, bound=claimed)

    return _each_shape(judge, (12, 17))


@checks(
    LOWER_BOUND,
    Mutant("drops an option for no reason", adversary=Edit("max(0,", "max(1,", Adversary.distance)),
    Mutant("drops the latest option", adversary=Edit("max(0,", "max(-1,", Adversary.distance)),
    Mutant("calls a tie closer", adversary=Edit(") < self", ") <= self", Adversary.is_closer_pair)),
)
def the_adversary_keeps_half_of_the_instances(
    adversary: Callable[[int, Number], Adversary] = Adversary,
) -> Trials:
    def judge(size: int, alpha: Fraction) -> Verdict:
        instances = list(_instances(hard_instance, size, alpha).values())
        pairs = list(product(range(size), repeat=2))
        for seed in range(8):
            opponent, fitting = adversary(size, alpha), instances
            Random(seed).shuffle(pairs)
            for pair, other in pairwise(pairs):
                answer, before = opponent.distance(*pair), len(fitting)
                fitting, named = [d for d in fitting if d(*pair) == answer], opponent.instance()
                if not (
                    2 * len(fitting) >= before
                    and opponent.is_settled() == (len(fitting) == 1)
                    and (0 not in pair or all(named(0, u) == fitting[0](0, u) for u in range(size)))
                    and opponent.is_closer_pair(*pair, *other) == quad_answer(named, *pair, *other)
                ):
                    return Verdict(False, N=size, alpha=alpha, seed=seed, query=pair, answer=answer)
        return Verdict(True)

    domain = _SHAPES + ", and eight orders of all queries"
    return [Examples(lambda shape: judge(*shape), _shapes, domain, (6, 10))]


@dataclass
class _Transcript:
    """Passes each query on, and keeps its kind, its members and its answer."""

    arbiter: Arbiter[int]
    lines: list[tuple[str, tuple[int, ...], object]] = field(default_factory=list)

    def distance(self, a: int, b: int, /) -> Number:
        self.lines.append(("distance", (a, b), answer := self.arbiter.distance(a, b)))
        return answer

    def is_closer(self, a: int, b: int, c: int, /) -> bool:
        self.lines.append(("is_closer", (a, b, c), answer := self.arbiter.is_closer(a, b, c)))
        return answer

    def is_closer_pair(self, a: int, b: int, x: int, y: int, /) -> bool:
        answer = self.arbiter.is_closer_pair(a, b, x, y)
        self.lines.append(("is_closer_pair", (a, b, x, y), answer))
        return answer


def _algorithm_1(arbiter: Arbiter[int], size: int, alpha: Fraction) -> None:
    """The input is shuffled, since in sorted order every comparison would be answered no."""
    order_then_label(arbiter, [*range(0, size, 2), *range(1, size, 2)], 0, alpha)


def _binary_searches(arbiter: Arbiter[int], size: int, alpha: Fraction) -> None:
    """The best algorithm for these instances: it knows their form, and searches for each jump."""
    groups, members = hidden_jumps(size, alpha)
    before_jump = hard_instance(size, alpha, [members] * groups)
    for group in range(groups):
        low, high = 0, members
        while low < high:
            middle = (low + high) // 2
            u = 1 + group * members + middle
            has_jumped = arbiter.distance(0, u) > before_jump(0, u)
            low, high = (low, middle) if has_jumped else (middle + 1, high)


@checks(
    LOWER_BOUND,
    _ONE_MORE,
    Mutant("is settled once any group is", adversary=Edit("all(", "any(", Adversary.is_settled)),
    Mutant("is never settled", adversary=Edit("== 1", "== 0", Adversary.is_settled)),
    Mutant(
        "says that no pair is closer than another",
        adversary=Edit("return self", "return False and self", Adversary.is_closer_pair),
    ),
    Mutant(
        "keeps the upper options, even if they are fewer",
        adversary=Edit(
            "max(options[:cut], options[cut:], key=len)",
            "options[cut:] or options",
            Adversary.distance,
        ),
    ),
)
def the_adversary_forces_the_bound(
    adversary: Callable[[int, Number], Adversary] = Adversary, bound: Bound = real_query_lower_bound
) -> Trials:
    def judge(size: int, alpha: Fraction) -> Verdict:
        needed = bound(size, alpha)
        for algorithm in (_algorithm_1, _binary_searches):
            opponent = adversary(size, alpha)
            algorithm(transcript := _Transcript(opponent), size, alpha)
            truth = RecordingArbiter(opponent.instance())
            lies = [q for kind, q, said in transcript.lines if getattr(truth, kind)(*q) != said]
            asked = len(truth.real)
            early = adversary(size, alpha)
            for pair in truth.real[: needed - 1]:
                early.distance(*pair)
            if lies or asked < needed or early.is_settled() or not opponent.is_settled():
                shown = {"real_queries": asked, "bound": needed, "false_answers": lies}
                return Verdict(False, N=size, alpha=alpha, **shown)
        return Verdict(True)

    return _each_shape(judge, (32, 130))
