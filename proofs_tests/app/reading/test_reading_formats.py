"""People, scores and matrices give the same values in every format, and at any size."""

import gzip
import io
import json
import re
from datetime import datetime
from decimal import Decimal
from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from test_reading_people import save_xlsx

from submetric_app.reading.matrix import read_matrix
from submetric_app.reading.messages import ReadingError
from submetric_app.reading.people import MOST_BYTES, read_people
from submetric_app.reading.scores import join_scores
from submetric_app.reading.table import read_table

IDS = ["7", "12", "9007199254740993"]
PEOPLE = pd.DataFrame(
    {"id": map(int, IDS), "town": ["Köln, Deutz", None, "NA"], "score": [0.25, 1.0, 0.1]}
)
CELLS = [("Köln, Deutz", "0.25"), ("", "1"), ("NA", "0.1")]
DISTANCES = [[0, 1, 2.5], [1, 0, 3], [2.5, 3, 0]]
MATRIX = pd.DataFrame(DISTANCES, columns=IDS).assign(id=PEOPLE["id"])[["id", *IDS]]


def records(frame):
    """Whole numbers have no decimals, as they have none when typed."""
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    return [{k: int(v) if v == 1 else v for k, v in row.items()} for row in rows]


def as_csv(frame):
    return frame.to_csv(index=False, float_format="%g").encode()


FORMATS = {
    "t.csv": as_csv,
    "t.csv.gz": lambda frame: gzip.compress(as_csv(frame)),
    "t.parquet": lambda frame: frame.to_parquet(),
    "indexed.parquet": lambda frame: frame.set_index("id").to_parquet(),
    "categories.parquet": lambda frame: frame.astype({"id": "category"}).to_parquet(),
    "float32.parquet": lambda frame: frame.astype({frame.columns[-1]: "float32"}).to_parquet(),
    "t.json": lambda frame: json.dumps(records(frame), indent=2),
    "rows.json": lambda frame: json.dumps([[*frame], *([*r.values()] for r in records(frame))]),
    "t.jsonl.gz": lambda frame: gzip.compress("\n".join(map(json.dumps, records(frame))).encode()),
}


@pytest.fixture
def save(tmp_path):
    def save(content, name="t.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def scores(path, ids=IDS, score_range=None, id_column="id", remark=print):
    table = read_table(path, id_column, remark)
    return list(join_scores(table, "score", ids, remark, score_range).values())


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_values(save, name):
    path = save(FORMATS[name](PEOPLE), name)
    assert read_people(path, "id", print).rows == dict(zip(IDS, map(list, CELLS), strict=True))
    assert scores(path, IDS[::-1]) == [0.1, 1, 0.25]
    matrix = read_matrix(save(FORMATS[name](MATRIX), name), print)
    assert (matrix.names, matrix.distances.tolist()) == (IDS, DISTANCES)


def test_a_matrix_is_found_in_a_workbook(tmp_path):
    rows = [["", *"abc"], *([name, *row] for name, row in zip("abc", DISTANCES, strict=True))]
    path = save_xlsx(tmp_path / "m.xlsx", {"Notes": [["Year", 1959]], "Rated": [["Title"], *rows]})
    remarks = []
    matrix = read_matrix(path, remarks.append)
    assert (matrix.names, matrix.distances.tolist()) == (["a", "b", "c"], DISTANCES)
    assert "sheet 'Rated' was read" in remarks[0]


def test_an_index_that_parquet_only_describes_holds_ids(save):
    frame = pd.DataFrame({"score": [0.5, 0.25]}, pd.RangeIndex(3, 5, name="id"))
    assert scores(save(frame.to_parquet()), ["4", "3"]) == [0.25, 0.5]


def test_records_may_differ_in_their_keys(save):
    path = save('[{"id": "007", "a": 1.50}, {"b": true, "a": NaN, "id": 7}]', "t.json")
    assert read_people(path, "id", print).rows == {"007": ["1.50", ""], "7": ["", "TRUE"]}


UNNAMED = pd.DataFrame({"age": [31, 45, 28], "score": [0.5, 0.25, 1]}, ["007", "7", "x"])


@pytest.mark.parametrize("title", ["", "Applicants\n\n"])
@pytest.mark.parametrize("columns", [["score"], ["age", "score"]])
@pytest.mark.parametrize(
    "options",
    [{}, {"sep": " ", "index_label": False, "quoting": 2}, {"sep": "\t", "index_label": False}],
    ids=["pandas", "R", "R with tabs"],
)
def test_ids_in_an_unnamed_first_column(save, title, columns, options):
    path = save(title + UNNAMED[columns].to_csv(**options))
    people = read_people(path, "unnamed", print)
    assert (people.ids, list(people.columns)) == (("007", "7", "x"), columns)
    assert scores(path, people.ids, id_column=people.id_column) == [0.5, 0.25, 1]
    with pytest.raises(ReadingError, match=r"no column 'id'.*give --id unnamed"):
        read_people(path, "id", print)


def test_a_first_column_with_a_name_is_not_unnamed(save):
    with pytest.raises(ReadingError, match="no column 'unnamed'; row 1 names 'id', 'town'"):
        read_people(save(as_csv(PEOPLE)), "unnamed", print)


def test_scores_of_people_outside_the_study_are_left_out_with_a_remark(save):
    others = "".join(f"other{number},x,{number or ''}\n" for number in range(30_000))
    remarks = []
    assert scores(save(as_csv(PEOPLE) + others.encode()), remark=remarks.append) == [0.25, 1, 0.1]
    assert remarks == [
        "The study has 3 of the 30,003 people in the file. The other 30,000 were left out."
    ]


def test_scores_on_another_scale(save):
    path = save("id,score\na,300\nb,850\nc,437.5\n")
    assert scores(path, "abc", (300, 850)) == [0, 1, 0.25]
    with pytest.raises(ReadingError, match=r"out of range: '300'.*--score-range LOW HIGH"):
        scores(path, "abc")
    assert scores(save("id;score\na;1,250\nb;2,5\n"), "ab", (0, 5000)) == [0.00025, 0.0005]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [("5001", "from 0 to 5000"), ("1,250", "or thousands"), ("1.250", "or thousands"), ("5%", "%")],
)
def test_a_score_that_does_not_fit_its_scale_is_named(save, cell, cause):
    with pytest.raises(ReadingError, match=cause) as caught:
        scores(save(f"id;score\na;900\nb;{cell}\n"), "ab", (0, 5000))
    assert f"'{cell}' for 'b' in row 3" in str(caught.value)


