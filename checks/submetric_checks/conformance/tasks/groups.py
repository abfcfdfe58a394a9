"""Tsepenekas and Brugere's two algorithms: similarity across groups, by way of proxies."""

from collections.abc import Collection, Sequence
from itertools import product

from submetric_checks.conformance import learning_inputs
from submetric_checks.conformance.case import Case
from submetric_checks.conformance.failures import Rule
from submetric_checks.conformance.host import Host
from submetric_checks.conformance.tasks.task import Bounds, Task
from submetric_checks.conformance.wire import Message, anything, entry, individual, listed, number
from submetric_spec.tsepenekas.clustering import ALG_1, DILATION, is_clustering
from submetric_spec.tsepenekas.simple import (
    ALG_SIMPLE,
    COUNTS,
    OBS_5,
    is_nearest,
    pair_count,
    sample_count,
)

_COUNTED = Rule(OBS_5, COUNTS.name)
_NEAREST = Rule(ALG_SIMPLE, "answers_with_the_nearest_samples")
_CLUSTERED = Rule(ALG_1, "clusters_as_printed_in_every_order")
_REPRESENTED = Rule(ALG_1, "answers_with_the_representatives")
_ASKED_ONCE = Rule(ALG_1, "asks_each_pair_of_representatives_once")


def _samples(case: Case) -> list[list[int]]:
    count = sample_count(case.delta)
    return [list(dict.fromkeys(case.drawn(0, count, g))) for g in sorted(set(case.groups))]


def _nearest(case: Case, samples: Sequence[Sequence[int]], u: int) -> list[int]:
    own = samples[case.groups[u]]
    return [x for x in own if is_nearest(case.metric, own, u, x)]


def _drawn_samples(host: Host) -> list[list[int]]:
    samples, count = _samples(host.case), sample_count(host.case.delta)
    for group in range(len(samples)):
        if host.drawn[group] != count:
            raise _COUNTED.broken(f"it drew {host.drawn[group]} from group {group}, not {count}")
    return samples


def _require_estimates(rule: Rule, case: Case, result: Message, proxies: Sequence[int]) -> None:
    rows = entry(result, "estimates", listed(listed(anything, case.size), case.size))
    for u, v in product(range(case.size), repeat=2):
        if case.groups[u] != case.groups[v]:
            name, due = f"estimates[{u}][{v}]", case.similarity(proxies[u], proxies[v])
            if number(rows[u][v], name) != due:
                raise rule.broken(
                    f"{name} is {rows[u][v]}, but sigma({proxies[u]}, {proxies[v]}) = {due}"
                )


def _require_asked_once(rule: Rule, host: Host, among: Collection[int], what: str) -> None:
    seen = set()
    for question in host.asked("oracle"):
        u, v = question["of"]
        if u not in among or v not in among:
            raise rule.broken(f"it asked about {u} and {v}, who are not both {what}")
        if (u, v) in seen:
            raise rule.broken(f"it asked twice about the pair of {u} and {v}")
        seen |= {(u, v)} if host.case.skew else {(u, v), (v, u)}


def _judge_simple(host: Host, result: Message) -> None:
    case, samples = host.case, _drawn_samples(host)
    proxies = entry(result, "proxies", listed(individual(case.size), case.size))
    for u, proxy in enumerate(proxies):
        if proxy not in (due := _nearest(case, samples, u)):
            raise _NEAREST.broken(f"the proxy of {u} is {proxy}, but its nearest samples are {due}")
    _require_estimates(_NEAREST, case, result, proxies)
    _require_asked_once(_COUNTED, host, {x for own in samples for x in own}, "samples")


def _judge_clustered(host: Host, result: Message) -> None:
    case, samples = host.case, _drawn_samples(host)
    radius = case.epsilon * (DILATION if case.dilation is None else case.dilation)
    picks = entry(result, "representatives", listed(listed(individual(case.size)), len(samples)))
    proxies = entry(result, "proxies", listed(individual(case.size), case.size))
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
        if proxy not in (due := [proxies[x] for x in _nearest(case, samples, u)]):
            raise _REPRESENTED.broken(
                f"the proxy of {u} is {proxy}, but those of its nearest samples are {due}"
            )
    _require_estimates(_REPRESENTED, case, result, proxies)
    _require_asked_once(_ASKED_ONCE, host, set(proxies), "representatives")


def _opening(case: Case) -> Message:
    everyone, groups = range(case.size), case.groups
    return {
        "size": case.size,
        "groups": list(groups),
        "distances": [
            [case.metric(u, v) if groups[u] == groups[v] else None for v in everyone]
            for u in everyone
        ],
        "delta": case.delta,
        "symmetric": not case.skew,
    }


def _clustered_opening(case: Case) -> Message:
    dilation = {} if case.dilation is None else {"dilation": case.dilation}
    return {**_opening(case), "epsilon": case.epsilon, **dilation}


def _bounds(rule: Rule, case: Case) -> Bounds:
    sizes = [len(own) for own in _samples(case)]
    return {"oracle": (pair_count(sizes, symmetric=not case.skew), rule)}


TASKS = (
    Task(
        ALG_SIMPLE,
        _opening,
        _judge_simple,
        learning_inputs.group_cases,
        ("proxies", "estimates"),
        lambda c: all(len(_nearest(c, _samples(c), u)) == 1 for u in range(c.size)),
        lambda c: _bounds(_COUNTED, c),
        ("draw",),
    ),
    Task(
        ALG_1,
        _clustered_opening,
        _judge_clustered,
        learning_inputs.group_cases,
        ("representatives", "proxies", "estimates"),
        lambda c: all(len(own) == 1 for own in _samples(c)),
        lambda c: _bounds(_ASKED_ONCE, c),
        ("draw",),
    ),
)
