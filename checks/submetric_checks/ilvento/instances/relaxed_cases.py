"""The inputs on which a relaxed algorithm is judged, and the arbiters that answer it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from random import Random
from typing import TypeAlias

import numpy as np
from hypothesis import strategies

from submetric import Pseudometric, SimulatedArbiter
from submetric_checks.engines.kit import Examples, Explore, Given, Search, Trials, Verdict, counted
from submetric_checks.ilvento.instances.cases import FAMILIES, any_list, random_case
from submetric_checks.ilvento.instances.constants import HALF
from submetric_checks.ilvento.instances.symbolic import any_pseudometric, letters
from submetric_spec.ilvento.relaxed_arbiters import (
    CLOSER,
    FARTHER,
    TOO_CLOSE,
    Exchange,
    is_legal_answer,
)
from submetric_spec.logic import Distance, Number, T

ANSWERS = (TOO_CLOSE, CLOSER, FARTHER)
Query: TypeAlias = tuple[str, ...]


@dataclass
class RelaxedRecordingArbiter:
    """Answers as `reply` says, and keeps a transcript, from which the checkers count queries."""

    alpha_l: Number
    alpha_h: Number
    reply: Callable[[Query], Number]
    transcript: list[Exchange[str]] = field(default_factory=list)

    def estimate(self, *query: str) -> Number:
        self.transcript.append((query, answer := self.reply(query)))
        return answer

    def compare(self, *query: str) -> int:
        return int(self.estimate(*query))

    compare_pairs = compare

    def counts(self) -> Counter[str]:
        kinds = {2: "real", 3: "triplet", 4: "quad"}
        return Counter(kinds[len(query)] for query, _ in self.transcript)


@dataclass(frozen=True)
class RelaxedCase:
    """The inputs of a relaxed algorithm. A symbolic case has `given`, to declare more inputs."""

    metric: Distance[str]
    individuals: Sequence[str]
    representatives: Sequence[str]
    new_arbiter: Callable[[], RelaxedRecordingArbiter]
    recipe: str = ""
    given: Given | None = None

    def __str__(self) -> str:
        return self.recipe


def any_precision(given: Given) -> tuple[Number, Number]:
    alpha_l, alpha_h = given.unit("alpha_L"), given.unit("alpha_H")
    given.assume(alpha_l < alpha_h)
    return alpha_l, alpha_h


def any_relaxed_arbiter(
    given: Given, metric: Distance[str], is_legal: bool = True
) -> RelaxedRecordingArbiter:
    """The solver picks each answer afresh, so even a repeated query may get another one."""
    alpha_l, alpha_h = any_precision(given)

    def reply(query: Query) -> Number:
        name = f"answer {len(arbiter.transcript) + 1}, about {' '.join(query)}"
        answer = given.real(name) if len(query) == 2 else given.choice(name, ANSWERS)
        if is_legal:
            given.assume(is_legal_answer((query, answer), metric, alpha_l, alpha_h))
        return answer

    arbiter = RelaxedRecordingArbiter(alpha_l, alpha_h, reply)
    return arbiter


def recording(arbiter: SimulatedArbiter[str]) -> RelaxedRecordingArbiter:
    methods: dict[int, Callable[..., Number]]
    methods = {2: arbiter.estimate, 3: arbiter.compare, 4: arbiter.compare_pairs}
    return RelaxedRecordingArbiter(
        arbiter.alpha_l, arbiter.alpha_h, lambda query: methods[len(query)](*query)
    )


def recording_if_legal(arbiter: SimulatedArbiter[str]) -> RelaxedRecordingArbiter:
    """Records a simulated arbiter's answers, and raises an error if one is not legal."""
    ask = recording(arbiter).reply

    def reply(query: Query) -> Number:
        answer = ask(query)
        if not is_legal_answer((query, answer), arbiter.metric, arbiter.alpha_l, arbiter.alpha_h):
            raise ValueError(f"the premise fails: {answer} is not a legal answer to {query}")
        return answer

    return RelaxedRecordingArbiter(arbiter.alpha_l, arbiter.alpha_h, reply)


