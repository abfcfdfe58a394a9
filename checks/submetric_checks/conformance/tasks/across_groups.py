"""Tsepenekas and Brugere's two algorithms: similarity across groups, by way of proxies."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from random import Random
from typing import Any

from submetric.tsepenekas.clustering import learn_from_representatives
from submetric.tsepenekas.groups import Group, Member, draw_group
from submetric.tsepenekas.proxies import LearnedSimilarity
from submetric.tsepenekas.simple import learn_from_samples
from submetric_checks.conformance import readers
from submetric_checks.conformance.case import Case, Cases, tabulate
from submetric_checks.conformance.dialogue import Dialogue
from submetric_checks.conformance.generators import line, numbered, scattered
from submetric_checks.conformance.protocol import TICK, ClauseId, Message
from submetric_checks.conformance.questions import Questions
from submetric_checks.conformance.readers import Reader, array_of, entry, list_of
from submetric_checks.conformance.task import LEGAL, Bounds, Input, Task
from submetric_spec.logic import Number
from submetric_spec.tsepenekas import simple
from submetric_spec.tsepenekas.clustering import ALG_1, DILATION, is_clustering

_COUNTED = ClauseId(simple.OBS_5, simple.COUNTS.name)
_NEAREST = ClauseId(simple.ALG_SIMPLE, "answers_with_the_nearest_samples")
_CLUSTERED = ClauseId(ALG_1, "clusters_as_printed_in_every_order")
_REPRESENTED = ClauseId(ALG_1, "answers_with_the_representatives")
_ASKED_ONCE = ClauseId(ALG_1, "asks_each_pair_of_representatives_once")


@dataclass(frozen=True)
class GroupCase(Case):
    #: If it is None, the paper's is used.
    dilation: float | None = None


def _cases(rng: Random) -> Cases[GroupCase]:
    def random_case(size: int) -> GroupCase:
        count = rng.randint(2, 3)
        groups = [u % count for u in range(size)]
        rng.shuffle(groups)
        dilation = rng.choice([None, None, 1, 2, 1 / 2])
        return GroupCase(
            scattered(rng, size),
            groups=tuple(groups),
            draws=tuple(rng.choices(range(size), k=2 * size)),
            delta=rng.choice([1 / 4, 1 / 4, 3 / 8, 1 / 2, 3 / 4]),
            skew=rng.choice([0, 1 / 128]),
            epsilon=rng.choice([1 / 16, 1 / 8, 1 / 4]) / (dilation or 8),
            dilation=dilation,
        )

    def beside_one(*positions: float, undrawn: int = 0) -> GroupCase:
        """A group on a line, whose last few are never drawn, and a group of one. Radius 1/8."""
        size, points = len(positions), line(*positions, 1)
        groups, draws = (0,) * size + (1,), tuple(range(size - undrawn))
        return GroupCase(points, groups=groups, draws=draws, delta=1 / 4, epsilon=1 / 64)

    yield "one-each", beside_one(0)
    yield "twins", beside_one(0, 0, 1 / 2)
    yield "equally-near", beside_one(0, 1 / 2, 1 / 4, undrawn=1)
    yield "on-the-radius", beside_one(0, 1 / 8, 1 / 4)
    yield "past-the-radius", beside_one(0, 1 / 8 + TICK)
    fork = (0, 1 / 8), (1 / 8, 1 / 8), (1 / 4, 1 / 8), (3 / 8, 0), (3 / 8, 1 / 4), (1, 1)
    yield "met-at-an-assigned-sample", replace(beside_one(0, 0, 0, 0, 0), points=fork)
    yield "nearer-to-another-representative", beside_one(0, 1 / 8, 1 / 4, 1 / 2, 5 / 16, undrawn=1)
    yield from numbered(random_case(3 + k // 2) for k in range(32))
    yield "large", replace(random_case(48), delta=1 / 8)


def _samples(case: Case) -> list[list[int]]:
    count = simple.sample_count(case.delta)
    return [list(dict.fromkeys(case.drawn(0, count, g))) for g in sorted(set(case.groups))]


def _nearest(case: Case, samples: Sequence[Sequence[int]], u: int) -> list[int]:
    own = samples[case.groups[u]]
    return [x for x in own if simple.is_nearest(case.metric, own, u, x)]


def _drawn_samples(dialogue: Dialogue[Any]) -> list[list[int]]:
    samples, count = _samples(dialogue.case), simple.sample_count(dialogue.case.delta)
    for group in range(len(samples)):
        if (drawn := dialogue.drawn[group]) != count:
            raise _COUNTED.broken(f"it drew {drawn} from group {group}, not {count}")
    return samples


def _require_estimates(clause: ClauseId, dialogue: Dialogue[Any], proxies: list[int]) -> None:
    case = dialogue.case
    rows = entry(dialogue.result, "estimates", array_of(readers.anything, case.size, case.size))
    for u, v in product(range(case.size), repeat=2):
        if case.groups[u] != case.groups[v]:
            name, expected = f"estimates[{u}][{v}]", case.similarity(proxies[u], proxies[v])
            if readers.number(rows[u][v], name) != expected:
                raise clause.broken(
                    f"{name} is {rows[u][v]}, but sigma({proxies[u]}, {proxies[v]}) = {expected}"
                )


def _require_asked_once(
    clause: ClauseId, dialogue: Dialogue[Any], among: Collection[int], what: str
) -> None:
    seen = set()
    for question in dialogue.asked("oracle"):
        u, v = question["of"]
        if u not in among or v not in among:
            raise clause.broken(f"it asked about {u} and {v}, who are not both {what}")
        if (u, v) in seen:
            raise clause.broken(f"it asked twice about the pair of {u} and {v}")
        seen |= {(u, v)} if dialogue.case.skew else {(u, v), (v, u)}


def _judge_simple(dialogue: Dialogue[GroupCase]) -> None:
    case, samples = dialogue.case, _drawn_samples(dialogue)
    proxies = dialogue.individuals("proxies", case.size)
    for u, proxy in enumerate(proxies):
        if proxy not in (expected := _nearest(case, samples, u)):
            raise _NEAREST.broken(
                f"the proxy of {u} is {proxy}, but its nearest samples are {expected}"
            )
    _require_estimates(_NEAREST, dialogue, proxies)
    _require_asked_once(_COUNTED, dialogue, {x for own in samples for x in own}, "samples")


def _judge_clustered(dialogue: Dialogue[GroupCase]) -> None:
    case, samples = dialogue.case, _drawn_samples(dialogue)
    radius = case.epsilon * (DILATION if case.dilation is None else case.dilation)
    picks = dialogue.individuals("representatives", len(samples), None)
    proxies = dialogue.individuals("proxies", case.size)
    for own, picked in zip(samples, picks, strict=True):
        assigned = {x: proxies[x] for x in own}
        if len(set(picked)) < len(picked) or not set(picked) <= set(own):
            raise _CLUSTERED.broken(f"the representatives are not distinct samples among {own}")
        if not is_clustering(case.metric, own, radius, picked, assigned):
            raise _CLUSTERED.broken(
                f"the samples have the proxies {assigned}, but at the radius {radius} each must "
                f"have the first of {picked} that it meets, and each of those itself"
            )
    for u, proxy in enumerate(proxies):
        if proxy not in (expected := [proxies[x] for x in _nearest(case, samples, u)]):
            raise _REPRESENTED.broken(
                f"the proxy of {u} is {proxy}, but those of its nearest samples are {expected}"
            )
    _require_estimates(_REPRESENTED, dialogue, proxies)
    _require_asked_once(_ASKED_ONCE, dialogue, set(proxies), "representatives")


def _bounds(clause: ClauseId, case: Case) -> Bounds:
    sizes = [len(own) for own in _samples(case)]
    return {"oracle": (simple.pair_count(sizes, symmetric=not case.skew), clause)}


def _groups_reader(earlier: Message) -> Reader[list[int]]:
    def read(value: object, name: str) -> list[int]:
        size = earlier["size"]
        groups = list_of(readers.integer_below(size, "a group is an integer"), size)(value, name)
        has_no_gap = 2 <= len(set(groups)) == max(groups) + 1
        readers.require(has_no_gap, name, "use 0, 1 and so on, with none left out", value)
        return groups

    return read


def _distances_reader(earlier: Message) -> Reader[list[list[object]]]:
    def read(value: object, name: str) -> list[list[object]]:
        size, groups = earlier["size"], earlier["groups"]
        rows: list[list[object]] = array_of(readers.anything, size, size)(value, name)
        for u, v in product(range(size), repeat=2):
            if groups[u] == groups[v]:
                readers.not_negative(rows[u][v], f"{name}[{u}][{v}]")
        return rows

    return read


def _distances_within_groups(case: Case) -> list[list[float | None]]:
    groups = case.groups
    return tabulate(case.size, lambda u, v: case.metric(u, v) if groups[u] == groups[v] else None)


class _Population:
    """The protocol numbers everyone. The reference uses a group's letter and an index within it."""

    def __init__(self, questions: Questions, inputs: Message) -> None:
        self._questions, self._inputs = questions, inputs
        self._individuals: dict[Any, list[int]] = {}
        self._members: list[Member] = []
        for u, group in enumerate(inputs["groups"]):
            own = self._individuals.setdefault(_letter(group), [])
            self._members.append((_letter(group), len(own)))
            own.append(u)
        self.groups = {_letter(g): self._drawn(g) for g in sorted(set(inputs["groups"]))}

    def _drawn(self, group: int) -> Group[int]:
        own, distances = self._individuals[_letter(group)], self._inputs["distances"]
        return draw_group(
            lambda count: [own.index(u) for u in self._questions.draw(count, group)],
            lambda x, y: distances[own[x]][own[y]],
            self._inputs["delta"],
        )

    def individual(self, member: Member) -> int:
        return int(self._individuals[member[0]][member[1]])

    def oracle(self, u: Member, v: Member, /) -> Number:
        return self._questions.oracle(self.individual(u), self.individual(v))

    def result(self, learned: LearnedSimilarity) -> Message:
        members = self._members
        outsiders = [next(v for v in members if v[0] != u[0]) for u in members]
        proxies = [learned.proxies(u, v)[0] for u, v in zip(members, outsiders, strict=True)]
        estimates = [[None if u[0] == v[0] else learned(u, v) for v in members] for u in members]
        return {"proxies": [self.individual(proxy) for proxy in proxies], "estimates": estimates}


