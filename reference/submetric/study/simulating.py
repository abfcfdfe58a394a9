"""A simulated expert, whose answers are stored in the study but never mixed with a person's."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import islice
from math import inf

import numpy as np
from numpy.typing import ArrayLike

from submetric.arbiters import Arbiter, ExactArbiter
from submetric.ruler import Errors, NoisyArbiter
from submetric.ruler.questions import ROUNDING
from submetric.study import tables
from submetric.study.answer_set import AnswerSet
from submetric.study.answers import Answer, reply_for
from submetric.study.column_expert import weighted_distance
from submetric.study.contents import METHODS, Contents
from submetric.study.errors import StudyError
from submetric.study.method import Method
from submetric.study.people import People, as_json
from submetric.study.shared_file import SharedFile
from submetric.study.tables import Simulation, require_settings

_BATCH = 1_000  # answers to a transaction, since each one waits for the disk


@dataclass(frozen=True, eq=False)
class Expert:
    distance: Callable[[str, str], float]
    run: Simulation

    @staticmethod
    def from_columns(
        people: People,
        weights: Mapping[str, float],
        flip: float,
        noise: float,
        seed: int,
        budget: int,
    ) -> "Expert":
        require_run(budget, flip, noise, seed)
        distance = weighted_distance(people, weights)
        digest = tables.BY_COLUMNS + as_json({c: float(weights[c]) for c in sorted(weights)})
        return Expert(distance, _run(digest, 1, flip, noise, seed, budget))

    @staticmethod
    def from_matrix(
        people: People,
        matrix: ArrayLike,
        scale: float,
        flip: float,
        noise: float,
        seed: int,
        budget: int,
    ) -> "Expert":
        require_run(budget, flip, noise, seed)
        if not 0 < scale < inf:
            raise StudyError(f"the scale must be a finite number above 0, not {scale}")
        size, distances = len(people.ids), np.asarray(matrix, "<f8") / scale
        if distances.shape != (size, size):
            raise StudyError(f"the matrix must be {size} by {size}, not {distances.shape}")
        if not (distances.min() >= 0 and distances.max() <= 1):
            raise StudyError("the distances must be from 0 to 1; give their largest as the scale")
        if max(distances.diagonal().max(), (distances - distances.T).max()) > ROUNDING:
            raise StudyError("a matrix of distances must be symmetric, with 0 on its diagonal")
        digest = sha256(np.ascontiguousarray(distances).data).hexdigest()
        return Expert(
            lambda u, v: float(distances[people.indices[u], people.indices[v]]),
            _run(digest, scale, flip, noise, seed, budget),
        )

    def arbiter(self, held: int) -> Arbiter[str]:
        """A resumed run must not draw the same errors again."""
        if self.run.exact:
            return ExactArbiter(self.distance)
        rng = np.random.default_rng([self.run.seed, held])
        return NoisyArbiter(self.distance, rng, self.run.flip, self.run.noise)


def _run(
    digest: str, scale: float, flip: float, noise: float, seed: int, budget: int
) -> Simulation:
    run = Simulation(digest, float(scale), float(flip), float(noise), seed, budget)
    return replace(run, seed=0) if run.exact else run


def require_run(budget: int, flip: float, noise: float, seed: int) -> None:
    require_settings(budget, seed)
    if not 0 <= flip < 0.5:
        raise StudyError(f"flip is a share, from 0 to below 0.5, such as 0.05; not {flip}")
    if not 0 <= noise <= 1:
        raise StudyError(f"noise is a standard deviation from 0 to 1, such as 0.03; not {noise}")
    try:
        Errors(flip, noise)
    except ValueError as error:
        raise StudyError(str(error)) from None


def simulate(file: SharedFile, expert: Expert, on_batch: Callable[[int], object]) -> None:
    run = expert.run
    with file.reading() as contents:
        _require_no_person(contents)
        resumes = contents.simulation == run
        number = contents.run if resumes else contents.run + 1
        earlier = list(contents.simulated.answers) if resumes else []
        if resumes and contents.simulations[number].budget > run.budget <= len(earlier):
            return
        last, name = len(contents.answers), contents.settings.method
        plan = contents.plan_of(number, run)
    method = METHODS[name](file.people, plan, given=AnswerSet(earlier))
    answers = interview(method, expert.arbiter(len(earlier)), last + 1, number)
    while batch := list(islice(answers, _BATCH)):
        with file.writing() as (contents, database):
            _require_no_person(contents)
            if len(contents.answers) + 1 != batch[0].number:
                raise StudyError("another program is adding answers; simulate again when it ends")
            tables.write_simulation(database, number, run)
            tables.write_answers(database, batch)
        on_batch(len(method.answers))
    with file.reading() as contents:
        if contents.run == number and len(contents.simulated.answers) == len(method.answers):
            contents.simulated, contents.built[True] = method.given, method  # saves a replay


def interview(method: Method, arbiter: Arbiter[str], first: int, run: int) -> Iterator[Answer]:
    """Put the method's questions to the arbiter. The answers are numbered from `first`."""
    for number, asked in enumerate(iter(method.next_question, None), first):
        question, value = asked.question, asked.question.put_to(arbiter)
        assert value is not None
        said = (question, question.pairs, reply_for(question, float(value)))
        why = (asked.purpose, asked.confirmation)
        method.record(answer := Answer(number, tables.now(), "simulation", *said, False, run, *why))
        yield answer


def _require_no_person(contents: Contents) -> None:
    if contents.human.standing:
        raise StudyError(
            "this study holds a person's answers, and simulated ones never join them; make another "
            "from the same people with `submetric study new`, and simulate there"
        )
