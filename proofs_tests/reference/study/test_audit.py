"""`submetric study audit`, as a user runs it. The verdicts themselves are the claim ext.audit."""

import json
import re
import shlex
import shutil
from html.parser import HTMLParser
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from submetric import families
from submetric.ruler import PairBounds, Ruler
from submetric.study import People, Study
from submetric.study.audit import audit_scores
from submetric.study.audit_evidence import Evidence, gather
from submetric_app.cli.app import app
from submetric_app.reports.audit import PairsReport
from submetric_app.reports.occasion import Input, Occasion

IDS = ["007", "NA", "Zoë", '<b x="y">', *(f"p{number}" for number in range(12))]
TRUTH = families.plane(len(IDS), np.random.default_rng(0)).matrix()
FAIR = dict(zip(IDS, TRUTH[0].tolist(), strict=True))  # each gap to the first is its distance
UNFAIR = {person: float(place % 2) for place, person in enumerate(IDS)}


def make_study(path, ids=IDS, cell="1"):
    people = People(["<i>note"], {person: [cell] for person in ids}, id_column="applicant")
    return Study.create(path, people)


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    study = make_study(tmp_path_factory.mktemp("audit") / "s.study", cell="<script>x()</script>")
    study.simulate(TRUTH, 200)
    return study.path


