"""What only the ruler for an erring arbiter does, as a caller drives it."""

import pytest
from test_ruler import asking, drive, kept_and_over, rng, share_missed, widest

from submetric import (
    ExactArbiter,
    InconsistentArbiterWarning,
    Pseudometric,
    families,
)
from submetric.ruler import (
    CLOSER,
    FARTHER,
    TOO_CLOSE,
    Errors,
    NoisyArbiter,
    NoisyRuler,
    Question,
    _likelihood,
)
from submetric.ruler._likelihood import Posterior


@pytest.mark.parametrize("errors", [Errors(flip=0.05), Errors(noise=0.03)])
def test_distances_that_take_few_values_do_not_mislead_it(errors):
    bits = rng().integers(2, size=(60, 7))
    metric = Pseudometric(range(60), lambda u, v: (bits[u] != bits[v]).mean())
    arbiter = NoisyArbiter(metric, rng(), errors.flip, errors.noise)
    kept, over = kept_and_over(
        NoisyRuler(range(60), budget=3000, errors=errors).run(arbiter), metric
    )
    assert kept >= 0.8
    assert over <= 0.02


@pytest.mark.parametrize("errors", [Errors(flip=0.05), None])
def test_the_last_digits_of_a_chance_do_not_choose_the_question(errors, monkeypatch):
    def asked(factor):
        monkeypatch.setattr(_likelihood, "Posterior", lambda up_to: Posterior(up_to * factor))
        ruler = NoisyRuler(range(30), budget=600, errors=errors)
        ruler.run(NoisyArbiter(families.plane(30, rng()), rng(), flip=0.05))
        return ruler.answers

    assert asked(1 - 1e-14) == asked(1 + 1e-14)


@pytest.mark.parametrize("errors", [Errors(flip=0.1), Errors(noise=0.04), None])
def test_without_a_budget_even_probable_intervals_end_within_alpha(errors):
    metric, true = families.line(15, rng()), errors or Errors(0.05, 0.02)
    ruler = NoisyRuler(range(15), representatives=[0, 1], alpha=0.1, errors=errors)
    assert widest(ruler.run(NoisyArbiter(metric, rng(), true.flip, true.noise))) <= 0.1


@pytest.mark.parametrize(("flip", "noise"), [(0, 0), (0.12, 0), (0, 0.08)])
def test_repeats_measure_the_errors_well_enough_for_the_intervals(flip, noise):
    metric, ruler = families.plane(60, rng()), NoisyRuler(range(60), budget=2500)
    drive(ruler, asking(NoisyArbiter(metric, rng(), flip, noise)))
    assert share_missed(ruler.bounds(), metric) <= 0.05
    if not noise:  # which on close calls can pass for reversals
        assert ruler.errors.flip == pytest.approx(flip, abs=0.045)
    assert ruler.errors.noise == pytest.approx(noise, abs=0.025)
    assert len(ruler.answers) - len({question for question, _ in ruler.answers}) <= 2500 // 14


@pytest.mark.parametrize("distance", [0.5, 3 / 7])
def test_a_no_in_both_orders_puts_a_distance_on_the_mark(distance):
    ruler = NoisyRuler(list("rmu"), representatives=["r"], alpha=0.1, errors=Errors(flip=0.01))
    ruler.record(Question(("r", "m")), distance)
    for pairs in [(("r", "u"), ("r", "m")), (("r", "m"), ("r", "u"))] * 3:
        ruler.record(Question(*pairs), FARTHER)
    low, high = ruler.bounds().interval("r", "u")
    assert distance - 0.01 < low <= distance <= high < distance + 0.01


def test_a_smaller_delta_widens_intervals():
    ruler = NoisyRuler(range(20), budget=500, errors=Errors(flip=0.1))
    ruler.run(NoisyArbiter(families.plane(20, rng()), rng(), flip=0.1))
    usual, careful = ruler.bounds().matrices(), ruler.bounds(delta=1e-4).matrices()
    assert (careful.lower <= usual.lower).all()
    assert (careful.upper >= usual.upper).all()
    assert careful.upper.sum() > usual.upper.sum()


