"""A file that cannot be used is refused with the position and the cause, and never misread."""

import io
import zipfile

import numpy as np
import pytest

from submetric_app.reading.matrix import MOST_BYTES, read_matrix
from submetric_app.reading.matrix.square import MOST_INDIVIDUALS
from submetric_app.reading.messages import ReadingError


def refusal(path, content=None):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(ReadingError) as caught:
        read_matrix(path, lambda _: None)
    return str(caught.value)


def with_cell(cell):
    return f"Title\n\n,a,b,c\na,0,1,2\nb,1,0,{cell}\nc,2,3,0\n"


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("3.00001", "not symmetric"),
        ("-3", "cannot be negative"),
        ("\u22123", "cannot be negative"),
        ("inf", "must be finite"),
        ("1e999", "must be finite"),
        ("about 3", "is 'about 3', which is not a number"),
        ("#DIV/0!", "not a number"),
        ("0_3", "not a number"),
        ('"1,234.5"', "thousands"),
        ('"3,000"', "decimals or thousands"),
        ("NA", "has no value"),
        ("", "has no value"),
    ],
)
def test_a_bad_cell_is_named(tmp_path, cell, cause):
    message = refusal(tmp_path / "m.csv", with_cell(cell))
    assert "'b' to 'c' (line 5, column 4" in message
    assert cause in message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "the file is empty"),
        (",a,b,c\n", "no cell holds a number"),
        (",a,b\na,0 km,1 km\nb,1 km,0 km\n", "(line 3, column 3) is '0 km'"),
        ("0\n", "at least 2 individuals"),
        ("0,0\n0,0\n", "every distance is 0"),
        (",a,b\na,0,1\nb,1,0.5\n", "diagonal is not zero: 'b' to itself (line 3, column 3) is 0.5"),
        ("1,.5,.2\n.5,1,.3\n.2,.3,1\n", "look like similarities"),
        ("a,1\nb,.5,1\nc,.2,.3,1\n", "look like similarities"),
        ("a,b,c\n1\n.5,1\n.2,.3,1\n", "look like similarities"),
        ("1\n.5,1\n.2,.3,1\n", "could be the diagonal of similarities"),
        ("0\n1,0\n2,3,4\n", "'3' to itself (line 3, column 3) is 4"),
        ("1\n2,5\n3,4,6\n", "1 to 3 along its side could be names"),
        ("0 3 1\n1 1\n2\n", "0 to 2 along its side could be names"),
        ("434,445,465\n,77,19\n,,87\n", "434 to 465 along its side could be names"),
        (",1,2,3\n1,,5,4\n2,5,,6\n3,4,6,\n", "could be numeric names or distances"),
        (",NA,2,3\nNA,,5,4\n2,5,,6\n3,4,6,\n", "could be numeric names or distances"),
        (",x,2,3\nx,,5,4\n2,5,,6\n3,4,6,\n", "could be numeric names or distances"),
        (",1,2,3\n1,0,5,4\n2,5,0,x\n3,4,6,0\n", "'2' to '3' (line 3, column 4) is 'x'"),
        (",1.5,2\n1.5,0,3\n2,3,0\n", "write 'id' if they are names"),
        ("n/a,1,2\n1,0,3\n2,3,0\n", "write 'id' if they are names"),
        ("#DIV/0!,1,2\n1,0,3\n2,3,0\n", "'1' to itself (line 1, column 1) is '#DIV/0!'"),
        ("about 0,1,2\n1,0,3\n2,3,0\n", "'1' to itself (line 1, column 1) is 'about 0'"),
        ("0" + ",1" * MOST_INDIVIDUALS, "at least 2,001 individuals"),
        ("0,1,2\n1,0\n2,3,0\n", "(line 2, column 3, past the end of that line) has no value"),
        ("0,1,2\n1,0,3,4\n2,3,0\n", "ragged: line 2"),
        (",a,b,c\na,0,1,2\nb,1,0,3,4\nc,2,3,0\n", "'4' (line 3, column 5)"),
        (",a,b,c\na,0,1,2\nb,1,0,3\nc,2\n", "'c' to 'b' (line 4, column 3, past the end"),
        (",a,b,c\na,0,1,2\nb,1,0,3\n", "the column 'c' (line 1, column 4) has no row"),
        (",a,b,c\na,0\nb,1,0\n", "the column 'c' (line 1, column 4) has no row"),
        (",a,b\na,0,1\nb,1,0\nc,2,3\n", "the row 'c' (line 4) has no column"),
        (",a,b,age\na,0,,30\nb,1,0,40\n", "the column 'age' (line 1, column 4) has no row"),
        ("a,b,c\n0,1,2\n1,0,3\n", "not square"),
        ("a,1,2\nb,0,3\nc,3,0\n", "not square"),
        ("a,b,1\na,c,2\na,d,2\nb,c,3\nb,d,1\nc,d,2\n", "not one row for each pair"),
        ("0,1,NA\n1,0,NA\nNA,NA,NA\n", "'1' to '3' (line 1, column 3) has no value"),
        ("a,0\nb,1,0\nc,2,3,0\nd,4,,5,0\n", "'d' to 'b' (line 4, column 3) has no value"),
        ("a,0\nb,1,0\nc,-2,3,0\n", "'c' to 'a' (line 3, column 2) is -2"),
        (",a,b,a\na,0,1,2\nb,1,0,3\na,2,3,0\n", "'a' is at line 2 and again at line 4"),
        ("a;0;1.5\nb;1,5;0\n", "one decimal mark"),
        ("a;0;950;1.234\nb;950;0;800\nc;1.234;800;0\n", "decimals or thousands"),
    ],
    ids=lambda value: value[:30],
)
def test_the_cause_is_named(tmp_path, text, words):
    assert words in refusal(tmp_path / "m.csv", text)


