"""`check`, `show` and `list` on a user's own files, and the mistakes that users make in them."""

import sys
from pathlib import Path

import pytest
from own_files import MINE, report_of, submetric, varied, write

from submetric_checks.engines.checker import REGISTERED
from submetric_checks.suite.running import import_checkers

VERDICT = "return Verdict(halve(x) <= x)"
BY_A_LEMMA = varied(
    "return [Prove(theorem)]",
    """import z3
    from submetric_checks.lemmas.notation import NUMBERS, every, given
    from submetric_checks.lemmas.sums import total, total_is_at_most
    def summed():
        cost, n = z3.Const("cost", NUMBERS), z3.Int("n")
        small = every(n, lambda i: cost[i] <= 1)
        claim = given(n >= 0, small, then=total(cost, n) <= 2 * n)
        return prove(claim, by=[total_is_at_most(cost, 1, n)])
    return [Prove(theorem), Derive(summed, "any sum")]""",
)


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_file_gets_the_same_table_mutants_and_report_and_leaves_no_trace():
    write("mine.py", MINE)
    import_checkers()
    before = dict(REGISTERED), list(sys.meta_path)
    result = submetric("check", "mine.py", "ilvento.def-4", "--mutants")
    assert result.exit_code == 0
    assert "Your claims, in mine.py" in result.said
    assert "ok mine.half a half is smaller yours proved" in result.said
    assert "refuted adds a little" in result.said
    ours, mine = report_of("mine.py", "ilvento.def-4")["claims"]
    assert (ours.keys(), ours["file"], mine["file"]) == (mine.keys(), None, "mine.py")
    assert "mine.py, line 6" in submetric("show", "mine.py").said
    assert "inherits strict-submetric" in submetric("show", "mine.py", "half").said
    assert "mine.half" in submetric("list", "mine.py").said
    assert before == (REGISTERED, sys.meta_path)
    assert "mine" not in sys.modules
    assert sorted(path.name for path in Path().iterdir()) == ["mine.py", "report.json"]


def test_a_surviving_mutant_fails_the_run():
    write("mine.py", varied("x / 2 + 1 / 64", "x / 3"))
    result = submetric("check", "mine.py", "--mutants")
    assert (result.exit_code, "SURVIVED" in result.said) == (1, True)


@pytest.mark.parametrize(
    "name", ["test.py", "my claims.py", "v1.2.py", "MINE.PY", "a/fractions.py"]
)
def test_a_file_may_have_any_name_and_be_saved_on_windows(name):
    write(name, "\ufeff" + MINE.replace("\n", "\r\n"))
    assert submetric("check", name, "--mutants").exit_code == 0


def test_a_package_brings_its_modules_its_data_and_what_it_imports_from_beside_it():
    write("work/paper/__init__.py", "")
    write("work/paper/__main__.py", "raise SystemExit")
    write("work/paper/title.txt", "from a file")
    write("work/paper/code.py", "def halve(x):\n    import two\n    return x / 2 + 0 * two.TWO")
    write("work/two.py", "TWO = 2")
    write("work/unrelated.py", "raise SystemExit")
    title = "Path(__file__).with_name('title.txt').read_text()"
    imports = "from pathlib import Path\nfrom .code import halve"
    first = varied("def halve(x):\n    return x / 2", imports, '"a half is smaller"', title)
    write("work/paper/first.py", first)
    write("work/paper/second.py", varied("mine.half", "mine.b", "ilvento.def-4", "mine.half"))
    report = report_of("work/paper/", "--mutants")
    assert [(c["id"], c["ok"]) for c in report["claims"]] == [("mine.half", True), ("mine.b", True)]
    assert {"two.py", "unrelated.py"} & report["files"].keys() == {"two.py"}
    assert "from a file" in submetric("list", "work/paper/first.py").said
    assert "1 of 1 claim ok" in submetric("check", "work/paper", "mine.b").said


def test_a_proof_may_use_our_lemmas():
    write("mine.py", BY_A_LEMMA)
    (claim,) = report_of("mine.py")["claims"]
    assert [trial["evidence"] for trial in claim["clauses"][0]["trials"]] == ["proved", "proved"]


OURS = "from submetric_spec.ilvento.representatives import LEMMA_1\n"
BARRED = {
    "no checker": (MINE.partition("@checks")[0], "line 10: the clause is_smaller", "@checks(CLAIM"),
    "no mutant": (
        varied("@checks(HALF, ", "@checks(HALF)  # "),
        "line 14",
        "Write @checks(CLAIM, M",
    ),
    "misnamed checker": (
        varied("def is_smaller", "def less"),
        "line 14",
        "clauses are: is_smaller",
    ),
    "idle mutant": (varied("halve=Edit", "half=Edit"), "line 14", "which has halve"),
    "raises": (MINE + "1 / 0", "line 20: ZeroDivisionError", "Mend that line"),
    "exits": (MINE + "raise SystemExit(0)", "line 20: SystemExit", "Mend that line"),
    "syntax": (varied("(x):", "(x)"), "line 3: SyntaxError", "Mend that line"),
    "missing data": (MINE + "open('mine.txt')", "line 20: FileNotFound", "in your package"),
    "empty": ("", "line 1: it makes no claim", "Write `Claim("),
    "only our claim": (OURS, "line 1: it makes no claim", "Write `Claim("),
    "our id": (varied("mine.half", "Ilvento.Lemma-1"), "line 6", "shadow our ilvento.lemma-1"),
    "our short id": (varied("mine.half", "theorem-14"), "line 6", "such as mine.thm-14"),
    "a paper's prefix": (varied("mine.half", "ilvento.thm-99"), "line 6", "Start yours with"),
    "a path as id": (varied("mine.half", "../half"), "line 6", "cannot be an id"),
    "one id twice": (MINE + MINE.partition("@")[0], "line 25", "taken, at mine.py, line 6"),
    "our checker": (
        OURS + varied("checks(HALF", "checks(LEMMA_1", "def is_smaller", "def never_overestimates"),
        "line 15",
        "none can replace",
    ),
    "unknown use": (varied("ilvento.def-4", "ilvento.def4"), "line 6", "'ilvento.def-4'"),
    "no comma": (varied('x."),)', 'x."))'), "line 6", "Put a comma"),
    "a subject as text": (varied("Subject.CODE", "'code'"), "line 10", "Subject.CODE"),
}


