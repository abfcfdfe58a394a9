"""Drawing the pairs for confirming questions, and adding them to a study's queue."""

from dataclasses import replace

import numpy as np

from submetric.columns.unfair_share import FairnessRule
from submetric.study import tables
from submetric.study.columns_method import ColumnsMethod, columns_of
from submetric.study.confirmations import MOST_CONFIRMING, Confirmation, Subject
from submetric.study.errors import StudyError, require_whole
from submetric.study.method import OnProgress, unwatched
from submetric.study.population import Population, Scores
from submetric.study.shared_file import SharedFile

_CONFIRMING = 2  # keeps these draws apart from others with the same seed
_TIMES_EACH, _FEWEST = 3, 20  # a small group's pairs come up again, but not without end


def queue(
    file: SharedFile, scores: Scores, rule: FairnessRule, budget: int, on_progress: OnProgress
) -> int:
    """Let `budget` questions wait, or as many as there are, and return how many do."""
    require_whole("budget", budget, 1, MOST_CONFIRMING)
    with file.reading() as contents:
        method, known = columns_of(contents.method(), "confirming"), len(contents.confirmations)
        run = None if contents.simulation is None else contents.run
    if not method.answers:
        raise StudyError(
            "the study has no answers yet, so no pair is flagged; ask the expert first"
        )
    population = Population.of(file.people, scores, rule)
    found = confirmation_for(method, population)
    if found and found.is_stranded(method.given.aside):
        raise StudyError(
            f"the questions for these scores went to {', '.join(map(repr, found.experts))}, and "
            "nobody else can answer them; `submetric study bring-back` takes an expert back, and "
            "`extend` adds other questions"
        )
    found = found or draw(method, population, budget, known + 1, run, on_progress)
    done = sum(answer.confirmation == found.number for answer in method.answers)
    found = replace(found, queued=min(max(found.queued, done + budget), found.most))
    if found.queued:
        with file.writing() as (contents, database):
            if len(contents.confirmations) != known:
                raise StudyError("another program has just queued questions; confirm again")
            tables.write_confirmation(database, found)
    return max(0, found.queued - done)


def confirmation_for(method: ColumnsMethod, population: Population) -> Confirmation | None:
    subject = Subject.of(population.scores, population.rule)
    return next((one for one in method.plan.confirmations if one.subject == subject), None)


def draw(
    method: ColumnsMethod,
    population: Population,
    budget: int,
    number: int = 1,
    simulation: int | None = None,
    on_progress: OnProgress = unwatched,
) -> Confirmation:
    """The flagged members of a random sample are themselves a random sample of the flagged."""
    rng = np.random.default_rng([method.plan.seed, number, _CONFIRMING])
    examined = population.examined(rng)
    is_flagged = examined.groups(method.fit(), on_progress).flagged
    experts = tuple(method.given.experts) or (None,)
    chosen = np.flatnonzero(is_flagged)
    if examined.is_census and len(chosen):
        chosen = rng.choice(chosen, max(_FEWEST, _TIMES_EACH * len(chosen)) * len(experts))
    pairs = tuple(map(examined.ids, chosen[: MOST_CONFIRMING * len(experts)]))
    subject, flagged = Subject.of(population.scores, population.rule), examined.count(is_flagged)
    planned = min(budget, len(pairs) // len(experts))
    return Confirmation(number, simulation, subject, flagged, pairs, planned, planned, experts)
