"""Simple-Alg, which the NeurIPS version calls NAIVE."""

from submetric.tsepenekas.groups import Groups, require_groups
from submetric.tsepenekas.oracles import Oracle
from submetric.tsepenekas.proxies import LearnedSimilarity, ask_about_proxies


def learn_from_samples(
    oracle: Oracle, groups: Groups, *, lazy: bool = False, symmetric: bool = True
) -> LearnedSimilarity:
    """Ask about every pair of samples across groups, and answer for anyone by the nearest samples.

    Tsepenekas and Brugere, Section 2.1. No pair is asked twice. If `lazy`, a pair is asked only
    when an estimate first needs it. If `symmetric`, one answer serves both orders, and the oracle
    gets its two arguments in the order of `groups`; otherwise each order is a query of its own.

    >>> from submetric.tsepenekas import Group
    >>> ages = Group([20, 40, 60], lambda u, v: abs(u - v))
    >>> words = Group(["a", "abcde"], lambda u, v: abs(len(u) - len(v)))
    >>> learned = learn_from_samples(lambda u, v: u[1] + len(v[1]), {"age": ages, "word": words})
    >>> learned(("age", 43), ("word", "wxyz")), len(learned.answers)
    (45, 6)
    """
    require_groups(groups)
    themselves = {name: {x: x for x in group.samples} for name, group in groups.items()}
    return ask_about_proxies(oracle, groups, themselves, lazy=lazy, symmetric=symmetric)
