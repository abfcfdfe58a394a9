"""Z3, and cvc5 where it is installed, spoken to in SMT-LIB.

Text is several times faster than Z3's Python objects, and it is what a proof has to carry anyway.
"""

import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from fractions import Fraction
from importlib.util import find_spec

import z3

from submetric_checks.engines import cvc5_program
from submetric_checks.engines.evidence import BrokenTrialError, Undecided

# Z3 would keep Ctrl-C to itself, answer "unknown", and let the run go on.
z3.set_param("ctrl_c", False)

#: cvc5 gives up after this many steps, not after a time, so that reports are repeatable.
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
        found["cvc5"] = ask_cvc5(script, seconds)
    return found


def ask_cvc5(script: str, seconds: float) -> str:
    """In a process of its own, since no Python runs while cvc5 does, not even for Ctrl-C."""
    limits = [f"tlimit-per={_milliseconds(seconds)}", f"rlimit-per={_CVC5_STEPS}"]
    command = [sys.executable, "-P", cvc5_program.__file__, *limits]
    done = subprocess.run(command, input=script, capture_output=True, encoding="utf-8")
    if done.returncode:
        last_line = done.stderr.strip().rpartition("\n")[2]
        raise BrokenTrialError(f"cvc5 ended with status {done.returncode}: {last_line}")
    return done.stdout.split()[0]


def _milliseconds(seconds: float) -> int:
    return max(1, round(1000 * seconds))