@dataclass(frozen=True)
class RelaxedExploration:
    """What the explorer covers. The representatives come first in the input, or `anywhere`."""

    representatives: int
    up_to: tuple[int, int]
    anywhere: bool = False

    def case(self, is_legal: bool, given: Given, size: int) -> RelaxedCase:
        everyone, most = letters(size), self.representatives
        chosen = any_list(given, everyone, most) if self.anywhere else everyone[:most]
        metric = any_pseudometric(given, everyone)
        arbiter = partial(any_relaxed_arbiter, given, metric, is_legal)
        return RelaxedCase(metric, everyone, chosen, arbiter, given=given)

    def explore(self, judge: Callable[[RelaxedCase], Verdict], is_legal: bool = True) -> Trials:
        many = self.representatives
        who = f"{counted(many, 'representative')} at the start of the input"
        if self.anywhere:
            who = f"any list of at most {counted(many, 'representative')}"
        arbiter = "legal arbiter" if is_legal else "sequence of answers, legal or not"
        domain = f"every pseudometric, alpha_L, alpha_H and {arbiter}, with {who}"
        return [Explore(judge, partial(self.case, is_legal), domain, self.up_to)]


KINDS = ("adversarial", "random", "always_unsure", "never_unsure")
# Short binary fractions, like the distances and the noise, so that float arithmetic is exact.
_PRECISIONS = ((1 / 64, 1 / 32), (1 / 32, 1 / 16), (1 / 256, 1 / 16), (3 / 32, 1 / 8), (0, 1 / 64))


def simulated(
    kind: str, metric: Distance[T], alpha_l: Number, alpha_h: Number, seed: int = 0
) -> SimulatedArbiter[T]:
    if kind == "random":
        return SimulatedArbiter.random(metric, alpha_l, alpha_h, np.random.default_rng(seed))
    arbiter: SimulatedArbiter[T] = getattr(SimulatedArbiter, kind)(metric, alpha_l, alpha_h)
    return arbiter


def _random_case(size: int, counts: Sequence[int], seed: int) -> RelaxedCase:
    """The seed picks the options, since Hypothesis makes its first few cases much alike."""
    pick = Random(seed * 1000 + size).choice
    kind, (alpha_l, alpha_h) = pick(KINDS), pick(_PRECISIONS)
    options = pick(FAMILIES), pick((20, 6, 12)), pick((0.25, 0))
    case = random_case(size, seed, *options, alpha_h, pick(counts))
    return RelaxedCase(
        case.metric,
        case.individuals,
        case.representatives,
        lambda: recording_if_legal(simulated(kind, case.metric, alpha_l, alpha_h, seed)),
        f"{case}; alpha is alpha_H, alpha_L = {alpha_l}, and the arbiter is {kind}",
    )


def near_the_bound(judge: Callable[[RelaxedCase], Verdict]) -> Trials:
    """An error near 4 alpha_H takes five individuals, which is slow to explore in full."""
    alpha_l, alpha_h = Fraction(1, 64), Fraction(1, 16)
    step = alpha_h * Fraction(255, 256)

    def case(inner: Number, outer: Number) -> RelaxedCase:
        """x and y are `inner` from the middle, and join leaders who are `outer` from it."""
        offsets = {"a": -outer, "b": outer, "x": -inner, "y": inner}
        metric = Pseudometric.on_line({"r": 0} | {u: HALF + at for u, at in offsets.items()})

        def is_unsure(*query: str) -> bool:
            return set(query) in ({"r", "a", "x"}, {"r", "b", "y"})

        def noise(r: str, u: str) -> Number:
            return (step if outer > inner else -step) * (-1 if u == "a" else 1)

        arbiter = SimulatedArbiter(metric, alpha_l, alpha_h, is_unsure, noise)
        return RelaxedCase(metric, metric.individuals, ["r"], partial(recording_if_legal, arbiter))

    cases = [case(0, step), case(3 * alpha_h, 3 * alpha_h - step)]
    domain = "five on a line, of whom two are stretched or shrunk by nearly 4 alpha_H"
    return [Examples(judge, lambda _: cases, domain, (1, 1))]


def at_random(
    judge: Callable[[RelaxedCase], Verdict], counts: Sequence[int], *, beside_a_proof: bool = False
) -> Trials:
    """`counts` holds the numbers of representatives to try. A proof leaves more cases to deep."""

    def cases(limit: int) -> strategies.SearchStrategy[RelaxedCase]:
        sizes = strategies.sampled_from([limit // 2, limit // 8, limit, limit // 4])
        return strategies.builds(
            _random_case, sizes, strategies.just(counts), strategies.integers(0, 99)
        )

    domain = "from the seeded families, with the four simulated arbiters, at N <= {}"
    size, examples = (24, 12) if beside_a_proof else (64, 24)
    return [Search(judge, cases, domain, (size, 256), (examples, 100))]
