"""Definition 10 and Algorithms 2, 6, 7, 8 and 12: the vote, and the learners built on it."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, pairwise, product
from math import isclose

import numpy as np
from numpy.typing import NDArray

from submetric_checks.conformance import learning_inputs
from submetric_checks.conformance.case import Case
from submetric_checks.conformance.failures import Rule
from submetric_checks.conformance.host import Host, learned_matrix
from submetric_checks.conformance.tasks.relaxed import require_examples, sample_bounds
from submetric_checks.conformance.tasks.task import Bounds, Task, only
from submetric_checks.conformance.wire import Message, entry, listed, number
from submetric_spec.ilvento.combining import ALG_6, ALG_7
from submetric_spec.ilvento.generalising import ALG_2, ALG_8
from submetric_spec.ilvento.random_representatives import representative_count
from submetric_spec.ilvento.relaxed_learning import ALG_12, THM_27
from submetric_spec.ilvento.training_data import THM_20, training_query_bounds
from submetric_spec.ilvento.voting import DEF_10, agreement, winning_place

_VOTE = Rule(DEF_10, "picks_the_most_agreed_threshold")
_6 = Rule(ALG_6, "votes_on_what_each_learner_returns")
_7 = Rule(ALG_7, "merges_what_each_learner_returns")
_8 = Rule(ALG_8, "draws_and_then_combines")
_2 = Rule(ALG_2, "trains_on_one_sample_with_true_labels")
_REMAPPED = Rule(ALG_2, "remapping_trades_distance_for_error")
_2_QUERIES = Rule(THM_20, "queries_within_bounds")
_12 = Rule(ALG_12, "trains_every_threshold_on_one_sample")
_12_QUERIES = Rule(THM_27, "queries_within_bounds")

#: A share such as epsilon / 3 is no float, and there is more than one way to round it.
_SHARE_TOLERANCE = 1e-9


def _judge_vote(host: Host, result: Message) -> None:
    below = [bool(vote) for vote in host.case.below]
    value, place = entry(result, "value", number), winning_place(below)
    if value != host.case.thresholds[place]:
        scores = [agreement(below, other) for other in range(len(below))]
        raise _VOTE.broken(
            f"the value is {value}, but the scores are {scores}, so it must be "
            f"{host.case.thresholds[place]}"
        )


def _require_shares(rule: Rule, host: Host, kind: str, of_epsilon: int, of_delta: int) -> None:
    parts = ("epsilon", host.case.epsilon, of_epsilon), ("delta", host.case.delta, of_delta)
    for question, (name, total, count) in product(host.asked(kind), parts):
        if not isclose(question[name], total / count, rel_tol=_SHARE_TOLERANCE):
            raise rule.broken(
                f"{kind} got {name} = {question[name]}, but its share is {total} / {count}"
            )


def _require_once_each(rule: Rule, host: Host, kind: str, **wanted: Sequence[float]) -> None:
    """One question for each combination. That for the threshold 0 may be left out."""
    calls = Counter(tuple(question[key] for key in wanted) for question in host.asked(kind))
    due = dict.fromkeys(product(*wanted.values()))
    for values in [*due, *calls]:
        named = dict(zip(wanted, values, strict=True))
        most = int(values in due)
        if not (0 if named.get("threshold") == 0 else most) <= calls[values] <= most:
            whom = " and ".join(f"the {key} {value}" for key, value in named.items())
            raise rule.broken(f"it asked {kind} {calls[values]} times for {whom}, not {most}")


def _require_draws(rule: Rule, host: Host, count: int, why: str) -> None:
    if host.drawn[None] != count:
        raise rule.broken(f"it drew {host.drawn[None]} individuals, not {count}: {why}")


def _require_distances(rule: Rule, result: Message, due: NDArray[np.float64], why: str) -> None:
    given = np.array(entry(result, "distances", listed(listed(number, len(due)), len(due))))
    for u, v in np.argwhere(given != due):
        raise rule.broken(f"distances[{u}][{v}] is {given[u, v]}, but {why} {due[u, v]}")


def _voted(case: Case, r: int) -> NDArray[np.float64]:
    gaps = (min(above - below, case.remap_to) for below, above in pairwise(case.thresholds))
    values = [0.0, *accumulate(gaps)]
    bits = zip(*(case.hypothesis(r, t) for t in case.thresholds), strict=True)
    votes = [values[winning_place([bool(vote) for vote in below])] for below in bits]
    return np.asarray(np.abs(np.subtract.outer(votes, votes)))


def _judge_thresholds(host: Host, result: Message) -> None:
    case, count = host.case, len(host.case.thresholds)
    _require_once_each(_6, host, "learn_threshold", threshold=case.thresholds)
    _require_shares(_6, host, "learn_threshold", 2 * count, count)
    _require_distances(_6, result, _voted(case, case.representatives[0]), "the votes differ by")


def _require_merged(
    rule: Rule, host: Host, result: Message, chosen: Sequence[int], of_delta: int
) -> None:
    _require_once_each(rule, host, "learn_representative", representative=chosen)
    _require_shares(rule, host, "learn_representative", len(chosen), of_delta * len(chosen))
    merged = np.max([learned_matrix(host.case, r) for r in chosen], axis=0)
    _require_distances(rule, result, merged, "the largest of the learners' entries is")


def _draw_count(case: Case) -> int:
    return representative_count(case.b, case.delta / 2)


def _chosen(case: Case) -> list[int]:
    return list(dict.fromkeys(case.drawn(0, _draw_count(case))))


def _sample(case: Case) -> list[int]:
    return case.drawn(_draw_count(case), case.sample_size)


def _judge_drawn(host: Host, result: Message) -> None:
    _require_draws(_8, host, _draw_count(host.case), "(1/b) ln(2 / (b delta)), rounded up")
    _require_merged(_8, host, result, _chosen(host.case), of_delta=2)


def _judge_learner(rule: Rule, host: Host, result: Message) -> None:
    case = host.case
    chosen, sample, draws = _chosen(case), _sample(case), _draw_count(case)
    learners = len(chosen) * len(case.thresholds)
    why = f"{draws} for representatives, and one sample of {len(sample)}"
    _require_draws(rule, host, draws + len(sample), why)
    if not 1 <= (sized := host.counts["sample_size"]) <= learners:
        raise rule.broken(f"it asked sample_size {sized} times, not from 1 to {learners}")
    _require_once_each(rule, host, "train", representative=chosen, threshold=case.thresholds)
    for kind in ("sample_size", "train"):
        _require_shares(rule, host, kind, 2 * learners, 2 * learners)
    for call in host.asked("train"):  # with an exact arbiter alpha_h is 0, and everyone is clear
        r, t = call["representative"], call["threshold"]
        require_examples(rule, case, r, t, sample, call["examples"])
    merged = np.max([_voted(case, r) for r in chosen], axis=0)
    voting = _REMAPPED if case.remap_to < 1 else _8
    _require_distances(voting, result, merged, "the largest difference of votes is")


def _training_bounds(case: Case) -> Bounds:
    counts = len(set(_sample(case))), len(_chosen(case)), len(case.thresholds)
    return only(_2_QUERIES, **training_query_bounds(*counts))


def _told(*names: str) -> Callable[[Case], Message]:
    def opening(case: Case) -> Message:
        values = {name: getattr(case, name) for name in names}
        return {k: list(v) if isinstance(v, tuple) else v for k, v in values.items()}

    return opening


_learner_task = partial(Task, result_keys=("distances",), is_unique=lambda case: True)
_TRAINING = "draw", "sample_size", "train"

TASKS = (
    Task(
        DEF_10,
        _told("thresholds", "below"),
        _judge_vote,
        learning_inputs.vote_cases,
        ("value",),
        lambda case: True,
    ),
    _learner_task(
        ALG_2,
        _told("size", "thresholds", "b", "epsilon", "delta", "remap_to"),
        partial(_judge_learner, _2),
        learning_inputs.training_cases,
        bounds=_training_bounds,
        other_questions=_TRAINING,
    ),
    _learner_task(
        ALG_6,
        _told("size", "thresholds", "epsilon", "delta"),
        _judge_thresholds,
        learning_inputs.learner_cases,
        other_questions=("learn_threshold",),
    ),
    _learner_task(
        ALG_7,
        _told("size", "representatives", "epsilon", "delta"),
        lambda host, result: _require_merged(_7, host, result, host.case.representatives, 1),
        learning_inputs.learner_cases,
        other_questions=("learn_representative",),
    ),
    _learner_task(
        ALG_8,
        _told("size", "b", "epsilon", "delta"),
        _judge_drawn,
        learning_inputs.learner_cases,
        other_questions=("draw", "learn_representative"),
    ),
    _learner_task(
        ALG_12,
        _told("size", "thresholds", "b", "epsilon", "delta", "alpha_h"),
        partial(_judge_learner, _12),
        learning_inputs.relaxed_training_cases,
        bounds=lambda c: sample_bounds(_12_QUERIES, c, _chosen(c), _sample(c)),
        other_questions=_TRAINING,
    ),
)
