"""Both solvers read a portable script, and it says what the original does."""

import pytest
import z3

from submetric_checks.engines import cvc5_program
from submetric_checks.engines.kernel import obligations
from submetric_checks.engines.portable import portable
from submetric_checks.engines.solvers import ask_cvc5

OUTCOME = z3.ArraySort(z3.IntSort(), z3.IntSort())
a, b = z3.Consts("a b", OUTCOME)
event, i = z3.Array("event", OUTCOME, z3.BoolSort()), z3.Int("i")


@pytest.mark.parametrize(
    ("formula", "is_valid"),
    [
        (z3.Implies(z3.ForAll(i, a[i] == b[i]), event[a] == event[b]), True),
        (
            z3.And(
                z3.K(OUTCOME, True)[a],
                z3.Store(event, z3.K(z3.IntSort(), i), True)[z3.K(z3.IntSort(), i)],
            ),
            True,
        ),
        (event[a] == event[z3.If(i > 0, a, b)], False),
    ],
)
def test_it_keeps_the_answer(formula, is_valid):
    script = portable(obligations.script([z3.Not(formula)]))
    answer = "unsat" if is_valid else "sat"
    assert (obligations.answer(script), ask_cvc5(script, 60)) == (answer, answer)


def test_a_cvc5_that_never_ends_has_given_up(tmp_path, monkeypatch):
    (program := tmp_path / "stuck.py").write_text("import time; time.sleep(600)")
    monkeypatch.setattr(cvc5_program, "__file__", str(program))
    assert ask_cvc5("(check-sat)", 0.1) == "unknown"
