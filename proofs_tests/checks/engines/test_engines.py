"""Each engine on true claims, on false ones, on contradictory premises and on a time-out."""

import sys
from fractions import Fraction
from itertools import count, pairwise

import pytest
import z3
from hypothesis import strategies

from submetric_checks.engines import proof, solvers
from submetric_checks.engines.checker import Check
from submetric_checks.engines.evidence import Kind
from submetric_checks.engines.kit import (
    Examples,
    Exhaust,
    Explore,
    Prove,
    Search,
    Stated,
    Verdict,
    Witness,
    without_forks,
)
from submetric_checks.engines.settings import Profile, Settings
from submetric_spec.logic import all_of, either, is_maximum


def run(trial, **settings):
    (evidence,) = Check(lambda: [trial], ()).run(Settings(**settings))
    return evidence


def reals(given, size):
    return [given.unit(f"x{index}") for index in range(size)]


def explore(judge, instance=reals, up_to=4):
    return Explore(judge, instance, "all lists", (up_to, up_to + 1))


def exhaust(judge, members=range):
    return Exhaust(judge, members, "below {}", (50, 60))


def search(judge, instances=lambda limit: strategies.integers(0, limit)):
    return Search(judge, instances, "up to {}", (90, 99), (50, 80))


def is_sorted(values):
    return all_of(a <= b for a, b in pairwise(values))


def forever(*_):
    for _ in count():
        pass


def test_a_proof_carries_a_script_that_a_solver_accepts_on_its_own():
    def theorem(given):
        x, y = given.real("x"), given.real("y")
        return Verdict(max(x, y) >= (x + y) / 2)

    evidence = run(Prove(theorem))
    assert evidence.kind is Kind.PROVED
    assert evidence.facts["solvers"] == ["Z3", "cvc5"]
    solver = z3.Solver()
    solver.from_string(evidence.smtlib)
    assert solver.check() == z3.unsat


def test_a_claim_that_is_false_at_one_point_is_refuted_there():
    evidence = run(Prove(lambda given: Verdict(given.unit("x") * 7 != 3)))
    assert (evidence.kind, evidence.witnesses) == (Kind.REFUTED, ({"x": "3/7"},))


def test_every_option_of_a_choice_is_tried():
    for bad in "abc":
        evidence = run(Prove(lambda given, bad=bad: Verdict(given.choice("c", "abc") != bad)))
        assert evidence.witnesses == ({"c": bad},)


def test_a_second_solver_can_veto_a_proof(monkeypatch):
    monkeypatch.setattr(solvers, "ask_cvc5", lambda *_: "sat")
    assert run(Prove(lambda given: Verdict(given.unit("x") >= 0))).kind is Kind.ERROR


@pytest.mark.parametrize("is_linear", [True, False])
def test_z3_gives_up_after_its_steps_however_much_time_is_left(monkeypatch, is_linear):
    def theorem(given):
        x, y = given.unit("x"), given.unit("y")
        return Verdict(abs(x - y) * (1 if is_linear else x) <= 1)

    assert run(Prove(theorem)).kind is Kind.PROVED
    monkeypatch.setattr(solvers, "_Z3_STEPS", (1, 1))
    evidence = run(Prove(theorem))
    assert (evidence.kind, evidence.account) == (Kind.INCONCLUSIVE, "Z3 answered 'unknown'")


def test_a_proof_with_a_path_missing_is_not_accepted(monkeypatch):
    whole = proof._formula
    monkeypatch.setattr(proof, "_formula", lambda p, depth: whole(p if depth else p[1:], depth))
    assert run(Prove(lambda given: Verdict(max(given.real("x"), 0) >= 0))).kind is Kind.ERROR


def test_a_counterexample_that_cannot_be_replayed_is_no_refutation():
    def theorem(given):
        x = given.real("x")
        return Verdict(x * x != 2)

    assert run(Prove(theorem)).kind is Kind.INCONCLUSIVE


def test_the_explorer_walks_one_path_for_each_order():
    evidence = run(explore(lambda xs: Verdict(is_sorted(sorted(xs)))))
    assert (evidence.kind, evidence.extent) == (Kind.PROVED_UP_TO, "N <= 4")
    assert evidence.facts["paths"] == evidence.facts["replays"] == 1 + 2 + 6 + 24


