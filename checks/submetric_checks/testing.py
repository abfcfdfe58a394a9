"""Testing your own Python code against the spec. Unlike the rest of this package, it is stable.

`assert_conforms` is `submetric conform` for a function. The strategies are for Hypothesis.
"""

from submetric_checks.conformance.functions import assert_conforms
from submetric_checks.conformance.questions import Questions
from submetric_checks.conformance.strategies import exact_arbiters, pseudometrics, relaxed_arbiters

__all__ = ["Questions", "assert_conforms", "exact_arbiters", "pseudometrics", "relaxed_arbiters"]
