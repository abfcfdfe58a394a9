"""LinearVote: from one hypothesis for each threshold to a rounded distance."""

from collections.abc import Sequence

from submetric_spec.claims import Claim, Clause, Expected, Role, Subject
from submetric_spec.ilvento import findings


def agreement(below: Sequence[bool], place: int) -> int:
    """Definition 10, repaired: how many hypotheses agree with the threshold at index `place`."""
    return sum(not vote for vote in below[: place + 1]) + sum(below[place + 1 :])


def winning_place(below: Sequence[bool]) -> int:
    """The lowest index of a threshold with the most agreement."""
    return max(range(len(below)), key=lambda index: agreement(below, index))


DEF_10 = Claim(
    id="ilvento.def-10",
    section="1.6",
    title="LinearVote",
    statement="LinearVote returns the threshold that the most hypotheses agree with. When all of "
    "them are right, that is the distance rounded down.",
    findings=(findings.VOTE_ROUNDS_UP,),
    uses=("ilvento.def-17", "ilvento.def-18"),
    code=("submetric.ilvento.voting.linear_vote", "submetric.ilvento.voting.linear_votes"),
    clauses=(
        Clause(
            "printed_vote_rounds_down",
            Subject.MODEL,
            "As printed, with every hypothesis right, the vote is Definition 17's value.",
            Expected.REFUTED,
        ),
        Clause(
            "printed_vote_rounds_up",
            Subject.MODEL,
            "As printed, with every hypothesis right, the vote is the smallest threshold that is "
            "at least the distance, or the top one if there is none.",
            unchecked="Adding up the scores. The solvers check that no hypothesis favours a rival "
            "over that threshold, and that one favours that threshold.",
            role=Role.PRINTED,
        ),
        Clause(
            "picks_the_most_agreed_threshold",
            Subject.CODE,
            "For any hypotheses, linear_vote and its bulk form return the lowest threshold with "
            "the most agreement, and linear_vote reads each hypothesis at most once.",
        ),
        Clause(
            "equals_rounding_down",
            Subject.CODE,
            "With every hypothesis right, linear_vote returns Definition 17's value.",
        ),
        Clause(
            "equals_rounding_down_for_any_number",
            Subject.CODE,
            "The same holds for any number of thresholds, by an invariant of the vote's loop.",
        ),
        Clause(
            "e_errors_move_it_at_most_2e_places",
            Subject.CODE,
            "If e hypotheses are wrong, the vote is at most 2e thresholds away from the right one "
            "(our bound). One wrong hypothesis can move it by two thresholds.",
        ),
    ),
)
