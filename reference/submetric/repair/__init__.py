"""Repairing a model: scores as near to its own as they can be, whose gaps stay within distances.

`RepairedClassifier` does that for any classifier of scikit-learn and any pseudometric.
"""

from typing import TYPE_CHECKING

from submetric.repair.programme import RepairError

if TYPE_CHECKING:
    from submetric.repair._classifier import RepairedClassifier

__all__ = ["RepairError", "RepairedClassifier"]


def __getattr__(name: str) -> object:
    """A study's commands must not wait for scikit-learn to load."""
    if name == "RepairedClassifier":
        from submetric.repair._classifier import RepairedClassifier

        return RepairedClassifier
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
