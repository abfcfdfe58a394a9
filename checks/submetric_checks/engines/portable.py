"""A script in the form that both solvers read. It is satisfiable just if the original is.

Z3 has two things that cvc5 refuses. An array that is indexed by arrays is here indexed by a
datatype that wraps one. A constant array here comes from a function, which an axiom defines.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

#: An S-expression: a word, or a tuple of them.
_Tree: TypeAlias = Any

_START = "(set-logic ALL)\n"


def portable(script: str) -> str:
    """For the kernel's scripts, whose own names all end in an underscore and a number.

    >>> print(portable(f"{_START}(assert (select ((as const (Array Int Bool)) false) 0))"), end="")
    (set-logic ALL)
    (declare-fun constant0 (Bool) (Array Int Bool))
    (assert (forall ((v Bool) (i Int)) (= (select (constant0 v) i) v)))
    (assert (select (constant0 false) 0))
    """
    if "(as const " not in script and "(Array (Array " not in script:
        return script
    comment, _, body = script.partition(_START)
    commands = _trees(iter(re.findall(r"[()]|[^\s()]+", body)))
    sorts = [command for command in commands if command[0] == "declare-sort"]
    rewriter = _Rewriter()
    rest = [rewriter.command(command) for command in commands if command not in sorts]
    return comment + _START + "".join(f"{_text(c)}\n" for c in [*sorts, *rewriter.added, *rest])


class _Rewriter:
    def __init__(self) -> None:
        self.added: list[_Tree] = []
        self._returns: dict[str, _Tree] = {}
        self._wrappers: dict[_Tree, int] = {}
        self._constants: dict[_Tree, str] = {}

    def command(self, command: _Tree) -> _Tree:
        match command:
            case ("declare-fun", name, takes, returns):
                self._returns[name] = returns
                return "declare-fun", name, (*map(self._sort, takes),), self._sort(returns)
            case ("assert", formula):
                return "assert", self._term(formula, self._returns)[0]
        return command

    def _term(self, term: _Tree, sorts: Mapping[str, _Tree]) -> tuple[_Tree, _Tree]:
        """The new term, and the old one's sort, which may be None unless it is an array."""
        match term:
            case str():
                return term, sorts.get(term)
            case ("forall" | "exists" as word, bound, body):
                inner = self._term(body, {**sorts, **dict(bound)})[0]
                return (word, tuple((name, self._sort(sort)) for name, sort in bound), inner), None
            case (("as", "const", sort), value):
                return (self._constant(sort), self._term(value, sorts)[0]), sort
        parts, of = zip(*(self._term(part, sorts) for part in term), strict=True)
        if term[0] not in ("select", "store"):
            return parts, of[2] if term[0] == "ite" else of[0]
        index = (f"wrap{self._wrapper(of[2])}", parts[2]) if _is_array(of[2]) else parts[2]
        return (*parts[:2], index, *parts[3:]), of[1] if term[0] == "store" else of[1][2]

    def _sort(self, sort: _Tree) -> _Tree:
        if not _is_array(sort):
            return sort
        index = f"Wrapped{self._wrapper(sort[1])}" if _is_array(sort[1]) else sort[1]
        return "Array", index, self._sort(sort[2])

    def _wrapper(self, sort: _Tree) -> int:
        if sort not in self._wrappers:
            inner = self._sort(sort)
            n = self._wrappers[sort] = len(self._wrappers)
            self.added.append(
                f"(declare-datatype Wrapped{n} ((wrap{n} (unwrap{n} {_text(inner)}))))"
            )
        return self._wrappers[sort]

    def _constant(self, sort: _Tree) -> str:
        if sort not in self._constants:
            name = self._constants[sort] = f"constant{len(self._constants)}"
            _, index, value = array = self._sort(sort)
            definition = "=", ("select", (name, "v"), "i"), "v"
            self.added.append(("declare-fun", name, (value,), array))
            self.added.append(("assert", ("forall", (("v", value), ("i", index)), definition)))
        return self._constants[sort]


def _is_array(sort: _Tree) -> bool:
    return isinstance(sort, tuple)


def _trees(tokens: Iterator[str]) -> tuple[_Tree, ...]:
    """Up to the next closing bracket that has no opening one."""
    found = []
    while (token := next(tokens, ")")) != ")":
        found.append(_trees(tokens) if token == "(" else token)
    return tuple(found)


def _text(tree: _Tree) -> str:
    return tree if isinstance(tree, str) else f"({' '.join(map(_text, tree))})"
