"""A study, its page, its status, an export and an audit all work with a method that is no ruler."""

import io
import json
import re
from itertools import combinations

import numpy as np
import pytest

from submetric.ruler import Matrices, Question
from submetric.study import People, Study, StudyError
from submetric.study.audit import audit_scores
from submetric.study.audit_evidence import gather
from submetric.study.exporting import write_bounds
from submetric.study.method import Guarantee
from submetric.study.shared_file import SharedFile
from submetric_app.cli.study.status_output import print_status
from submetric_app.page.app import create_app
from submetric_app.reports.audit import describe

AT = {"a": 0, "b": 0.25, "c": 1}
MARGIN = 0.125


class EveryPair:
    """Asks for each pair's distance. It is its own questioner and its own bounds."""

    def __init__(self, people, budget, is_exact):
        self.individuals, self.answers, self.questioner = people.ids, [], self
        self._questions = [Question(pair) for pair in combinations(people.ids, 2)]

    def record(self, question, answer):
        self.answers.append((question, answer))

    def next_question(self):
        return next((q for q in self._questions if q not in dict(self.answers)), None)

    def questions_left(self):
        return len(self._questions) - len(self.answers)

    def resolved(self):
        return len(self.answers) / len(self._questions)

    def matrices(self, rows):
        upper = 1 - np.eye(len(self.individuals))
        lower = np.zeros_like(upper)
        for question, answer in self.answers:
            i, j = map(self.individuals.index, question.first)
            lower[[i, j], [j, i]], upper[[i, j], [j, i]] = answer - MARGIN, answer + MARGIN
        return Matrices(lower[rows], upper[rows], (lower + upper)[rows] / 2)

    def bounds(self):
        return self

    def guarantee(self, risk):
        def reasons(a, b):
            return [self._questions.index(Question((a, b)))]

        return Guarantee(self, None, reasons, route=lambda a, b: None)

    def assumption(self):
        return "Each is taken to be within 1/8."

    def contradictions(self):
        return []

    def errors(self):
        return None


@pytest.fixture
def study(tmp_path):
    people = People(["at"], {person: [str(at)] for person, at in AT.items()})
    return Study(SharedFile(Study.create(tmp_path / "a.study", people).path, EveryPair))


def answer_on_the_page(study):
    """As an expert who reads the two cells, and gives their difference."""
    client, pages = create_app(study, "rater").test_client(), []
    while "How far apart" in (page := client.get("/").text):
        one, other = map(float, re.findall(r"<bdi>([\d.]+)</bdi>", page))
        form = {"token": re.findall(r'name="token" value="(\w+)"', page)[-1]}
        form["reply"] = abs(one - other)
        sent = client.post("/answer", data=form, headers={"Origin": "http://localhost"})
        assert sent.status_code == 303
        pages.append(page)
    return pages


def test_the_page_asks_the_method_s_questions_and_an_undo_asks_one_again(study):
    left = [re.search(r"about <b>(\d)</b>", page)[1] for page in answer_on_the_page(study)]
    assert left == ["3", "2", "1"]
    assert study.undo(study.progress().token, "rater")
    assert set(*study.prompt().pairs) == {"b", "c"}


def test_an_audit_uses_the_method_s_bounds_and_cites_its_answers(study):
    answer_on_the_page(study)
    evidence, scores = gather(study), {"a": 0, "b": 0.75, "c": 1}
    audit = audit_scores(evidence.bounds, scores)
    assert (audit.cleared, audit.undetermined, list(audit.violations())) == (1, 1, [("a", "b")])
    report = describe(audit, evidence, scores, "")
    assert report.assumptions[0] == "The answers are a person's. Each is taken to be within 1/8."
    (proof,) = report.proofs
    assert proof.route == "The answers put them at most 0.375 apart."
    assert [(set(answer.ids), answer.reply) for answer in proof.answers] == [({"a", "b"}, 0.25)]


def test_a_simulation_its_status_and_its_export_use_the_method(study, capsys):
    study.simulate([[abs(u - v) for v in AT.values()] for u in AT.values()], budget=2)
    print_status(study, 5)
    assert "66% of the scale" in capsys.readouterr().out
    write_bounds(study, file := io.StringIO())
    assert json.loads(file.getvalue())["lower"] == [[0, 0.125, 0.875], [0.125, 0, 0], [0.875, 0, 0]]


def test_it_has_no_ruler(study):
    with pytest.raises(StudyError, match="has no ruler"):
        study.ruler()
