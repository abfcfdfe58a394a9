"""Made-up applicants for a loan, an expert's distances between them, and two models' scores."""

import numpy as np
import pandas as pd

PEOPLE = 60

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
    rng = np.random.default_rng(seed)
    ids = pd.Index([f"P{number:02}" for number in range(1, PEOPLE + 1)], name="id")
    people, merits = pd.DataFrame(index=ids), []
    for column, (values, worth) in _MERITS.items():
        steps = rng.integers(len(values), size=PEOPLE)
        people[column] = np.array(values)[steps]
        merits.append(worth * steps)
    people["district"] = rng.choice(["north", "south"], PEOPLE)
    distances = sum(np.abs(merit[:, None] - merit) for merit in merits)
    fair = 500 + sum(merits) * 3 // 4
    unfair = fair - _PENALTY * (people["district"] == "south")
    return {
        "people.csv": people,
        "distances.csv": pd.DataFrame(distances, ids, ids) / 1000,
        "scores.csv": pd.DataFrame({"fair": fair, "unfair": unfair}, ids) / 1000,
    }
