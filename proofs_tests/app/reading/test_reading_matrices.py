"""A matrix gives the same distances however it was saved."""

import csv
import io
from itertools import product

import numpy as np
import pytest

from submetric_app.reading.matrix import read_matrix

DISTANCES = np.array(
    [
        [0, 6.5, 12, 13.25, 7],
        [6.5, 0, 5.5, 8, 10],
        [12, 5.5, 0, 5.25, 9.5],
        [13.25, 8, 5.25, 0, 11],
        [7, 10, 9.5, 11, 0],
    ]
)
WORDS = ["Red", "New York", "Smith, J", "Zoë", "NA"]
MORSE = ["-", ".", ".-", "...", "--"]
NUMBERS = ["434", "445", "465", "472", "490"]
NUMBERED = ["1", "2", "3", "4", "5"]
SMALL = [[0, 1, 2.5], [1, 0, 3], [2.5, 3, 0]]
DIALECTS = [(",", "."), (";", ","), (";", "."), ("\t", "."), ("\t", ","), (" ", "."), (",", ",")]
SIDES = ["both", "corner", "short header", "header", "column", "none"]


@pytest.fixture
def read(tmp_path):
    def read(content, remarks=None):
        path = tmp_path / "distances.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_matrix(path, ([] if remarks is None else remarks).append)

    return read


def cells(size=5, mark=".", given=lambda i, j: True, fill=""):
    """A `fill` of None leaves the cell out."""
    rows = [
        [f"{DISTANCES[i, j]:g}".replace(".", mark) if given(i, j) else fill for j in range(size)]
        for i in range(size)
    ]
    return [[cell for cell in row if cell is not None] for row in rows]


def saved(rows, names, sides, separator=","):
    if sides not in ("header", "none"):
        rows = [[name, *row] for name, row in zip(names, rows, strict=True)]
    corner = {"both": [""], "corner": ["id"], "short header": [], "header": []}
    text = io.StringIO()
    header = [[*corner[sides], *names]] if sides in corner else []
    csv.writer(text, delimiter=separator).writerows([*header, *rows])
    return text.getvalue()


def assert_reads(matrix, names, sides="both", context=""):
    size = len(names)
    assert matrix.distances.tolist() == DISTANCES[:size, :size].tolist(), context
    assert list(matrix.names) == (NUMBERED[:size] if sides == "none" else names), context


@pytest.mark.parametrize("sides", SIDES)
@pytest.mark.parametrize("names", [WORDS, MORSE, NUMBERS, NUMBERED], ids=lambda names: names[0])
def test_a_full_matrix_in_any_dialect(read, names, sides):
    for (separator, mark), size in product(DIALECTS, (3, 5)):
        text = saved(cells(size, mark), names[:size], sides, separator)
        assert_reads(read(text), names[:size], sides, text)


@pytest.mark.parametrize("sides", SIDES)
def test_two_individuals(read, sides):
    assert_reads(read(saved(cells(2), WORDS[:2], sides)), WORDS[:2], sides)


HALVES = {
    "lower": lambda i, j: j <= i,
    "upper": lambda i, j: j >= i,
    "strictly lower": lambda i, j: j < i,
    "strictly upper": lambda i, j: j > i,
}


@pytest.mark.parametrize("sides", SIDES)
@pytest.mark.parametrize("half", HALVES)
@pytest.mark.parametrize("names", [WORDS, MORSE], ids=["words", "morse"])
def test_one_triangle(read, names, half, sides):
    for fill, size, (separator, mark) in product(["", "NA", "-", "0", None], (3, 5), DIALECTS[:2]):
        text = saved(cells(size, mark, HALVES[half], fill), names[:size], sides, separator)
        remarks = []
        assert_reads(read(text, remarks), names[:size], sides, text)
        assert any("mirrored" in remark for remark in remarks)


