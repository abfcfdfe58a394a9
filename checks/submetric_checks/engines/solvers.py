"""Z3, and cvc5 where it is installed, spoken to in SMT-LIB.

Text is several times faster than Z3's Python objects, and it is what a proof has to carry anyway.
"""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from importlib.util import find_spec

import z3

from submetric_checks.engines.evidence import Undecided

#: The second opinion gives up by work done, not by the clock, so that reports are repeatable.
_CVC5_STEPS = 300_000

#: Z3 does not simplify between a push and a pop. With this many if-then-elses, starting anew pays.
_MANY_CASES = 100
_AFRESH = "(check-sat-using (then simplify propagate-values solve-eqs elim-term-ite smt))"


class Session:
    """One Z3 solver in a context of its own, so that no earlier trial can change its models."""

    def __init__(self, seconds: float) -> None:
        self._context = z3.Context()
        self.send(f"(set-option :timeout {_milliseconds(seconds)})")

    def send(self, commands: str) -> str:
        return str(z3.Z3_eval_smtlib2_string(self._context.ref(), commands))

    def is_satisfiable(self, formula: str) -> bool:
        return self._decided(self.send(f"(push)(assert {formula})(check-sat)(pop)"))

    def model(self, formula: str, terms: Sequence[str]) -> dict[str, Fraction | bool] | None:
        """The values of `terms` at one point where `formula` is true, if there is one."""
        try:
            check = _AFRESH if formula.count("(ite ") > _MANY_CASES else "(check-sat)"
            if not self._decided(self.send(f"(push)(assert {formula}){check}")):
                return None
            reply = self.send("".join(f"(eval {term} :completion true)" for term in terms))
            tokens = iter(re.findall(r"[()]|[^\s()]+", reply))
            return {term: _value(tokens) for term in terms}
        finally:
            self.send("(pop)")

    @staticmethod
    def _decided(reply: str) -> bool:
        if reply.strip() not in ("sat", "unsat"):
            raise Undecided("Z3 answered 'unknown'")
        return reply.strip() == "sat"


def _value(tokens: Iterator[str]) -> Fraction | bool:
    token = next(tokens)
    if token != "(":
        return token == "true" if token in ("true", "false") else Fraction(token)
    operator = next(tokens)
    if operator not in ("-", "/"):
        raise Undecided("Z3's model is irrational, so it cannot be replayed on fractions")
    first = Fraction(_value(tokens))
    value = -first if operator == "-" else first / _value(tokens)
    next(tokens)
    return value


def answers(script: str, seconds: float) -> dict[str, str]:
    """Each installed solver's answer to a script: sat, unsat or unknown."""
    found = {"Z3": Session(seconds).send(script).strip()}
    if find_spec("cvc5"):
        found["cvc5"] = _ask_cvc5(script, seconds)
    return found


def _ask_cvc5(script: str, seconds: float) -> str:
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(_milliseconds(seconds)))
    solver.setOption("rlimit-per", str(_CVC5_STEPS))
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "proof")
    reply = ""
    while not (command := parser.nextCommand()).isNull():
        reply += command.invoke(solver, parser.getSymbolManager())
    return reply.split()[0]


def _milliseconds(seconds: float) -> int:
    return max(1, round(1000 * seconds))