@pytest.mark.parametrize(
    "text",
    [
        "3e-8,1,2.5\n1,3e-8,3\n2.5,3,0\n",
        "3e-8\n1,3e-8\n2.5,3,3e-8\n",
        "1,2,3\n3e-8,1,2.5\n1,3e-8,3\n2.5,3,3e-8\n",
        "1,3e-8,1,2.5\n2,1,3e-8,3\n3,2.5,3,-3e-8\n",
    ],
)
def test_rounding_noise_on_the_diagonal_is_zero(save, text):
    remarks = []
    assert read_matrix(save(text), remarks.append).distances.tolist() == DISTANCES
    assert "were taken as 0" in remarks[-1]


@pytest.mark.parametrize("number", [1e12, -1e12])
def test_a_number_too_large_for_its_time_format_is_named(tmp_path, number):
    rows = [["id", "time"], ["a", (number, "[h]:mm:ss")], ["b", 2]]
    with pytest.raises(ReadingError, match=r"sheet 'People'.*too large.*format that cell as a num"):
        read_people(save_xlsx(tmp_path / "t.xlsx", {"People": rows}), "id", print)


def listing(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


@pytest.mark.parametrize("names", ["abcde", range(5), range(80)], ids=["words", "few", "many"])
def test_what_is_no_matrix_is_called_by_its_name(save, names):
    triplets = list(permutations(names, 3))[::7][:3000]
    pairs = [(a, b, n % 7 + 0.5) for n, (a, b) in enumerate(combinations(names, 2))]
    people = [(name, 30 + n % 9, 1000 * n, "Oslo") for n, name in enumerate(names)]
    for kind, text in [
        ("list of triplets", listing("head,winner,loser", triplets[:3])),
        ("list of triplets", listing("head,winner,loser", triplets)),
        ("list of pairs", listing("a,b,distance", pairs[:3])),
        ("list of pairs", listing("a,b,distance", pairs)),
        ("list of pairs", listing("", pairs)),
        ("table of people", listing("id,age,pay,town", people)),
    ]:
        with pytest.raises(ReadingError, match=f"it looks like a {kind}"):
            read_matrix(save(text), pytest.fail)


def parquet(**columns):
    stream = io.BytesIO()
    pq.write_table(pa.table(columns), stream, compression="zstd", store_schema=False)
    return stream.getvalue()


def test_every_type_of_parquet_column_is_text(save):
    columns = {
        "1000000000000000": 1e15,
        "1.50": Decimal("1.50"),
        "TRUE": True,
        "2020-01-31": datetime(2020, 1, 31),
        "['a']": ["a"],
        "{'a': 1}": {"a": 1},
        r"b'\xff'": b"\xff",
    }
    content = parquet(id=["a", "b"], **{name: [cell, None] for name, cell in columns.items()})
    assert read_people(save(content), "id", print).rows == {"a": list(columns), "b": [""] * 7}


def test_a_small_file_that_expands_hugely_is_refused(save):
    long_text = pa.DictionaryArray.from_arrays(np.zeros(20_000, np.int32), ["x" * 2**22])
    for cause, content in [
        ("32 MiB", gzip.compress(bytes(MOST_BYTES + 1))),
        ("32 MiB", parquet(id=range(20_000), note=long_text)),
        ("50,000,000 cells", parquet(**{f"c{n}": pa.nulls(10**6, pa.int8()) for n in range(51)})),
    ]:
        assert len(content) < 2**20
        with pytest.raises(ReadingError, match=cause):
            read_people(save(content), "id", print)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(as_csv(PEOPLE))[:-9], "gzip file is damaged"),
        (PEOPLE.to_parquet()[:-9], "Parquet file cannot be read"),
        (PEOPLE.to_json(orient="records")[:-1], "JSON cannot be read"),
        ('[{"id": 1}, 2]', "Expecting a record"),
        (PEOPLE.to_json(), "orient='records'"),
        ("// People\n" + PEOPLE.to_json(orient="records"), "Expecting value: line 1"),
        ("[]", "empty"),
    ],
    ids=range(7),
)
def test_a_damaged_file_names_the_cause(save, content, cause):
    path = save(content, "t.json")
    with pytest.raises(ReadingError, match=re.escape(cause)):
        read_table(path, "id", print)
    with pytest.raises(ReadingError, match=re.escape(cause)):
        read_matrix(path, print)