@pytest.mark.parametrize("sides", ["both", "corner"])
@pytest.mark.parametrize("half", HALVES)
def test_one_triangle_with_numeric_names(read, half, sides):
    for names, fill in product([NUMBERS, NUMBERED], ["", "NA", "0", None]):
        text = saved(cells(5, ".", HALVES[half], fill), names, sides)
        assert_reads(read(text), names, sides, text)


@pytest.mark.parametrize(
    "text",
    [
        "    a   b\nb 1.0    \nc 2.5 3.0\n",  # as R prints a dist
        ",b,c\na,1,2.5\nb,,3\n",
        ",a,b,c\nc,2.5,3,0\na,0,1,2.5\nb,1,0,3\n",
        ",a,b,c\nA,0,1,2.5\nB,1,0,3\nC,2.5,3,0\n",
        ",a,b,c\na,-,1,2.5\nb,1,-,3\nc,2.5,3,-\n",
        "a,b,c\n,1,2.5\n1,,3\n2.5,3,\n",
        ",a,b,c\n0,0,1,2.5\n1,1,0,3\n2,2.5,3,0\n",
        ",name,a,b,c\n1,a,0,1,2.5\n2,b,1,0,3\n3,c,2.5,3,0\n",
        "c,b,a,\n2.5,1,0,a\n3,0,1,b\n0,3,2.5,c\n",
        ",a,b,c,note\na,0,1,2.5,new\nb,1,0,3,\nc,2.5,3,0,\n",
        "a,b,c,note\n0,1,2.5,new\n1,0,3,old\n2.5,3,0,odd\n",
        ",a,b,c,Total\na,0,1,2.5,3.5\nb,1,0,3,4\nc,2.5,3,0,5.5\nTotal,3.5,4,5.5,13\n",
        ",a,b,c,Summe\na,0,1,2.5,3.5\nb,1,0,3,4\nc,2.5,3,0,5.5\nTotal (km),3.5,4,5.5,13\n",
        ",one,one,two\n,a,b,c\n,km,km,km\na,0,1,2.5\nb,1,0,3\nc,2.5,3,0\n",
        "a,b,c\nkm,km,km\n0,1,2.5\n1,0,3\n2.5,3,0\n",
        "Study 2, 2020\nRows,3\n\n,a,b,c\na,0,1,2.5\n\nb,1,0,3\nc,2.5,3,0\n,,,\nN,3\nBy us, 1959\n",
        ",,,,,\n,Title,,,,\n,,a,b,c,\n,a,0,1,2.5,\n,b,1,0,3,\n,c,2.5,3,0,\n",
        "sep=;\r;a;b;c\ra;0;1;2,5\rb;1;0;3\rc;2,5;3;0",
        "# a b c\n0.0e+00 1.0e+00 2.5e+00\n1.0e+00 0.0e+00 3.0e+00\n2.5e+00 3.0e+00 0.0e+00\n",
        "   3\na   0 1 2.5\nb\t1 0 3\nc   2.5 3 0\n",  # PHYLIP
        "```\n| | a | b | c |\n|---|---|---|---|\n| a |0|1|2.5|\n| b |1|0|3|\n| c |2.5|3|0|\n```",
        ', "a", "b", "c"\n"a\0", "0", 1 , 2.5\nb, \uff11\uff0e0, 0, 3\nc, 2.5, 3, 0\n',
    ],
)
def test_what_surrounds_the_table(read, text):
    matrix = read(text)
    assert (list(matrix.names), matrix.distances.tolist()) == (["a", "b", "c"], SMALL)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_encodings(read, encoding):
    names = ["Москва", "Казань", "Новосибирск", "Екатеринбург", "Самара"]
    assert_reads(read(saved(cells(), names, "both").encode(encoding)), names)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("names", [["José", "b", "c"], ["Søren", "João", "Núñez"], ["€", "é", "ü"]])
def test_a_few_accents_are_not_taken_for_another_script(read, names, encoding):
    assert_reads(read(saved(cells(3), names, "both").encode(encoding)), names)


