"""The alpha_L and alpha_H of a run, and the thresholds that they allow."""

from dataclasses import dataclass

from submetric_checks.own_matrix.errors import MatrixError
from submetric_checks.own_matrix.matrix import TOLERANCE

#: With these, the relaxed algorithms' 4 alpha_H is the exact ones' default alpha.
_ALPHA_L, _ALPHA_H = 0.01, 0.025
_LEAST_ALPHA_H = 1e-6  # any less, and the tolerance would be a noticeable share of each bound
_MOST_STEPS = 10


@dataclass(frozen=True)
class Precision:
    alpha_l: float
    alpha_h: float

    @property
    def thresholds(self) -> list[float]:
        """Up to ten equal steps from 0 to 1, each longer than 2 alpha_H.

        >>> [Precision(0, alpha_h).thresholds for alpha_h in (0.1, 0.25, 0.5)]
        [[0.0, 0.25, 0.5, 0.75, 1.0], [0.0, 1.0], [0.0]]
        """
        steps = min(_MOST_STEPS, int(1 / (2 * self.alpha_h + TOLERANCE)))
        return [0.0, *(step / steps for step in range(1, steps + 1))]


def choose_precision(alpha_l: float | None, alpha_h: float | None) -> Precision:
    """If only one value is given, the default for the other is adjusted to fit it.

    >>> choose_precision(0.1, None), choose_precision(None, 0.01)
    (Precision(alpha_l=0.1, alpha_h=0.2), Precision(alpha_l=0.005, alpha_h=0.01))
    """
    require_share("--alpha-l", alpha_l)
    require_share("--alpha-h", alpha_h, least=_LEAST_ALPHA_H)
    if alpha_h is None:
        alpha_h = _ALPHA_H if alpha_l is None else min(1.0, max(_ALPHA_H, 2 * alpha_l))
    if alpha_l is None:
        alpha_l = min(_ALPHA_L, alpha_h / 2)
    if not alpha_l < alpha_h:
        raise MatrixError(
            f"alpha_L < alpha_H must hold, but --alpha-l is {alpha_l:g} and --alpha-h is "
            f"{alpha_h:g}: a difference up to alpha_L must be called too close, and one of "
            "alpha_H or more must not"
        )
    return Precision(alpha_l, alpha_h)


def require_share(option: str, value: float | None, least: float = 0) -> None:
    if value is not None and not least <= value <= 1:
        raise MatrixError(
            f"{option} must be from {least:g} to 1, a share of the largest distance, not {value:g}"
        )
