"""Evidence from a proof about code and a theorem about chance, joined by one `Behaviour`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import z3

from submetric_checks.engines.derivation import evidence_of
from submetric_checks.engines.evidence import BrokenTrialError, Evidence, Undecided
from submetric_checks.engines.kernel import Fact, obligations
from submetric_checks.engines.kernel.python.proving import verify
from submetric_checks.engines.kernel.python.values import UnmodelledError
from submetric_checks.engines.kit import INDIVIDUAL, REAL, Contract, Shape
from submetric_checks.engines.settings import Settings
from submetric_checks.engines.timeline import set_within
from submetric_checks.ilvento.chance.behaviour import Behaviour, Theorem
from submetric_checks.ilvento.chance.setting import is_a_pair, n, u, v
from submetric_checks.ilvento.chance.smallest import at_the_smallest, require_to_hold
from submetric_checks.lemmas.notation import INT, below

#: The individual that has a number, and the number of an individual.
who = z3.Function("who", INT, INDIVIDUAL.sort)
number = z3.Function("number", INDIVIDUAL.sort, INT)


@dataclass(frozen=True, eq=False)
class Exactly(Shape):
    """An argument that is made of the theorem's own variables."""

    value: object

    def fresh(self, name: str, *at: z3.ExprRef) -> object:
        return self.value


def _are_numbered() -> z3.BoolRef:
    x, index = z3.Const("individual", INDIVIDUAL.sort), z3.Int("index")
    has_a_number = z3.And(below(n, number(x)), who(number(x)) == x)
    is_someones = z3.Implies(below(n, index), number(who(index)) == index)
    return z3.And(
        z3.ForAll([x], has_a_number, patterns=[number(x)]),
        z3.ForAll([index], is_someones, patterns=[who(index)]),
    )


class Code:
    """The contract that a function of the arguments and of u and v has the behaviour.

    `listed` says how the arguments list the theorem's sets. `proof` is the rest of a `Contract`.
    """

    def __init__(
        self,
        behaviour: Behaviour,
        takes: Mapping[str, Shape],
        listed: z3.BoolRef | bool = True,
        **proof: Any,
    ) -> None:
        self.behaviour, self.listed = behaviour, z3.And(_are_numbered(), listed)
        self.premises = z3.And(is_a_pair(), behaviour.requires)
        self.contract = Contract(
            takes={**takes, "u": Exactly(who(u)), "v": Exactly(who(v))},
            requires=lambda _: {"the premises": z3.And(self.premises, self.listed)},
            returns=REAL,
            ensures=lambda at: {"the result has the behaviour": behaviour.ensures(at.result)},
            pure_caches=True,
            **proof,
        )


@dataclass(frozen=True)
class Guarantee:
    """Prove that the function has a behaviour at each pair, and any theorem that follows."""

    function: Callable[..., object]
    code: Callable[[], Code]
    theorem: Callable[[], Theorem] | None
    covers: str

    def run(self, settings: Settings) -> Evidence:
        with set_within(obligations.seconds, settings.seconds):
            code = self.code()
            _require_possible_arguments(code)
            try:
                facts = verify(self.function, code.contract)
            except UnmodelledError as error:
                raise BrokenTrialError(f"the prover has no model of {error}") from None
            if self.theorem is not None:
                facts.append(_conclusion(self.theorem(), code.behaviour))
        return evidence_of(facts, self.covers, settings)


@cache
def _require_possible_arguments(code: Code) -> None:
    require_to_hold(code.premises)
    if obligations.answer(obligations.script([at_the_smallest(code.listed)])) != "sat":
        raise Undecided("Z3 finds no arguments that list the smallest instance")


@cache
def _conclusion(theorem: Theorem, behaviour: Behaviour) -> Fact:
    formula = theorem.fact.formula
    if not (z3.is_implies(formula) and formula.arg(0).eq(behaviour.always.formula)):
        raise BrokenTrialError("the theorem assumes another behaviour than the code's")
    require_to_hold(formula.arg(1).arg(0))
    return theorem.fact
