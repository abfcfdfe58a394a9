"""Definition 10."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, TypeAlias, cast

from submetric.ilvento.voting import count_vote, linear_vote, linear_votes
from submetric_checks.engines.kit import (
    AllSizes,
    Edit,
    Exhaust,
    Given,
    Mutant,
    Prove,
    Repair,
    Trials,
    Verdict,
    Witness,
    checks,
)
from submetric_checks.ilvento.contracts import voting as proofs
from submetric_checks.ilvento.instances.symbolic import any_thresholds, explore
from submetric_checks.ilvento.printed import learning as printed
from submetric_spec.ilvento.rounding import is_rounded_down
from submetric_spec.ilvento.voting import DEF_10, winning_place
from submetric_spec.logic import Number, absolute, all_of, any_of, implies

Vote: TypeAlias = Callable[[Sequence[Number], Sequence[bool]], Number]

LAGS = Edit("score, index) if", "score, index - 1) if", inside=count_vote)


def _every_vote(judge: Callable[[tuple[bool, ...]], Verdict]) -> Exhaust[tuple[bool, ...]]:
    def votes(limit: int) -> Iterator[tuple[bool, ...]]:
        for count in range(1, limit + 1):
            yield from product((False, True), repeat=count)

    return Exhaust(judge, votes, "all hypotheses for up to {} thresholds", (7, 15))


@checks(DEF_10, Repair("linear_vote", vote=printed.repaired_vote))
def printed_vote_rounds_down(vote: printed.RightVote = printed.printed_vote) -> Trials:
    distance, thresholds = Fraction(1, 4), (0, Fraction(1, 2))
    value = vote(distance, thresholds)
    holds = is_rounded_down(value, distance, thresholds)
    return [Witness([Verdict(holds, thresholds=thresholds, distance=distance, vote=value)])]


_STRICT = Edit("<= threshold", "< threshold", printed.printed_label)
_AS_REPAIRED = Edit("< candidate", "<= candidate", printed.printed_point)


@checks(
    DEF_10,
    Mutant("has a strict threshold function", vote=_STRICT, label=_STRICT),
    Mutant("scores as the repaired vote does", vote=_AS_REPAIRED, point=_AS_REPAIRED),
)
def printed_vote_rounds_up(
    vote: printed.RightVote = printed.printed_vote,
    label: Callable[[Number, Number], int] = printed.printed_label,
    point: Callable[[Number, Number, int], int] = printed.printed_point,
) -> Trials:
    def outscores_any_rival(given: Given) -> Verdict:
        """`up` is the distance rounded up, and `rival` and `voter` are any thresholds."""
        distance, up, rival, voter = map(given.unit, ("distance", "up", "rival", "voter"))
        given.assume(rival != up)
        for t in (rival, voter):
            given.assume(implies((t >= distance) & (up >= distance), up <= t))
            given.assume(implies(up < distance, t <= up))

        def lead(t: Number) -> int:
            says = label(distance, t)
            return point(up, t, says) - point(rival, t, says)

        return Verdict((lead(voter) >= 0) & (lead(min(up, rival)) > 0))

    def rounds_up(given: Given, count: int) -> Verdict:
        distance, thresholds = given.unit("distance"), any_thresholds(given, count)
        value = vote(distance, thresholds)
        holds = (
            any_of(value == t for t in thresholds)
            & ((value >= distance) | (value == thresholds[-1]))
            & all_of(implies(t >= distance, value <= t) for t in thresholds)
        )
        return Verdict(holds, vote=value)

    scope = AllSizes("a score is a sum, and the statement speaks of one term of two such sums")
    return [
        Prove(outscores_any_rival, scope),
        *explore(rounds_up, "every distance and set T", (12, 40), measure="|T|"),
    ]


class _CountedReads:
    def __init__(self, votes: Sequence[bool]) -> None:
        self._votes, self.reads = votes, Counter[int]()

    def __len__(self) -> int:
        return len(self._votes)

    def __getitem__(self, index: int) -> bool:
        self.reads[index] += 1
        return self._votes[index]


@checks(
    DEF_10,
    Mutant("ties go to the highest", vote=Edit("score > best", "score >= best", count_vote)),
    Mutant("reads each yes again", vote=Edit("below[index])", "below[index] and below[index])")),
    Mutant("the bulk form is upside down", bulk=Edit("argmax", "argmin")),
    Mutant("in bulk, a yes costs nothing", bulk=Edit("np.int8(-1)", "np.int8(0)")),
)
def picks_the_most_agreed_threshold(
    vote: Vote = linear_vote, bulk: Callable[..., Any] = linear_votes
) -> Trials:
    def judge(votes: tuple[bool, ...]) -> Verdict:
        thresholds, counted = [index / 16 for index in range(len(votes))], _CountedReads(votes)
        values = vote(thresholds, cast(Sequence[bool], counted)), bulk(thresholds, [votes])[0]
        holds = set(values) == {thresholds[winning_place(votes)]}
        return Verdict(holds and set(counted.reads.values()) <= {1}, hypotheses=votes, votes=values)

    return [*proofs.picks_the_most_agreed_threshold(vote, bulk), _every_vote(judge)]


@checks(
    DEF_10,
    Mutant("lags one place", vote=LAGS),
    Mutant("never reads the top hypothesis", vote=Edit("1, len(thresholds)", "1, len(below) - 1")),
)
def equals_rounding_down(vote: Vote = linear_vote) -> Trials:
    return [proofs.equals_rounding_down(vote), *_rounds_down(vote, (8, 128))]


def _rounds_down(vote: Vote, up_to: tuple[int, int]) -> Trials:
    def theorem(given: Given, count: int) -> Verdict:
        distance, thresholds = given.unit("distance"), any_thresholds(given, count)
        first_above = bisect_right(thresholds, distance)  # it forks less than asking each in turn
        below = [index >= first_above for index in range(len(thresholds))]
        are_right = all_of(
            distance < t if b else distance >= t for t, b in zip(thresholds, below, strict=True)
        )
        value = vote(thresholds, below)
        return Verdict(are_right & is_rounded_down(value, distance, thresholds), vote=value)

    return explore(theorem, "every distance and set T", up_to, measure="|T|")


@checks(DEF_10, Mutant("lags one place", vote=LAGS))
def equals_rounding_down_for_any_number(vote: Vote = linear_vote) -> Trials:
    return [proofs.equals_rounding_down(vote), *_rounds_down(vote, (3, 8))]


@checks(DEF_10, Mutant("promises 1.99 places for each", steps_for_each=Fraction(199, 100)))
def e_errors_move_it_at_most_2e_places(steps_for_each: Number = 2) -> Trials:
    def judge(votes: tuple[bool, ...]) -> Verdict:
        voted = linear_vote(range(len(votes)), votes)
        for true in range(len(votes)):
            errors = sum(vote != (index > true) for index, vote in enumerate(votes))
            if absolute(voted - true) > steps_for_each * errors:
                return Verdict(False, hypotheses=votes, true_index=true, voted_index=voted)
        return Verdict(True)

    return [
        proofs.e_errors_move_it_at_most_2e_places(linear_vote, steps_for_each),
        _every_vote(judge),
    ]
