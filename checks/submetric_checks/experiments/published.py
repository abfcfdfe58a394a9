"""Figures quoted from the NeurIPS version. None of them was measured here."""

from dataclasses import dataclass

from submetric_checks.experiments.trials import FOREST, QUERY_OPT, SIMPLE

SOURCE = "Tsepenekas, Brugere, Lecue and Magazzeni, NeurIPS 2023, section 5 and Tables 1, 2 and 4"

#: The columns of the paper's tables, by our names.
COLUMNS = (
    "relative_error_percent",
    "relative_error_sd_over_pairs",
    "error_over_epsilon",
    "error_over_epsilon_sd_over_pairs",
)


@dataclass(frozen=True)
class Published:
    #: The values of COLUMNS, for the methods that the paper calls NAIVE, CLUSTER and RF.
    errors: dict[str, tuple[float, float, float, float]]
    saving_percent: float
    #: Over 10,000 trials.
    least_similarity: float


PUBLISHED = {
    "adult": Published(
        {
            SIMPLE: (1.319, 3.381, 0.847, 2.382),
            QUERY_OPT: (1.321, 3.383, 0.849, 2.383),
            FOREST: (3.519, 6.657, 2.020, 2.987),
        },
        saving_percent=80.40,
        least_similarity=0.1155,
    ),
    "credit": Published(
        {
            SIMPLE: (1.558, 3.410, 0.636, 1.633),
            QUERY_OPT: (1.593, 3.391, 0.646, 1.626),
            FOREST: (3.237, 4.813, 1.306, 2.318),
        },
        saving_percent=81.01,
        least_similarity=0.1149,
    ),
}
