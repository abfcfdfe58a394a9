"""An interrupted run resumes from the clauses that it finished, and from nothing else."""

from pathlib import Path

import pytest
from own_files import MINE, report_of, submetric, varied, write

from submetric_checks.suite import provenance, scheduling

RUN = "mine.py", "ilvento.def-4", "--mutants", "--resume", "progress"


@pytest.fixture
def ran(tmp_path, monkeypatch):
    """The claims of the clauses that are run after Ctrl-C has stopped a run at its last."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "elsewhere")
    write("elsewhere/my_library.py", "")
    write("helper.py", "")
    write("mine.py", MINE + "def unused():\n    import helper, my_library\n")
    write("last.py", varied("mine.half", "mine.last"))
    run_whole, claims = scheduling._run_whole, []

    def spy(clause, task, mutants):
        if task.claim_id == "mine.last" and "stopped" not in vars(spy):
            spy.stopped = True
            raise KeyboardInterrupt
        claims.append(task.claim_id)
        return run_whole(clause, task, mutants)

    monkeypatch.setattr(scheduling, "_run_whole", spy)
    assert submetric("check", *RUN, "last.py").exit_code == 130
    claims.clear()
    return claims


def test_it_gives_the_report_of_a_whole_run_and_then_forgets_its_results(ran):
    resumed = report_of(*RUN, "last.py")
    assert ran == ["mine.last"]
    assert not Path("progress").exists()
    whole = report_of(*RUN, "last.py")
    assert (resumed.pop("reused_clauses"), whole.pop("reused_clauses")) == (len(ran) - 2, 0)
    assert resumed == whole


def test_a_line_that_is_cut_short_or_edited_is_run_again(ran):
    text = Path("progress").read_text().replace('"no-counterexample"', '"proved"', 1)
    Path("progress").write_text(text[:-9])
    result = submetric("check", *RUN, "last.py")
    assert ran == ["ilvento.def-4", "mine.half", "mine.last"]
    assert "from an interrupted run" in result.stdout.splitlines()[-1]


@pytest.mark.parametrize(
    "what", ["mine.py", "helper.py", "elsewhere/my_library.py", "source", "z3"]
)
def test_nothing_is_reused_after_a_change(ran, what, monkeypatch):
    if what.endswith(".py"):
        write(what, Path(what).read_text() + "\nCHANGED = True")
    else:
        monkeypatch.setitem(provenance._versions(), what, "another")
    result = submetric("check", *RUN, "last.py")
    assert "Starting again from nothing" in result.stderr
    assert (ran[0], "interrupted" in result.stdout) == ("ilvento.def-4", False)


def test_other_options_and_other_files_are_refused_and_nothing_is_lost(ran):
    kept = Path("progress").read_bytes()
    for more in (["--seed", 1], ["--profile", "deep"], ["--timeout", 9], ["lemma-1"]):
        result = submetric("check", *RUN, "last.py", *more)
        assert (result.exit_code, "is from a run with another" in result.said) == (2, True)
    assert submetric("check", *[w for w in RUN if w != "--mutants"], "last.py").exit_code == 2
    assert "is no file of --resume" in submetric("check", "lemma-1", "--resume", "last.py").said
    assert (Path("progress").read_bytes(), ran) == (kept, [])
