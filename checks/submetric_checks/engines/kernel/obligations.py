"""Writing Z3's terms as standard SMT-LIB, and solving that text.

Z3's own printer can confuse a bound variable with a constant of the same name, and its names depend
on what ran before. Here a symbol is named by its order of appearance in the one obligation.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache

import z3

from submetric_checks.engines.evidence import BrokenTrialError, Undecided

# Z3 would keep Ctrl-C to itself, answer "unknown", and let the run go on.
z3.set_param("ctrl_c", False)

#: Z3 gives up after this many steps, not after a time, so that every machine gets the same result.
STEPS = 2_000_000

#: The outer guard on one obligation, in seconds. It is far above what `STEPS` takes.
seconds: ContextVar[float] = ContextVar("seconds", default=300.0)

_OPERATORS = {
    getattr(z3, f"Z3_OP_{kind}"): text
    for kind, text in re.findall(
        r"(\w+):(\S+)",
        "TRUE:true FALSE:false EQ:= DISTINCT:distinct ITE:ite AND:and OR:or XOR:xor NOT:not "
        "IMPLIES:=> LE:<= GE:>= LT:< GT:> ADD:+ SUB:- UMINUS:- MUL:* DIV:/ IDIV:div MOD:mod "
        "TO_REAL:to_real TO_INT:to_int IS_INT:is_int SELECT:select STORE:store",
    )
}
_OF_NOTHING = {"and": "true", "or": "false", "+": None, "*": None}
_MARK = re.compile(r"\{\d+\}")

# Z3 reuses the id of a term that is freed, so these keep alive all that they have an id for.
_NAMED: dict[str, z3.FuncDeclRef | z3.SortRef] = {}
_WRITTEN: dict[tuple[int, int], tuple[z3.ExprRef, str]] = {}


@dataclass(frozen=True)
class Obligation:
    """A script whose answer is `unsat`. It needs nothing else, in Z3 or in cvc5."""

    name: str
    smtlib: str


def symbols(term: z3.ExprRef) -> dict[int, z3.FuncDeclRef]:
    """The free constants and functions, by id. A term that the kernel cannot read is refused."""
    return {int(m[1:-1]): _NAMED[m] for m in _marks(_text(term, 0)) if _is_a_function(m)}


def plain_name(symbol: z3.FuncDeclRef | z3.SortRef) -> str:
    """Its name, without the number that makes a fresh name fresh."""
    return str(symbol.name()).partition("!")[0]


def script(assertions: Sequence[z3.BoolRef]) -> str:
    """A script that asks whether the assertions can all be true."""
    body = "".join(f"(assert {_text(assertion, 0)})\n" for assertion in assertions)
    functions = "".join(map(_declaration, filter(_is_a_function, _marks(body))))
    named = _marks(functions + body)
    sorts = "".join(_declaration(mark) for mark in named if not _is_a_function(mark))
    names, used = {}, Counter[str]()
    for mark in named:
        used[stem := _stem(mark)] += 1
        names[mark] = f"{stem}_{used[stem]}"
    text = f"(set-logic ALL)\n{sorts}{functions}{body}(check-sat)\n"
    return _MARK.sub(lambda mark: names[mark[0]], text)


def answer(smtlib: str, steps: int = STEPS) -> str:
    """Z3's answer, in a context of its own: sat, unsat or unknown."""
    return _answer(smtlib, steps, max(1, round(1000 * seconds.get())))


@cache
def _answer(smtlib: str, steps: int, milliseconds: int) -> str:
    context = z3.Context()
    solver = z3.SimpleSolver(ctx=context)
    solver.set(rlimit=steps, timeout=milliseconds)
    solver.from_string(smtlib)
    return str(solver.check())


def discharge(name: str, goal: z3.BoolRef, known: Sequence[z3.BoolRef], steps: int) -> Obligation:
    """Show that the goal follows from what is known, or raise `Undecided`."""
    smtlib = script([*known, z3.Not(goal)])
    if (reply := answer(smtlib, steps)) != "unsat":
        why = "it does not follow from the facts given" if reply == "sat" else "Z3 gave up"
        raise Undecided(f"{name} is not proved, since {why}. The obligation is:\n{smtlib}")
    return Obligation(name, smtlib)


