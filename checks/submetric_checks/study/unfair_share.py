"""The interval for the share of unfair pairs: its arithmetic, its risk, and whole studies."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator

from submetric.columns.schedule import Checkpoint, checkpoint, last_checkpoint
from submetric.columns.unfair_share import Count, FairnessRule, highest_share, lowest_share, verdict
from submetric.study.answers import SKIP, Reply
from submetric.study.columns_method import ColumnsMethod
from submetric.study.confirming import draw
from submetric.study.population import Population
from submetric.study.population_audit import PopulationAudit, audit_population
from submetric.study.share_evidence import held_out_evidence, looks_unfair
from submetric_checks.engines.kit import (
    AllSizes,
    Edit,
    Examples,
    Exhaust,
    Given,
    Mutant,
    NoSize,
    Prove,
    Sample,
    Trials,
    Verdict,
    checks,
)
from submetric_checks.study.worlds import Lookup, answer, memoriser, numbered_people, random_plan
from submetric_spec.logic import between, implies
from submetric_spec.study.calibration import chance_of_exactly
from submetric_spec.study.unfair_share import UNFAIR_SHARE, rates_of_looking_unfair

End: TypeAlias = Callable[..., float]
Auditor: TypeAlias = Callable[..., PopulationAudit]

_RISK = Fraction(1, 5)
_SIZE = 20
_SCORES = {str(index): index / _SIZE for index in range(_SIZE)}

_in_the_evidence = partial(Edit, inside=held_out_evidence)
_TRAINS_ON_ALL = Mutant(
    "trains on the held-out answers",
    audit=_in_the_evidence("teaching(known)", "known"),
)


def _known(share: Any) -> Count:
    return Count(share, 1, is_census=True)


@checks(
    UNFAIR_SHARE,
    Mutant("trusts an answer too much", lowest=Edit("2 * rate - 1", "201 * rate / 100 - 1")),
    Mutant("doubles too little", highest=Edit("2 * rate", "199 * rate / 100")),
    Mutant(
        "forgets the pairs that it does not clear",
        highest=Edit("not_cleared.most", "0 * not_cleared.most"),
    ),
)
def true_rates_give_true_ends(lowest: End = lowest_share, highest: End = highest_share) -> Trials:
    def theorem(given: Given) -> Verdict:
        groups = ("flagged", "doubtful", "cleared")
        size, unfair, rate = (
            {group: given.unit(f"{what} {group}") for group in groups}
            for what in ("size of", "unfair share of", "rate of")
        )
        given.assume(sum(size.values()) <= 1)
        for group in groups:
            least, most = rates_of_looking_unfair(unfair[group])
            given.assume(between(least, rate[group], most))
        low = lowest(_known(size["flagged"]), _known(rate["flagged"]), 0)
        not_cleared = _known(size["flagged"] + size["doubtful"])
        high = highest(not_cleared, _known(size["cleared"]), _known(rate["cleared"]), 0)
        share = sum(size[group] * unfair[group] for group in groups)
        return Verdict(between(low, share, high), low=low, high=high)

    return [Prove(theorem, AllSizes("it speaks of shares, whatever the number of pairs"))]


@checks(
    UNFAIR_SHARE,
    Mutant("spends 11/10 of the risk below", lowest=Edit("(1 - _FOR_A_GROUP_SIZE)", "1.1")),
    Mutant("spends 11/10 of the risk above", highest=Edit("(1 - 2 * _FOR_A_GROUP_SIZE)", "1.1")),
    Mutant("trusts the flagged size", lowest=Edit(".least(_FOR_A_GROUP_SIZE * risk)", ".share")),
    Mutant("trusts the cleared size", highest=Edit(" cleared.most(size_risk)", " cleared.share")),
)
def sampled_rates_are_seldom_misleading(
    lowest: End = lowest_share, highest: End = highest_share
) -> Trials:
    """Half the pairs are in the group. Its size is either known, or found from four draws."""
    half = Fraction(1, 2)
    sizes = {
        "known": [(_known(0.5), Fraction(1))],
        "sampled": [(Count(hits, 4), chance_of_exactly(hits, 4, half)) for hits in range(5)],
    }

    @cache
    def ends(size: Count, looked: Count, risk: float) -> tuple[float, float]:
        return lowest(size, looked, risk), highest(_known(0), size, looked, risk)

    def judge(case: tuple[int, Fraction, Fraction, str]) -> Verdict:
        n, unfair, risk, how = case
        least, most = rates_of_looking_unfair(unfair)
        too_high = too_low = Fraction(0)
        for (size, chance), hits in product(sizes[how], range(n + 1)):
            low, high = ends(size, Count(hits, n), float(risk))
            if low > half * unfair:
                too_high += chance * chance_of_exactly(hits, n, Fraction(most))
            if high < half * unfair:
                too_low += chance * chance_of_exactly(hits, n, Fraction(least))
        shown = {"n": n, "unfair": unfair, "risk": risk, "size": how}
        return Verdict(max(too_high, too_low) <= risk, **shown, too_high=too_high, too_low=too_low)

    tenths = [Fraction(tenth, 10) for tenth in range(11)]
    return [
        Exhaust(
            judge,
            lambda most: product(range(most + 1), tenths, (Fraction(1, 20), _RISK), sizes),
            "exact probabilities for up to {} answers, unfair shares in tenths and two risks",
            up_to=(30, 150),
        )
    ]


@checks(
    UNFAIR_SHARE,
    Mutant("spends too much at the end", at=Edit("0.78", "0.79")),
    Mutant("spends as much at each doubling", at=Edit("0.16 / 2**doublings", "0.16 / 2")),
    Mutant("counts every answer", last=Edit("return ", "return Checkpoint(answered, 1) or ")),
)
def the_checkpoints_share_the_risk(
    at: Callable[[int, int], Checkpoint] = checkpoint,
    last: Callable[[int, int], Checkpoint] = last_checkpoint,
) -> Trials:
    def judge(planned: int) -> Verdict:
        points = [at(planned, index) for index in range(40)]
        spent = sum(Fraction(str(point.share)) for point in points)
        counts_right = all(
            last(answered, planned)
            == [Checkpoint(0, 0), *(point for point in points if point.answers <= answered)][-1]
            for answered in range(5 * planned)
        )
        return Verdict(spent <= 1 and counts_right, planned=planned, spent=spent)

    domain = "every planned budget up to {}, with its first 40 checkpoints"
    return [Exhaust(judge, lambda most: range(1, most + 1), domain, up_to=(30, 600))]


@checks(
    UNFAIR_SHARE,
    Mutant("fails at the limit", judge=Edit("max_unfair < low", "max_unfair <= low")),
    Mutant("passes by the lower end", judge=Edit("high <= max_unfair", "low <= max_unfair")),
    Mutant("is unsure at the limit", judge=Edit("high <= max_unfair", "high < max_unfair")),
)
def a_verdict_follows_from_the_ends(judge: Callable[..., str] = verdict) -> Trials:
    def theorem(given: Given) -> Verdict:
        low, share, high, limit = map(given.unit, ("low", "share", "high", "limit"))
        given.assume(between(low, share, high))
        found = judge(low, high, limit)
        return Verdict(
            implies(found == "pass", share <= limit)
            & implies(found == "fail", share > limit)
            & implies(found == "inconclusive", (low <= limit) & (limit < high)),
            verdict=found,
        )

    return [Prove(theorem, NoSize())]


def _audits(
    audit: Auditor, rng: Generator, is_fair: bool, skips: float
) -> Iterator[PopulationAudit]:
    """Every pair is only just fair, or only just unfair, and the learner believes the opposite.

    The auditor looks half-way, at the planned end, and after confirming and doubling the budget.
    """

    def say(u: int, v: int) -> Reply:
        gap, is_misleading = abs(u - v) / _SIZE, rng.random() < 0.49
        if not is_misleading and rng.random() < skips:
            return SKIP
        return gap / 2 if is_misleading == is_fair else gap + 0.01

    people, rule, learner = numbered_people(_SIZE), FairnessRule(), memoriser(0 if is_fair else 1)
    method = ColumnsMethod(people, random_plan(rng, 100), learner)
    for _ in range(2):
        answer(method, say, 50)
        yield audit(method, _SCORES, rule, float(_RISK))
    queue = draw(method, Population.of(people, _SCORES, rule), 20)
    plan = replace(method.plan, budget=200, confirmations=(queue,) if queue.queued else ())
    later = ColumnsMethod(people, plan, learner)
    for earlier in method.answers:
        later.record(earlier)
    answer(later, say)
    yield audit(later, _SCORES, rule, float(_RISK))


def _in_whole_studies(audit: Auditor, *, is_fair: bool) -> Trials:
    def experiment(skips: float, rng: Generator) -> Verdict:
        ends = [(found.low, found.high) for found in _audits(audit, rng, is_fair, skips)]
        share = 0 if is_fair else 1
        return Verdict(all(low <= share <= high + 1e-9 for low, high in ends), ends=ends)

    study = f"three audits of {_SIZE} people, where {'no' if is_fair else 'every'} pair is unfair"
    return [
        Sample(partial(experiment, skips), _RISK, f"{study}, and {expert}", runs=(30, 1_000))
        for skips, expert in ((0, "the expert never skips"), (0.9, "the expert often skips"))
    ]


@checks(
    UNFAIR_SHARE,
    _TRAINS_ON_ALL,
    Mutant("holds a skip against the model", audit=Edit("np.inf", "-np.inf", inside=looks_unfair)),
)
def a_fair_model_is_seldom_convicted(audit: Auditor = audit_population) -> Trials:
    return _in_whole_studies(audit, is_fair=True)


@checks(
    UNFAIR_SHARE,
    _TRAINS_ON_ALL,
    Mutant("takes a skip for fair", audit=_in_the_evidence(" | skipped", "")),
)
def an_unfair_model_is_seldom_cleared(audit: Auditor = audit_population) -> Trials:
    return _in_whole_studies(audit, is_fair=False)


@checks(
    UNFAIR_SHARE,
    Mutant("counts no answer", audit=_in_the_evidence("[: checkpoint.answers]", "[:0]")),
    Mutant("counts a quarter", audit=_in_the_evidence("len(method.scheduled)", "150")),
)
def a_good_learner_settles_clear_cases(audit: Auditor = audit_population) -> Trials:
    gaps = np.abs(np.subtract.outer(*[np.arange(_SIZE) / _SIZE] * 2))

    def judge(unfair_within: float) -> Verdict:
        distances = np.where(gaps < unfair_within, gaps / 2, 1)
        share = float(np.mean((distances < gaps)[np.triu_indices(_SIZE, 1)]))
        plan = random_plan(np.random.default_rng(0), 600)
        method = ColumnsMethod(numbered_people(_SIZE), plan, lambda *_: Lookup(distances))
        answer(method, distances.item)
        found = audit(method, _SCORES, FairnessRule())
        is_near = share - 0.1 <= found.low <= share <= found.high <= share + 0.1
        return Verdict(is_near, share=share, low=found.low, high=found.high)

    return [Examples(judge, lambda _: (0, 0.12, 0.42, 1), "four unfair shares", up_to=(1, 1))]