@pytest.fixture(autouse=True)
def _folder(simulated, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(simulated, "s.study")


def write(scores, row="{},{}", header="applicant,score"):
    rows = [row.format(person, score) for person, score in scores.items()]
    Path("scores.csv").write_text("\n".join([header, *rows]), encoding="utf-8")


def audit(*options, study="s.study", html=False):
    words = ["study", "audit", study, "--scores", "scores.csv", *options]
    words += ["--column", "score"] * ("--column" not in options)
    return CliRunner().invoke(app, words + ["--no-html"] * (not html), catch_exceptions=False)


def findings(*options, **more):
    result = audit("--json", "out.json", *options, **more)
    assert result.exit_code in (0, 1), result.output
    found = json.loads(Path("out.json").read_text(encoding="utf-8"))
    assert result.exit_code == bool(found["violations"])
    return found


def said(result):
    return " ".join(result.stdout.split())


def test_a_fair_model_passes_and_every_pair_is_counted():
    write(FAIR)
    found = findings()
    assert (found["format"], found["violations"], found["risk"]) == (1, [], None)
    assert found["cleared"] > 0
    assert found["cleared"] + found["undetermined"] == 16 * 15 / 2
    assert "simulated, so this is a rehearsal" in said(audit())


def test_the_violations_are_the_pairs_past_their_upper_bound():
    write(UNFAIR)
    bounds, before = Study.open("s.study").ruler().bounds(), Path("s.study").read_bytes()
    for lipschitz in (1, 2.5):
        wanted = [
            {"a": a, "b": b}
            for a, b in combinations(IDS, 2)
            if abs(UNFAIR[a] - UNFAIR[b]) > lipschitz * bounds.upper(a, b) + 1e-9
        ]
        assert findings("--lipschitz", str(lipschitz))["violations"] == wanted != []
    assert findings("--tolerance", "1")["cleared"] == 120
    assert Path("s.study").read_bytes() == before


def test_the_cited_answers_alone_prove_each_violation():
    write(UNFAIR)
    stored = {answer.number: answer for answer, _ in Study.open("s.study").history()}
    worst = findings()["worst"]
    assert len(worst) == 20
    for violation in worst:
        alone = Ruler(IDS, budget=200)
        for number in violation["answers"]:
            alone.record(stored[number].question, stored[number].value)
        assert alone.bounds().upper(violation["a"], violation["b"]) < violation["gap"]
    printed = said(audit())
    for answer in map(stored.get, worst[0]["answers"]):
        cited = (
            f"answer {answer.number} {answer.sentence(repr)} by 'simulation', {answer.time[:10]}"
        )
        assert cited in printed


def test_a_long_list_of_violations_is_whole():
    ids = [str(number) for number in range(210)]
    make_study("empty.study", ids)
    write({person: int(person) % 2 for person in ids})
    listed = findings("--lipschitz", "0.5", study="empty.study")["violations"]
    assert len({(pair["a"], pair["b"]) for pair in listed}) == len(listed) == 105 * 105
    printed = said(audit("--lipschitz", "0.5", study="empty.study"))
    assert "no answers yet" in printed
    assert "No two people are more than 1 apart" in printed


@pytest.mark.parametrize(
    ("header", "row", "spell"),
    [
        ("applicant;score", "{};{}", lambda score: f"{score:.2f}".replace(".", ",")),
        ("applicant,score", '{},"{}"', lambda score: f"{score:.2f}".replace(".", ",")),
        ("Scores\n\nother\tSCORE\tApplicant", "x\t{1}\t{0}", lambda score: f"{score:e}"),
        ("applicant,score", "{},{}", lambda score: f"{score:.0%}"),
    ],
)
def test_scores_are_read_as_they_are_saved(header, row, spell):
    scores = {person: 7 * place % 16 * 6 / 100 for place, person in enumerate(IDS)}
    write(scores)
    plain = findings()
    write({person: spell(scores[person]) for person in reversed(IDS)}, row, header)
    assert findings() | {"inputs": plain["inputs"]} == plain


def test_the_id_column_can_have_another_name():
    write(FAIR, header="key,score")
    assert "no column 'applicant'" in audit().stderr
    assert audit("--id", "key").exit_code == 0


def test_every_fault_in_the_scores_is_named_at_once():
    scores = FAIR | {"7": 0.5, "p1": "", "p2": "nan", "p3": 1.01, "p4": -0.1, "p5": "high"}
    del scores["007"]
    write(scores)
    result = audit("--json", "out.json", html=True)
    assert (result.exit_code, result.stdout) == (2, "")
    for words in (
        "lacks 1 of the study's 16 ids: '007'",
        "not in the study: '7'",
        "leading zeros",
        "missing: 'p1' in row 6",
        "not a number: 'nan' for 'p2' in row 7, 'high' for 'p5'",
        "out of range: '1.01' for 'p3' in row 8, '-0.1' for 'p4'",
    ):
        assert words in result.stderr
    assert sorted(path.name for path in Path().iterdir()) == ["s.study", "scores.csv"]


def test_scores_on_another_scale_are_rescaled_and_the_outputs_say_so():
    write(UNFAIR)
    plain = findings()
    write({person: 300 + 512 * score for person, score in UNFAIR.items()})
    assert "--score-range LOW HIGH" in audit().stderr
    scaled = findings("--score-range", "300", "812")
    assert (plain["rescaled_from"], scaled["rescaled_from"]) == (None, [300, 812])
    assert scaled["violations"] == plain["violations"] != []
    result = audit("--score-range", "300", "812", "--html", "out.html", html=True)
    for text in (said(result), Path("out.html").read_text(encoding="utf-8")):
        assert "scores rescaled from 300 to 812" in text


def test_a_repeated_id_is_named():
    write(FAIR, header="applicant,score\np3,0.5")
    assert "'p3' is in rows 2 and 10" in audit().stderr


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--lipschitz 0", "above 0"),
        ("--lipschitz nan", "above 0"),
        ("--tolerance -1", "from 0 to 1"),
        ("--score-range 850 300", "the lower first"),
        ("--score-range 0 inf", "finite"),
        ("--risk 1", "below 1"),
        ("--column applicant", "holds the ids"),
        ("--column chance", "no column 'chance'"),
        ("--json s.study", "overwrite"),
        ("--json scores.csv", "overwrite"),
        ("--html s.study", "overwrite"),
        ("--html scores.csv", "overwrite"),
        ("--json out --html out", "overwrite"),
        ("--html nowhere/out.html", "no folder"),
        ("--html out.html --no-html", "give one"),
    ],
)
def test_bad_options_are_refused_and_change_nothing(options, words):
    write(FAIR)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = audit(*options.split(), html=True)
    assert result.exit_code == 2
    assert words in result.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