def test_answers_that_are_outvoted_or_reversed_are_reported():
    ruler = NoisyRuler(list("rabu"), representatives=["r"], alpha=0.1, errors=Errors(flip=0.1))
    ruler.record(Question(("r", "a")), 0.25)
    ruler.record(Question(("r", "b")), 0.75)
    for mark, answer in [("a", CLOSER), ("b", FARTHER), ("b", CLOSER)]:
        ruler.record(Question(("r", "u"), ("r", mark)), answer)
    found = [(c.reason, c.answers, c.size) for c in ruler.contradictions()]
    assert found == [
        ("answers about one distance disagree", (0, 1, 2, 3), 0.5),
        ("a repeat was answered the other way", (3, 4), 1),
    ]


def test_the_reasons_for_a_probable_bound_give_it_alone():
    errors = Errors(flip=0.05)
    ruler = NoisyRuler(range(20), budget=700, errors=errors)
    bounds = ruler.run(NoisyArbiter(families.clustered(20, rng()), rng(), flip=0.05))
    for u in range(1, 20):
        alone = NoisyRuler(range(20), budget=700, errors=errors)
        for place in ruler.reasons(u - 1, u):
            alone.record(*ruler.answers[place])
        assert alone.bounds().upper(u - 1, u) == bounds.upper(u - 1, u)


def test_an_alpha_that_noise_puts_out_of_reach_ends_all_the_same():
    ruler = NoisyRuler(range(2), representatives=[0], alpha=0.02, errors=Errors(noise=0.1))
    drive(ruler, asking(NoisyArbiter(lambda a, b: 0.5, rng(), noise=0.1)), at_most=201)
    assert (len(ruler.answers), widest(ruler.bounds()) > 0.02) == (200, True)


def after(answers, errors):
    ruler = NoisyRuler(list("rsuv"), budget=100, errors=errors)
    for first, second, answer in answers:
        ruler.record(Question(tuple(first), second and tuple(second)), answer)
    return ruler


@pytest.mark.parametrize(
    ("asked", "ends"),
    [
        (("ru", "rv", TOO_CLOSE), (0.4, 0.6)),
        (("rv", "ru", CLOSER), (0.5, 1)),
        (("rv", "ru", FARTHER), (0, 0.5)),
    ],
)
def test_a_comparison_with_a_mark_rules_out_no_more_than_it_says(asked, ends):
    found = after([("rv", None, 0.5), asked], Errors()).bounds().interval("r", "u")
    assert found == pytest.approx(ends, abs=0.011)


def test_a_number_at_the_end_of_the_scale_stands_for_all_beyond_it():
    at_the_end, beside_it = (
        after([("ru", None, number)], Errors(noise=0.1)).bounds().interval("r", "u")[1]
        for number in (0, 1e-9)
    )
    assert at_the_end < beside_it


@pytest.mark.parametrize(
    ("errors", "budget", "left"), [(None, 100, 3), (Errors(noise=0.03), 5000, 1)]
)
def test_numbers_that_are_asked_again_stay_within_the_twentieth(errors, budget, left):
    ruler = NoisyRuler(range(30), budget=budget, alpha=errors and 0.5, errors=errors)
    arbiter = NoisyArbiter(families.plane(30, rng()), rng(), noise=0.03)
    for _ in range(budget // 20 - left):
        ruler.record(Question((0, 29)), None)
    drive(ruler, asking(arbiter), at_most=100)
    assert sum(asked.second is None for asked, _ in ruler.answers) == budget // 20


def test_more_broken_triangles_than_delta_allows_are_warned_of():
    ruler = NoisyRuler(range(12), representatives=[0, 1], alpha=0.1, errors=Errors(flip=0.05))
    with pytest.warns(InconsistentArbiterWarning):
        ruler.run(ExactArbiter(lambda a, b: 0.125 if 0 in (a, b) else 0.875))