def test_the_explorer_finds_a_fault_at_its_smallest_size_and_claims_no_more_than_it_saw():
    def judge(xs):
        return Verdict(is_sorted(sorted(xs[:3]) + xs[3:]))

    assert run(explore(judge, up_to=3)).extent == "N <= 3"
    deep = run(explore(judge, up_to=3), profile=Profile.DEEP)
    assert deep.kind is Kind.REFUTED
    assert "N = 4" in deep.account
    (witness,) = deep.witnesses
    assert not judge([Fraction(value) for value in witness.values()]).holds()


def test_a_comparison_used_as_a_number_means_what_it_does_in_python():
    assert run(explore(lambda xs: Verdict(((xs[0] < xs[-1]) == 0) | False))).kind is Kind.REFUTED


def test_choosing_either_number_takes_one_path():
    def judge(xs):
        larger = either(xs[0] < xs[-1], xs[-1], xs[0])
        return Verdict(is_maximum(larger, (xs[0], xs[-1])), larger=larger)

    evidence = run(explore(judge))
    assert evidence.kind is Kind.PROVED_UP_TO
    assert evidence.facts["paths"] == len(evidence.facts["sizes"])


@pytest.mark.parametrize(
    "code",
    [
        lambda x: 2 if isinstance(x, Fraction) else x,
        lambda x: x / 2 if isinstance(x, Fraction) and x > 0 else x,
        float,
        round,
        lambda x: {x: x}[x],
        lambda x: x / x,
    ],
    ids=["isinstance", "another output", "float", "round", "hash", "division by zero"],
)
def test_code_that_terms_cannot_follow_gets_no_proof(code):
    def judge(xs):
        bool(xs[0] > 0)
        value = code(xs[0])
        return Verdict(value <= 1, value=value)

    assert run(explore(judge, up_to=1)).kind is Kind.ERROR


def swallows_the_error(x):
    try:
        return round(x, 0)
    except Exception:
        return x


@pytest.mark.parametrize(
    "code",
    [
        lambda x: 2 * x if (x > 0.5) is True else x,
        lambda x: 2 * x if isinstance(x, Fraction) else x,
        swallows_the_error,
    ],
)
def test_code_that_agrees_with_its_terms_only_at_a_corner_gets_no_proof(code):
    def theorem(given):
        x = given.unit("x")
        return Verdict(code(x) <= x)

    assert run(Prove(theorem)).kind is Kind.ERROR


def test_code_that_changes_between_runs_gets_no_proof():
    calls = count(2)
    evidence = run(explore(lambda xs: Verdict(bool(xs[0] * next(calls) < 1) or True)))
    assert evidence.kind is Kind.ERROR
    assert "not deterministic" in evidence.account


def test_folding_forks_keeps_every_branch():
    def judge(xs, pick):
        return Verdict(is_maximum(without_forks(lambda: pick(xs)), xs))

    assert run(explore(lambda xs: judge(xs, max))).facts["paths"] == 4
    assert run(explore(lambda xs: judge(xs, lambda xs: max(xs[:3])))).kind is Kind.REFUTED


def test_exhaustive_search_counts_its_domain_and_reaches_its_last_member():
    assert run(exhaust(lambda n: Verdict(n < 50))).facts == {"domain": "below 50", "count": 50}
    assert run(exhaust(lambda n: Verdict(n < 49, n=n))).witnesses == ({"n": "49"},)


def test_stated_instances_must_each_come_out_as_stated():
    assert run(Stated({"a": True}, {"b": False})).kind.supports
    assert run(Stated({"a": False}, {"b": False})).witnesses[0]["instance"] == "a"
    assert run(Stated({"a": True}, {"b": True})).witnesses[0]["instance"] == "b"


