"""Larger cases on fractions, where the adviser that ships has its say."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from random import Random

from hypothesis import strategies

from submetric import ExactArbiter
from submetric.ruler import Question
from submetric.ruler.questions import Answer
from submetric_checks.engines.kit import Examples, Search
from submetric_checks.ilvento.instances.cases import FAMILIES, random_case
from submetric_checks.ilvento.instances.relaxed_cases import KINDS, simulated
from submetric_checks.ruler.cases import Case, Judge

_ARBITERS = ("exact", *KINDS, "exact", "exact")
_BITS, _ALPHAS = (6, 20, 4), (1 / 16, 1 / 8, 1 / 8, 1 / 4)


@dataclass(frozen=True)
class Seeded:
    """Each option goes round as the seed counts up. `skips` is the share of questions skipped.

    `beside_a_budget` keeps the representatives, alpha or both. With `unasked`, the record opens
    with questions drawn at random.
    """

    skips: float = 0
    on_a_budget: bool = False
    beside_a_budget: bool = False
    unasked: bool = False

    def case(self, size: int, seed: int) -> Case:
        kind, alpha = _ARBITERS[seed % len(_ARBITERS)], _ALPHAS[seed % len(_ALPHAS)]
        family, bits = FAMILIES[(seed + 1) % len(FAMILIES)], _BITS[seed // 2 % len(_BITS)]
        drawn = random_case(size, seed, family, bits, 0.25, alpha, 3 - seed % 2)
        metric = cache(lambda u, v: Fraction(drawn.metric(u, v)))
        alpha_h = Fraction(alpha) / (2, 4, 16)[seed % 3]
        exact = ExactArbiter[str](metric)
        arbiter = exact if kind == "exact" else simulated(kind, metric, alpha_h / 4, alpha_h, seed)
        budget = size * (6, 3, 8)[seed % 3] + 7 + seed if self.on_a_budget else None

        def reply(question: Question[str]) -> Answer:
            is_skipped = self.skips and Random(f"{seed} {question}").random() < self.skips
            return None if is_skipped else question.put_to(arbiter)

        recipe = f"{drawn}{f', or in their place a budget of {budget}' if budget else ''}; the "
        recipe += f"arbiter is {kind}{'' if arbiter is exact else f', with alpha_H = {alpha_h}'}"
        chosen, width = (None, None) if budget else (drawn.representatives, Fraction(alpha))
        give = None if arbiter is exact else alpha_h
        found = Case(metric, drawn.individuals, chosen, width, give, reply, budget, recipe=recipe)
        if self.beside_a_budget:
            return _with_a_budget(found, seed)
        return _with_unasked_answers(found, seed) if self.unasked else found

    def __str__(self) -> str:
        return (
            "on fractions from the seeded families, with ties and duplicates, "
            + ("a budget alone" if self.on_a_budget else "2 or 3 representatives")
            + (", a tight budget beside them, alpha or both" if self.beside_a_budget else "")
            + (", a record that opens with 2 N questions drawn at random" if self.unasked else "")
            + ", and exact and relaxed arbiters"
            + (f" who skip {self.skips:.0%} of the questions" if self.skips else "")
        )

    def listed(self, judge: Judge, size: int, count: tuple[int, int]) -> Examples[Case]:
        def cases(many: int) -> Iterator[Case]:
            return (self.case(size, seed) for seed in range(many))

        return Examples(judge, cases, f"the first {{}} cases of N = {size} {self}", count)

    def at_random(
        self, judge: Judge, sizes: tuple[int, int], examples: tuple[int, int]
    ) -> Search[Case]:
        def cases(size: int) -> strategies.SearchStrategy[Case]:
            return strategies.integers(0, 99).map(lambda seed: self.case(size, seed))

        return Search(judge, cases, f"of N = {{}} {self}", sizes, examples)


def _with_a_budget(case: Case, seed: int) -> Case:
    budget = 2 * len(case.individuals) + seed
    kept = ("representatives", "alpha", "representatives and alpha")[seed % 3]
    return replace(
        case,
        budget=budget,
        representatives=case.representatives if "representatives" in kept else None,
        alpha=case.alpha if "alpha" in kept else None,
        recipe=f"{case}; it is given a budget of {budget}, with the {kept}",
    )


def _with_unasked_answers(case: Case, seed: int) -> Case:
    """A quarter of the questions are real, and some come more than once."""
    rng, size = Random(seed), len(case.individuals)
    pairs = [(r, u) for r in case.representatives or () for u in case.individuals if u != r]
    drawn = [Question(*rng.sample(pairs, rng.choice((1, 2, 2, 2)))) for _ in range(3 * size)]
    legal = [q for q in drawn if len(set(map(frozenset, q.pairs))) == len(q.pairs)]
    return replace(case, opening=[(q, case.reply(q)) for q in rng.choices(legal, k=2 * size)])