def _letter(group: int) -> str:
    return chr(ord("A") + group)


def _alg_simple(questions: Questions, symmetric: bool, **inputs: Any) -> Message:
    everyone = _Population(questions, inputs)
    learned = learn_from_samples(everyone.oracle, everyone.groups, symmetric=symmetric)
    return everyone.result(learned)


def _alg_1(questions: Questions, epsilon: float, **inputs: Any) -> Message:
    everyone = _Population(questions, inputs)
    options = {key: inputs[key] for key in ("symmetric", "dilation") if key in inputs}
    learned = learn_from_representatives(everyone.oracle, everyone.groups, epsilon, **options)
    picked = learned.representatives
    rows = [[everyone.individual((name, x)) for x in picked[name]] for name in everyone.groups]
    return {"representatives": rows, **everyone.result(learned)}


_INPUTS = (
    "size",
    Input("groups", _groups_reader),
    Input("distances", _distances_reader, _distances_within_groups),
    "delta",
    Input("symmetric", lambda _: readers.flag, lambda case: not case.skew),
)
_PYTHON_OPTION = "they concern an option of the Python functions"

TASKS = (
    Task(
        simple.ALG_SIMPLE,
        _INPUTS,
        ["proxies", "estimates"],
        cases=_cases,
        judge=_judge_simple,
        reference=_alg_simple,
        is_unique=lambda c: all(len(_nearest(c, _samples(c), u)) == 1 for u in range(c.size)),
        bounds=partial(_bounds, _COUNTED),
        other_questions=["draw"],
        undetectable={
            LEGAL: ["nearest_sample: gives a tie to the last"],
            "they only put off questions until the result needs them": [
                "ask_about_proxies: asks only about the first two groups"
            ],
            _PYTHON_OPTION: ["learn_from_samples: is never lazy"],
        },
    ),
    Task(
        ALG_1,
        [*_INPUTS, "epsilon", Input("dilation", is_optional=True)],
        ["representatives", "proxies", "estimates"],
        cases=_cases,
        judge=_judge_clustered,
        reference=_alg_1,
        is_unique=lambda case: all(len(own) == 1 for own in _samples(case)),
        bounds=partial(_bounds, _ASKED_ONCE),
        other_questions=["draw"],
        undetectable={
            LEGAL: ["cluster_samples: picks the last"],
            _PYTHON_OPTION: [
                "learn_from_representatives: is never lazy",
                "learn_from_representatives: ignores the caller's order",
                "cluster_samples: offers only the first two",
            ],
        },
    ),
)
