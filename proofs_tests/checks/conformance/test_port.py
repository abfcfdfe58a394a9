"""The manual's JavaScript port passes `conform`, as do its legal variants, and its faults fail."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest
from typer.testing import CliRunner

from submetric_app.cli.app import app

PORT = Path(__file__).parents[3] / "docs" / "port" / "port.js"
SOURCE = PORT.read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def _node():
    if not shutil.which("node"):
        (pytest.fail if "CI" in os.environ else pytest.skip)("node is not installed")


def passage(first, last):
    """The port's text from `first` to the next `last`, with both."""
    start = SOURCE.index(first)
    return SOURCE[start : SOURCE.index(last, start) + len(last)]


def conform(folder, *arguments):
    report = folder / "report.json"
    # No fault here hangs, and a busy machine must not make one seem to.
    words = ["conform", "--timeout", 120, "--json", report, *arguments]
    result = CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)
    return result, json.loads(report.read_text(encoding="utf-8"))["tasks"]


def judge_edited(folder, task, old, new):
    assert SOURCE.count(old) == 1, f"the port must hold this exactly once: {old}"
    assert new != old
    copy = folder / PORT.name
    copy.write_text(SOURCE.replace(old, new), encoding="utf-8")
    result, [judged] = conform(folder, "--task", f"ilvento.{task}", "--", "node", copy)
    return result, judged


INSERTION = passage("let low = 1;", "ordering.splice(low, 0, x);")
COMPARISON = '(await ask("triplet", r, x, ordering[mid])) === 1'
HALFWAY = "Math.floor((low + high) / 2)"
MIDPOINT = passage("high = ordering.length;", HALFWAY)
SPLITTING = passage("const last = ordering.length - 1;", "await split(0, last);")
GROUPING = passage("let low = 0;", "groups.splice(low, 0, [x]);")
JOINING = "if (answer === -1) return groups[mid].push(x);"
LEADERS_DISTANCE = 'await ask("real", r, group[0])'
WINNER = "scores.indexOf(Math.max(...scores))"

PRINTED_SEARCH = """
    let [b, e] = [0, ordering.length];
    while (b !== e) {
      const mid = Math.floor((ordering.length - 1) / 2);
      if (await ask("triplet", r, x, ordering[mid])) e = mid;
      else b = mid;
    }
    ordering.splice((await ask("triplet", r, x, ordering[b])) ? b - 1 : b + 1, 0, x);
"""
PRINTED_INSERTION = """
    let [b, e] = [0, ordering.length - 1];
    while (b !== e) {
      const mid = Math.floor((b + e) / 2);
      if (await ask("triplet", r, x, ordering[mid])) e = mid;
      else b = mid + 1;
    }
    ordering.splice((await ask("triplet", r, x, ordering[b])) ? b - 1 : b + 1, 0, x);
"""
# Only midpoints are asked afresh, so that the fault is the recursion and not a repeated end.
PRINTED_SPLIT = """
    await (async function inclusive(i, j, bottom, top) {
      if (top - bottom <= alpha) return ordering.slice(i, j + 1).map((u) => (labels[u] = bottom));
      const mid = Math.floor((i + j) / 2);
      const middle = await ask("real", ordering[mid], ordering[0]);
      await inclusive(i, mid, bottom, middle);
      await inclusive(mid, j, middle, top);
    })(0, ordering.length - 1, await distance(0), await distance(ordering.length - 1));
"""
PRINTED_GROUPING = """
    let [b, e] = [0, groups.length];
    for (;;) {
      const mid = b === e ? b : Math.floor((groups.length - 1) / 2);
      const answer = await ask("triplet", r, x, groups[mid][0]);
      if (answer === -1) return groups[mid].push(x);
      if (b === e) return groups.splice(answer ? b - 1 : b + 1, 0, [x]);
      if (answer) e = mid;
      else b = mid;
    }
"""
PRINTED_PLACE_OF_A_GROUP = """
    let [b, e] = [0, groups.length - 1];
    for (;;) {
      const mid = Math.floor((b + e) / 2);
      const answer = await ask("triplet", r, x, groups[mid][0]);
      if (answer === -1) return groups[mid].push(x);
      if (b === e) return groups.splice(answer ? b - 1 : b + 1, 0, [x]);
      if (answer) e = mid;
      else b = mid + 1;
    }
"""


class Rule(NamedTuple):
    """The task that is run, and the claim and clause that its report must name."""

    task: str
    claim: str
    clause: str | None


