"""An audit of a whole population, under the columns method."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from submetric.columns.calibration import Floats
from submetric.columns.schedule import last_own_checkpoint
from submetric.columns.unfair_share import FairnessRule, Mask, Verdict, verdict
from submetric.study.answer_set import Provenance
from submetric.study.answers import Answer
from submetric.study.columns_method import ColumnsMethod
from submetric.study.display import ShownInNotebooks
from submetric.study.errors import StudyError
from submetric.study.fitting import Fit
from submetric.study.method import OnProgress, unwatched
from submetric.study.newcomers import Newcomers, differences, pairs_with_newcomers
from submetric.study.panel_shares import PanelShares, Share, part_for_expert, part_for_panel
from submetric.study.people import People
from submetric.study.population import Population, ScoredPairs, Scores
from submetric.study.settling import what_would_settle
from submetric.study.share_evidence import (
    ConfirmingEvidence,
    HeldOutEvidence,
    confirming_evidence,
    held_out_evidence,
    looks_unfair,
)

RISK = 0.05

_EXAMINING = 3  # keeps these draws apart from others with the same seed
_MOST_PREDICTED = 20
_FEWEST_TO_ESTIMATE = 50  # answers of one expert


@dataclass(frozen=True)
class Case:
    """A pair whose `gap` in scores is `excess` more than its `distance` allows, before the margin.

    The distance is from the expert's `answer`, or if that is None, from the learner.
    """

    a: str
    b: str
    gap: float
    distance: float
    excess: float
    answer: Answer | None = None


@dataclass(frozen=True, eq=False)
class PopulationAudit(ShownInNotebooks):
    """The share of the pairs of a study's people that are unfair under `rule`.

    `estimate` is the learner's, and has no guarantee. `low` and `high` have one: each is wrong with
    chance at most `risk`, however poor the learner is and however often the audit is repeated.

    `confirmed` has every pair that the expert's own number makes unfair, and `predicted` the worst
    that the learner found among the others. Both have the largest excess first. `gaps` and
    `distances` are those of the pairs that were examined, for a plot.

    With several experts, the range is the panel's, and `panel` has each expert's and the strictest.
    They all share the one risk, of which this range has `spent` a part. Whoever answers and
    whenever they stop, some expert's own share is at least `low`, and some expert's at most `high`.
    """

    rule: FairnessRule
    risk: float
    people: int
    estimate: float
    low: float
    high: float
    held_out: HeldOutEvidence = field(repr=False)
    confirming: ConfirmingEvidence | None = field(repr=False)
    confirmed: Sequence[Case] = field(repr=False)
    predicted: Sequence[Case] = field(repr=False)
    newcomers: Newcomers | None = field(repr=False)
    answered: int = field(repr=False)
    planned: int = field(repr=False)
    gaps: Floats = field(repr=False)
    distances: Floats = field(repr=False)
    spent: float = field(repr=False)
    panel: PanelShares | None = field(repr=False)
    budget: int = field(repr=False)
    provenance: Provenance = field(repr=False)

    def verdict(self, max_unfair: float) -> Verdict:
        """Whether at most the share `max_unfair` of pairs is unfair.

        It is wrong with chance at most `risk`. No answer was about a newcomer, so a pass is
        withheld if they differ from the study's people, or look less fair than it allows.
        """
        found = verdict(self.low, self.high, max_unfair)
        return "inconclusive" if found == "pass" and not self.may_pass(max_unfair) else found

    def may_pass(self, max_unfair: float) -> bool:
        """False if the newcomers bar a pass, by whichever expert's standard."""
        return self.newcomers is None or not self.newcomers.cast_doubt(max_unfair)

    def remedy(self, max_unfair: float) -> str | None:
        """What would settle an inconclusive verdict, as a forecast in words."""
        if self.verdict(max_unfair) != "inconclusive":
            return None
        return what_would_settle(self, max_unfair)


def audit_population(
    method: ColumnsMethod,
    scores: Scores,
    rule: FairnessRule,
    risk: float = RISK,
    newcomers: People | None = None,
    on_progress: OnProgress = unwatched,
) -> PopulationAudit:
    if not 0 < risk < 1:
        raise StudyError(f"the risk must be above 0 and below 1, such as 0.05, not {risk!r}")
    population = Population.of(method.people, scores, rule)
    everyone = None
    if newcomers is not None:
        everyone = Population.of(method.people.joined(newcomers), scores, rule)
    rng = np.random.default_rng([method.plan.seed, 0, _EXAMINING])
    examined = population.examined(rng)

    held_out = held_out_evidence(method, population, examined, on_progress)
    confirming = confirming_evidence(method, population)
    spent = risk * part_for_panel(method.given, method.plan.planned)
    low, high = _ends(held_out, confirming, spent)

    # An estimate promises nothing, so it may use the held-out and confirming answers too.
    fit = method.fit(method.learnable(method.answers))
    distances, is_unfair = _forecast(fit, examined, on_progress)
    confirmed = _confirmed(method, population)
    added = None
    if everyone and len(everyone.scores) > len(population.scores):
        with_added = pairs_with_newcomers(everyone, len(population.scores), rng)
        share = float(_forecast(fit, with_added, on_progress)[1].mean())
        size = len(everyone.scores) - len(population.scores)
        added = Newcomers(size, share, differences(everyone, len(population.scores), rng))
    return PopulationAudit(
        rule,
        risk,
        len(population.scores),
        min(max(float(is_unfair.mean()), low), high),
        low,
        high,
        held_out,
        confirming,
        confirmed,
        _predicted(method, examined, distances, rule),
        added,
        len(method.scheduled),
        method.plan.planned,
        examined.gap,
        distances,
        spent,
        _panel_shares(method, population, examined, risk, low, on_progress),
        method.plan.budget,
        method.given.provenance,
    )


