"""Made-up applicants for a loan, an expert's distances between them, and two models' scores."""

import numpy as np
import pandas as pd

PEOPLE = 60
POPULATION = 20_000

#: How the expert of the larger study weighs the columns.
WEIGHTS = {"income": 4, "years in work": 2, "missed payments": 1}

#: For each column, its values, and how many thousandths each step up is worth to the expert.
_MERITS = {
    "income": (range(20_000, 100_001, 2_000), 12),
    "years in work": (range(16), 10),
    "missed payments": (range(4), -40),
}
_PENALTY = 350


def demo_tables(seed: int) -> dict[str, pd.DataFrame]:
    """The people, the distances and the scores, by the name of the file for each.

    A distance adds up the differences in merit, and the fair score adds up the merits, so no gap
    exceeds its distance. The unfair model also looks at the district, which the expert ignores.
    """
    people = _applicants(PEOPLE, seed)
    ids, merits = (
        people.index,
        [
            worth * np.searchsorted(values, people[column])
            for column, (values, worth) in _MERITS.items()
        ],
    )
    distances = sum(np.abs(merit[:, None] - merit) for merit in merits)
    fair = 500 + sum(merits) * 3 // 4
    unfair = fair - _PENALTY * (people["district"] == "south")
    return {
        "people.csv": people,
        "distances.csv": pd.DataFrame(distances, ids, ids) / 1000,
        "scores.csv": pd.DataFrame({"fair": fair, "unfair": unfair}, ids) / 1000,
    }


def population_tables(seed: int) -> dict[str, pd.DataFrame]:
    """The people and the scores. The fair score moves half as far as the expert's distance."""
    people = _applicants(POPULATION, seed)
    ranks = people[list(WEIGHTS)].rank(pct=True)
    ranks["missed payments"] = 1 - ranks["missed payments"]
    fair = 0.5 + 0.5 * ranks.dot(pd.Series(WEIGHTS)) / sum(WEIGHTS.values())
    unfair = fair - 0.5 * (people["district"] == "south")
    scores = pd.DataFrame({"fair": fair, "unfair": unfair}).round(4)
    return {"population.csv": people, "population-scores.csv": scores}


def _applicants(count: int, seed: int) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    ids = [f"P{number:0{len(str(count))}}" for number in range(1, count + 1)]
    people = pd.DataFrame(index=pd.Index(ids, name="id"))
    for column, (values, _) in _MERITS.items():
        people[column] = np.array(values)[rng.integers(len(values), size=count)]
    people["district"] = rng.choice(["north", "south"], count)
    return people