@pytest.mark.parametrize("encoding", ["cp1252", "cp1251", "cp850", "mac-roman"])
def test_a_doubtful_code_page_keeps_the_distances_and_is_named(read, encoding):
    remarks = []
    names = ["Москва", "Казань", "Омск", "Уфа", "Самара"] if encoding == "cp1251" else WORDS
    matrix = read(saved(cells(mark=","), names, "both", ";").encode(encoding), remarks)
    assert matrix.distances.tolist() == DISTANCES.tolist()
    assert any("save it as UTF-8" in remark for remark in remarks)


@pytest.mark.parametrize("names", [["a", "A", "b"], ["Mean", "Sum", "Total"], ["1_2", "nan", "x"]])
def test_names_that_look_like_something_else(read, names):
    assert_reads(read(saved(cells(3), names, "both")), names)


def test_a_matrix_without_names_keeps_its_first_row(read):
    line = [[abs(i - j) for j in range(4)] for i in range(4)]
    assert read(saved(line, [], "none")).distances.tolist() == line
    assert read(saved(line, ["0", "1", "2", "3"], "header")).distances.tolist() == line


@pytest.mark.parametrize("sides", ["both", "corner", "short header"])
@pytest.mark.parametrize("odd", ["NA", "nan", "-", "inf", "Bo", "2020-01-01"])
def test_numeric_names_may_mix_with_others(read, odd, sides):
    for names in (["7", "12", odd, "1.5", "3"], [odd, "7", "12", "0", "3"]):
        assert_reads(read(saved(cells(), names, sides)), names)


@pytest.mark.parametrize(
    "text",
    [
        ",01,02,03\n01,,1,2.5\n02,1,,3\n03,2.5,3,\n",
        ",01,02,03\n,-,-,-\n01,0,1,2.5\n02,1,0,3\n03,2.5,3,0\n",
    ],
)
def test_padded_numbers_are_names(read, text):
    matrix = read(text)
    assert (list(matrix.names), matrix.distances.tolist()) == (["01", "02", "03"], SMALL)


def test_a_word_in_the_corner_makes_any_numbers_names(read):
    assert list(read("id,1.5,2\n1.5,0,3\n2,3,0\n").names) == ["1.5", "2"]
    assert list(read("Unnamed: 0,1,2\n1,,3\n2,3,\n").names) == ["1", "2"]


def test_every_guess_is_told(read):
    remarks = []
    read("Title\n,a,b,c,note\nx,0,1,2.5,new\nb,1,0,3\nc,2.5,3,0\n", remarks)
    assert remarks == [
        "Column 5 was skipped; it holds 'new'.",
        "The row 'x' was paired by its position with the column 'a'.",
        "Line 1 was skipped: 'Title'",
    ]


def test_a_clean_file_needs_no_remark(read):
    remarks = []
    read(saved(cells(), WORDS, "both"), remarks)
    assert remarks == []


def test_rounding_noise_is_removed_and_told(read):
    remarks = []
    matrix = read("a,1e-12,1\nb,1.0000005,-1e-12\n", remarks)
    assert matrix.distances[0, 1] == matrix.distances[1, 0] == pytest.approx(1.00000025, abs=1e-12)
    assert not matrix.distances.diagonal().any()
    assert len(remarks) == 2


@pytest.mark.parametrize(
    "array",
    [
        DISTANCES,
        DISTANCES.astype(">f4"),
        np.asfortranarray(np.triu(DISTANCES)),
        np.where(np.tri(5, dtype=bool), np.nan, DISTANCES),
    ],
)
def test_npy_whatever_its_name(read, array):
    content = io.BytesIO()
    np.save(content, array)
    assert_reads(read(content.getvalue()), NUMBERED)


@pytest.mark.parametrize("title", ["distances 6 x 6", "Table 2 of 3"])
def test_a_title_with_numbers_is_skipped_where_spaces_separate(read, title):
    distances = abs(np.subtract.outer(range(6), range(6))) / 2
    np.savetxt(saved := io.StringIO(), distances, header=title)
    assert (read(saved.getvalue()).distances == distances).all()
