"""Lemmas about sums, counting and chance, for all sizes. Each is proved when it is first used.

Call a lemma with a term for each variable in its decorator, to get the fact about those terms. Call
a definition to get a term; its `at` unfolds it once. Then give the facts to `prove`:

>>> import z3
>>> from submetric_checks.engines.kernel import prove
>>> from submetric_checks.lemmas.notation import NUMBERS, every, given
>>> from submetric_checks.lemmas.sums import total, total_is_at_most
>>> cost, n = z3.Const("cost", NUMBERS), z3.Int("n")
>>> claim = given(n >= 0, every(n, lambda i: cost[i] <= 2), then=total(cost, n) <= 3 * n)
>>> prove(claim, by=[total_is_at_most(cost, 2, n)]).axioms
frozenset()

A set or an event is a `table`. Chances belong to a `Space`: `OneDraw` or `Draws`. Its `compare`
turns a fact about one outcome into a fact about chances, and `union_bound` does so for any number
of events. The proofs in balls.py show all of these at work.
"""
