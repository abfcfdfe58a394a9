"""Rare elements: those that a draw seldom comes near."""

from collections.abc import Mapping

from submetric_spec.claims import Claim, Clause, Subject
from submetric_spec.logic import Distance, Number, T


def is_rare(
    metric: Distance[T], chance: Mapping[T, Number], x: T, epsilon: Number, delta: Number
) -> bool:
    """A draw is within epsilon of x with probability below delta. Any other x is called dense."""
    return sum((metric(x, z) <= epsilon) * chance[z] for z in chance) < delta


DEF_RARE = Claim(
    id="tsepenekas.def-rare",
    section="1.2",
    later_number="Definition 2.2",
    title="rare elements and their mass",
    statement="x is (epsilon, delta)-rare if a draw from its group is within epsilon of it with "
    "probability less than delta. Any other element is called dense. The rare mass p is the "
    "probability of drawing a rare element.",
    uses=("tsepenekas.def-model",),
    code=("submetric.tsepenekas.rarity.rare_elements", "submetric.tsepenekas.rarity.rare_mass"),
    clauses=(
        Clause(
            "the_ball_is_closed_and_the_chance_strict",
            Subject.CODE,
            "A neighbour at distance epsilon counts, and so does the element itself. An element "
            "whose ball has probability exactly delta is not rare, even if the weights are floats "
            "whose rounded sum is below delta.",
        ),
        Clause(
            "finds_the_rare_elements_and_their_mass",
            Subject.CODE,
            "rare_elements gives the rare elements and no others, and rare_mass gives their total "
            "probability.",
        ),
    ),
)
