"""What the expert seems to weigh, column by column."""

from collections.abc import Mapping

from submetric.study import Study

#: A sensitive column with less of the weight may have it by chance.
_NOTICEABLE = 0.05

#: From fewer answers, the weights are mostly the learner's first guess.
FEWEST_TO_WEIGH = 50


def column_weights(study: Study) -> dict[str, float]:
    """Each column's share of the learned distance, the largest first. It is an estimate."""
    if study.method_name != "columns" or not study.method().errors():
        return {}
    shares = zip(study.people.columns, study.metric().importances_.tolist(), strict=True)
    return dict(sorted(shares, key=lambda column: -column[1]))


def can_weigh(study: Study) -> bool:
    return sum(answer.usable is not None for answer in study.method().answers) >= FEWEST_TO_WEIGH


def sensitive_warnings(
    weights: Mapping[str, float], study: Study, harm: str = "audit may excuse"
) -> list[str]:
    return [
        f"The sensitive column {name!r} carries about {100 * share:.0f} % of the weight in the "
        f"answers. If it should not count, this {harm} a model that is biased by it."
        for name, share in weights.items()
        if name in study.people.sensitive and share >= _NOTICEABLE and can_weigh(study)
    ]
