"""Each conclusion of the sure ruler's guarantees can fail while all the others hold."""

import pytest

from submetric.ruler import Ruler
from submetric_checks.ruler import faults
from submetric_checks.ruler.guarantees import guarantees
from submetric_checks.ruler.seeded import Seeded


@pytest.mark.parametrize(
    ("fault", "conclusion"),
    [
        (faults.HASTY, "true_at_each_stop"),
        (faults.SUSPICIOUS, "no_contradiction"),
        (faults.FORGETFUL, "repeats_nothing"),
        (faults.STOPS_EARLY, "narrow_at_the_end"),
        (faults.DROPS_A_ROW, "keeps_its_representatives"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_ruler_breaks_one_conclusion_alone(fault, conclusion):
    make = fault.arguments_for(lambda make=Ruler: make)["make"]
    verdicts = [guarantees(make, Seeded().case(12, seed)) for seed in range(7)]
    broken = {name for v in verdicts for name, held in v.shown.items() if held is False}
    assert broken == {conclusion}
    assert not all(verdict.holds() for verdict in verdicts)
