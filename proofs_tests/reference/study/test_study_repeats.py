"""Repeated questions: which are hidden, which count, and what `status` says of them."""

from collections import Counter
from itertools import product

import pytest
from test_study import IDS, PEOPLE

from submetric.ruler import Question
from submetric.study.answer_set import AnswerSet
from submetric.study.answers import Answer
from submetric.study.consistency import Agreement, Consistency, consistency
from submetric.study.contents import Contents
from submetric.study.method import Asked
from submetric.study.prompting import prompt_for
from submetric.study.tables import Settings
from submetric_app.cli.study.status_output import _hiding

R, U, V = IDS[:3]
NUMBER, COMPARISON = Question((R, U)), Question((R, U), (R, V))


def answer_set(question, *replies, hidden=(), turned=()):
    """`hidden` and `turned` hold numbers of answers, from 1."""
    found = AnswerSet()
    for number, reply in enumerate(replies, 1):
        pairs = question.pairs[:: -1 if number in turned else 1]
        found.add(Answer(number, "", "tester", question, pairs, reply, number in hidden))
    return found


@pytest.mark.parametrize(
    ("answers", "plain", "hidden"),
    [
        (answer_set(NUMBER, 0.7, 0.8), (1, 1), (0, 0)),
        (answer_set(NUMBER, 0.7, 0.81), (0, 1), (0, 0)),
        (answer_set(NUMBER, 0.7, 0.59, hidden=[2]), (0, 0), (0, 1)),
        (answer_set(NUMBER, 0.7, 0.2, 0.7), (0, 1), (0, 0)),
        (answer_set(COMPARISON, "first", "skip"), (0, 0), (0, 0)),
        (answer_set(COMPARISON, "skip", "first"), (0, 0), (0, 0)),
        (answer_set(COMPARISON, "skip", "first", "skip", "first", hidden=[3]), (1, 1), (0, 0)),
        (answer_set(COMPARISON, "first", "first", turned=[2]), (0, 1), (0, 0)),
        (answer_set(COMPARISON, "first", "second", turned=[2], hidden=[2]), (0, 0), (1, 1)),
        (answer_set(COMPARISON, "too-close", "too-close", turned=[2]), (1, 1), (0, 0)),
        (answer_set(COMPARISON, "too-close", "second"), (0, 1), (0, 0)),
    ],
)
def test_the_first_repeat_that_is_no_skip_is_held_to_the_first_answer(answers, plain, hidden):
    assert consistency(answers) == Consistency(Agreement(*plain), Agreement(*hidden))


def test_hiding_the_order_of_the_pairs_and_each_pair_s_sides_have_a_fair_coin_each():
    """With one coin for two, a liking for the left would pass for an effect of hiding."""
    ways = Counter()
    for seed in range(1600):
        contents = Contents(PEOPLE, Settings("", seed, 10), human=answer_set(COMPARISON, "first"))
        prompt = prompt_for(contents, Asked(COMPARISON))
        ways[prompt.pairs, prompt.columns] += 1
    sides = product([(R, U), (U, R)], [(R, V), (V, R)])
    orders = [order for pairs in sides for order in (pairs, pairs[::-1])]
    assert set(ways) == set(product(orders, [("age",), ("age", "sex")]))
    assert 50 < min(ways.values()) <= max(ways.values()) < 160


@pytest.mark.parametrize(
    ("plain", "hidden", "start", "end"),
    [
        # With four disagreements the chance is C(10, 4) / C(20, 4), and with three 120 / 1140.
        ((10, 10), (6, 10), "Hiding sex changes the answers: 6 of 10 hidden", "p = 0.043"),
        ((10, 10), (7, 10), "There is no sign that hiding sex changes", "p = 0.11"),
        # This one is C(10, 3) / C(25, 3), just above the level.
        ((15, 15), (7, 10), "There is no sign that hiding sex changes", "p = 0.052"),
        ((10, 10), (9, 9), "There are too few repeats", "it takes 10 of each"),
    ],
)
def test_the_verdict_on_hiding_is_at_5_percent(plain, hidden, start, end):
    said = _hiding("sex", Consistency(Agreement(*plain), Agreement(*hidden)))
    assert said.startswith(start)
    assert end in said