class Report(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.texts = set(), [], []
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


def test_the_report_stands_alone_keeps_text_and_replaces_no_file_unasked():
    write({person: float(person == IDS[3]) for person in IDS})
    Path("s-audit.html").write_text("earlier")
    assert "The report is s-audit-2.html" in audit(html=True).stdout
    assert Path("s-audit.html").read_text() == "earlier"
    report = Report("s-audit-2.html")
    assert {IDS[3], "<i>note", "<script>x()</script>"} <= set(report.texts)
    assert not {"script", "i"} & report.tags
    assert [address[:22] for address in report.addresses] == ["data:,", "data:image/png;base64,"]


def test_a_persons_answers_give_probable_verdicts_and_their_name_stays_text():
    study = make_study("two.study", ["a", "b\x1b[2J"])
    assert study.submit(study.prompt().token, 0.1, "reviewer\x1b[2J")
    write({"a": 0, "b\x1b[2J": 1})
    found = findings(study="two.study")
    assert (found["simulated"], found["risk"], len(found["violations"])) == (False, 0.05, 1)
    printed = said(audit(study="two.study"))
    assert r"are 0.1 apart by 'reviewer\x1b[2J'" in printed
    assert "probable" in printed
    assert "rehearsal" not in printed


def test_the_risk_is_shared_among_all_the_intervals():
    study = make_study("noisy.study")
    study.simulate(TRUTH, 300, flip=0.05, noise=0.03)
    bounds = gather(study, 0.2).bounds
    intervals = len(bounds.representatives) * (len(IDS) - 1)
    assert np.array_equal(bounds.matrices(), study.ruler().bounds(0.2 / intervals).matrices())
    write(UNFAIR)
    strict, loose = (findings("--risk", risk, study="noisy.study") for risk in ("1e-6", "0.5"))
    assert strict["undetermined"] > loose["undetermined"]
    assert loose["contradictions"] == len(study.ruler().contradictions()) > 0


def in_words(audit, evidence, scores):
    inputs = dict.fromkeys(["study", "scores"], Input("a file", "0"))
    return PairsReport(audit, evidence, scores, Occasion(["score"], inputs)).in_words()


def test_contradictions_are_shown_and_decide_no_pair_between_its_bounds():
    intervals = {"r": {"a": (0.1, 0.1), "b": (0.1, 0.1)}, "a": {"b": (0.6, 0.6)}}
    bounds, scores = PairBounds("rab", intervals), {"r": 0.2, "a": 0.0, "b": 0.4}
    evidence = Evidence(bounds, None, "", 3, False, 1, lambda a, b: [])
    done = audit_scores(bounds, scores)
    assert (done.cleared, done.violated, done.undetermined, done.contradictory) == (0, 2, 1, 1)
    warnings = " ".join(in_words(done, evidence, scores).warnings)
    assert "so none is proved" in warnings
    assert "For 1 pair the bounds contradict each other" in warnings


def test_a_pair_between_contradictory_bounds_does_not_fail_the_audit(monkeypatch):
    bounds = PairBounds("ab", {"a": {"b": (0.6, 0.6)}, "b": {"a": (0.1, 0.1)}})
    evidence = Evidence(bounds, None, "", 2, False, 1, lambda a, b: [])
    monkeypatch.setattr("submetric_app.cli.study.judging.gather", lambda *_: evidence)
    make_study("two.study", "ab")
    write({"a": 0, "b": 0.3})
    found = findings(study="two.study")
    assert (found["contradictory"], found["violations"]) == (1, [])


@pytest.mark.parametrize(
    ("score", "counts", "conclusion"),
    [
        (0.25, "300", "Every pair is cleared: the model treats similar people alike."),
        (
            0.5,
            "210",
            "No violation was found: 66.7 % of pairs are cleared, and 1 pair undetermined.",
        ),
        (0.75, "111", "1 violation: the model treats some similar people differently."),
    ],
)
def test_one_pair_decides_the_conclusion(score, counts, conclusion):
    bounds = PairBounds("rab", {"r": {"a": (0.25, 0.5), "b": (0.875, 1)}})
    scores = {"r": 0, "a": score, "b": 0.25}
    evidence = Evidence(bounds, None, "", 2, False, 0, lambda a, b: [])
    report = in_words(audit_scores(bounds, scores), evidence, scores)
    assert [row[:2] for row in report.tiles] == list(
        zip(("cleared", "undetermined", "violations"), counts, strict=True)
    )
    assert report.headline == conclusion


def test_too_few_answers_get_another_headline_than_a_fair_model():
    write(FAIR)
    make_study("empty.study")
    assert "Too few answers to judge the model" in said(audit(study="empty.study"))
    assert "No violation was found" in said(audit())


@pytest.mark.parametrize(
    ("scores", "options", "verdict", "status"),
    [
        (UNFAIR, [], "fail", 1),
        (UNFAIR, ["--margin", "1"], "pass", 0),
        (dict.fromkeys(IDS, 0.5), [], "pass", 0),
        (FAIR, [], "inconclusive", 3),
    ],
)
def test_a_limit_gives_a_verdict(scores, options, verdict, status):
    write(scores)
    result = audit("--max-unfair", "0.001", "--json", "out.json", *options)
    found = json.loads(Path("out.json").read_text())
    assert (found["verdict"], result.exit_code) == (verdict, status)
    assert found["unfair_share"]["low"] == len(found["violations"]) / 120
    assert found["unfair_share"]["high"] == 1 - found["cleared"] / 120
    assert ("What would settle it" in result.stdout) == (verdict == "inconclusive")


def test_no_model_passes_without_answers():
    write(dict.fromkeys(IDS, 0.5))
    make_study("empty.study")
    assert audit("--max-unfair", "0.5", study="empty.study").exit_code == 3


def test_the_report_says_which_violations_it_shows_and_hides_nothing_from_a_printer():
    write(UNFAIR)
    count = len(findings("--html", "out.html", html=True)["violations"])
    page = Path("out.html").read_text(encoding="utf-8")
    assert f"the worst 20 of the {count} violations. They are ranked by" in page
    assert "<details" not in page


def test_the_plot_tallies_each_pair_where_it_lies():
    bounds = PairBounds("ab", {"a": {"b": (0.125, 0.375)}})
    tally = audit_scores(bounds, {"a": 0, "b": 1}).tally
    assert np.argwhere(tally).tolist() == [[0, 2, 99, 12], [1, 2, 99, 37]]


@pytest.mark.parametrize(
    ("scores", "words"), [({"a": 0}, "nothing for 'b'"), ({"a": 0, "b": np.nan}, "score of 'b'")]
)
def test_the_library_refuses_bad_scores(scores, words):
    with pytest.raises(ValueError, match=words):
        audit_scores(PairBounds("ab", {}), scores)


def test_the_demonstration_can_be_repeated_from_what_it_shows_and_never_overwrites():
    result = CliRunner().invoke(app, ["study", "demo", "my demo", "--method", "ruler"])
    assert result.exit_code == 0, result.output
    fair, unfair = re.findall(r"(?m)^  violations +([\d,]+)", result.stdout)
    assert fair == "0" != unfair
    last = re.findall(r"(?m)^\$ submetric (.*)", result.stdout)[-1]
    again = CliRunner().invoke(app, shlex.split(last))
    assert again.exit_code == 1
    assert again.stdout in result.stdout
    assert "submetric study serve 'my demo/loans.study'" in result.stdout
    before = {path: path.read_bytes() for path in Path("my demo").iterdir()}
    assert CliRunner().invoke(app, ["study", "demo", "my demo"]).exit_code == 2
    assert {path: path.read_bytes() for path in Path("my demo").iterdir()} == before
