"""Small pieces of a page. Text from the spec and from runs is never parsed as markup."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from docutils import nodes
from sphinx import addnodes

from manual import names
from manual.typeset import breakable, typeset
from submetric_spec.catalogue import all_claims
from submetric_spec.claims import Claim

Inline: TypeAlias = str | nodes.Node

_NUMBER = r"\d+(?:\.\d+)?"
_SPECIAL = re.compile(
    rf"""(?P<kind>Definition|Assumption|Algorithm|Theorem|Lemma|Corollar(?:y|ie)|Proposition
        |Observation|Remark|[Ss]ection|[Ll]ine|[Ff]ootnote|[Ss]tep|Figure)s?
        \ (?P<numbers>{_NUMBER}(?:(?:,\ |\ and\ |\ to\ |\ or\ ){_NUMBER})*)(?![\d/]|\ alpha)
    | (?P<id>\b(?:ilvento|tsepenekas|ext)\.[\w.-]*\w)
    | `(?P<quoted>[^`]+)`
    | (?P<name>\b(?!(?:alpha|delta|epsilon)_)[a-z]{{2,}}(?:_[a-z\d]+)+\b)""",
    re.VERBOSE,
)


def prose(text: str, about: Claim) -> list[nodes.Node]:
    """A claim's text, with its formulas typeset and the paper's numbers linked."""
    result: list[nodes.Node] = []
    position = 0
    for match in _SPECIAL.finditer(text):
        result += _typeset(text[position : match.start()])
        position = match.end()
        if match["kind"]:
            result += _numbered(match, about)
        elif match["id"]:
            result.append(link(all_claims()[match["id"]], match["id"]))
        else:
            result.append(code(match["quoted"] or match["name"]))
    return result + _typeset(text[position:])


def _typeset(text: str) -> list[nodes.Node]:
    result: list[nodes.Node] = []
    for piece, tex in typeset(text):
        if tex:
            first, *rest = breakable(tex)
            result += [nodes.math(piece, first), *(nodes.math("", part) for part in rest)]
        else:
            result.append(nodes.Text(piece))
    return result


def _numbered(match: re.Match[str], about: Claim) -> Iterator[nodes.Node]:
    kinds = {name[:6]: kind for kind, name in names.KINDS.items() if kind != "sec"}
    stem = f"{names.prefix(about)}.{kinds.get(match['kind'][:6])}-"
    lead = match[0].removesuffix(match["numbers"])
    for index, piece in enumerate(re.split(f"({_NUMBER})", match["numbers"])[1:]):
        target, label = all_claims().get(stem + piece), piece if index else lead + piece
        yield link(target, label) if target and target is not about else nodes.Text(label)


def code(text: str) -> nodes.literal:
    return nodes.literal(text, text)


def link(claim: Claim, label: Inline | None = None) -> nodes.Element:
    """A link to the claim's entry. If there is none, the build warns."""
    return cross_reference("std", "claim", claim.id, label or names.short(claim))


def cross_reference(domain: str, kind: str, target: str, label: Inline) -> nodes.Element:
    options = {"refdomain": domain, "reftype": kind, "reftarget": target, "refwarn": True}
    return addnodes.pending_xref("", span(label), refexplicit=True, **options)


def badge(text: str, term: str, style: str = "") -> nodes.Element:
    """A coloured word that links to its meaning, which a glossary gives under `term`."""
    classes = ["badge", *(style or term).split()[:1]]
    return cross_reference("std", "term", term, span(text, classes=classes))


def hyperlink(address: str, label: Inline) -> nodes.reference:
    return nodes.reference("", "", *_nodes([label]), refuri=address)


def span(*parts: Inline, classes: Sequence[str] = ()) -> nodes.inline:
    return nodes.inline("", "", *_nodes(parts), classes=list(classes))


def strong(*parts: Inline) -> nodes.strong:
    return nodes.strong("", "", *_nodes(parts))


def paragraph(*parts: Inline, classes: Sequence[str] = ()) -> nodes.paragraph:
    return nodes.paragraph("", "", *_nodes(parts), classes=list(classes))


def separated(parts: Iterable[Inline], separator: str = ", ") -> list[Inline]:
    return [piece for part in parts for piece in (separator, part)][1:]


def bullets(items: Iterable[Sequence[nodes.Node]]) -> nodes.bullet_list:
    return nodes.bullet_list("", *(nodes.list_item("", *item) for item in items))


def fields(rows: Iterable[tuple[str, Sequence[Inline]]]) -> nodes.container:
    """Labelled lines, without those that are empty."""
    lines = (paragraph(strong(label), span(*parts)) for label, parts in rows if parts)
    return nodes.container("", *lines, classes=["fields"])


def folded(summary: str, *content: nodes.Node) -> list[nodes.Node]:
    before = [_raw("<details><summary>"), span(summary), _raw("</summary>")]
    return [nodes.container("", *before, *content, _raw("</details>"))]


def table(headings: Sequence[str], rows: Iterable[Sequence[Inline]]) -> nodes.table:
    def row(cells: Sequence[Inline]) -> nodes.row:
        return nodes.row("", *(nodes.entry("", paragraph(cell)) for cell in cells))

    columns = (nodes.colspec(colwidth=1) for _ in headings)
    head, body = nodes.thead("", row(headings)), nodes.tbody("", *map(row, rows))
    return nodes.table("", nodes.tgroup("", *columns, head, body, cols=len(headings)))


def section(anchor: str, title: str, *content: nodes.Node) -> nodes.section:
    return nodes.section("", nodes.title("", title), *content, ids=[anchor])


def unsearched(*content: nodes.Node) -> nodes.container:
    """For what only repeats an entry, so that a search finds the entry itself."""
    return nodes.container("", *content, classes=["no-search"])


def _raw(html: str) -> nodes.raw:
    return nodes.raw("", html, format="html")


def _nodes(parts: Iterable[Inline]) -> Iterator[nodes.Node]:
    return (part if isinstance(part, nodes.Node) else nodes.Text(part) for part in parts)