def _mark(symbol: z3.FuncDeclRef | z3.SortRef) -> str:
    _NAMED[mark := f"{{{symbol.get_id()}}}"] = symbol
    return mark


def _marks(text: str) -> list[str]:
    return list(dict.fromkeys(_MARK.findall(text)))


def _is_a_function(mark: str) -> bool:
    return isinstance(_NAMED[mark], z3.FuncDeclRef)


@cache
def _stem(mark: str) -> str:
    return re.sub(r"^(?![A-Za-z])|[^A-Za-z0-9]", "_", plain_name(_NAMED[mark]))


@cache
def _declaration(mark: str) -> str:
    symbol = _NAMED[mark]
    if isinstance(symbol, z3.SortRef):
        return f"(declare-sort {mark} 0)\n"
    takes = " ".join(_sort(symbol.domain(i)) for i in range(symbol.arity()))
    return f"(declare-fun {mark} ({takes}) {_sort(symbol.range())})\n"


def _sort(sort: z3.SortRef) -> str:
    kind = sort.kind()
    if kind in (z3.Z3_BOOL_SORT, z3.Z3_INT_SORT, z3.Z3_REAL_SORT):
        return str(sort.name())
    if kind == z3.Z3_UNINTERPRETED_SORT:
        return _mark(sort)
    if kind == z3.Z3_ARRAY_SORT and z3.Z3_get_array_arity(sort.ctx_ref(), sort.ast) == 1:
        return f"(Array {_sort(sort.domain())} {_sort(sort.range())})"
    raise BrokenTrialError(f"the kernel does not know the sort {sort}")


def _text(term: z3.ExprRef, depth: int) -> str:
    """The term under `depth` bound variables, with a mark in place of each free symbol."""
    if not isinstance(term, z3.ExprRef) or term.ctx is not z3.main_ctx():
        raise BrokenTrialError(f"the kernel needs a term of Z3's main context, not {term!r}")
    if (key := (term.get_id(), depth)) not in _WRITTEN:
        _WRITTEN[key] = term, _write(term, depth)
    return _WRITTEN[key][1]


def _write(term: z3.ExprRef, depth: int) -> str:
    if isinstance(term, z3.QuantifierRef):
        return _quantified(term, depth)
    if isinstance(term, z3.IntNumRef | z3.RatNumRef):
        digits = term.as_string()
        parts = [part + ".0" * term.is_real() for part in digits.lstrip("-").split("/")]
        size = parts[0] if len(parts) == 1 else f"(/ {' '.join(parts)})"
        return f"(- {size})" if digits.startswith("-") else size
    if z3.is_var(term):
        if (index := z3.get_var_index(term)) >= depth:
            raise BrokenTrialError("a bound variable has left its quantifier")
        return f"?{depth - 1 - index}"
    symbol, parts = term.decl(), [_text(child, depth) for child in term.children()]
    if (kind := symbol.kind()) == z3.Z3_OP_UNINTERPRETED:
        head = _mark(symbol)
    elif kind == z3.Z3_OP_CONST_ARRAY:
        head = f"(as const {_sort(term.sort())})"
    elif kind in _OPERATORS:
        head = _OPERATORS[kind]
        if head in _OF_NOTHING and len(parts) < 2:  # SMT-LIB wants two operands
            return parts[0] if parts else str(_OF_NOTHING[head])
    else:
        raise BrokenTrialError(f"the kernel does not know the operator {symbol}")
    return f"({head} {' '.join(parts)})" if parts else head


def _quantified(term: z3.QuantifierRef, depth: int) -> str:
    if term.is_lambda():
        raise BrokenTrialError("SMT-LIB has no lambda; use `tabulate`")
    inner = depth + term.num_vars()
    bound = " ".join(f"(?{depth + i} {_sort(term.var_sort(i))})" for i in range(term.num_vars()))
    body = _text(term.body(), inner)
    patterns = "".join(
        f" :pattern ({' '.join(_text(part, inner) for part in term.pattern(i).children())})"
        for i in range(term.num_patterns())
    )
    word = "forall" if term.is_forall() else "exists"
    return f"({word} ({bound}) {f'(! {body}{patterns})' if patterns else body})"
