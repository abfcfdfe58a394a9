"""The columns method's guarantees under a panel, in seeded studies that run in memory."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from submetric.columns.schedule import Purpose, last_own_checkpoint
from submetric.columns.unfair_share import FairnessRule
from submetric.ruler import Question
from submetric.study import Judgement, share_evidence
from submetric.study.answer_set import Ruling
from submetric.study.answers import SKIP, Answer
from submetric.study.columns_method import ColumnsMethod
from submetric.study.confirming import draw
from submetric.study.importing import as_answer
from submetric.study.method import Plan
from submetric.study.panel_shares import part_for_expert, part_for_panel
from submetric.study.population import Population
from submetric.study.population_audit import audit_population
from submetric_checks.study.worlds import Lookup, memoriser, numbered_people

SIZE, RULE = 20, FairnessRule()
PEOPLE = numbered_people(SIZE)
SCORES = {str(index): index / SIZE for index in range(SIZE)}
GAPS = np.abs(np.subtract.outer(*[np.arange(SIZE) / SIZE] * 2))
RISK, RUNS = 0.2, 30
MOST_WRONG = 11  # of the runs; a true chance of `RISK` gives more about once in a hundred times


def lenient(u, v):
    return 1.0


def strict(u, v):
    return 0.0


def start(budget, seed=0, learner=memoriser(1)):  # noqa: B008
    return ColumnsMethod(PEOPLE, Plan(budget, budget, seed), learner)


def record(method, name, asked, reply):
    number = method.given.asked + sum(a.is_imported for a in method.given.standing) + 1
    how = (asked.question, asked.question.pairs, reply, False, None, *asked[1:], "own")
    method.record(Answer(number, "", name, *how))


def answer(method, experts, rounds=10_000):
    """In turns. An expert who says None leaves, with that question open."""
    experts = dict(experts)
    for _ in range(rounds):
        for name, say in list(experts.items()):
            asked = method.next_question(name)
            is_number = asked and asked.question.kind == "real"
            reply = say(*map(int, asked.question.first)) if is_number else asked and SKIP
            if reply is None:
                del experts[name]
            else:
                record(method, name, asked, reply)
        if not experts:
            break
    return method


def audit(method, risk=0.05):
    return audit_population(method, SCORES, RULE, risk)


def with_confirming(method, budget):
    queue = draw(method, Population.of(PEOPLE, SCORES, RULE), budget)
    plan = replace(method.plan, confirmations=(queue,))
    return ColumnsMethod(PEOPLE, plan, method._learner, given=method.given)


def rule(method, name, is_aside=True):
    given = method.given
    given.follow([*given.rulings, Ruling("", name, is_aside, given.asked, "")])


def test_only_teaching_questions_go_to_everyone():
    method = ColumnsMethod(numbered_people(5_000), Plan(600, 600))
    askers = {}
    for given in answer(method, dict.fromkeys("abcde", lenient)).answers:
        askers.setdefault((given.topic, given.purpose), set()).add(given.by)
    counts = {(purpose, len(names)) for (_, purpose), names in askers.items()}
    assert counts == {(Purpose.HELD_OUT, 1), (Purpose.TEACHING, 1), (Purpose.TEACHING, 5)}


def test_no_two_experts_get_the_same_confirming_draw():
    method = with_confirming(
        answer(start(30, learner=memoriser(0)), dict.fromkeys("abc", strict)), 40
    )
    waiting = method.next_question("c")
    answer(method, dict.fromkeys("ab", strict))
    (queue,) = method.plan.confirmations
    asked = [a.question.first for a in method.answers if a.confirmation]
    assert asked == [pair for index, pair in enumerate(queue.pairs[:60]) if index % 3 < 2]
    assert waiting in method.open_questions("c")
    found = audit(method).confirming
    assert (found.in_flagged.hits, found.in_flagged.draws, found.waiting) == (39, 40, 0)


@pytest.mark.parametrize("is_fair", [True, False])
def test_no_range_misleads_too_often_whenever_experts_stop(is_fair):
    """Every pair is only just fair to everyone, or only just unfair, and the learner says the
    opposite. Most experts leave rather than give the truth away, and the auditor looks twice.
    """
    wrong = 0
    for seed in range(RUNS):
        rng = np.random.default_rng(seed)

        def say(u, v, leaves=False, rng=rng):
            is_misleading = rng.random() < 0.49
            if leaves and not is_misleading:
                return None
            return GAPS[u, v] / 2 if is_misleading == is_fair else GAPS[u, v] + 0.01

        method = start(160, seed, memoriser(0 if is_fair else 1))
        leavers = dict.fromkeys("cd", lambda u, v, say=say: say(u, v, leaves=True))
        answer(method, {"a": say, "b": say} | leavers, 40)
        audits = [audit(method, RISK), audit(answer(method, {"a": say}), RISK)]
        ranges = [
            r for one in audits for r in (one, *one.panel.experts.values(), one.panel.strictest)
        ]
        wrong += any(one.low > 0 if is_fair else one.high < 1 - 1e-9 for one in ranges)
    assert wrong <= MOST_WRONG


def test_experts_who_leave_at_an_unfair_pair_cannot_make_a_model_pass(monkeypatch):
    """A third of the pairs are unfair, and an expert who is shown one leaves. Another comes."""
    is_unfair = (np.add.outer(*[np.arange(SIZE)] * 2) % 3 == 0) & (GAPS > 0)
    method, names = start(600), map(str, range(1_000))
    while method.next_question("anyone"):
        name = next(names)
        while asked := method.next_question(name):
            if asked.purpose is Purpose.HELD_OUT and is_unfair[*map(int, asked.question.first)]:
                break
            record(method, name, asked, 1.0 if asked.question.kind == "real" else SKIP)
    population = Population.of(PEOPLE, SCORES, RULE)
    examined = population.examined(np.random.default_rng(0))
    found = share_evidence.held_out_evidence(method, population, examined)
    assert found.unanswered > 20
    assert found.high(0.05) > 1 / 3
    monkeypatch.setattr(method, "asked", lambda: method.scheduled)
    assert share_evidence.held_out_evidence(method, population, examined).high(0.05) < 0.1


def test_a_strict_expert_fails_what_the_lenient_pass():
    def learner(people, answers, *_):
        numbers = [a.reply for a in answers if not isinstance(a.reply, str)]
        return Lookup(np.full((SIZE, SIZE), np.median(numbers or [1])))

    experts = {"ann": lenient, "bob": lenient, "cy": strict}
    method = answer(start(1_800, learner=learner), experts)
    found = audit(method)
    verdicts = {name: share.verdict(0.4) for name, share in found.panel.experts.items()}
    assert verdicts == {"ann": "pass", "bob": "pass", "cy": "fail"}
    assert found.panel.strictest.verdict(0.4) == "fail"
    rule(method, "cy")
    assert audit(method).panel.strictest.verdict(0.4) == "pass"


def test_all_the_ranges_together_spend_no_more_than_the_risk():
    names = "abcdefg"
    given = answer(start(40), dict.fromkeys(names, lenient)).given
    spent = sum(part_for_expert(given, name) for name in names)
    for count in range(len(names) + 1):
        for chosen in combinations(names, count):
            given.follow([Ruling("", name, True, given.asked, "") for name in chosen])
            spent += part_for_panel(given, 40)
    assert 0.9 < spent <= 1
    points = {last_own_checkpoint(answered, 600) for answered in range(20_000)}
    assert 0.99 < sum(point.share for point in points) <= 1


def test_setting_aside_is_free_only_before_the_first_checkpoint():
    early, late = (answer(start(400), dict.fromkeys("abc", lenient), n) for n in (33, 34))
    for method in (early, late):
        rule(method, "c")
        answer(method, dict.fromkeys("ab", lenient))
    assert audit(early).spent == pytest.approx(0.7 * 0.05)
    assert audit(late).high > 2 * audit(early).high
    rule(early, "c", is_aside=False)
    assert audit(early).spent == audit(late).spent


def redo(method, count, say):
    for _ in range(count):
        method.given.withdraw(method.given.queue("ann").answers[-1])
    return answer(method, {"ann": say}, count)


def test_going_back_cannot_redraw_what_an_audit_counted():
    method = answer(start(200), {"ann": lambda u, v: float((u + v) % 4 > 0)})
    before, pairs = audit(method), [a.question for a in method.held_out()]
    after = audit(redo(method, 150, lenient))
    assert [a.question for a in method.held_out()] == pairs
    assert before.held_out.in_cleared.hits > 10
    assert after.held_out.in_cleared.hits >= before.held_out.in_cleared.hits - 1


def test_a_slip_can_be_corrected_at_once_and_anything_before_the_first_checkpoint():
    method = redo(answer(start(200), {"ann": strict}, 45), 45, lenient)
    while method.next_question("ann"):
        redo(answer(method, {"ann": strict}, 2), 2, lenient)
    assert {answer.reply for answer in method.held_out()} == {1}


def test_an_import_about_a_held_out_pair_neither_teaches_nor_calibrates():
    heard = []

    def learner(people, answers, *_):
        heard.append({a.topic for a in answers if a.is_imported})
        return memoriser(1)(people, answers)

    method = start(200, learner=learner)
    every_pair = [[pair] for pair in combinations(PEOPLE.ids, 2)]
    for number, pairs in enumerate(every_pair, 1):
        method.record(replace(as_answer(Judgement("kim", pairs, 0), PEOPLE), number=number))
    method.fit()
    assert len(heard.pop()) == len(every_pair)
    answer(method, {"ann": lenient})
    audit(method), method.calibration()
    held_out = {a.topic for a in method.held_out()}
    assert {len(topics) for topics in heard} == {len(every_pair) - len(held_out)}
    assert not any(topics & held_out for topics in heard)
    assert {a.by for a in method.held_out()} == {"ann"}


def test_a_later_import_does_not_change_what_a_checkpoint_counted():
    method = answer(start(200), {"ann": lenient})
    before = audit(method).held_out
    late = Answer(201, "", "kim", Question(("0", "19")), (("0", "19"),), 0.0, source="imported")
    for number, pair in enumerate(combinations(PEOPLE.ids, 2), 201):
        method.record(replace(late, number=number, question=Question(pair), pairs=(pair,)))
    assert audit(method).held_out == before