@pytest.mark.parametrize(("text", "place", "remedy"), BARRED.values(), ids=BARRED)
def test_a_mistake_bars_the_run_with_its_line_and_its_remedy(text, place, remedy):
    write("mine.py", text)
    write("mine.txt", "")
    result = submetric("check", "mine.py", "lemma-1")
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"mine.py, {place}" in result.said
    assert remedy in result.said


JOINED = "`(a <= b) & (b <= c)`"
FAILED = {
    "and": (varied(VERDICT, "return Verdict(0 <= x and halve(x) <= x)"), 18, JOINED),
    "or": (varied(VERDICT, "ok = x > 1 or halve(x) <= x; return Verdict(ok)"), 18, JOINED),
    "not": (varied(VERDICT, "return Verdict(not halve(x) > x)"), 18, "negation(p)"),
    "a chain": (varied(VERDICT, f"given.assume(0 < x < 1); {VERDICT}"), 18, JOINED),
    "not, in Z3": (varied("total(cost, n) <= 2 * n", "not n == 5", text=BY_A_LEMMA), 25, "`~p`"),
    "and, in Z3": (varied("0, small,", "0 and small,", text=BY_A_LEMMA), 25, JOINED),
    "a float": (varied("return x / 2", "return float(x) / 2"), 4, "converts a number"),
    "a crash": (varied("return x / 2", "return y / 2"), 4, "NameError"),
    "no list": (varied("[Prove(theorem)]", "Prove(theorem)"), 14, "return [Prove(theorem)]"),
    "a trial of its own": (
        varied("[Prove(theorem)]", "[type('Mine', (Prove,), {'run': lambda *_: 0})(theorem)]"),
        14,
        "the kit's trials",
    ),
}


@pytest.mark.parametrize(("text", "line", "remedy"), FAILED.values(), ids=FAILED)
def test_a_mistake_in_a_trial_fails_it_with_its_line_and_its_remedy(text, line, remedy):
    write("mine.py", text)
    result = submetric("check", "mine.py")
    assert result.exit_code == 1
    assert f"is error: mine.py, line {line}: " in result.said
    assert remedy in result.said


def test_the_code_under_check_may_branch_with_and():
    code = "inside = 0 < x < 1 and not x == 1 / 2\n    return x / 2 if inside or x > 2 else 0"
    write(
        "mine.py",
        varied("return x / 2", code, VERDICT, f"if x > 0 and x < 2: pass\n        {VERDICT}"),
    )
    assert submetric("check", "mine.py").exit_code == 0


def test_a_file_cannot_replace_our_code(monkeypatch):
    from submetric.ilvento import representatives

    monkeypatch.setattr(representatives, "absolute", representatives.absolute)  # to restore it
    write("mine.py", f"{MINE}import {representatives.__name__} as r; r.absolute = abs")
    result = submetric("check", "mine.py", "lemma-1")
    assert (result.exit_code, "replaces our submetric.ilvento" in result.said) == (2, True)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("missing.py", "cannot read missing.py"),
        ("plain/", "neither a .py file nor a package"),
        ("mine.py plain/mine.py", "have one name"),
        ("mine.py empty.py", "empty.py, line 1: it makes no claim"),
        ("plain/shadow.py", "would shadow the module random"),
        ("big", "limit of 10 MB"),
        ("mine.py --json mine.py", "would overwrite"),
        ("mine.py --resume mine.py", "would overwrite"),
        ("mine.py --metric mine.csv", "--metric goes with no file"),
        ("mine.py --times", "needs --json"),
    ],
)
def test_bad_files_are_refused(words, message):
    for name in ("mine.py", "plain/mine.py", "big/__init__.py"):
        write(name, MINE)
    for name in ("empty.py", "plain/random.py"):
        write(name, "")
    write("plain/shadow.py", "import random")
    with open("big/data", "wb") as file:
        file.truncate(10**7)
    result = submetric("check", *words.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.said
    assert Path("mine.py").read_text() == MINE


def test_an_export_replaces_an_earlier_one_and_nothing_else():
    write("mine.py", MINE)
    write("proofs/notes.txt", "mine")
    for words in (["mine.py", "lemma-1"], ["mine.py"]):
        assert submetric("check", *words, "--smtlib", "proofs").exit_code == 0
    script = Path("proofs/mine.half/0001-is_smaller.smt2")
    names = {"notes.txt", "index.json", script.parent.name, script.name}
    assert {path.name for path in Path("proofs").rglob("*")} == names
    for changed in (script, Path("proofs/index.json")):
        changed.write_text("; my own")
        assert submetric("check", "mine.py", "--smtlib", "proofs").exit_code == 2
        assert changed.read_text() == "; my own"
