"""Mistakes that come easily in a port, and that no clause needs as its mutant."""

from collections.abc import Callable, Sequence
from itertools import product

from submetric import LabelledSubmetric
from submetric.ilvento.grouping import Compare, Pair, insert_or_join, label_by_groups
from submetric.ilvento.ordering import binary_insert, order_by_distance
from submetric.ilvento.voting import linear_vote
from submetric.relaxed_arbiters import RelaxedArbiter
from submetric.ruler import PairBounds, Ruler
from submetric_checks.engines.mutation import Edit
from submetric_spec.claims import Claim
from submetric_spec.ilvento.grouping import ALG_9
from submetric_spec.ilvento.ordering import ALG_3
from submetric_spec.ilvento.voting import DEF_10, agreement
from submetric_spec.logic import Number
from submetric_spec.ruler.intervals import RULER


def _label_apart(
    arbiter: RelaxedArbiter[int], everyone: Sequence[int], chosen: Sequence[int], ask: Compare[int]
) -> LabelledSubmetric[int]:
    """Nobody joins the pairs (r, r), whose distance it asks like any other group's."""
    groups: list[list[Pair[int]]] = []
    for r, u in product(chosen, everyone):
        if u != r:
            insert_or_join(groups, (r, u), ask)
    labels: dict[int, dict[int, Number]] = {r: {} for r in chosen}
    for group in ([(r, r) for r in chosen], *groups):
        value = min(1, max(0, arbiter.estimate(*group[0])))
        for r, u in group:
            labels[r][u] = value
    return LabelledSubmetric(labels, 4 * arbiter.alpha_h)


def _vote_by_text(thresholds: Sequence[Number], below: Sequence[bool]) -> Number:
    return thresholds[max(range(len(below)), key=lambda place: str(agreement(below, place)))]


_SCANS = Edit("(low + high) // 2", "low")

#: Each has a name, a claim, a function of the reference, and an edit of it or a replacement.
SLIPS: tuple[tuple[str, Claim, Callable[..., object], object], ...] = (
    ("skips a place", ALG_3, binary_insert, Edit("high = middle", "high = middle - 1")),
    (
        "takes 0 for the representative",
        ALG_3,
        order_by_distance,
        Edit("is_closer, representative", "is_closer, 0"),
    ),
    ("scans the groups in turn", ALG_9, insert_or_join, _SCANS),
    ("lets the newcomer lead", ALG_9, insert_or_join, Edit("append(pair)", "insert(0, pair)")),
    ("compares with a follower", ALG_9, insert_or_join, Edit("[middle][0]", "[middle][-1]")),
    ("asks a follower's distance", ALG_9, label_by_groups, Edit("group[0]", "group[-1]")),
    ("skips the representative's group", ALG_9, label_by_groups, _label_apart),
    ("compares the scores as text", DEF_10, linear_vote, _vote_by_text),
    ("asks one past the budget", RULER, Ruler.next_question, Edit(">= self._b", "> self._b")),
    ("asks one real query too many", RULER, Ruler._has_reals, Edit("_reals <", "_reals <=")),
    ("estimates by the middle", RULER, PairBounds.matrices, Edit("float(self.slack)", "1")),
)
