"""The reference as a solver. Every call that conformance makes to the reference is here."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from submetric import InconsistentArbiterWarning, learn_relaxed_submetric, learn_submetric
from submetric.ilvento import (
    Budget,
    ThresholdTask,
    combine_representatives,
    combine_thresholds,
    draw_and_combine,
    group_pairs_then_label,
    label_ordering,
    label_orderings,
    learn_pac_submetric,
    learn_relaxed_pac_submetric,
    order_by_distance,
    unambiguous_labels,
)
from submetric.ilvento.voting import linear_vote
from submetric.ruler import Errors, NoisyRuler, PairBounds, Ruler
from submetric.tsepenekas.clustering import learn_from_representatives
from submetric.tsepenekas.groups import Group, Member, draw_group
from submetric.tsepenekas.proxies import LearnedSimilarity
from submetric.tsepenekas.simple import learn_from_samples
from submetric_checks.conformance.asking import Questions, as_json
from submetric_checks.conformance.wire import Ask, Message
from submetric_spec.logic import Distance, Number


def solve(opening: Message, ask: Ask) -> Message | None:
    if (algorithm := _ALGORITHMS.get(opening["task"])) is None:
        return None
    with warnings.catch_warnings(action="ignore", category=InconsistentArbiterWarning):
        return dict(as_json(algorithm(_Asker(ask, opening.get("alpha_h", 1)), opening)))


class _Asker(Questions):
    """A relaxed arbiter keeps its precision to itself, so this claims the least that there is."""

    def __init__(self, ask: Ask, alpha_h: Number) -> None:
        super().__init__(ask)
        self.alpha_l, self.alpha_h = 0, alpha_h

    def threshold_learner(self, threshold: Number, budget: Budget) -> Callable[[int], bool]:
        bits = self.learn_threshold(threshold, budget.epsilon, budget.delta)
        return lambda u: bool(bits[u])

    def representative_learner(self, r: int, budget: Budget) -> Distance[int]:
        rows = self.learn_representative(r, budget.epsilon, budget.delta)
        return lambda u, v: rows[u][v]


class _Learner:
    def __init__(self, asker: _Asker) -> None:
        self._asker = asker

    def sample_size(self, budget: Budget, /) -> int:
        return self._asker.sample_size(budget.epsilon, budget.delta)

    def learn(self, task: ThresholdTask[int], /) -> Callable[[int], bool]:
        examples = zip(task.examples, map(int, task.labels), strict=True)
        share = task.budget.epsilon, task.budget.delta
        bits = self._asker.train(task.representative, task.threshold, *share, examples)
        return lambda u: bool(bits[u])


def _budget(told: Message) -> Budget:
    return Budget(told["epsilon"], told["delta"])


def _distances(told: Message, learned: Distance[int]) -> Message:
    everyone = range(told["size"])
    return {"distances": [[learned(u, v) for v in everyone] for u in everyone]}


def _rows(labels: Mapping[int, Mapping[int, Number]], chosen: Sequence[int]) -> Message:
    return {"labels": [dict(labels[r]) for r in chosen]}


def _alg_1(asker: _Asker, told: Message) -> Message:
    r = told["representative"]
    learned = learn_submetric(asker, range(told["size"]), [r], told["alpha"])
    return {"labels": dict(learned.labels[r])}


def _alg_2(asker: _Asker, told: Message) -> Message:
    parts = asker.draw, _Learner(asker), told["thresholds"], told["b"], _budget(told)
    return _distances(told, learn_pac_submetric(asker, *parts, remap_to=told["remap_to"]))


def _alg_3(asker: _Asker, told: Message) -> Message:
    return {"ordering": order_by_distance(asker, range(told["size"]), told["representative"])}


def _alg_4(asker: _Asker, told: Message) -> Message:
    learned = label_ordering(asker, told["ordering"], told["alpha"])
    return {"labels": dict(learned.labels[told["ordering"][0]])}


def _alg_5(asker: _Asker, told: Message) -> Message:
    learned = label_orderings(asker, told["orderings"], told["alpha"])
    return _rows(learned.labels, [ordering[0] for ordering in told["orderings"]])


def _alg_6(asker: _Asker, told: Message) -> Message:
    learned = combine_thresholds(told["thresholds"], asker.threshold_learner, _budget(told))
    return _distances(told, learned)


def _alg_7(asker: _Asker, told: Message) -> Message:
    learn = asker.representative_learner
    return _distances(told, combine_representatives(told["representatives"], learn, _budget(told)))


def _alg_8(asker: _Asker, told: Message) -> Message:
    learn = asker.representative_learner
    return _distances(told, draw_and_combine(asker.draw, lambda _: learn, told["b"], _budget(told)))


def _alg_9(asker: _Asker, told: Message) -> Message:
    r = told["representative"]
    return {"labels": dict(learn_relaxed_submetric(asker, range(told["size"]), [r]).labels[r])}


def _alg_10(asker: _Asker, told: Message) -> Message:
    chosen = told["representatives"]
    return _rows(group_pairs_then_label(asker, range(told["size"]), chosen).labels, chosen)


def _alg_11(asker: _Asker, told: Message) -> Message:
    chosen = told["representatives"]
    kept = unambiguous_labels(asker, told["sample"], chosen, told["thresholds"])
    return {"examples": [[[(u, int(bit)) for u, bit in row] for row in kept[r]] for r in chosen]}


def _alg_12(asker: _Asker, told: Message) -> Message:
    parts = asker.draw, _Learner(asker), told["thresholds"], told["b"], _budget(told)
    return _distances(told, learn_relaxed_pac_submetric(asker, *parts))


def _def_10(asker: _Asker, told: Message) -> Message:
    return {"value": linear_vote(told["thresholds"], [bool(bit) for bit in told["below"]])}


def _new_ruler(told: Message) -> Ruler[int] | NoisyRuler[int]:
    everyone, errors = range(told["size"]), Errors(told.get("flip", 0), told.get("noise", 0))
    goal: Message = {key: told.get(key) for key in ("budget", "representatives", "alpha")}
    if not (errors.flip or errors.noise):
        return Ruler(everyone, **goal, alpha_h=told.get("alpha_h", 0))
    if told.get("alpha_h"):
        raise ValueError("alpha_h is for an arbiter who is never wrong; omit it, or flip and noise")
    return NoisyRuler(everyone, **goal, errors=errors)


def _ruler(asker: _Asker, told: Message) -> Message:
    ruler, everyone = _new_ruler(told), range(told["size"])
    while (question := ruler.next_question()) is not None:
        answer = question.put_to(asker)
        if told.get("noise") and question.second is None and answer is not None:
            answer = min(1, max(0, answer))  # normal noise has no limit
        ruler.record(question, answer)
    bounds = ruler.bounds()
    if not bounds.representatives:  # nothing was asked, but a reader may count on one row
        bounds = PairBounds(everyone, {0: {}})
    rows = [[bounds.interval(r, u) for u in everyone] for r in bounds.representatives]
    return {
        "representatives": bounds.representatives,
        "lower": [[low for low, _ in row] for row in rows],
        "upper": [[high for _, high in row] for row in rows],
        **({"distances": bounds.matrices().estimate} if told.get("matrix") else {}),
        "contradictions": [asdict(found) for found in ruler.contradictions()],
    }


class _Across:
    """The protocol's individuals as the reference's: a group's letter, and a place within it."""

    def __init__(self, asker: _Asker, told: Message) -> None:
        self._asker, self._told = asker, told
        self._members: dict[Any, list[int]] = {}
        self._named: list[Member] = []
        for u, group in enumerate(told["groups"]):
            members = self._members.setdefault(_letter(group), [])
            self._named.append((_letter(group), len(members)))
            members.append(u)
        self.groups = {_letter(g): self._drawn(g) for g in sorted(set(told["groups"]))}

    def _drawn(self, group: int) -> Group[int]:
        members, distances = self._members[_letter(group)], self._told["distances"]
        return draw_group(
            lambda count: [members.index(u) for u in self._asker.draw(count, group)],
            lambda x, y: distances[members[x]][members[y]],
            self._told["delta"],
        )

    def individual(self, member: Member) -> int:
        return int(self._members[member[0]][member[1]])

    def oracle(self, u: Member, v: Member, /) -> Number:
        return self._asker.oracle(self.individual(u), self.individual(v))

    def result(self, learned: LearnedSimilarity) -> Message:
        named = self._named
        strangers = [next(v for v in named if v[0] != u[0]) for u in named]
        proxies = [learned.proxies(u, v)[0] for u, v in zip(named, strangers, strict=True)]
        return {
            "proxies": [self.individual(proxy) for proxy in proxies],
            "estimates": [[None if u[0] == v[0] else learned(u, v) for v in named] for u in named],
        }


