"""The parts of the manual's build that decide what a reader is told. `make docs` runs the whole."""

from dataclasses import replace

import pytest
from docutils import nodes
from sphinx import addnodes

from manual import entries, evidence, graphs, links, names, proved
from manual.markup import prose
from manual.typeset import typeset
from submetric_app.cli import phrases
from submetric_checks.engines.evidence import Evidence, Kind
from submetric_checks.suite.results import ClaimResult, ClauseResult
from submetric_spec.catalogue import all_claims

CLAIMS = all_claims()


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("is an alpha_T-submetric of D.", [r"\alpha _{T}", "D"]),
        ("a gamma-net for weight at least a, a pair", [r"\gamma", "a"]),
        ("1 - epsilon <= e^-epsilon", [r"1-\epsilon \le e^{-\epsilon }"]),
        ("k = ceil(1/alpha) - 1 queries", [r"k=\lceil 1/\alpha \rceil -1"]),
        ("the thresholds {0, 1/2}", [r"\{0,1/2\}"]),
        ("r's own group (our bound) has 3", ["r"]),
        ("at most |R| N lg N of them", [r"|R|\,N\operatorname{lg}N"]),
        ("the arbiter answers -1, and else 0", ["-1"]),
        (
            "(1) f(u) on (mid + 1, e). Read <=, not O()",
            ["f(u)", r"(\mathrm{mid}+1,e)", r"\le", "O"],
        ),
        ("p + p' and D'_r", ["p+p'", "D'_{r}"]),
    ],
)
def test_formulas_are_found_and_words_left_alone(text, formulas):
    assert [tex for _, tex in typeset(text) if tex] == formulas


def texts_of(claim):
    yield from (claim.statement, claim.note or "", claim.differs or "", claim.obstacle or "")
    for clause in claim.clauses:
        yield from (clause.sentence, clause.unchecked or "")
    for finding in claim.findings:
        yield from phrases.parts(finding).values()


def test_no_character_of_any_claim_is_lost_and_every_formula_is_balanced():
    for claim in CLAIMS.values():
        for text in texts_of(claim):
            pieces = prose(text, claim)
            shown = (p.rawsource if isinstance(p, nodes.math) else p.astext() for p in pieces)
            assert "".join(shown) == text.replace("`", "")
            for formula in (p.astext() for p in pieces if isinstance(p, nodes.math)):
                groups = formula.replace(r"\{", "").replace(r"\}", "")
                assert groups.count("{") == groups.count("}"), formula
                assert formula.count("|") % 2 == 0, formula


def test_a_number_links_to_the_claim_of_the_same_paper():
    def targets(claim_id):
        pieces = prose("By Theorems 2 and 99, line 3 and Corollary 10.1.", CLAIMS[claim_id])
        return [piece["reftarget"] for piece in pieces if isinstance(piece, addnodes.pending_xref)]

    assert targets("ilvento.lemma-1") == ["ilvento.thm-2", "ilvento.cor-10.1"]
    assert targets("tsepenekas.thm-6") == ["tsepenekas.thm-2"]


def test_only_a_printed_number_is_shown_as_one():
    assert names.number(CLAIMS["ilvento.cor-10.1"]) == "Corollary 10.1"
    assert names.number(CLAIMS["tsepenekas.def-model"]) is None


def test_the_list_of_proofs_holds_only_whole_statements_with_no_argued_step(monkeypatch):
    def result(claim_id, kind, unchecked=None):
        clause = replace(CLAIMS[claim_id].clauses[0], unchecked=unchecked)
        claim = replace(CLAIMS[claim_id], clauses=(clause,), obstacle="Too hard.")
        return ClaimResult(claim, [ClauseResult(clause, [Evidence(kind, "", "")])])

    run = {
        found.claim.id: found
        for found in (
            result("ilvento.lemma-1", Kind.PROVED),
            result("ilvento.lemma-3", Kind.PROVED, "Some induction."),
            result("ilvento.thm-21", Kind.PROVED_UP_TO),
        )
    }
    for module in (entries, proved):
        monkeypatch.setattr(module, "results", lambda: run)
    monkeypatch.setattr(proved, "numbered_results", lambda: [r.claim for r in run.values()])
    (count,), (done,), (argued, bounded) = (
        [node.astext() for node in proved.PARTS[part]()] for part in ("count", "results", "left")
    )
    assert "1 of the papers' 3 results" in count
    assert "0 of their 1 theorems" in count
    assert "Lemma 1" in done
    assert "Too hard." not in done
    assert "Some induction." in argued
    assert "Too hard." in bounded
    assert "proved-up-to With any legal arbiter" in bounded


def test_the_graph_drops_only_arrows_that_others_imply():
    def reached(claim_id, step):
        used = step(CLAIMS[claim_id])
        return set(used).union(*(reached(other, step) for other in used))

    claim_id = "ilvento.thm-15"
    assert reached(claim_id, graphs.direct_uses) == reached(claim_id, lambda claim: claim.uses)
    assert any(len(graphs.direct_uses(claim)) < len(claim.uses) for claim in CLAIMS.values())


@pytest.mark.parametrize(
    ("html", "fault"),
    [
        ('<a href="../b.html#ilvento.thm-2">, <a href="https://arxiv.org">, <a href="#">', None),
        ('<a href="../c.html">', "broken link to ../c.html"),
        ('<svg><a xlink:href="../b.html#ilvento.thm-3">', "broken link"),
        ('<img src="b.html">', "broken link"),
        ('<script src="https://example.org/x.js"></script>', "from the network"),
    ],
)
def test_a_broken_link_is_a_fault(tmp_path, html, fault):
    (tmp_path / "claims").mkdir()
    (tmp_path / "claims" / "a.html").write_text(html)
    (tmp_path / "b.html").write_text('<section id="ilvento.thm-2">')
    found = list(links.faults(tmp_path, {"ilvento.thm-2": "b"}))
    assert [fault in message for message in found] == [True] * bool(fault)


def test_a_claim_without_an_entry_is_a_fault(tmp_path):
    (tmp_path / "b.html").write_text('<section id="ilvento-thm-2">')
    assert list(links.faults(tmp_path, {"ilvento.thm-2": "b"})) == [
        "ilvento.thm-2 has no entry in b"
    ]


@pytest.mark.parametrize(
    "layer", ["spec/submetric_spec", "reference/submetric", "checks/submetric_checks"]
)
def test_any_edit_to_the_source_outdates_the_kept_run(tmp_path, layer):
    file = tmp_path / layer / "ilvento" / "nets.py"
    file.parent.mkdir(parents=True)
    file.write_text("a < b")
    before = evidence.fingerprint(tmp_path)
    assert evidence.fingerprint(tmp_path) == before
    file.write_text("a > b")
    assert evidence.fingerprint(tmp_path) != before


def test_a_result_that_is_no_pass_is_not_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(evidence, "_FOLDER", tmp_path)
    clause = CLAIMS["ilvento.lemma-1"].clauses[0]
    for kind, files in (Kind.INCONCLUSIVE, 0), (Kind.PROVED, 1):
        result = ClauseResult(clause, [Evidence(kind, "", "")])
        monkeypatch.setattr(evidence, "run_clause", lambda *_, result=result, **__: result)
        assert evidence.run_and_keep("ilvento.lemma-1", clause.name) is result
        assert len(list(tmp_path.iterdir())) == files
