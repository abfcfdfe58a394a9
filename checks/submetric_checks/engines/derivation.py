"""Evidence from a fact that the kernel proved."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec

import z3

from submetric_checks.engines.evidence import BrokenTrialError, Evidence, Kind, Undecided, counted
from submetric_checks.engines.kernel import obligations
from submetric_checks.engines.kernel.logic import Fact, Value, genuine, is_free, prove
from submetric_checks.engines.kernel.obligations import Obligation
from submetric_checks.engines.portable import portable
from submetric_checks.engines.settings import Settings
from submetric_checks.engines.solvers import ask_cvc5
from submetric_checks.engines.timeline import set_within

_cvc5_answer = cache(ask_cvc5)  # theorems share their lemmas' obligations
#: In some nonlinear arithmetic cvc5 counts no steps, and may never end. To give up fails no proof.
_CVC5_SECONDS = 10


@dataclass(frozen=True)
class Instance:
    """Values for a theorem's constants, by name, at which its premises follow from `by`."""

    values: Mapping[str, Value]
    by: Sequence[Fact] = field(default_factory=tuple)


@dataclass(frozen=True)
class Derive:
    """Prove a theorem for all sizes, through the kernel. `covers` says what it ranges over.

    The premises are the left sides of the fact's outer implications. They must be satisfiable, or
    the theorem would say nothing. A solver cannot show that of a defined function or of `exp`, so
    such premises need an `instance`.

    A proof that fails is inconclusive. It never refutes, so keep a bounded trial beside it.
    """

    theorem: Callable[[], Fact]
    covers: str
    instance: Callable[[], Instance] | None = None

    def run(self, settings: Settings) -> Evidence:
        with set_within(obligations.seconds, settings.seconds):
            fact = genuine(self.theorem())
            self._require_satisfiable_premises(fact)
        if not fact.obligations:
            raise BrokenTrialError("an axiom or a definition is not a theorem")
        return evidence_of([fact], self.covers, settings)

    def _require_satisfiable_premises(self, fact: Fact) -> None:
        if self.instance is not None:
            instance = self.instance()
            premises = premises_of(fact.at(**instance.values).formula)
            prove(premises, instance.by, name="that the instance meets the premises")
            return
        premises = premises_of(fact.formula)
        reply = obligations.answer(obligations.script([premises]))
        if reply == "unsat":
            raise BrokenTrialError("the premises contradict each other")
        if not all(map(is_free, obligations.symbols(premises).values())):
            raise BrokenTrialError("the premises use a defined function, so give an `instance`")
        if reply != "sat":
            raise Undecided("Z3 cannot tell if the premises are satisfiable, so give an `instance`")


def evidence_of(facts: Sequence[Fact], covers: str, settings: Settings) -> Evidence:
    """Under the deep profile, cvc5 first tries each obligation again."""
    shown = dict.fromkeys(each for fact in facts for each in genuine(fact).obligations)
    count, axioms = len(shown), sorted({name for fact in facts for name in fact.axioms})
    agreed = {"Z3": count}
    if settings.pick(False, True) and find_spec("cvc5"):
        agreed["cvc5"] = sum(_cvc5_agrees(each, settings) for each in shown)
    solvers = [solver for solver in agreed if agreed[solver] == count]
    doubts = "".join(
        f"; {solver} agreed on {agreed[solver]} and gave up on the rest"
        for solver in agreed
        if solver not in solvers
    )
    return Evidence(
        Kind.PROVED,
        "all sizes",
        f"for {covers}; {counted(count, 'obligation')}, by {' and '.join(solvers)}"
        f"{doubts}; the premises are satisfiable; "
        + (f"axioms: {', '.join(axioms)}" if axioms else "no axiom"),
        {
            "extent": "all sizes",
            "covers": covers,
            "axioms": axioms,
            "obligations": count,
            "solvers": solvers,
            "agreed": agreed,
            "premises_satisfiable": True,
        },
        smtlib="(reset)\n".join(f"; {each.name}\n{each.smtlib}" for each in shown),
    )


def premises_of(formula: z3.BoolRef) -> z3.BoolRef:
    if z3.is_implies(formula):
        return z3.And(formula.arg(0), premises_of(formula.arg(1)))
    if z3.is_quantifier(formula) and formula.is_forall():
        raise BrokenTrialError("a 'for all' could hide premises, so leave its variables free")
    return z3.BoolVal(True)


def _cvc5_agrees(obligation: Obligation, settings: Settings) -> bool:
    reply = _cvc5_answer(portable(obligation.smtlib), min(settings.seconds, _CVC5_SECONDS))
    if reply not in ("unsat", "unknown"):
        raise BrokenTrialError(f"Z3 proved {obligation.name}, but cvc5 answered {reply!r}")
    return reply == "unsat"