def test_a_message_holds_no_terminal_escape(tmp_path):
    message = refusal(tmp_path / "m.csv", with_cell("\x1b[31m" + "x" * 500))
    assert "\x1b" not in message
    assert len(message) < 200


def test_files_that_are_no_matrix(tmp_path):
    workbook = io.BytesIO()
    with zipfile.ZipFile(workbook, "w") as archive:
        archive.writestr(zipfile.ZipInfo("sheet"), np.random.default_rng(0).bytes(2000))
    assert "save it as CSV" in refusal(tmp_path / "m.xlsx", workbook.getvalue())
    assert "No such file" in refusal(tmp_path / "absent.csv")
    assert "cannot read" in refusal(tmp_path)
    assert "numpy.save" in refusal(tmp_path / "m.npy", "0,1\n1,0\n")
    assert "numpy.save" in refusal(tmp_path / "m.npy", "")


@pytest.mark.parametrize(
    ("array", "words"),
    [
        (np.array([[0, 1], [1, 0]], dtype=object), "plain numbers"),
        (np.array([[0, 1j], [1j, 0]]), "complex128"),
        (np.ones(3), "squareform"),
        (np.ones((2, 3)), "(2, 3)"),
        (np.array([[0, 1], [2, 0]], np.uint8), "'1' to '2' (index [0, 1]) is 1"),
    ],
)
def test_bad_arrays(tmp_path, array, words):
    np.save(tmp_path / "m.npy", array)
    assert words in refusal(tmp_path / "m.npy")


def test_a_truncated_array(tmp_path):
    path = tmp_path / "m.npy"
    np.save(path, np.ones((9, 9)))
    assert "not a whole .npy" in refusal(path, path.read_bytes()[:-8])


def test_the_limit_on_individuals(tmp_path):
    path = tmp_path / "m.npy"
    np.save(path, 1 - np.eye(MOST_INDIVIDUALS, dtype=np.uint8))
    assert read_matrix(path, lambda _: None).size == MOST_INDIVIDUALS
    np.save(path, 1 - np.eye(MOST_INDIVIDUALS + 1, dtype=np.uint8))
    assert "at least 2,001 individuals" in refusal(path)


def test_a_large_text_is_refused_before_the_rest_is_parsed(tmp_path):
    unreadable = '"' + "x" * 200_000
    assert "quote left open" in refusal(tmp_path / "m.csv", "0,1\n" + unreadable)
    assert "at least 2,999 individuals" in refusal(
        tmp_path / "m.csv", "1," * 3000 + "\n" + unreadable
    )
    assert "rows" in refusal(tmp_path / "m.csv", "1,2\n" * 3000 + unreadable)


def test_the_limit_on_bytes(tmp_path):
    path = tmp_path / "m.csv"
    with path.open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    assert "128 MiB" in refusal(path)
