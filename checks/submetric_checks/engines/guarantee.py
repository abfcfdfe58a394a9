"""Evidence from a proof about code and a theorem about chance, joined by one `Behaviour`.

The prover for Python shows what the code returns, whatever was drawn. The theorem assumes just
that, of every outcome, and concludes how likely something is.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import z3

from submetric_checks.engines.derivation import Instance, evidence_of, premises_of
from submetric_checks.engines.evidence import BrokenTrialError, Evidence, Undecided
from submetric_checks.engines.kernel import obligations
from submetric_checks.engines.kernel.logic import Fact, genuine, is_free, prove
from submetric_checks.engines.kernel.python.contracts import Contract
from submetric_checks.engines.kernel.python.proving import verify
from submetric_checks.engines.kernel.python.shapes import REAL, Shape
from submetric_checks.engines.kernel.python.values import UnmodelledError
from submetric_checks.engines.settings import Settings
from submetric_checks.engines.timeline import set_within


@dataclass(frozen=True, eq=False)
class Behaviour:
    """Whatever the `outcomes` are, if `requires` holds, then the number returned meets `ensures`.

    `result` stands for that number. It is an entry of any array, indexed by all the outcomes.
    """

    outcomes: Sequence[z3.ExprRef]
    requires: z3.BoolRef
    ensures: Callable[[z3.ArithRef], z3.BoolRef]
    result: z3.ArithRef

    @cached_property
    def at_one_outcome(self) -> z3.BoolRef:
        return z3.Implies(self.requires, self.ensures(self.result))

    @cached_property
    def formula(self) -> z3.BoolRef:
        return z3.ForAll(list(self.outcomes), self.at_one_outcome, patterns=[self.result])


@dataclass(frozen=True, eq=False)
class Exactly(Shape):
    """An argument that is made of a theorem's own variables."""

    value: object

    def fresh(self, name: str, *at: z3.ExprRef) -> object:
        return self.value


class Code:
    """The contract that a function has the behaviour. `proof` is the rest of a `Contract`.

    `encoding` says how the arguments stand for the theorem's variables, such as a list for a set.
    """

    def __init__(
        self, behaviour: Behaviour, takes: Mapping[str, Shape], encoding: z3.BoolRef, **proof: Any
    ) -> None:
        self.behaviour, self.encoding = behaviour, encoding
        self.contract = Contract(
            takes=takes,
            requires=lambda _: {"the premises": z3.And(behaviour.requires, encoding)},
            returns=REAL,
            ensures=lambda v: {"the result has the behaviour": behaviour.ensures(v.result)},
            pure_caches=True,
            **proof,
        )


@dataclass(frozen=True)
class Guarantee:
    """Prove that the function has a behaviour, and any `theorem` that follows from it.

    The theorem must be an implication from the behaviour's formula. `instance` takes the premises
    and the encoding, and gives values at which they hold.
    """

    function: Callable[..., object]
    code: Callable[[], Code]
    theorem: Callable[[], Fact] | None
    covers: str
    instance: Callable[[z3.BoolRef, z3.BoolRef], Instance]

    def run(self, settings: Settings) -> Evidence:
        with set_within(obligations.seconds, settings.seconds):
            code, theorem = self.code(), self.theorem and genuine(self.theorem())
            _require_possible_premises(code, theorem, self.instance)
            try:
                facts = verify(self.function, code.contract)
            except UnmodelledError as error:
                raise BrokenTrialError(f"the prover has no model of {error}") from None
        return evidence_of([*facts, *([theorem] if theorem else [])], self.covers, settings)


@cache
def _require_possible_premises(
    code: Code, theorem: Fact | None, instance_of: Callable[[z3.BoolRef, z3.BoolRef], Instance]
) -> None:
    """One instance must meet the premises of both halves, and have arguments that encode it."""
    premises = code.behaviour.requires
    if theorem is not None:
        formula = theorem.formula
        if not (z3.is_implies(formula) and formula.arg(0).eq(code.behaviour.formula)):
            raise BrokenTrialError("the theorem assumes another behaviour than the code's")
        premises = z3.And(premises, premises_of(formula.arg(1)))
    instance = instance_of(premises, code.encoding)
    both = prove(z3.Implies(z3.And(premises, code.encoding), True)).at(**instance.values)
    premises, encoding = both.formula.arg(0).children()
    prove(premises, instance.by, name="that the instance meets the premises")
    is_plain = all(map(is_free, obligations.symbols(encoding).values()))
    if not is_plain or obligations.answer(obligations.script([encoding])) != "sat":
        raise Undecided("Z3 finds no arguments that encode the instance")
