"""Tsepenekas and Brugere's algorithms for similarity across groups, and their lower bounds.

`learn_from_samples` is Simple-Alg, and `learn_from_representatives` is QueryOpt-Alg.
"""

from submetric.tsepenekas.clustering import cluster_samples, learn_from_representatives
from submetric.tsepenekas.covers import smallest_cover
from submetric.tsepenekas.goal import error_chance
from submetric.tsepenekas.groups import Group, draw_group, nearest_sample
from submetric.tsepenekas.hard_instances import (
    HardInstance,
    HardRun,
    rare_instance,
    run_learner,
    uniform_instance,
)
from submetric.tsepenekas.intervals import conflicting_answers, similarity_interval
from submetric.tsepenekas.oracles import Oracle
from submetric.tsepenekas.proxies import LearnedSimilarity
from submetric.tsepenekas.rarity import rare_elements, rare_mass
from submetric.tsepenekas.simple import learn_from_samples
from submetric_spec.tsepenekas.groups import satisfies_m1, satisfies_m2

__all__ = [
    "Group",
    "HardInstance",
    "HardRun",
    "LearnedSimilarity",
    "Oracle",
    "cluster_samples",
    "conflicting_answers",
    "draw_group",
    "error_chance",
    "learn_from_representatives",
    "learn_from_samples",
    "nearest_sample",
    "rare_elements",
    "rare_instance",
    "rare_mass",
    "run_learner",
    "satisfies_m1",
    "satisfies_m2",
    "similarity_interval",
    "smallest_cover",
    "uniform_instance",
]
