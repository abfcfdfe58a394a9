"""Finding the arbiter among the arguments of `fit`, and getting the labels from it."""

import warnings
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from submetric._arguments import precision_of
from submetric.arbiters import Arbiter, CountingArbiter, InconsistentArbiterWarning
from submetric.ilvento.grouping import label_by_groups
from submetric.ilvento.rounding import round_down
from submetric.ilvento.training_data import label_sample
from submetric.relaxed_arbiters import RelaxedArbiter
from submetric.transcripts import RecordingArbiter
from submetric_spec.ilvento.grouping import grouping_query_bounds
from submetric_spec.ilvento.training_data import training_query_bounds
from submetric_spec.ilvento.unambiguous import is_unambiguous
from submetric_spec.logic import Number

AnyArbiter: TypeAlias = Arbiter[Any] | RelaxedArbiter[Any]


@dataclass(frozen=True)
class Answers:
    """`distances` has a row for each member of the sample, and a column for each representative.

    `below` and `kept` have three axes: representative, threshold above 0, and member. They say
    whether the member is below the threshold, and whether that label is clear enough to train on.
    """

    distances: NDArray[np.float64]
    below: NDArray[np.bool_]
    kept: NDArray[np.bool_]
    queries: dict[str, int]
    query_bounds: dict[str, int] | None

    @property
    def tell_rows_apart(self) -> bool:
        """Whether some threshold has examples on both sides."""
        sides = (self.kept & self.below).any(axis=2), (self.kept & ~self.below).any(axis=2)
        return bool((sides[0] & sides[1]).any())


def is_arbiter(candidate: object) -> bool:
    return _is_relaxed(candidate) or _has(candidate, "distance", "is_closer")


def _is_relaxed(candidate: object) -> bool:
    """An arbiter with both kinds of method counts as relaxed if it has an alpha_l or an alpha_h.

    That gives the safer bound. A `compare` method alone shows nothing, since a pandas column of
    class labels has one.
    """
    if hasattr(candidate, "alpha_h") or hasattr(candidate, "alpha_l"):
        return _has(candidate, "estimate", "compare", "compare_pairs")
    return _has(candidate, "estimate") and not _has(candidate, "distance", "is_closer")


def _has(candidate: object, *any_of: str) -> bool:
    return any(callable(getattr(candidate, name, None)) for name in any_of)


def find_arbiter(
    y: object, arbiter: object, representatives: int, by_ruler: bool
) -> tuple[AnyArbiter, Number | None]:
    """Check the arbiter, given as `y` or by name. Return it, and its alpha_h if it is relaxed."""
    if arbiter is not None and is_arbiter(y):
        raise TypeError("fit was given two arbiters; give one, as y or by name")
    found = y if arbiter is None else arbiter
    if not is_arbiter(found):
        raise TypeError(
            f"fit needs an arbiter, not {type(found).__name__}: call fit(X, arbiter), or "
            "pipeline.fit(X, y, STEP__arbiter=arbiter) if y holds class labels. "
            "ExactArbiter(function) makes one from a function"
        )
    if _is_relaxed(found):
        needed = ["estimate", "compare_pairs" if representatives > 1 else "compare"]
        needed += ["compare"] * by_ruler
    else:
        needed = ["distance", "is_closer", *["is_closer_pair"] * (representatives > 1)]
    for method in needed:
        if not _has(found, method):
            remedy = "add it, or use one representative" if "pair" in method else "add it"
            raise TypeError(f"the arbiter has no method {method}; {remedy}")
    return cast(AnyArbiter, found), precision_of(found)[1] if _is_relaxed(found) else None


@dataclass
class _Recording(CountingArbiter[Hashable]):
    distances: dict[tuple[Hashable, Hashable], Number] = field(default_factory=dict)

    def distance(self, a: Hashable, b: Hashable, /) -> Number:
        answer = self.distances[a, b] = super().distance(a, b)
        return answer


def counts_of(asked: CountingArbiter[Hashable]) -> dict[str, int]:
    return {
        "real": asked.real_queries,
        "triplet": asked.triplet_queries,
        "quad": asked.quad_queries,
    }


def ask(
    arbiter: AnyArbiter,
    sample: Sequence[Hashable],
    representatives: Sequence[Hashable],
    thresholds: Sequence[Number],
) -> Answers:
    if _is_relaxed(arbiter):
        return _ask_relaxed(cast(RelaxedArbiter[Any], arbiter), sample, representatives, thresholds)
    return _ask_exact(cast(Arbiter[Any], arbiter), sample, representatives, thresholds)


def _ask_exact(
    arbiter: Arbiter[Any],
    sample: Sequence[Hashable],
    representatives: Sequence[Hashable],
    thresholds: Sequence[Number],
) -> Answers:
    asked = _Recording(arbiter)
    labels = label_sample(asked, sample, representatives, thresholds).labels
    for (r, u), answer in asked.distances.items():
        if round_down(answer, thresholds) != labels[r][u]:
            warnings.warn(
                f"the arbiter put {r!r} and {u!r} at distance {answer}, but its other answers "
                f"round that pair down to {labels[r][u]}; the guarantee needs consistent answers",
                InconsistentArbiterWarning,
                stacklevel=4,
            )
            break
    table = np.array([[labels[r][u] for r in representatives] for u in sample], np.float64)
    below = table.T[:, np.newaxis] < np.array(thresholds[1:], np.float64)[:, np.newaxis]
    bounds = training_query_bounds(len(sample), len(representatives), len(thresholds))
    return Answers(table, below, np.ones_like(below), counts_of(asked), bounds)


def _ask_relaxed(
    arbiter: RelaxedArbiter[Any],
    sample: Sequence[Hashable],
    representatives: Sequence[Hashable],
    thresholds: Sequence[Number],
) -> Answers:
    """The examples of `unambiguous_labels`, but by triplets if there is one representative."""
    asked, is_alone = RecordingArbiter(arbiter), len(representatives) == 1

    def compare(new: tuple[Hashable, Hashable], old: tuple[Hashable, Hashable]) -> int:
        return asked.compare(*new, old[1]) if is_alone else asked.compare_pairs(*new, *old)

    labels = label_by_groups(asked, sample, representatives, compare).labels
    rough = [[labels[r][u] for u in sample] for r in representatives]
    alpha_h, upper = arbiter.alpha_h, thresholds[1:]
    below = np.array([[[f < t for f in row] for t in upper] for row in rough], np.bool_)
    kept = [[[is_unambiguous(f, t, alpha_h) for f in row] for t in upper] for row in rough]

    pairs = len(representatives) * len(sample) - len(set(representatives) & set(sample))
    most = grouping_query_bounds(pairs, arbiter.alpha_l)
    bounds = {"real": most["real"], "triplet": 0, "quad": 0}
    bounds["triplet" if is_alone else "quad"] = most["relative"]
    table = np.array(rough, np.float64).T
    return Answers(table, below, np.array(kept, np.bool_), asked.queries, bounds)
