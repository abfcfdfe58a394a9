"""Finding the formulas in a claim's plain text, and writing them in TeX.

The spec holds one text, which reads well in a terminal, so the manual's mathematics cannot drift
from it. A formula is a run of symbols, numbers, operators and brackets that hold nothing else.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

_GREEK = "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|mu|pi|rho|sigma|omega|Omega"
_PRIME = r"(?:'(?!s\b))?"
_TOKEN = re.compile(
    rf"""(?P<function>\b(?:ln|lg|log2|log|Pr)\b | \b(?:min|max|exp|floor|ceil)(?=\())
    | (?P<symbol>(?<![A-Za-z_'])(?:{_GREEK}|OPT|mid|[A-Za-z]){_PRIME}
        (?:_(?:max|\d+|[A-Za-z]))?(?!\w))
    | (?P<word>[A-Za-z][\w']* | 's\b | (?<!\S)\(\d\)(?=\ ) | \(\))
    | (?P<number>\d+(?:,\d{{3}}(?!\d))*(?:\.\d+)? | \.\.\.)
    | (?P<operator><= | >= | != | [+/^=<>] | (?<![\w)'|])-)
    | (?P<bar>\|) | (?P<space>\ ) | (?P<other>.)""",
    re.VERBOSE | re.DOTALL,
)
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_ROUNDING = {"floor": (r"\lfloor ", r"\rfloor "), "ceil": (r"\lceil ", r"\rceil ")}
_TEX = {
    "<=": r"\le ",
    ">=": r"\ge ",
    "!=": r"\ne ",
    "...": r"\dots ",
    "{": r"\{",
    "}": r"\}",
    "lg": r"\operatorname{lg}",
    "log2": r"\log_2 ",
}
_BREAK_OR_NESTING = re.compile(r"(?P<operator>\\(?:le|ge|ne) |[=<>+,]|(?<![(\[])-)|\\.|[{}|]")
#: "a" is the article, unless one of these follows it.
_AFTER_THE_VARIABLE_A = re.compile(r"[,.;)\]/^]|$| (?:[-+=<>]|and b\b|x\b|than\b|is\b)")


@dataclass(frozen=True)
class _Atom:
    kind: str
    text: str
    tex: str

    @property
    def is_mathematics(self) -> bool:
        return self.kind not in ("word", "other")


def typeset(text: str) -> Iterator[tuple[str, str | None]]:
    r"""The text in pieces, each with its TeX if it is a formula.

    >>> for piece, tex in typeset("It is a (p - (1 - a)^2, c)-nontrivial D'_r, for all 3."):
    ...     print(repr(piece), tex)
    'It is a ' None
    '(p - (1 - a)^2, c)' (p-(1-a)^{2},c)
    '-nontrivial ' None
    "D'_r" D'_{r}
    ', for all 3.' None
    """
    pieces = _formulas(_bracketed(list(_atoms(text))))
    for is_plain, members in groupby(pieces, lambda piece: piece[1] is None):
        run = list(members)
        yield from [("".join(piece for piece, _ in run), None)] if is_plain else run


def breakable(tex: str) -> list[str]:
    r"""A formula in parts between which a line may break, since MathJax never breaks one itself.

    A part ends with an operator or a comma that is outside all braces and bars.

    >>> breakable(r"|a-b|\le -e^{1-x}+f(u,v)")
    ['|a-b|\\le {}', '-e^{1-x}+{}', 'f(u,{}', 'v)']
    """
    parts, start, depth, in_bars = [], 0, 0, False
    for match in _BREAK_OR_NESTING.finditer(tex):
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        in_bars ^= match[0] == "|"
        is_inside = start < match.start() and match.end() < len(tex)
        if match["operator"] and is_inside and depth == 0 and not in_bars:
            parts.append(tex[start : match.end()] + "{}")  # the braces keep its spacing
            start = match.end()
    return [*parts, tex[start:]]


def _atoms(text: str) -> Iterator[_Atom]:
    for match in _TOKEN.finditer(text):
        kind, token = str(match.lastgroup), match[0]
        if token in ("a", "A", "I") and not _AFTER_THE_VARIABLE_A.match(text, match.end()):
            kind = (
                "symbol" if re.search(r"[-+=<>/] ?$|(?<!\S)\|$", text[: match.start()]) else "word"
            )
        yield _Atom(kind, token, _tex(kind, token))


def _tex(kind: str, token: str) -> str:
    if token in _TEX:
        return _TEX[token]
    if kind == "function":
        return rf"\{token} "
    if kind == "symbol":
        name = re.sub(rf"^({_GREEK})", r"\\\1 ", token)
        name = re.sub("OPT|mid", r"\\mathrm{\g<0>}", name)
        return re.sub(r"_(\w+)", r"_{\1}", name).replace("{max}", r"{\max}")
    return token.replace(",", "{,}") if kind == "number" else token


def _bracketed(atoms: Sequence[_Atom]) -> list[_Atom]:
    """With each pair of brackets that holds only mathematics folded into one atom."""
    done: list[_Atom] = []
    opened: list[int] = []
    for atom in atoms:
        if atom.text in _CLOSING:
            opened.append(len(done))
        elif opened and atom.text == _CLOSING[done[opened[-1]].text]:
            start = opened.pop()
            inside = done[start + 1 :]
            if inside and all(part.is_mathematics or part.text == "," for part in inside):
                left, right = done[start].tex, atom.tex
                if start and done[start - 1].text in _ROUNDING:
                    start -= 1
                    left, right = _ROUNDING[done[start].text]
                text = "".join(part.text for part in done[start:]) + atom.text
                done[start:] = [_Atom("group", text, left + _joined(inside) + right)]
                continue
        done.append(atom)
    return done


def _formulas(atoms: Sequence[_Atom]) -> Iterator[tuple[str, str | None]]:
    for is_mathematics, members in groupby(atoms, lambda atom: atom.is_mathematics):
        run = list(members)
        solid = [
            index
            for index, atom in enumerate(run)
            if is_mathematics and atom.kind not in ("space", "operator")
        ]
        solid = solid or [n for n, atom in enumerate(run) if atom.text in ("<", "<=", ">", ">=")]
        first, end = (solid[0], solid[-1] + 1) if solid else (0, 0)
        first -= first > 0 and run[first - 1].text == "-"
        is_formula = any(atom.kind not in ("number", "space") for atom in run[first:end])
        if not is_formula:
            first = end = 0
        for part, is_tex in ((run[:first], False), (run[first:end], True), (run[end:], False)):
            if part:
                yield "".join(atom.text for atom in part), _joined(part).strip() if is_tex else None


def _joined(atoms: Sequence[_Atom]) -> str:
    tex, exponents = "", 0
    for index, atom in enumerate(atoms):
        if atom.kind == "space":
            beside = atoms[max(0, index - 1) : index + 2]
            is_product = all(a.kind not in ("operator", "function", "other") for a in beside)
            tex += r"\," if is_product else ""
        elif atom.text == "^":
            tex, exponents = tex + "^{", exponents + 1
        else:
            tex += atom.tex
            if atom.kind != "operator":
                tex, exponents = tex + "}" * exponents, 0
    return tex + "}" * exponents
