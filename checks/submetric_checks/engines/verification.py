"""Evidence from a proof about a function's own source."""

from collections.abc import Callable
from dataclasses import dataclass

import z3

from submetric_checks.engines.derivation import evidence_of
from submetric_checks.engines.evidence import BrokenTrialError, Evidence, Undecided
from submetric_checks.engines.kernel import obligations
from submetric_checks.engines.kernel.logic import is_free
from submetric_checks.engines.kernel.python.contracts import Contract, View
from submetric_checks.engines.kernel.python.proving import inputs, verify
from submetric_checks.engines.kernel.python.values import Term, UnmodelledError, term
from submetric_checks.engines.settings import Settings
from submetric_checks.engines.timeline import set_within


@dataclass(frozen=True)
class Verify:
    """Prove that a function meets its contract, for all sizes. `covers` says what it ranges over.

    The contract's premises must be satisfiable. If the solver cannot find inputs that meet them,
    `example` narrows its search, say to lists of length 1.

    A proof that fails is inconclusive. It never refutes, so keep a bounded trial beside it.
    """

    function: Callable[..., object]
    contract: Contract
    covers: str
    example: Callable[[View], Term] = lambda v: True

    def run(self, settings: Settings) -> Evidence:
        with set_within(obligations.seconds, settings.seconds):
            try:
                self._require_satisfiable_premises()
                facts = verify(self.function, self.contract)
            except UnmodelledError as error:
                raise BrokenTrialError(f"the prover has no model of {error}") from None
        return evidence_of(facts, self.covers, settings)

    def _require_satisfiable_premises(self) -> None:
        v, premises = inputs(self.contract)
        whole = z3.And(*premises, term(self.example(v)))
        reply = obligations.answer(obligations.script([whole]))
        if reply == "unsat":
            raise BrokenTrialError("the premises contradict each other")
        if not all(map(is_free, obligations.symbols(whole).values())):
            raise BrokenTrialError("a solver cannot show premises with a defined function possible")
        if reply != "sat":
            raise Undecided("Z3 cannot tell if the premises are satisfiable, so give an `example`")