ORDER = Rule("alg-3", "lemma-12", "ordering_is_consistent")
TRIPLETS = Rule("alg-3", "lemma-12", "triplet_queries_within_bound")
LABELS = Rule("alg-1", "alg-1", "labels_are_a_consistent_underestimator")
REALS = Rule("alg-1", "thm-2", "real_queries_within_bound")
TOO_FAR = Rule("alg-9", "thm-21", "is_a_4_alpha_h_submetric")
TOO_NEAR = Rule("alg-9", "thm-21", "keeps_distances_up_to_4_alpha_h")
QUERIES = Rule("alg-9", "thm-21", "queries_within_bounds")
VOTE = Rule("def-10", "def-10", "picks_the_most_agreed_threshold")


def malformed(task):
    return Rule(task, task, None)


# The rule that is broken, the most individuals or thresholds that the report may take to show it,
# the port's text, and its replacement.
ENDLESS = {
    "Algorithm 3's printed search": (TRIPLETS, 2, INSERTION, PRINTED_SEARCH),
    "Algorithm 4's printed split": (REALS, 2, SPLITTING, PRINTED_SPLIT),
    "Algorithm 9's printed search": (QUERIES, 2, GROUPING, PRINTED_GROUPING),
}
FAULTS = ENDLESS | {
    "Algorithm 3's printed insertion": (TRIPLETS, 2, INSERTION, PRINTED_INSERTION),
    "inserts at b - 1": (ORDER, 2, "splice(low, 0, x)", "splice(low - 1, 0, x)"),
    "linear scan": (TRIPLETS, 5, MIDPOINT, MIDPOINT.replace(HALFWAY, "low")),
    "searches from the representative": (TRIPLETS, 2, "let low = 1;", "let low = 0;"),
    "never inserts last": (ORDER, 3, "high = ordering.length;", "high = ordering.length - 1;"),
    "skips a place": (ORDER, 4, INSERTION, INSERTION.replace("high = mid", "high = mid - 1")),
    "inserts the representative twice": (ORDER, 1, "if (x === r) continue;", ""),
    "takes 0 for the representative": (ORDER, 3, "r, x, ordering[mid]", "0, x, ordering[mid]"),
    "farthest first": (ORDER, 3, "r, x, ordering[mid]", "r, ordering[mid], x"),
    "counts from 1": (malformed("alg-3"), 1, "x = 0; x < size; x++) {", "x = 1; x <= size; x++) {"),
    "labels everyone 0": (LABELS, 2, SPLITTING, "labels.fill(0);"),
    "asks every distance": (REALS, 3, " || far - near <= alpha", ""),
    "splits only above 2 alpha": (LABELS, 4, "<= alpha", "<= 2 * alpha"),
    "splits at exactly alpha": (REALS, 3, "<= alpha", "< alpha"),
    "has a tolerance": (LABELS, 3, "<= alpha", "<= alpha + 1e-6"),
    "takes an answer of 0 for no answer": (REALS, 1, "!known.has(place)", "!known.get(place)"),
    "labels by place": (malformed("alg-1"), 2, "labels[ordering[place]]", "labels[place]"),
    "labels with the far end": (LABELS, 2, "]] = near;", "]] = far;"),
    "overwrites the far end": (LABELS, 2, "place < j", "place <= j"),
    "prints six decimals": (LABELS, 3, "]] = near;", "]] = Number(near.toFixed(6));"),
    "Algorithm 9's printed insertion": (QUERIES, 6, GROUPING, PRINTED_PLACE_OF_A_GROUP),
    "takes -1 for yes": (QUERIES, 4, passage(JOINING, "(answer === 1)"), "if (answer)"),
    "takes -1 for no": (QUERIES, 4, JOINING, ""),
    "drops whoever is too close": (malformed("alg-9"), 2, JOINING, "if (answer === -1) return;"),
    "joins the wrong group": (TOO_NEAR, 3, "groups[mid].push", "groups[low].push"),
    "lets the newcomer lead": (TOO_FAR, 6, "groups[mid].push", "groups[mid].unshift"),
    "compares with a follower": (TOO_NEAR, 6, "groups[mid][0]", "groups[mid].at(-1)"),
    "asks a follower's distance": (TOO_FAR, 6, "r, group[0]", "r, group.at(-1)"),
    "skips the representative's group": (QUERIES, 4, "let low = 0;", "let low = 1;"),
    "appends each new group": (QUERIES, 6, "groups.splice(low, 0, [x])", "groups.push([x])"),
    "linear scan of the groups": (QUERIES, 10, GROUPING, GROUPING.replace(HALFWAY, "low")),
    "labels every group 0": (TOO_NEAR, 2, LEADERS_DISTANCE, "0"),
    "the printed vote, which rounds up": (VOTE, 2, "place <= i", "place < i"),
    "ties to the highest": (VOTE, 3, "scores.indexOf", "scores.lastIndexOf"),
    "reads the bits the other way": (VOTE, 2, "? 0 : 1", "? 1 : 0"),
    "trusts the first 1": (VOTE, 2, WINNER, "Math.max(0, [...below, 1].indexOf(1) - 1)"),
    "counts the zeros": (VOTE, 2, WINNER, "Math.max(0, below.filter((bit) => !bit).length - 1)"),
    "sorts the scores as text": (VOTE, 11, "Math.max(...scores)", "[...scores].sort().at(-1)"),
}

