"""Reading Adult and Credit, from made-up files in the published forms."""

import gzip
import io
from pathlib import Path
from types import SimpleNamespace
from urllib.error import URLError
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
import xlwt

from submetric_app.reading import uci
from submetric_app.reading.datasets import ADULT, CREDIT
from submetric_app.reading.messages import ReadingError

PUBLISHED = Path(__file__).parents[4] / "shared" / "data"

STATUSES = ["Married-civ-spouse", "Separated", "Married-AF-spouse", "Never-married"]
JOBS = ["Private", "?", "Local-gov"]
ADULTS = [
    f"{20 + n}, {JOBS[n % 3]}, {1000 * n}, 11th, 7, {STATUSES[n % 4]}, Sales, Wife, White, Female, "
    f"0, 0, {n % 50}, Peru, <=50K"
    for n in range(120)
]
TRAIN = "\n".join(ADULTS[:80]) + "\n\n"
TEST = "|1x3 Cross validator\n" + "".join(f"{line}.\n" for line in ADULTS[80:])
ADULT_HEADER = ",".join([*ADULT.features, "income"])

CLIENTS = np.random.default_rng(0).integers(-2, 9000, (120, 25))
CLIENTS[:, 4] = np.resize([1, 2, 1, 3, 1, 0], 120)
HEADERS = [["", *CREDIT.synonyms, "Y"], ["ID", *CREDIT.features, "default payment next month"]]
CREDIT_CSV = pd.DataFrame(CLIENTS, columns=HEADERS[1]).to_csv(index=False, lineterminator="\n")
WORKBOOK = "default of credit card clients.xls"


def workbook():
    book, stream = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Data")
    for line, row in enumerate([*HEADERS, *CLIENTS.tolist()]):
        for column, cell in enumerate(row):
            sheet.write(line, column, cell)
    book.save(stream)
    return stream.getvalue()


def zipped(files):
    stream = io.BytesIO()
    with ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def gz(text):
    return gzip.compress(text.encode(), mtime=0)


@pytest.fixture
def remarks():
    return []


@pytest.fixture
def load(tmp_path, remarks):
    """Write the files, and load the named one, or else their folder."""

    def run(dataset, files, name=""):
        for file, content in files.items():
            (tmp_path / file).write_bytes(content.encode() if isinstance(content, str) else content)
        return uci.load(dataset, tmp_path / name, remarks.append)

    return run


def assert_adults(loaded):
    rows = [
        [20 + n, [3, 1, 2][n % 3], 1000 * n, 1, 7, [2, 4, 1, 3][n % 4], *[1] * 4, 0, 0, n % 50, 1]
        for n in range(120)
    ]
    assert [group.tolist() for group in loaded.groups] == [rows[::2], rows[1::2]]


def assert_clients(loaded):
    rows = CLIENTS[:, 1:-1].tolist()
    assert [group.tolist() for group in loaded.groups] == [rows[::2], rows[1::2]]


UCI_ZIP = zipped({"Index": "x", "adult.names": "x", "adult.test": TEST, "adult.data": TRAIN})
ADULT_FORMS = {
    "folder": ({"adult.data": TRAIN, "adult.test": TEST, "adult.names": "x"}, ""),
    "gzipped": ({"adult.data.gz": gz(TRAIN), "adult.test.gz": gz(TEST)}, ""),
    "either part": ({"adult.data.gz": gz(TRAIN), "adult.test.gz": gz(TEST)}, "adult.test.gz"),
    "zip": ({"download.zip": UCI_ZIP}, "download.zip"),
    "zip in a folder": ({"adult.zip": UCI_ZIP, "adult.names": "x"}, ""),
    "saved by a browser": ({"ADULT.DATA.txt": TRAIN, "Adult.test.txt": TEST}, ""),
    "joined": ({"all": TRAIN + TEST}, "all"),
    "header": ({"adult.csv": f"{ADULT_HEADER.replace('-', '.')}\n{TRAIN}{TEST}"}, ""),
    "case and blanks": ({"a": (TRAIN + TEST).upper().replace("?", "")}, "a"),
    "tabs": ({"a": (TRAIN + TEST).replace(", ", "\t").encode("utf-16")}, "a"),
}


@pytest.mark.parametrize("form", ADULT_FORMS)
def test_every_form_of_adult_gives_the_same_people(load, form):
    assert_adults(load(ADULT, *ADULT_FORMS[form]))


CREDIT_FORMS = {
    "workbook": {WORKBOOK: workbook()},
    "zip": {"default+of+credit+card+clients.zip": zipped({WORKBOOK: workbook()})},
    "gzipped": {"credit_default.csv.gz": gz(CREDIT_CSV), "adult.data": TRAIN},
    "two headers": {"UCI_Credit_Card.csv": f"{','.join(HEADERS[0])}\n{CREDIT_CSV}"},
    "text that is named as a workbook": {"credit.xls": CREDIT_CSV},
    "Parquet": {"credit.parquet": pd.DataFrame(CLIENTS, columns=HEADERS[1]).to_parquet()},
    "no header": {"credit.csv": CREDIT_CSV.partition("\n")[2]},
    "title and marks": {
        "credit.csv": "\ufeffClients, Taiwan, 2005\r\n;;\r\n"
        + CREDIT_CSV.lower().replace(",", ";").replace("\n", "\r\n\r\n")
    },
    "reordered floats": {
        "credit.csv": pd.DataFrame(CLIENTS * 1.0, columns=HEADERS[1]).iloc[:, ::-1].to_csv()
    },
}


