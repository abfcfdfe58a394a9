"""The inputs on which an algorithm is judged: all small ones, and random larger ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import permutations
from random import Random
from typing import Any, TypeAlias

import numpy as np
from hypothesis import strategies

from submetric import Pseudometric, families
from submetric_checks.engines.kit import Explore, Given, Search, Trials, Verdict, Verify
from submetric_checks.ilvento.instances.symbolic import any_pseudometric, letters
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_spec.ilvento.ordering import is_consistent_ordering
from submetric_spec.logic import Distance, Number


@dataclass(frozen=True)
class Case:
    metric: Distance[str]
    individuals: Sequence[str]
    representatives: Sequence[str]
    alpha: Number = 0
    recipe: str = ""
    thresholds: Sequence[Number] = ()

    @property
    def size(self) -> int:
        return len(self.individuals)

    def ordering(self, representative: str) -> list[str]:
        """A consistent ordering, with ties in input order, found without the code under check."""
        others = (u for u in self.individuals if u != representative)
        return [representative, *sorted(others, key=partial(self.metric, representative))]

    def queries_of(self, method: "Algorithm") -> RecordingArbiter[str]:
        """Run an algorithm on this case, and return the record of what it asked."""
        method(arbiter := RecordingArbiter(self.metric), self)
        return arbiter

    def __str__(self) -> str:
        return self.recipe


#: Runs some code on a case, with this arbiter.
Algorithm: TypeAlias = Callable[[RecordingArbiter[str], Case], object]


def on_line(positions: Sequence[Number], alpha: Number = 0, representatives: int = 1) -> Case:
    """Individuals p0, p1, ... at these points, of whom the first few are the representatives."""
    metric = Pseudometric.on_line({f"p{index}": at for index, at in enumerate(positions)})
    return Case(metric, metric.individuals, metric.individuals[:representatives], alpha)


def any_sorted_case(given: Given, size: int) -> Case:
    everyone = letters(size)
    metric = any_pseudometric(given, everyone)
    given.assume(is_consistent_ordering(everyone, metric, everyone[0], everyone))
    return Case(metric, everyone, everyone[:1], given.unit("alpha"))


def any_list(given: Given, everyone: Sequence[str], most: int) -> Sequence[str]:
    """Any list of 1 to `most` representatives, in any order."""
    lists = [r for count in range(most) for r in permutations(everyone, count + 1)]
    return given.choice("representatives", lists)


def any_case(given: Given, size: int, most: int = 1) -> Case:
    everyone = letters(size)
    representatives = any_list(given, everyone, most)
    return Case(any_pseudometric(given, everyone), everyone, representatives, given.unit("alpha"))


def any_case_with_first(given: Given, size: int, count: int) -> Case:
    """The representatives are the first `count` individuals."""
    everyone = letters(size)
    metric = any_pseudometric(given, everyone)
    return Case(metric, everyone, everyone[:count], given.unit("alpha"))


FAMILIES = ("line", "plane", "clustered", "tree", "weighted_euclidean", "equidistant")
_BITS = (20, 6, 3, 12)
_DUPLICATES = (0.25, 0)
_SEEDS = strategies.integers(0, 99)
# Like the distances, these are short binary fractions, so that float arithmetic is exact.
_ALPHAS = (1 / 8, 1 / 16, 3 / 16, 1 / 4, 3 / 64, 1 / 256, 0, 5 / 16, 1 / 2, 1)


def random_case(
    size: int, seed: int, family: str, bits: int, duplicates: float, alpha: float, count: int
) -> Case:
    rng = np.random.default_rng(seed)
    metric = getattr(families, family)(size, rng, bits=bits, duplicates=duplicates)
    number = {f"p{index}": index for index in metric.individuals}
    chosen = [f"p{index}" for index in rng.permutation(size)[:count]]
    return Case(
        cache(lambda u, v: metric(number[u], number[v])),
        list(number),
        chosen,
        alpha,
        f"families.{family}({size}, default_rng({seed}), bits={bits}, duplicates={duplicates}), "
        f"with alpha = {alpha} and the representatives {', '.join(chosen)}",
    )


@dataclass(frozen=True)
class Exploration:
    """What the explorer covers: `instance` at each size, up to one limit for quick and for deep.

    `beside_a_proof` is the quick limit for a clause that is also proved for all sizes.
    """

    instance: Callable[[Given, int], Case]
    domain: str
    up_to: tuple[int, int]
    beside_a_proof: int = 3


@dataclass(frozen=True)
class Scope:
    explorations: Sequence[Exploration]
    representatives: tuple[int, ...] = (1,)
    is_sorted: bool = False

    def trials(
        self,
        judge: Callable[[Case], Verdict],
        proof: Verify | None = None,
        *,
        reads_every_pair: bool = False,
    ) -> Trials:
        """A judge that reads every pair takes quadratic time, so it gets fewer large cases.

        Beside a `proof` for all sizes, the large runs are left to the deep profile.
        """
        domain = "from the seeded families, with ties and duplicates, at N "
        sizes, examples = ((200, 400), (6, 16)) if reads_every_pair else ((300, 900), (24, 100))

        def limits(usual: tuple[int, int], beside_a_proof: int) -> tuple[int, int]:
            return (beside_a_proof, usual[1]) if proof else usual

        return [
            *([proof] if proof else []),
            *(
                Explore(judge, each.instance, each.domain, limits(each.up_to, each.beside_a_proof))
                for each in self.explorations
            ),
            Search(judge, self._small, domain + "<= {}", (24, 60), limits((60, 400), 20)),
            Search(judge, self._large, domain + "= {}", limits(sizes, 40), limits(examples, 4)),
        ]

    def _small(self, limit: int) -> strategies.SearchStrategy[Case]:
        options = (strategies.sampled_from(values) for values in self._options)
        return strategies.builds(self._case, strategies.integers(1, limit), _SEEDS, *options)

    def _large(self, size: int) -> strategies.SearchStrategy[Case]:
        """The seed picks the options, since Hypothesis makes its first few cases much alike."""

        def case(seed: int) -> Case:
            pick = Random(seed).choice
            return self._case(size, seed, *(pick(values) for values in self._options))

        return _SEEDS.map(case)

    @property
    def _options(self) -> Sequence[Sequence[Any]]:
        return FAMILIES, _BITS, _DUPLICATES, _ALPHAS, self.representatives

    def _case(self, *recipe: Any) -> Case:
        case = random_case(*recipe)
        if self.is_sorted:
            return replace(case, individuals=case.ordering(case.representatives[0]))
        return case


_ANYWHERE = "every pseudometric, with the representative at any position in the input"
_FIRST_ALONE = "every pseudometric and alpha, with the first as the only representative"
_SORTED = "every pseudometric and alpha, and every consistent ordering"

ORDERING = Scope([Exploration(any_case, _ANYWHERE, (6, 7), 4)])
LABELLING = Scope([Exploration(any_sorted_case, _SORTED, (9, 12), 5)], is_sorted=True)
ONE_REPRESENTATIVE = Scope([Exploration(any_case, _ANYWHERE + ", and every alpha", (5, 6), 4)])
#: For a function that only hands its arguments on to one that is judged on ONE_REPRESENTATIVE.
DELEGATED = Scope(
    [
        Exploration(partial(any_case_with_first, count=1), _FIRST_ALONE, (5, 6)),
        replace(ONE_REPRESENTATIVE.explorations[0], up_to=(4, 6)),
    ]
)
MANY_REPRESENTATIVES = Scope(
    [
        Exploration(
            partial(any_case, most=3),
            "every pseudometric and alpha, and every list of representatives",
            (3, 3),
            beside_a_proof=2,
        ),
        Exploration(partial(any_case_with_first, count=1), _FIRST_ALONE, (4, 6), 4),
    ],
    representatives=(3, 2, 5, 1),
)
#: Up to N = 4 the bound on triplet queries is the number of all pairs, which no algorithm exceeds.
MANY_TO_SORT = replace(
    MANY_REPRESENTATIVES,
    explorations=[
        replace(MANY_REPRESENTATIVES.explorations[0], beside_a_proof=3),
        replace(MANY_REPRESENTATIVES.explorations[1], up_to=(5, 6), beside_a_proof=3),
    ],
)
