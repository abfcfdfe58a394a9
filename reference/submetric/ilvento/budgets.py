"""What a learner may get wrong, and how that is shared among the learners that it calls."""

from dataclasses import dataclass

from submetric._arguments import exact_chance
from submetric_spec.logic import Number


@dataclass(frozen=True)
class Budget:
    """With probability at least 1 - `delta`, a learner's error must be at most `epsilon`.

    Both are held as exact fractions. A float is read as the decimal that it prints as.

    >>> Budget(0.1, 0.05).per_representative(10).per_threshold(5)
    Budget(epsilon=Fraction(1, 1000), delta=Fraction(1, 1000))
    """

    epsilon: Number
    delta: Number

    def __post_init__(self) -> None:
        object.__setattr__(self, "epsilon", exact_chance("epsilon", self.epsilon))
        object.__setattr__(self, "delta", exact_chance("delta", self.delta))

    def per_threshold(self, thresholds: int) -> "Budget":
        """Ilvento, Algorithm 6. The 2 is for the two members of a pair."""
        return Budget(self.epsilon / (2 * thresholds), self.delta / thresholds)

    def per_representative(self, representatives: int) -> "Budget":
        """Ilvento, Algorithm 7."""
        return Budget(self.epsilon / representatives, self.delta / representatives)

    def after_drawing(self) -> "Budget":
        """Ilvento, Algorithm 8. The other half of delta goes to the draw of representatives."""
        return Budget(self.epsilon, self.delta / 2)
