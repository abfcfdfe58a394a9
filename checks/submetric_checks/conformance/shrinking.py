"""Making a failing case smaller while it still fails in the same way."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from submetric_checks.conformance.case import Case

Item = TypeVar("Item")


def shrink(case: Case, still_fails: Callable[[Case], bool], may_go_on: Callable[[], bool]) -> Case:
    """Take the first simpler case that fails, until none does or `may_go_on` says no."""
    tried = {case}
    while True:
        for simpler in _simpler(case):
            if simpler in tried:
                continue
            if not may_go_on():
                return case
            tried.add(simpler)
            if still_fails(simpler):
                case = simpler
                break
        else:
            return case


def _simpler(case: Case) -> Iterator[Case]:
    if case.errs:  # a search among random outcomes would end at a false alarm
        return
    if case.least_kept:  # that is fair to ask of this metric only
        yield replace(case, least_kept=0.0)
        return
    for kept in _shorter(range(case.size)):
        if not case.groups or len({case.groups[u] for u in kept}) > 1:
            yield _among(case, kept)
    for chosen in _shorter(case.representatives):
        yield replace(case, representatives=chosen)
    for places in _shorter(range(len(case.thresholds))):
        # A task that trains needs a threshold above 0 to train for.
        if places[0] == 0 and (case.below or len(places) > 1):
            thresholds = tuple(case.thresholds[place] for place in places)
            below = tuple(case.below[place] for place in places if case.below)
            wrong = tuple(slot for slot in case.wrong if slot[0] in thresholds)
            yield replace(case, thresholds=thresholds, below=below, wrong=wrong)
    yield replace(case, wrong=())
    yield replace(case, noise=0.0, contrary=())
    yield replace(case, skew=0.0)
    yield replace(case, remap_to=1.0)
    yield replace(case, sample_size=(case.sample_size + 1) // 2)
    for unsure in _shorter(case.unsure):
        yield replace(case, unsure=unsure)
    for draws in _shorter(case.draws):
        yield replace(case, draws=draws)
    for axes in _shorter(range(len(case.points[0]))):
        yield replace(case, points=tuple(tuple(at[axis] for axis in axes) for at in case.points))
    for steps in (1, 2, 4, 8, 16, 64, 256, 1024):
        points = tuple(tuple(round(x * steps) / steps for x in at) for at in case.points)
        if points == case.points:
            break
        yield replace(case, points=points)


def _shorter(items: Sequence[Item]) -> Iterator[tuple[Item, ...]]:
    """The items less one run of them, the longest runs first."""
    run = len(items) // 2
    while run:
        for start in reversed(range(0, len(items), run)):
            yield (*items[:start], *items[start + run :])
        run //= 2


def _among(case: Case, kept: Sequence[int]) -> Case:
    new = {u: place for place, u in enumerate(kept)}

    def renamed(individuals: Sequence[int]) -> tuple[int, ...]:
        return tuple(new[u] for u in individuals if u in new)

    groups = [case.groups[u] for u in kept if case.groups]
    return replace(
        case,
        points=tuple(case.points[u] for u in kept),
        representatives=renamed(case.representatives) or (0,),
        contrary=renamed(case.contrary),
        draws=renamed(case.draws) or (0,),
        wrong=tuple((t, new[u]) for t, u in case.wrong if u in new),
        groups=tuple(map(sorted(set(groups)).index, groups)),
    )
