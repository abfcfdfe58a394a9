"""What Sphinx calls: the pages that are written for it, their directives, and the last checks."""

import shutil
from itertools import groupby
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from manual import api, entries, graphs, links, names, overviews, pictures, proved, sources
from manual.evidence import results
from manual.markup import cross_reference, link, unsearched
from submetric_app.cli import phrases
from submetric_spec.catalogue import all_claims, all_findings
from submetric_spec.claims import Claim, Grade

_LOG = logging.getLogger(__name__)
_STAR = "A star marks a statement with a step that no machine checked. See :doc:`/evidence`."


def _of(prefix: str) -> list[Claim]:
    return [claim for claim in all_claims().values() if names.prefix(claim) == prefix]


class _Directive(SphinxDirective):
    optional_arguments, final_argument_whitespace = 1, True

    @property
    def words(self) -> list[str]:
        return "".join(self.arguments).split()


class _Entry(_Directive):
    def run(self) -> list[nodes.Node]:
        claim = all_claims()[self.words[0]]
        self.env.domains.standard_domain.note_object("claim", claim.id, claim.id)
        return [entries.entry(claim)]


class _Section(_Directive):
    """The graph and the statements of the claims in this page's section of a paper."""

    def run(self) -> list[nodes.Node]:
        here = [c for c in all_claims().values() if names.section_page(c) == self.env.docname]
        drawn = graphs.graph(here) if any(claim.uses for claim in here) else []
        return [unsearched(*drawn, *map(entries.summary, here))]


class _Graph(_Directive):
    def run(self) -> list[nodes.Node]:
        return [unsearched(*graphs.graph(_of(self.words[0])))]


class _Index(_Directive):
    def run(self) -> list[nodes.Node]:
        return [unsearched(overviews.index(_of(self.words[0])))]


class _Finder(_Directive):
    def run(self) -> list[nodes.Node]:
        return [unsearched(overviews.finder(_of(self.words[0]), later="later" in self.words))]


class _Errata(_Directive):
    def run(self) -> list[nodes.Node]:
        sections = [*overviews.errata(Grade(self.words[0]))]
        for anchor in (section["ids"][0] for section in sections):
            self.env.domains.standard_domain.note_object("finding", anchor, anchor)
        return [*sections]


class _Proved(_Directive):
    def run(self) -> list[nodes.Node]:
        return [unsearched(*proved.PARTS[self.words[0]]())]


class _Commands(_Directive):
    def run(self) -> list[nodes.Node]:
        return [*overviews.commands()]


class _Picture(_Directive):
    def run(self) -> list[nodes.Node]:
        return [pictures.figure(getattr(pictures, self.words[0]))]


def _titled(title: str, body: str, rule: str = "=") -> str:
    return f"{title}\n{rule * len(title)}\n\n{body}\n\n"


def _section_page(title: str, claims: list[Claim]) -> str:
    listed = "".join(f"   {names.heading(claim)} </{names.page(claim)}>\n" for claim in claims)
    return _titled(title, f".. claim-section::\n\n.. toctree::\n   :hidden:\n\n{listed}")


def _claim_pages() -> dict[str, str]:
    pages = {names.page(c): f".. claim-entry:: {c.id}\n" for c in all_claims().values()}
    for prefix, grouped in groupby(all_claims().values(), names.prefix):
        claims = list(grouped)
        first = claims[0]
        if first.paper is None:
            pages[names.section_page(first)] = _section_page(names.author(first), claims)
            continue
        listed = ""
        for page, in_section in groupby(claims, names.section_page):
            here = list(in_section)
            short = phrases.section(here[0]).removeprefix("Section ").replace(":", "", 1)
            pages[page] = _section_page(f"{names.author(first)}, {short}", here)
            listed += f"   {short} </{page}>\n"
        later = f"In the NeurIPS version:\n\n.. claim-finder:: {prefix} later\n\n"
        pages[f"claims/{prefix}"] = (
            _titled(names.author(first), f"`{first.paper.citation} <{first.paper.url}>`__")
            + f".. claim-finder:: {prefix}\n\n"
            + later * bool(first.paper.later_version)
            + _titled("Section by section", f".. toctree::\n   :maxdepth: 1\n\n{listed}", "-")
            + _titled("What uses what", f".. claim-graph:: {prefix}", "-")
            + _titled("Index", f"{_STAR}\n\n.. claim-index:: {prefix}", "-")
        )
    return pages


def _write_pages(app: Sphinx) -> None:
    for result in results().values():
        for problem in (problem for clause in result.clauses for problem in clause.problems):
            _LOG.warning("%s fails its check: %s", result.claim.id, problem)
    for folder in ("api", "claims"):
        shutil.rmtree(app.srcdir / folder, ignore_errors=True)
        (app.srcdir / folder).mkdir()
    for page, text in {**_claim_pages(), **api.pages()}.items():
        (app.srcdir / f"{page}.rst").write_text(text, encoding="utf-8")
    pictures.draw_all(Path(app.srcdir, "pictures"))


def _link_names(app: Sphinx, page: nodes.document) -> None:
    """Code in running text becomes a link if it is a claim's id or a public name."""
    is_handwritten = not app.env.docname.startswith(("api/", "claims/"))
    for literal in list(page.findall(nodes.literal)):
        text = literal.astext()
        if isinstance(literal.parent, nodes.paragraph) and is_handwritten:
            if text in all_claims():
                literal.replace_self(link(all_claims()[text], literal.deepcopy()))
            elif dotted := api.by_bare_name().get(text):
                literal.replace_self(cross_reference("py", "obj", dotted, literal.deepcopy()))


def _trim_examples(app: Sphinx, page: nodes.document) -> None:
    """doctest needs a blank line before the closing fence, and a reader does not."""
    for block in page.findall(nodes.literal_block):
        block.rawsource = block.astext().rstrip()
        block[:] = [nodes.Text(block.rawsource)]


def _check_site(app: Sphinx, error: Exception | None) -> None:
    claims = all_claims().values()
    wanted = {claim.id: names.page(claim) for claim in claims}
    wanted |= {finding.id: "errata" for finding in all_findings()}
    for fault in () if error else links.faults(Path(app.outdir), wanted):
        _LOG.warning(fault)


def setup(app: Sphinx) -> None:
    app.add_crossref_type("claim", "claim")
    app.add_crossref_type("finding", "finding")
    for name, directive in {
        "claim-entry": _Entry,
        "claim-section": _Section,
        "claim-graph": _Graph,
        "claim-index": _Index,
        "claim-finder": _Finder,
        "errata": _Errata,
        "proved": _Proved,
        "commands": _Commands,
        "picture": _Picture,
    }.items():
        app.add_directive(name, directive)
    app.config.linkcode_resolve = sources.address_for_api
    app.connect("builder-inited", _write_pages)
    app.connect("autodoc-process-docstring", api.link_docstring)
    app.connect("autodoc-skip-member", api.is_foreign)
    app.connect("doctree-read", _link_names)
    app.connect("doctree-read", _trim_examples)
    app.connect("html-collect-pages", sources.pages)
    app.connect("build-finished", _check_site, priority=900)  # after MathJax has been copied
