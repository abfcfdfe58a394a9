"""What Adult and Credit look like as published."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Dataset:
    """A data set. Its features leave out the row number and the class label."""

    title: str
    credit: str
    size: int
    openml_id: int
    #: The files that make it up, and how their names start, in lower case.
    parts: Mapping[str, str]
    #: How the name of a copy or an archive of all the parts may start.
    copies: str
    features: tuple[str, ...]
    #: Other names in use, in the order of `features`.
    synonyms: tuple[str, ...]
    #: The features that are text, and how many values each has, counting "?".
    categories: Mapping[str, int]
    #: The published file's columns, and how many of them stand before the features.
    width: int
    offset: int
    marital: str
    married: frozenset[str | int]
    unmarried: frozenset[str | int]


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


_ADULT = (
    "age workclass fnlwgt education education-num marital-status occupation relationship race sex "
    "capital-gain capital-loss hours-per-week native-country"
)

ADULT = Dataset(
    title="Adult",
    credit="Becker and Kohavi 1996, UCI Machine Learning Repository, CC BY 4.0",
    size=48_842,
    openml_id=1590,
    parts={"adult.data": r"adult[._]data", "adult.test": r"adult[._]test"},
    copies=r"adult|census.income",
    features=_names(_ADULT),
    synonyms=_names(_ADULT.replace("education-", "educational-").replace("sex", "gender")),
    categories={
        "workclass": 9,
        "education": 16,
        "marital-status": 7,
        "occupation": 15,
        "relationship": 6,
        "race": 5,
        "sex": 2,
        "native-country": 42,
    },
    width=15,
    offset=0,
    marital="marital-status",
    married=frozenset(["married-civ-spouse", "married-af-spouse", "married-spouse-absent"]),
    unmarried=frozenset(["never-married", "divorced", "separated", "widowed"]),
)

CREDIT = Dataset(
    title="Default of Credit Card Clients",
    credit="Yeh and Lien 2009, UCI Machine Learning Repository, CC BY 4.0",
    size=30_000,
    openml_id=42477,
    parts={"default of credit card clients.xls": r"default.of.credit.card.clients"},
    copies=r".*credit",
    features=(
        *_names("LIMIT_BAL SEX EDUCATION MARRIAGE AGE PAY_0 PAY_2 PAY_3 PAY_4 PAY_5 PAY_6"),
        *(f"{kind}_AMT{month}" for kind in ("BILL", "PAY") for month in range(1, 7)),
    ),
    synonyms=tuple(f"X{number}" for number in range(1, 24)),
    categories={},
    width=25,
    offset=1,
    marital="MARRIAGE",
    married=frozenset([1]),
    unmarried=frozenset([0, 2, 3]),
)

DATASETS = {"adult": ADULT, "credit": CREDIT}