@pytest.mark.parametrize("form", CREDIT_FORMS)
def test_every_form_of_credit_gives_the_same_people(load, form):
    assert_clients(load(CREDIT, CREDIT_FORMS[form]))


def test_remarks_name_what_was_added_skipped_or_is_missing(load, remarks):
    loaded = load(ADULT, {"adult.data": f"Census\n{TRAIN}", "adult.test": TEST}, "adult.data")
    assert not loaded.is_whole
    assert remarks[:2] == [
        "adult.test stands beside adult.data, and was read too.",
        "adult.data, line 1 holds no person and was skipped.",
    ]
    assert "120 people here, and 48,842 in adult.data and adult.test" in remarks[2]


def test_a_misspelt_category_is_pointed_out(load, remarks):
    load(ADULT, {"a": TRAIN.replace("Female", "Male").replace("Male", "M", 1) + TEST}, "a")
    assert remarks[0].startswith("sex has 3 values, and 2 as published")
    assert remarks[0].endswith("The rarest is 'm'.")


REFUSALS = [
    (ADULT, "absent", None, "cannot read .*absent': No such file"),
    (ADULT, "", None, "lacks adult.data and adult.test"),
    (CREDIT, "a.zip", UCI_ZIP, f"a.zip lacks {WORKBOOK}"),
    (ADULT, "a", "", "has no rows of people"),
    (ADULT, "a", bytes(range(256)) * 9, "is not text"),
    (ADULT, "a", CREDIT_CSV, "lacks these columns of Adult: workclass, fnlwgt, "),
    (CREDIT, "a", TRAIN, "line 1 has 15 cells, not 25.* LIMIT_BAL"),
    (CREDIT, "a", CREDIT_CSV.replace("MARRIAGE", "M"), "lacks these columns of .*: MARRIAGE$"),
    (CREDIT, "a", CREDIT_CSV.replace("ID", "age"), "more than one column for AGE"),
    (ADULT, "a", TRAIN + ADULTS[0][:40], "line 82 has 6 cells, not 15"),
    (ADULT, "a", TRAIN.replace("21,", "old,"), "line 2: age is 'old', which is not a whole"),
    (ADULT, "a", TRAIN.replace(" 2000,", " 2.000,"), "line 3: fnlwgt is '2.000'.* thousands"),
    (ADULT, "a", TRAIN.replace("Separated", "Wed"), "line 2: marital-status is 'Wed'"),
    (ADULT, "a", TRAIN, "40 married people and 40 others"),
    (ADULT, "a.gz", gz(TRAIN)[:-20], "damaged or misnamed"),
    (ADULT, "a.zip", TRAIN, "damaged or misnamed"),
    (CREDIT, "a.xls", workbook()[:2000], "workbook cannot be read"),
]


@pytest.mark.parametrize(("dataset", "name", "content", "message"), REFUSALS, ids=range(17))
def test_a_wrong_file_names_the_cause(load, dataset, name, content, message):
    with pytest.raises(ReadingError, match=message):
        load(dataset, {} if content is None else {name: content}, name)


def test_openml_gives_the_same_people_as_the_files(monkeypatch):
    adults = pd.read_csv(
        io.StringIO("\n".join([ADULT_HEADER, *ADULTS])), skipinitialspace=True, na_values="?"
    )
    frames = {
        1590: adults.astype(dict.fromkeys(ADULT.categories, "category")).iloc[:, :-1],
        42477: pd.DataFrame(CLIENTS[:, 1:-1], columns=[f"x{n}" for n in range(1, 24)]),
    }
    monkeypatch.setattr(
        uci, "fetch_openml", lambda data_id, **_: SimpleNamespace(data=frames[data_id])
    )
    assert_adults(uci.load(ADULT, None, print))
    assert_clients(uci.load(CREDIT, None, print))


def test_without_a_network_the_message_says_what_to_do(monkeypatch, tmp_path):
    def offline(*_, **__):
        raise URLError("no route")

    # Only the connection is replaced, so scikit-learn still checks the loader's arguments.
    monkeypatch.setattr("sklearn.datasets._openml.urlopen", offline)
    monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path))
    with pytest.raises(ReadingError, match=r"no route.*Without a network.*--data.*adult\.data"):
        uci.load(ADULT, None, print)


@pytest.mark.skipif(not PUBLISHED.is_dir(), reason="the UCI files are not here")
@pytest.mark.parametrize(
    ("dataset", "shapes"),
    [(ADULT, [(23_044, 14), (25_798, 14)]), (CREDIT, [(13_659, 23), (16_341, 23)])],
)
def test_the_published_files_are_read_whole(dataset, shapes, remarks):
    loaded = uci.load(dataset, PUBLISHED, remarks.append)
    assert ([group.shape for group in loaded.groups], remarks) == (shapes, [])
