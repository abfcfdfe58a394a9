"""What the sure ruler makes of a given record: its intervals, reasons and contradictions."""

from fractions import Fraction

import pytest

from submetric.ruler import CLOSER, FARTHER, TOO_CLOSE, Question, Ruler


def heard(*answers, people="rsuvw", chosen=None, **options):
    """A number is ("ru", 0.5), and a comparison is ("ru", "rv", CLOSER)."""
    representatives = chosen and list(chosen)
    ruler = Ruler(list(people), representatives=representatives, **(options or {"budget": 100}))
    for *pairs, answer in answers:
        ruler.record(Question(*map(tuple, pairs)), answer)
    return ruler


def reported(ruler):
    return [(found.answers, found.size) for found in ruler.contradictions()]


@pytest.mark.parametrize(("alpha_h", "ends"), [(0, (0, 1)), (0.0625, (0.375, 0.625))])
def test_too_close_says_nothing_without_alpha_h(alpha_h, ends):
    ruler = heard(("rv", 0.5), ("ru", "rv", TOO_CLOSE), budget=100, alpha_h=alpha_h)
    assert ruler.bounds().interval("r", "u") == ends


@pytest.mark.parametrize(("answer", "ends"), [(CLOSER, (0, 0.5)), (FARTHER, (0.5, 1))])
def test_a_comparison_that_comes_before_its_number_counts(answer, ends):
    assert heard(("ru", "rv", answer), ("rv", 0.5)).bounds().interval("r", "u") == ends


def test_an_interval_hears_from_the_last_representative():
    ruler = heard(("re", 0.5), ("eu", 0.125), people="rabcdeu", chosen="rabcde", alpha=0.1)
    assert ruler.bounds().interval("r", "u") == (0.375, 0.625)


def test_the_reasons_leave_out_what_the_bound_does_not_need():
    ruler = heard(
        ("rs", 0.75), ("rw", 0.25), ("ru", "rs", CLOSER), ("ru", "rw", CLOSER), ("rv", 0.125)
    )
    assert (ruler.bounds().upper("u", "v"), ruler.reasons("u", "v")) == (0.375, [1, 3, 4])
    assert (ruler.bounds().upper("s", "w"), ruler.reasons("s", "w")) == (1, [])


@pytest.mark.parametrize(("answer", "number"), [(CLOSER, 0.75), (FARTHER, 0.25)])
def test_a_number_outranks_a_comparison_on_either_side(answer, number):
    ruler = heard(("rv", 0.5), ("ru", "rv", answer), ("ru", number))
    assert ruler.bounds().interval("r", "u") == (number, number)
    assert reported(ruler) == [((0, 1, 2), 0.25)]


def test_a_contradiction_names_both_sides_of_a_triangle_that_it_rests_on():
    ruler = heard(("rs", 0.125), ("ru", 0.75), people="rsu", chosen="rs", alpha=0.25)
    ruler.record(Question(("s", "u")), 0.5)
    assert set(reported(ruler)) == {((0, 1, 2), 0.125)}


def test_each_individual_s_worst_triangle_is_reported_and_the_worst_comes_first():
    near = [("rs", 0.125), ("rw", 0.125), ("sw", 0.125)]
    of_u, of_v = [("ru", 0.25), ("su", 0.5)], [("wv", 0.875), ("sv", 0.5), ("rv", 0.125)]
    ruler = heard(*near, *of_u, *of_v, people="rswuvx", chosen="rsw", alpha=0.1)
    assert reported(ruler) == [((1, 5, 7), 0.625), ((0, 3, 4), 0.125)]


@pytest.mark.parametrize("again", [CLOSER, TOO_CLOSE, None])
def test_a_repeat_that_is_not_reversed_is_no_contradiction(again):
    assert reported(heard(("rv", 0.5), ("ru", "rv", CLOSER), ("ru", "rv", again))) == []


def test_only_rounding_is_forgiven():
    assert reported(heard(("ru", 0.5), ("ru", 0.5 + 2**-31))) == []
    assert reported(heard(("ru", 0.5), ("ru", 0.5 + 2**-29))) == [((0, 1), 2**-29)]


@pytest.mark.parametrize("budget", [None, 10_000])
def test_an_alpha_that_is_given_sets_the_width_and_the_slack(budget):
    ruler = heard(chosen="r", alpha=Fraction(1, 3), budget=budget)
    assert (ruler.alpha, ruler.bounds().slack) == (Fraction(1, 3), Fraction(1, 6))
