"""A distance that is learned from the columns of a table, and so reaches people never asked about.

`ColumnMetric` is an estimate. It promises nothing about the expert until it is calibrated on
answers that it never saw.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from submetric.columns._metric import ColumnMetric

__all__ = ["ColumnMetric"]


def __getattr__(name: str) -> object:
    """Choosing the next question must not wait for scikit-learn to load."""
    if name == "ColumnMetric":
        from submetric.columns._metric import ColumnMetric

        return ColumnMetric
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
