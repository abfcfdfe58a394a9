"""Ilvento's definitions and algorithms, repaired where the printed ones fail.

`submetric show ID` gives each repair with its witness.
"""

from submetric.ilvento.baseline import ask_every_distance
from submetric.ilvento.budgets import Budget
from submetric.ilvento.combining import combine_representatives, combine_thresholds
from submetric.ilvento.density import dense_weight, diffuse_weight
from submetric.ilvento.fairness import total_variation, unfair_pairs
from submetric.ilvento.generalising import draw_and_combine, learn_pac_submetric, train_by_asking
from submetric.ilvento.gps import representative_gps
from submetric.ilvento.greedy import GreedyNet, greedy_net
from submetric.ilvento.grouping import group_pairs_then_label, group_then_label
from submetric.ilvento.labelling import label_ordering
from submetric.ilvento.lower_bound import Adversary, hard_instance
from submetric.ilvento.many_representatives import (
    label_orderings,
    merge_orderings,
    order_merge_label,
)
from submetric.ilvento.merging import maxmerge
from submetric.ilvento.nets import net_radius, net_weight
from submetric.ilvento.noise import ask_every_estimate, grouping_instance, noise_instance
from submetric.ilvento.one_representative import order_then_label
from submetric.ilvento.ordering import order_by_distance
from submetric.ilvento.panels import Panel, minmerge
from submetric.ilvento.random_representatives import draw_representatives
from submetric.ilvento.relaxed_learning import (
    learn_relaxed_pac_submetric,
    relaxed_error_bound,
    train_on_unambiguous,
)
from submetric.ilvento.representatives import representative_submetric
from submetric.ilvento.rounding import largest_gap, round_down, threshold_underestimator
from submetric.ilvento.submetrics import (
    largest_contraction,
    largest_overestimate,
    nontriviality,
    subtract_alpha,
)
from submetric.ilvento.threshold_learning import (
    BallLearner,
    FiniteClassLearner,
    ThresholdLearner,
    ThresholdTask,
)
from submetric.ilvento.training_data import label_sample
from submetric.ilvento.unambiguous import unambiguous_labels
from submetric.ilvento.underestimators import underestimator_submetric
from submetric.ilvento.voting import linear_vote, linear_votes, remap_thresholds

__all__ = [
    "Adversary",
    "BallLearner",
    "Budget",
    "FiniteClassLearner",
    "GreedyNet",
    "Panel",
    "ThresholdLearner",
    "ThresholdTask",
    "ask_every_distance",
    "ask_every_estimate",
    "combine_representatives",
    "combine_thresholds",
    "dense_weight",
    "diffuse_weight",
    "draw_and_combine",
    "draw_representatives",
    "greedy_net",
    "group_pairs_then_label",
    "group_then_label",
    "grouping_instance",
    "hard_instance",
    "label_ordering",
    "label_orderings",
    "label_sample",
    "largest_contraction",
    "largest_gap",
    "largest_overestimate",
    "learn_pac_submetric",
    "learn_relaxed_pac_submetric",
    "linear_vote",
    "linear_votes",
    "maxmerge",
    "merge_orderings",
    "minmerge",
    "net_radius",
    "net_weight",
    "noise_instance",
    "nontriviality",
    "order_by_distance",
    "order_merge_label",
    "order_then_label",
    "relaxed_error_bound",
    "remap_thresholds",
    "representative_gps",
    "representative_submetric",
    "round_down",
    "subtract_alpha",
    "threshold_underestimator",
    "total_variation",
    "train_by_asking",
    "train_on_unambiguous",
    "unambiguous_labels",
    "underestimator_submetric",
    "unfair_pairs",
]