def _ends(
    held_out: HeldOutEvidence, confirming: ConfirmingEvidence | None, risk: float
) -> tuple[float, float]:
    return max(held_out.low(risk), confirming.low(risk) if confirming else 0), held_out.high(risk)


def _panel_shares(
    method: ColumnsMethod,
    population: Population,
    examined: ScoredPairs,
    risk: float,
    panel_low: float,
    on_progress: OnProgress,
) -> PanelShares | None:
    """Each expert's range rests on their own answers alone, as if the study were theirs.

    A pair is unfair by the strictest standard if it is unfair to anyone. So that share is at least
    the largest of theirs, which is at least the panel's lower end, and at most the sum of theirs.
    """
    if len(experts := method.given.experts) < 2:
        return None
    shares, to_anyone = {}, np.zeros(len(examined.gap), np.bool_)
    for done, expert in enumerate(experts):
        on_progress(done, len(experts))
        alone = method.of(expert)
        low, high = _ends(
            held_out_evidence(alone, population, examined, last=last_own_checkpoint),
            confirming_evidence(alone, population, last_own_checkpoint),
            risk * part_for_expert(method.given, expert),
        )
        estimate = None
        if sum(answer.usable is not None for answer in alone.answers) >= _FEWEST_TO_ESTIMATE:
            _, is_unfair = _forecast(alone.fit(alone.answers), examined, unwatched)
            estimate = min(max(float(is_unfair.mean()), low), high)
            to_anyone |= is_unfair
        shares[method.given.label(expert)] = Share(estimate, low, high)
    low = max(panel_low, *(share.low for share in shares.values()))
    high = min(1.0, sum(share.high for share in shares.values()))
    is_estimated = all(share.estimate is not None for share in shares.values())
    estimate = min(max(float(to_anyone.mean()), low), high) if is_estimated else None
    return PanelShares(shares, Share(estimate, low, high))


def _forecast(fit: Fit, pairs: ScoredPairs, on_progress: OnProgress) -> tuple[Floats, Mask]:
    """Each pair's estimated distance, and whether that makes it unfair."""
    estimate, _ = pairs.predicted(fit, on_progress)
    return estimate, estimate < pairs.needed


def _confirmed(method: ColumnsMethod, population: Population) -> list[Case]:
    """A pair that was asked about more than once is judged by its middle number, or the higher."""
    said: dict[frozenset[str], list[Answer]] = {}
    for answer in method.answers:
        if answer.question.kind == "real" and answer.usable is not None and not answer.is_imported:
            said.setdefault(frozenset(answer.ids), []).append(answer)
    middle = [sorted(group, key=lambda a: a.reply)[len(group) // 2] for group in said.values()]
    asked = population.pairs(*method.indices_of(middle))
    cases = (
        _case(asked, index, float(middle[index].reply), population.rule, middle[index])
        for index in np.flatnonzero(looks_unfair(middle, asked)).tolist()
    )
    return sorted(cases, key=lambda case: -case.excess)


def _predicted(
    method: ColumnsMethod, examined: ScoredPairs, distances: Floats, rule: FairnessRule
) -> list[Case]:
    seen = {
        frozenset(answer.ids)
        for answer in method.answers
        if answer.question.kind == "real" and answer.usable is not None and not answer.is_imported
    }
    cases: list[Case] = []
    for index in np.argsort(distances - examined.needed, kind="stable").tolist():
        if len(cases) == _MOST_PREDICTED or distances[index] >= examined.needed[index]:
            break
        if (pair := frozenset(examined.ids(index))) not in seen:
            seen.add(pair)
            cases.append(_case(examined, index, float(distances[index]), rule))
    return cases


def _case(
    pairs: ScoredPairs, index: int, distance: float, rule: FairnessRule, by: Answer | None = None
) -> Case:
    gap = float(pairs.gap[index])
    return Case(*pairs.ids(index), gap, distance, gap - rule.lipschitz * distance, by)
