"""The guide to adding a claim registers a checker, which no other test should meet."""

import pytest

from submetric_checks.engines.checker import REGISTERED


@pytest.fixture(autouse=True)
def _forget_the_example_claim():
    yield
    REGISTERED.pop(("ext.example", "never_raises"), None)
