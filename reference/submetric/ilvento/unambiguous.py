"""Training labels from a relaxed arbiter, without those that its error could have flipped."""

from collections.abc import Iterable, Mapping, Sequence

from submetric._arguments import distinct, listed, precision_of, require_spacing, without_repeats
from submetric.ilvento.grouping import label_by_groups
from submetric.relaxed_arbiters import RelaxedArbiter
from submetric_spec.ilvento.unambiguous import is_unambiguous
from submetric_spec.logic import Number, T


def unambiguous_labels(
    arbiter: RelaxedArbiter[T],
    sample: Iterable[T],
    representatives: Iterable[T],
    thresholds: Sequence[Number],
) -> dict[T, list[list[tuple[T, bool]]]]:
    """For each representative and threshold, examples with whether they are below it.

    Ilvento, Algorithm 11, repaired. Every label is true, and an example is left out only if it is
    within 4 alpha_h of the threshold. The sample may hold repeats, which are kept but cost no
    query, and need not hold the representatives.

    >>> from submetric import SimulatedArbiter
    >>> arbiter = SimulatedArbiter.never_unsure(lambda a, b: abs(a - b) / 8, 0.05, 0.1)
    >>> unambiguous_labels(arbiter, [1, 5, 7], [0], [0, 0.5])
    {0: [[(5, False), (7, False)], [(1, True), (7, False)]]}
    """
    _, alpha_h = precision_of(arbiter, "compare_pairs")
    require_spacing(thresholds, alpha_h)
    drawn, chosen = listed("sample", sample), distinct("representatives", representatives)
    everyone = distinct("sample", without_repeats("sample", drawn))
    rough = label_by_groups(
        arbiter, everyone, chosen, lambda new, old: arbiter.compare_pairs(*new, *old)
    )
    return {
        r: [examples_for(t, f, drawn, everyone, alpha_h) for t in thresholds]
        for r, f in rough.labels.items()
    }


def examples_for(
    t: Number, f: Mapping[T, Number], drawn: Sequence[T], everyone: Sequence[T], alpha_h: Number
) -> list[tuple[T, bool]]:
    """The draws whose label f is unambiguous for the threshold t. A repeat is judged once."""
    kept = {u: (u, bool(f[u] < t)) for u in everyone if is_unambiguous(f[u], t, alpha_h)}
    return [kept[u] for u in drawn if u in kept]
