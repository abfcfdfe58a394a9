"""What a study's record gives an audit or an export: the right answers, and the right bounds."""

import csv
import io
import json
import shutil
from itertools import combinations
from pathlib import Path

import numpy as np

from submetric import families
from submetric.ruler import PairBounds
from submetric.study import People, Study
from submetric.study.audit_evidence import gather
from submetric.study.exporting import write_answers, write_bounds
from submetric.study.ruler_method import shortest_route

IDS = [f"p{number}" for number in range(12)]
TRUTH = families.plane(len(IDS), np.random.default_rng(0)).matrix()


def new_study(folder):
    return Study.create(folder / "s.study", People(["x"], dict.fromkeys(IDS, "1")))


def test_the_route_is_the_one_that_gives_the_upper_bound():
    rows = {"r": {"a": (0, 0.25), "b": (0, 0.25)}, "s": {"a": (0, 0.0625), "b": (0, 0.375)}}
    assert shortest_route(PairBounds("rsab", rows), "a", "b") == ("s", 0.0625, 0.375)


def test_noise_alone_makes_verdicts_probable(tmp_path):
    study = new_study(tmp_path)
    study.simulate(TRUTH, 20, noise=0.03)
    assert gather(Study.open(study.path), 0.1).risk == gather(study, 0.1).risk == 0.1


def test_the_answers_behind_a_probable_bound_give_it_at_the_audit_s_risk(tmp_path):
    study = new_study(tmp_path)
    study.simulate(TRUTH, 300, flip=0.05, noise=0.03)
    evidence, ruler = gather(study, 0.9), study.ruler()
    delta = 0.9 / (len(evidence.bounds.representatives) * (len(IDS) - 1))
    for a, b in combinations(IDS, 2):
        cited = [answer.number - 1 for answer in evidence.answers_behind(a, b)]
        assert cited == ruler.reasons(a, b, delta=delta)


def test_every_withdrawn_answer_is_left_out_when_the_study_is_opened_again(tmp_path):
    study = new_study(tmp_path)
    for _ in range(4):
        study.submit(study.prompt().token, "skip", "tester")
    for _ in range(2):
        study.undo(study.progress().token, "tester")
    assert gather(Study.open(study.path)).answered == gather(study).answered == 2


def test_an_export_keeps_and_counts_the_bounds_that_contradict_each_other(tmp_path):
    study, file = new_study(tmp_path), io.StringIO()
    study.simulate(TRUTH**3, 300)
    crossed, found = write_bounds(study, file), json.loads(file.getvalue())
    lower, upper, _ = study.ruler().bounds().matrices()
    assert crossed == np.triu(lower > upper + 1e-9).sum() > 0
    assert np.array_equal(np.greater(found["lower"], found["upper"]), lower > upper + 1e-9)


def test_an_export_marks_the_answers_given_without_the_sensitive_columns(tmp_path):
    study = Study.open(shutil.copy(Path(__file__).parents[2] / "format-1.study", tmp_path))
    write_answers(study, file := io.StringIO())
    marks = [row["sensitive_hidden"] for row in csv.DictReader(file.getvalue().splitlines())]
    assert marks == ["1" if answer.hidden else "0" for answer, _ in study.history()]
    assert "1" in marks
