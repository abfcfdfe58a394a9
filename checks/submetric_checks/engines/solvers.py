"""Z3, and cvc5 where it is installed, spoken to in SMT-LIB.

Text is several times faster than Z3's Python objects, and it is what a proof has to carry anyway.
"""

import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from importlib.util import find_spec

import z3

from submetric_checks.engines import cvc5_program
from submetric_checks.engines.evidence import BrokenTrialError, Undecided
from submetric_checks.engines.settings import Settings

# Z3 would keep Ctrl-C to itself, answer "unknown", and let the run go on.
z3.set_param("ctrl_c", False)

#: A solver gives up on a question after this many of its own steps, so that a slow machine gets the
#: same answers. Z3 has a limit for quick and one for deep. That in seconds is only an outer guard.
_Z3_STEPS, _CVC5_STEPS = (100_000_000, 2_000_000_000), 300_000
_NEVER = 2**32 - 1  # Z3's word for no time limit
_LONGEST_WAIT = 10**6  # seconds; the system refuses a much longer one
_UNKNOWN = "Z3 answered 'unknown'"

#: Z3 does not simplify between a push and a pop. With this many if-then-elses, starting anew pays.
_MANY_CASES = 100
_AFRESH = "(check-sat-using (then simplify propagate-values solve-eqs elim-term-ite smt))"

#: Most linear questions take less time than starting a timer does, so these get few steps instead.
_LINEAR_STEPS = 3_000_000

_SIZE = r"(\d+\.0|\(/ \d+\.0 \d+\.0\))"
#: A product whose first factor is no constant, or a quotient of anything but two whole numbers.
_MAY_BE_NONLINEAR = re.compile(rf"\(\* (?!{_SIZE}|\(- {_SIZE}\))|\(/ (?!\d+\.0 \d)")


class Session:
    """One Z3 solver in a context of its own, so that no earlier trial can change its models."""

    def __init__(self, settings: Settings, is_linear: bool = False) -> None:
        self._context, steps = z3.Context(), settings.pick(*_Z3_STEPS)
        if is_linear:
            self.send("(set-logic QF_LRA)")
            steps = min(steps, _LINEAR_STEPS)
        else:
            self.send(f"(set-option :timeout {_milliseconds(settings.seconds)})")
            z3.set_param("timeout", _NEVER)  # Z3 made it the default of later contexts too
        self.send(f"(set-option :reproducible-resource-limit {steps})")

    def send(self, commands: str) -> str:
        try:
            return str(z3.Z3_eval_smtlib2_string(self._context.ref(), commands))
        except z3.Z3Exception as error:
            if re.search("canceled|resource limit", str(error)):  # a limit ran out before a check
                raise Undecided(_UNKNOWN) from None
            raise


class Stack:
    """A stack of assertions about reals, and what Z3 can tell of them.

    Z3 is about twice as fast if it is told that the arithmetic is linear. So we tell it that, and
    start again without it at the first formula that may not be linear, or that Z3 finds hard.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings, self._is_linear = settings, True
        self._session = Session(settings, is_linear=True)
        self._levels = [""]  # the commands that built each
        self._unsent = self._popped = ""

    def declare(self, symbol: str) -> None:
        """Until the present level is popped."""
        self._levels[-1] += (command := f"(declare-const {symbol} Real)")
        self._unsent += command

    def push(self, formula: str) -> None:
        self._levels.append(level := f"(push)(assert {formula})")
        z3_still_has_it = (self._unsent, self._popped) == ("(pop)", level)
        self._unsent = "" if z3_still_has_it else self._unsent + level

    def pop(self) -> None:
        self._popped = self._levels.pop()
        self._unsent += "(pop)"

    def is_satisfiable(self, formula: str) -> bool:
        self.push(formula)
        try:
            return self._ask("(check-sat)")
        finally:
            self.pop()

    def model(self, formula: str, terms: Sequence[str]) -> dict[str, Fraction | bool] | None:
        """The values of `terms` at one point where `formula` is true, if there is one."""
        check = _AFRESH if formula.count("(ite ") > _MANY_CASES else "(check-sat)"
        self.push(formula)
        try:
            if not self._ask(check):
                return None
            evaluate = "".join(f"(eval {term} :completion true)" for term in terms)
            tokens = iter(re.findall(r"[()]|[^\s()]+", self._session.send(evaluate)))
            return {term: _value(tokens) for term in terms}
        finally:
            self.pop()

    def _ask(self, question: str) -> bool:
        unsent, self._unsent = self._unsent, ""
        if self._is_linear:
            if not _MAY_BE_NONLINEAR.search(commands := unsent + question):
                with suppress(Undecided):
                    return _decided(self._session.send(commands))
            self._session, self._is_linear = Session(self._settings), False
            unsent = "".join(self._levels)
        return _decided(self._session.send(unsent + question))


def _decided(reply: str) -> bool:
    if reply.strip() not in ("sat", "unsat"):
        raise Undecided(_UNKNOWN)
    return reply.strip() == "sat"


_number = lru_cache(maxsize=4096)(Fraction)


def _value(tokens: Iterator[str]) -> Fraction | bool:
    token = next(tokens)
    if token != "(":
        return token == "true" if token in ("true", "false") else _number(token)
    operator = next(tokens)
    if operator not in ("-", "/"):
        raise Undecided("Z3's model is irrational, so it cannot be replayed on fractions")
    first = Fraction(_value(tokens))
    value = -first if operator == "-" else first / _value(tokens)
    next(tokens)
    return value


def answers(script: str, settings: Settings) -> dict[str, str]:
    """Each installed solver's answer to a script: sat, unsat or unknown."""
    found = {"Z3": Session(settings).send(script).strip()}
    if find_spec("cvc5"):
        found["cvc5"] = ask_cvc5(script, settings.seconds)
    return found


def ask_cvc5(script: str, seconds: float) -> str:
    """In a process of its own, since no Python runs while cvc5 does, not even for Ctrl-C."""
    limits = [f"tlimit-per={_milliseconds(seconds)}", f"rlimit-per={_CVC5_STEPS}"]
    constant_arrays = "arrays-exp=true"
    command = [sys.executable, "-P", cvc5_program.__file__, constant_arrays, *limits]
    wait = min(seconds, _LONGEST_WAIT)  # cvc5 can overrun its own limits
    try:
        done = subprocess.run(
            command, input=script, capture_output=True, encoding="utf-8", timeout=wait
        )
    except subprocess.TimeoutExpired:
        return "unknown"
    if done.returncode:
        last_line = done.stderr.strip().rpartition("\n")[2]
        raise BrokenTrialError(f"cvc5 ended with status {done.returncode}: {last_line}")
    return done.stdout.split()[0]


def _milliseconds(seconds: float) -> int:
    return max(1, round(1000 * seconds))
