"""Drawing representatives at random."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from submetric._arguments import drawn, exact_chance, without_repeats
from submetric_spec.ilvento.random_representatives import representative_count
from submetric_spec.logic import Number, T

#: `draw(count)` gives that many independent individuals from the distribution, with replacement.
Draw: TypeAlias = Callable[[int], Sequence[T]]


def draw_representatives(draw: Draw[T], b: Number, delta: Number) -> list[T]:
    """Enough random representatives for a (gamma, a, b)-dense metric, without their repeats.

    Ilvento, Lemma 6. With probability at least 1 - `delta`, they are a 3 gamma-net for weight a.

    >>> draw_representatives(lambda count: [n % 3 for n in range(count)], b=0.25, delta=0.1)
    [0, 1, 2]
    """
    count = representative_count(exact_chance("b", b), exact_chance("delta", delta))
    return without_repeats("draw", drawn(draw, count))
