"""The guide to a claim of one's own, followed from its first line to its last."""

import json
import re
import shlex
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

from test_examples import ROOT, assert_shows
from typer.testing import CliRunner

from submetric_app.cli.app import app
from submetric_checks import kit
from submetric_checks.engines.solvers import ask_cvc5

GUIDE = (ROOT / "docs/guides/own-claims.md").read_text(encoding="utf-8")


def side(diff, sign):
    return "".join(line[1:] for line in diff.splitlines(keepends=True) if line[0] in (" ", sign))


def test_a_false_conjecture_is_repaired_and_then_proved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mine, statuses = Path("mine.py"), []
    for language, block in re.findall(r"(?ms)^```(\S+)[^\n]*\n(.*?)^```", GUIDE):
        if language == "{code-block}":
            mine.write_text(block.partition("\n\n")[2])
        elif language == "diff":
            assert mine.read_text().count(side(block, "-")) == 1
            mine.write_text(mine.read_text().replace(side(block, "-"), side(block, "+")))
        else:
            for line, shown in (part.split("\n", 1) for part in re.split(r"(?m)^\$ ", block)[1:]):
                result = CliRunner().invoke(app, [*shlex.split(line)[1:], "--jobs", "1"])
                assert_shows(shown, result.stdout)
                statuses.append(result.exit_code)
    assert statuses == [1, 0, 0, 0]

    report, index = (json.loads(Path(f).read_text()) for f in ("report.json", "proofs/index.json"))
    (claim,) = report["claims"]
    assert (claim["file"], claim["proved_for_all_sizes"]) == ("mine.py", True)
    assert report["files"] == index["files"] == {"mine.py": sha256(mine.read_bytes()).hexdigest()}
    assert len(index["obligations"]) == claim["clauses"][0]["trials"][1]["obligations"] > 1
    assert [proof["trial"] for proof in index["proofs_without_scripts"]] == [0]
    for entry in index["obligations"]:
        file = Path("proofs", entry["file"])
        z3 = Path(sys.executable).with_name("z3")
        assert subprocess.check_output([z3, file], text=True) == "unsat\n"
        assert ask_cvc5(file.read_text(), 60) in ("unsat", "unknown")


def test_the_reference_names_all_of_the_kit():
    page = (ROOT / "docs/reference/own-claims.md").read_text(encoding="utf-8")
    assert set(kit.__all__) <= set(re.findall(r"`(\w+)[`(]", page))
