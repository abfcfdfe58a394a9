"""Running a relaxed algorithm against each arbiter, where illegal answers excuse its errors."""

import warnings
from dataclasses import replace

from submetric.arbiters import InconsistentArbiterWarning
from submetric.relaxed_arbiters import RelaxedArbiter
from submetric_checks.own_matrix.outcomes import Outcome, summarise
from submetric_checks.own_matrix.relaxed.grouping import LABELS
from submetric_checks.own_matrix.relaxed.trial import ENDS, RelaxedAlgorithm, RelaxedTrial
from submetric_checks.own_matrix.trial import Setting


def run_relaxed(algorithm: RelaxedAlgorithm, setting: Setting) -> Outcome:
    arbiters = setting.answering.arbiters(setting.matrix)
    each = {name: _run(algorithm, setting, arbiter) for name, arbiter in arbiters.items()}
    if rater := setting.answering.rater:
        is_inconclusive = each["rater"].illegal is not None or not rater.is_legal
        outcome = replace(each["rater"], is_inconclusive=is_inconclusive)
        return replace(outcome, by_arbiter={"rater": outcome})
    return _worst_of(each)


def _run(algorithm: RelaxedAlgorithm, setting: Setting, arbiter: RelaxedArbiter[int]) -> Outcome:
    trial = RelaxedTrial(setting, source=arbiter)
    try:
        with warnings.catch_warnings(
            record=True, action="always", category=InconsistentArbiterWarning
        ) as caught:
            algorithm.run(trial)
    except Exception as error:  # no answer, legal or not, excuses a crash
        return Outcome(algorithm, crash=repr(error))
    if trial.illegal:
        trial.faults = {clause: fault for clause, fault in trial.faults.items() if clause == ENDS}
    else:
        if any(issubclass(warning.category, InconsistentArbiterWarning) for warning in caught):
            false_alarm = "it warned of a contradiction, although every answer was legal"
            if LABELS in trial.faults:
                trial.judge(LABELS, false_alarm)
            else:
                trial.add_problem(false_alarm)
        for exceeded in trial.exceeded_bounds[:1]:
            trial.add_problem(exceeded)
    allowed = algorithm.times_alpha_h * trial.alpha_h
    outcome = summarise(algorithm, trial, allowed, is_judged=trial.illegal is None)
    return replace(outcome, measures=trial.measures, illegal=trial.illegal)


def _worst_of(each: dict[str, Outcome]) -> Outcome:
    """Each figure at its worst, and each clause's first witness with the arbiter who caused it."""
    outcomes = list(each.values())
    first = outcomes[0]

    def labelled(name: str, failure: str) -> str:
        return f"with the {name.replace('_', ' ')} arbiter, {failure}"

    for name, outcome in each.items():
        if outcome.crash:
            return Outcome(first.algorithm, crash=labelled(name, outcome.crash), by_arbiter=each)
    faults = {
        clause: next((labelled(n, f) for n, o in each.items() if (f := o.faults.get(clause))), None)
        for clause in first.faults
    }
    counts = (item for outcome in outcomes for item in outcome.counts.items())
    most = dict(sorted(counts, key=lambda item: item[1].asked))  # the last of each kind wins
    return Outcome(
        first.algorithm,
        counts={question: most[question] for o in outcomes for question in o.counts},
        faults=faults,
        problems=next(
            ([labelled(n, p) for p in o.problems] for n, o in each.items() if o.problems), []
        ),
        overestimate=max(
            (o.overestimate for o in outcomes if o.overestimate),
            key=lambda found: found.largest,
            default=None,
        ),
        kept=min(
            (o.kept for o in outcomes if o.kept), key=lambda kept: kept.mean_share, default=None
        ),
        measures={
            quantity: max((o.measures[quantity] for o in outcomes), key=lambda m: m.largest)
            for quantity in first.measures
        },
        by_arbiter=each,
    )