OTHERS_ALONE = """
    const last = ordering.length - 1;
    labels[ordering[0]] = 0;
    if (last > 0) {
      labels[ordering[last]] = await distance(last);
      await split(1, last);
    }
"""
VARIANTS = {
    "another midpoint in the search": ("alg-3", MIDPOINT, MIDPOINT.replace("+ high", "+ high - 1")),
    "another order of ties": ("alg-3", COMPARISON, '!(await ask("triplet", r, ordering[mid], x))'),
    "another midpoint in the split": ("alg-1", "Math.floor((i + j) / 2)", "Math.ceil((i + j) / 2)"),
    "labels the others as a list of their own": ("alg-1", SPLITTING, OTHERS_ALONE),
    # The port itself asks the distance of (r, r), and does not clamp.
    "also compares r with itself": ("alg-9", "if (x !== r) await insert(x)", "await insert(x)"),
    "gives r's group 0": ("alg-9", LEADERS_DISTANCE, f"group[0] === r ? 0 : {LEADERS_DISTANCE}"),
    "clamps": ("alg-9", LEADERS_DISTANCE, f"Math.min(1, Math.max(0, {LEADERS_DISTANCE}))"),
}


def test_the_port_passes_its_four_tasks_and_skips_the_rest(tmp_path):
    result, tasks = conform(tmp_path, "--", "node", PORT)
    statuses = {task["id"]: task["status"] for task in tasks}
    ported = [f"ilvento.{name}" for name in ("alg-1", "alg-3", "alg-9", "def-10")]
    assert result.exit_code == 0, result.stdout
    assert [statuses.pop(task) for task in ported] == ["passed"] * 4
    assert set(statuses.values()) == {"skipped"}


def test_the_port_exits_quietly_when_its_input_closes_in_the_middle_of_a_task():
    opening = '{"task": "ilvento.alg-3", "size": 3, "representative": 0}\n'
    done = subprocess.run(["node", PORT], input=opening, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout) == {"ask": "triplet", "of": [0, 2, 1]}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_caught_under_its_clause_at_a_small_instance(name, tmp_path):
    rule, largest, old, new = FAULTS[name]
    result, task = judge_edited(tmp_path, rule.task, old, new)
    assert (result.exit_code, task["status"]) == (1, "failed"), result.stdout
    failure = task["failure"]
    assert (failure["claim"], failure["clause"]) == (f"ilvento.{rule.claim}", rule.clause)
    assert (failure["input"].get("size") or len(failure["input"]["thresholds"])) <= largest
    assert ("still asking" in failure["message"]) == (name in ENDLESS)
    # An edit that only made the port crash would have no result.
    assert (failure["result"] is None) == (name in ENDLESS)


@pytest.mark.parametrize("name", VARIANTS)
def test_a_legal_variant_passes(name, tmp_path):
    result, task = judge_edited(tmp_path, *VARIANTS[name])
    assert (result.exit_code, task["status"]) == (0, "passed"), result.stdout


def test_the_printed_command_replays_a_failure(tmp_path):
    first, task = judge_edited(tmp_path, "alg-1", "<= alpha", "<= 2 * alpha")
    replay = task["failure"]["replay"]
    assert f"Replay: {replay}" in first.stdout
    again, [replayed] = conform(tmp_path, *shlex.split(replay.removeprefix("submetric conform")))
    assert (again.exit_code, replayed["failure"]) == (1, task["failure"])
