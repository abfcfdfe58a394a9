"""New people's cells mean what the study's do, however their file spells them."""

import pytest

from submetric.columns.spellings import category, spellings_of
from submetric.study import People
from submetric_app.reading.messages import ReadingError
from submetric_app.reading.newcomers import find_newcomers
from submetric_app.reading.table import read_table

KNOWN = People(
    ["income", "since", "town"],
    {"a": ["20000", "1970-01-20", "Ayr"], "b": ["31000", "1971-05-01", "Bath"]},
)


def read(tmp_path, *rows):
    (path := tmp_path / "new.csv").write_text("\n".join(["id;income;since;town", *rows]), "utf-8")
    remarks = []
    table = read_table(path, "id", lambda _: None)
    return find_newcomers(table, KNOWN, "new.csv", remarks.append), remarks


@pytest.mark.parametrize(
    "row",
    [
        "c;1250.5;1970-01-14;Ayr",
        "c;1250,5;14/01/1970;AYR",
        "c;1.250,50;1/14/1970;ayr.",
        "c;$1,250.50;14 Jan 1970;\uff21\uff59\uff52",
        "c;\uff11\uff12\uff15\uff10.5;1970/01/14;Ayr",
        "c;1 250,5 €;14.01.70 00:00;Ayr",
        "c;1.2505e3;January 14, 1970;Ayr",
    ],
)
def test_any_spelling_gives_the_same_values(tmp_path, row):
    found, remarks = read(tmp_path, row)
    income, since, town = found.rows["c"]
    sample = KNOWN.sample()
    assert spellings_of(sample["income"])[0].read(income) == 1250.5
    assert spellings_of(sample["since"])[0].read(since) == 13
    assert (category(town), remarks) == ("ayr", [])


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("c;45.000;1970-01-14;Ayr", "'45.000', which could be written with decimal points or"),
        ("c;1;01/02/1970;Ayr", "write dates as 2024-01-31"),
        ("c;1;25582;Ayr", "but the study's holds dates"),
        ("c;high;1970-01-14;Ayr", "but the study's holds numbers"),
        ("a;20001;1970-01-20;Ayr", "an id of their own"),
    ],
)
def test_what_is_ambiguous_or_of_another_kind_is_refused(tmp_path, row, words):
    with pytest.raises(ReadingError, match=words):
        read(tmp_path, row)


def test_odd_cells_are_named_and_the_study_s_own_people_are_known(tmp_path):
    rows = ["a;20000,0;20.1.1970;AYR", "c;about 3;;Cork", "d;5,5;n/a;Bath"]
    found, remarks = read(tmp_path, *rows)
    assert found.ids == ("c", "d")
    assert [word in " ".join(remarks) for word in ("'about 3'", "'Cork'", "1 of the")] == [True] * 3
