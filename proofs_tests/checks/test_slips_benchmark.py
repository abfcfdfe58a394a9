"""The benchmark that counts the slips which the claims catch."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

BENCHMARKS = Path(__file__).parents[2] / "checks" / "benchmarks"

SOURCE = """
def f(values, index):
    if index < 0:
        raise ValueError(1)
    require_something(values, 2)
    return "é", values[index] <= 3
"""

TRIAL = """
from slips_caught import *
(controls,) = in_forks(run_control, [("ilvento.def-1", "finds_exactly_the_unfair_pairs")], 1)
slip = next(slip for slip in all_slips(PACKAGE) if slip.function == "unfair_pairs")
source = (PACKAGE / slip.file).read_text("utf-8")
edits = [("<= metric", "< metric"), ("(outcomes, 2)", "(outcomes, 1)"), ("", "")]
slips = [Slip(slip.file, slip.function, *edit, source.replace(*edit)) for edit in edits]
print(*(outcome.name for outcome, _ in in_forks(partial(try_slip, controls, inf), slips, 1)))
"""


def test_each_slip_changes_one_thing_outside_the_guards(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    slips = import_module("slips").slips_in("f.py", SOURCE)
    assert [slip.after.removeprefix('return "é", ') for slip in slips] == [
        "(values[index] < 3)",
        "values[(index + 1)] <= 3",
        "values[(index - 1)] <= 3",
        "values[index] <= (4)",
        "values[index] <= (2)",
    ]


def test_a_slip_reaches_the_claims_and_not_the_next_slip():
    found = subprocess.check_output([sys.executable, "-c", TRIAL], cwd=BENCHMARKS, text=True)
    assert found.split() == ["REFUTED", "BROKEN", "MISSED"]
