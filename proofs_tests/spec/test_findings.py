"""What we say of the papers' text: each cause once, graded, with its witness replayed."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from submetric_app.cli import phrases
from submetric_spec.catalogue import all_claims, all_findings, inherited_findings
from submetric_spec.claims import Claim, Clause, Erratum, Expected, Finding, Flaw, Grade, Subject

CLAIMS = all_claims()
ROOT = Path(__file__).parents[2]

GRADED = {
    "changes-result": {
        "real-query-count": "thm-2 lemma-13 thm-14",
        "far-after-subtracting": "cor-17.2",
        "dependent-examples": "def-22 lemma-24 assumption-2",
        "overlapping-bands": "lemma-24 lemma-25 thm-26 sec-7.2",
        "small-dilation": "remark-11",
    },
    "slip": {
        "vote-rounds-up": "def-10",
        "rounded-labels": "alg-2 thm-20",
        "order-iff": "def-13",
        "against-d": "def-13 cor-17.1 cor-17.2 cor-19.1 cor-19.2 lemma-25",
        "binary-insert": "alg-3 alg-5 alg-9 alg-10",
        "shared-midpoint": "alg-4 alg-5",
        "merge-loop": "alg-5",
        "threshold-count": "thm-20 thm-27",
        "swapped-labels": "alg-11",
        "smallest-gap": "assumption-2",
        "dropped-thresholds": "alg-12",
        "uniform-guess": "thm-2 thm-4",
        "sampled-elements": "thm-2",
    },
    "convention": {
        "zero-distance": "def-5",
        "ball-centres": "def-6",
        "exactly-alpha": "def-9 thm-16 cor-19.2",
        "top-gap": "def-17 lemma-11 assumption-1 assumption-2",
        "on-a-threshold": "def-18",
        "answer-range": "def-19",
    },
    "transcription": {
        "strict-submetric": "def-4",
        "one-representative": "cor-18.1 cor-5.1 cor-5.2",
    },
}


def test_each_finding_has_its_grade_and_its_claims():
    found = {grade: {} for grade in GRADED}
    for finding, claims in all_findings().items():
        assert {claim.paper for claim in claims} == {claims[0].paper}
        found[finding.grade][finding.id] = " ".join(c.id.partition(".")[2] for c in claims)
    assert found == GRADED
    assert sum(map(len, found.values())) == len(all_findings())  # no two share an id


def test_a_clause_replays_each_witness():
    for finding, claims in all_findings().items():
        replayed = {claim.finding_of(clause) for claim in claims for clause in claim.clauses}
        assert (finding in replayed) == (finding.witness is not None), finding.id


@pytest.mark.parametrize(
    ("claim_id", "reading", "word"),
    [
        ("ilvento.thm-2", "repaired", "changes a result"),
        ("ilvento.lemma-25", "repaired", "changes a result"),  # it has a slip too
        ("ilvento.alg-3", "repaired", "slip"),
        ("ilvento.def-4", "repaired", "transcription?"),
        ("ilvento.lemma-1", "as-printed", "holds"),
        ("ilvento.lemma-8", "as-printed", "holds"),
        ("ilvento.lemma-12", "as-printed", "holds on repairs"),
        ("ilvento.thm-19", "as-printed", "holds on repairs"),
        ("tsepenekas.thm-6", "as-printed", "holds"),
        ("tsepenekas.cor-12", "as-printed", "holds"),
        ("ext.ruler", "ours", "ours"),
    ],
)
def test_a_claim_is_marked_by_its_own_text_and_not_by_the_definitions_it_uses(
    claim_id, reading, word
):
    assert (CLAIMS[claim_id].reading, phrases.as_printed(CLAIMS[claim_id])) == (reading, word)


def test_what_a_theorem_inherits_is_still_shown():
    inherited = {finding.id for finding in inherited_findings(CLAIMS["ilvento.thm-19"])}
    assert {"top-gap", "vote-rounds-up", "rounded-labels"} <= inherited


def test_a_changed_bound_premise_or_algorithm_is_called_ours():
    assert "ours. The paper states O(max(1/alpha, log N))" in CLAIMS["ilvento.thm-2"].differs
    for name in "lemma-25", "thm-26", "sec-7.2":
        assert all(word in CLAIMS[f"ilvento.{name}"].differs for word in ("premise", "algorithm"))


@pytest.mark.parametrize("page", ["README.md", "docs/errata.md"])
def test_the_summaries_count_the_findings(page):
    text = " ".join((ROOT / page).read_text(encoding="utf-8").split())
    count = Counter(finding.grade for finding in all_findings())
    for phrase in (
        f"{count[Grade.CHANGES_RESULT]} change a result",
        f"{count[Grade.SLIP]} are slips",
        f"{count[Grade.CONVENTION]} are conventions",
        f"{count[Grade.TRANSCRIPTION]} may be",
    ):
        assert phrase in text


HOLDS = Clause("holds", Subject.CODE, "It holds.")
FAILS = Clause("fails", Subject.MODEL, "It holds as printed.", Expected.REFUTED)
ERRATUM = Erratum(Flaw.REFUTED, "printed", "witness", "repair", "survives")
SLIP = Finding("slip", Grade.SLIP, "A slip", "printed", "repair", "survives", "witness")
GRAVE = replace(SLIP, id="grave", grade=Grade.CHANGES_RESULT)


def claim_with(clauses, **more):
    return Claim("ext.x", None, None, "x", "X.", (), clauses, **more)


@pytest.mark.parametrize(
    ("clauses", "more", "message"),
    [
        ((FAILS,), {"erratum": ERRATUM}, "expected to hold"),
        ((HOLDS, FAILS), {}, "both an erratum and a refuted clause"),
        ((HOLDS,), {"erratum": ERRATUM}, "both an erratum and a refuted clause"),
        ((HOLDS, HOLDS), {}, "two clauses of one name"),
        ((HOLDS, FAILS), {"findings": (SLIP, GRAVE)}, "must name one of the claim's findings"),
        ((HOLDS, replace(FAILS, finding=GRAVE)), {"findings": (SLIP,)}, "must name one"),
        ((HOLDS, FAILS), {"findings": (GRAVE,)}, "`differs` must say how"),
    ],
)
def test_a_claim_cannot_be_repaired_in_silence(clauses, more, message):
    with pytest.raises(ValueError, match=message):
        claim_with(clauses, **more)


def test_an_erratum_and_a_finding_are_two_forms_of_one_thing():
    assert claim_with((HOLDS, FAILS), findings=(SLIP,)).erratum == ERRATUM
    stated = claim_with((HOLDS, FAILS), erratum=ERRATUM)
    assert (stated.erratum, stated.findings) == (ERRATUM, (replace(SLIP, id="ext.x", title="x"),))


def test_a_claims_paper_comes_from_its_id():
    rest = {"section": None, "title": "x", "statement": "X.", "code": (), "clauses": (HOLDS,)}
    assert "Ilvento" in Claim("ilvento.x", **rest).paper.citation
    assert "Tsepenekas" in Claim("tsepenekas.x", **rest).paper.citation
    assert Claim("ext.x", **rest).paper is Claim("ilvento.x", None, **rest).paper is None
    with pytest.raises(TypeError, match="needs these arguments: paper"):
        Claim("ilveto.x", **rest | {"section": "4.1"})
    assert Claim("mine.x", title="x", statement="X.", clauses=(HOLDS,)).paper is None
    with pytest.raises(TypeError, match="needs these arguments: section, statement"):
        Claim("ilvento.x", title="x", clauses=(HOLDS,))