def _letter(group: int) -> str:
    return chr(ord("A") + group)


def _simple(asker: _Asker, told: Message) -> Message:
    across = _Across(asker, told)
    learned = learn_from_samples(across.oracle, across.groups, symmetric=told["symmetric"])
    return across.result(learned)


def _clustered(asker: _Asker, told: Message) -> Message:
    across = _Across(asker, told)
    options = {key: told[key] for key in ("symmetric", "dilation") if key in told}
    learned = learn_from_representatives(across.oracle, across.groups, told["epsilon"], **options)
    picked = learned.representatives
    rows = [[across.individual((name, x)) for x in picked[name]] for name in across.groups]
    return {"representatives": rows, **across.result(learned)}


_ALGORITHMS: dict[str, Callable[[_Asker, Message], Message]] = {
    "ilvento.alg-1": _alg_1,
    "ilvento.alg-2": _alg_2,
    "ilvento.alg-3": _alg_3,
    "ilvento.alg-4": _alg_4,
    "ilvento.alg-5": _alg_5,
    "ilvento.alg-6": _alg_6,
    "ilvento.alg-7": _alg_7,
    "ilvento.alg-8": _alg_8,
    "ilvento.alg-9": _alg_9,
    "ilvento.alg-10": _alg_10,
    "ilvento.alg-11": _alg_11,
    "ilvento.alg-12": _alg_12,
    "ilvento.def-10": _def_10,
    "tsepenekas.alg-simple": _simple,
    "tsepenekas.alg-1": _clustered,
    "ext.ruler": _ruler,
}
