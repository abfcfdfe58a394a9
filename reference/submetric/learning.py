"""The two main functions, for an exact arbiter and for a relaxed one."""

from collections.abc import Iterable

from submetric._arguments import distinct, require_method
from submetric.arbiters import Arbiter
from submetric.ilvento.grouping import group_pairs_then_label, group_then_label
from submetric.ilvento.many_representatives import order_merge_label
from submetric.ilvento.merging import LabelledSubmetric
from submetric.ilvento.one_representative import order_then_label
from submetric.relaxed_arbiters import RelaxedArbiter
from submetric_spec.logic import Number, T


def learn_submetric(
    arbiter: Arbiter[T], individuals: Iterable[T], representatives: Iterable[T], alpha: Number
) -> LabelledSubmetric[T]:
    """Learn distances that never exceed the arbiter's by more than `alpha`.

    Distances from a representative are kept to within `alpha`. Other pairs may shrink, and more
    representatives keep more of them. The guarantee needs an arbiter who answers exactly, from a
    pseudometric with values in [0, 1].

    Ilvento, Theorem 14 for one representative, which asks no quad query, and Theorem 15 for more.

    >>> from submetric import ExactArbiter
    >>> arbiter = ExactArbiter(lambda a, b: abs(a - b) / 64)
    >>> learned = learn_submetric(arbiter, range(65), representatives=[0], alpha=1 / 8)
    >>> learned(3, 42), arbiter.distance(3, 42)
    (0.625, 0.609375)
    """
    require_method("arbiter", arbiter, "distance", "a relaxed one needs learn_relaxed_submetric")
    chosen = distinct("representatives", representatives)
    if len(chosen) == 1:
        return order_then_label(arbiter, individuals, chosen[0], alpha)
    return order_merge_label(arbiter, individuals, chosen, alpha)


def learn_relaxed_submetric(
    arbiter: RelaxedArbiter[T], individuals: Iterable[T], representatives: Iterable[T]
) -> LabelledSubmetric[T]:
    """Learn distances from an arbiter who cannot order near-ties or give exact numbers.

    No pair is overestimated by more than the result's `alpha`, which is 4 alpha_h. Distances from a
    representative are kept to within half of that. Fewer than 1/alpha_l numbers are asked for.

    Ilvento, Theorem 21 for one representative, which asks no quad query, and Theorem 22 for more.

    >>> from submetric import SimulatedArbiter
    >>> arbiter = SimulatedArbiter.always_unsure(lambda a, b: abs(a - b) / 64, 1 / 32, 1 / 16)
    >>> learned = learn_relaxed_submetric(arbiter, range(65), representatives=[0])
    >>> learned(3, 42), learned.alpha
    (0.625, 0.25)
    """
    chosen = distinct("representatives", representatives)
    if len(chosen) == 1:
        return group_then_label(arbiter, individuals, chosen[0])
    return group_pairs_then_label(arbiter, individuals, chosen)