@pytest.mark.parametrize(
    ("trial", "extent"),
    [
        (Stated({"a": True, "b": True}, {"c": False}), "3 stated cases"),
        (Witness([Verdict(True)]), "1 stated case"),
        (Examples(lambda n: Verdict(True), range, "seeds below {}", (4, 5)), "4 chosen cases"),
        (Exhaust(lambda n: Verdict(True), lambda _: [2, 7], "two sizes", (1, 1)), "2 chosen cases"),
    ],
)
def test_cases_that_were_picked_are_no_domain_and_rank_below_a_statistical_test(trial, extent):
    evidence = run(trial)
    assert (evidence.kind, evidence.extent) == (Kind.NO_COUNTEREXAMPLE, extent)
    assert evidence.kind.rank > Kind.STATISTICAL.rank


def test_random_search_shrinks_its_witness_and_leaves_no_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run(search(lambda n: Verdict(n >= 0))).kind is Kind.NO_COUNTEREXAMPLE
    assert run(search(lambda n: Verdict(n < 37))).witnesses == ({"instance": "37"},)
    assert list(tmp_path.iterdir()) == []


def test_the_seed_alone_decides_the_random_cases():
    def tried(seed):
        seen = []
        run(search(lambda n: Verdict(seen.append(n) is None)), seed=seed)
        return seen

    assert tried(1) == tried(1) != tried(2)


def test_a_witness_refutes_only_if_every_instance_fails():
    assert run(Witness([Verdict(False, x=1)])).witnesses == ({"x": "1"},)
    assert run(Witness([Verdict(True)])).kind is not Kind.REFUTED
    assert run(Witness([Verdict(False), Verdict(True)])).kind is Kind.ERROR


def contradiction(given, size=2):
    xs = reals(given, size)
    given.assume(xs[0] > size - 1)  # possible at size 1 only
    return xs


@pytest.mark.parametrize(
    "trial",
    [
        Prove(lambda given: Verdict(contradiction(given)[0] < 0)),
        explore(lambda xs: Verdict(True), contradiction),
        explore(lambda xs: Verdict(True), up_to=0),
        exhaust(lambda n: Verdict(False), lambda limit: []),
        search(lambda n: Verdict(False), lambda limit: strategies.just(0).filter(bool)),
        Stated({}),
        Witness([]),
    ],
    ids=["prove", "explore", "no size", "exhaust", "search", "stated", "witness"],
)
def test_premises_that_nothing_meets_are_an_error(trial):
    assert run(trial).kind is Kind.ERROR


@pytest.mark.parametrize("engine", [Prove, explore, exhaust, search])
def test_a_time_out_is_inconclusive(engine):
    assert run(engine(forever), timeout=0.3).kind is Kind.INCONCLUSIVE


def test_a_time_out_inside_a_finaliser_is_not_printed_but_other_errors_are(monkeypatch):
    class Finalised:
        def __init__(self, finalise):
            self.finalise = finalise

        def __del__(self):
            self.finalise()

    def judge(_):
        Finalised(lambda: 1 / 0)
        Finalised(forever)
        return forever()

    printed = []
    monkeypatch.setattr(sys, "unraisablehook", printed.append)
    assert run(exhaust(judge), timeout=0.2).kind is Kind.INCONCLUSIVE
    assert [report.exc_type for report in printed] == [ZeroDivisionError]
    assert sys.unraisablehook == printed.append


def test_a_witness_that_never_ends_is_inconclusive():
    (evidence,) = Check(lambda: [Witness([Verdict(forever())])], ()).run(Settings(timeout=0.2))
    assert evidence.kind is Kind.INCONCLUSIVE


def test_a_solver_that_runs_out_of_time_is_inconclusive():
    def pigeons(given):
        xs = [given.real(f"x{index}") for index in range(16)]
        given.assume(all_of((x >= 0) & (x < 15) for x in xs))
        apart = all_of(abs(x - y) >= 1 for index, x in enumerate(xs) for y in xs[:index])
        return Verdict(apart ^ True)

    assert run(Prove(pigeons), timeout=0.5).kind is Kind.INCONCLUSIVE


@pytest.mark.parametrize("engine", [Prove, explore, exhaust, search])
@pytest.mark.parametrize(
    "judge", [lambda _: 1 / 0, lambda _: Verdict([False])], ids=["crash", "list"]
)
def test_a_crash_or_a_conclusion_that_is_no_truth_value_is_an_error(engine, judge):
    assert run(engine(judge)).kind is Kind.ERROR
