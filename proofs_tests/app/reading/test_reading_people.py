"""Tables of people as users save them."""

import unicodedata
from datetime import date
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZipFile

import pytest
import xlwt

from submetric_app.reading.messages import ReadingError
from submetric_app.reading.people import MOST_BYTES, read_people
from submetric_app.reading.table import read_table

HEADER = ["ID", "age", "home town"]
ROWS = [
    ["007", "31", "Zürich"],
    ["7", "", "São Paulo"],
    ["NA", "1e5", "NA"],
    ["1e5", "052", "Köln, Deutz"],
    ["1.0", "28", "Málaga"],
    ["Zoë", "28", "Málaga"],
]
CELLS = {person: cells for person, *cells in ROWS}


def lines(separator=","):
    rows = ([f'"{c}"' if separator in c else c for c in row] for row in (HEADER, *ROWS))
    return [separator.join(row) + "\n" for row in rows]


def text(separator=","):
    return "".join(lines(separator))


def save_xlsx(path, sheets, extent="A1:C9", merges=()):
    """The least that a reader needs. `sheets` maps each name to its rows.

    A cell may be a pair of its value and its number format.
    """
    formats = ["General"]
    merged = "".join(f'<mergeCell ref="{merge}"/>' for merge in merges)

    def cell(column, row, value):
        attributes = f'r="{chr(ord("A") + column)}{row}"'
        if isinstance(value, tuple):
            attributes += f' s="{len(formats)}"'
            value, code = value
            formats.append(code)
        if isinstance(value, str):
            return f'<c {attributes} t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f"<c {attributes}><v>{value}</v></c>"

    schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listing = links = ""
    with ZipFile(path, "w") as book:
        for number, (name, rows) in enumerate(sheets.items(), 1):
            listing += f'<sheet name="{name}" sheetId="{number}" r:id="r{number}"/>'
            links += (
                f'<Relationship Id="r{number}" Type="{schema}/worksheet" '
                f'Target="worksheets/sheet{number}.xml"/>'
            )
            body = "".join(
                f'<row r="{r}">{"".join(cell(c, r, v) for c, v in enumerate(row) if v != "")}</row>'
                for r, row in enumerate(rows, 1)
            )
            book.writestr(
                f"xl/worksheets/sheet{number}.xml",
                f'<worksheet><dimension ref="{extent}"/><sheetData>{body}</sheetData>'
                f"<mergeCells>{merged}</mergeCells></worksheet>",
            )
        codes = dict(enumerate(map(quoteattr, formats), 164))
        book.writestr(
            "xl/styles.xml",
            "<styleSheet><numFmts>"
            + "".join(f'<numFmt numFmtId="{n}" formatCode={code}/>' for n, code in codes.items())
            + "</numFmts><cellXfs>"
            + "".join(f'<xf numFmtId="{n}"/>' for n in codes)
            + "</cellXfs></styleSheet>",
        )
        book.writestr(
            "xl/workbook.xml", f'<workbook xmlns:r="{schema}"><sheets>{listing}</sheets></workbook>'
        )
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        book.writestr(
            "_rels/.rels",
            f'<Relationships><Relationship Id="r" Type="{schema}/officeDocument" '
            'Target="xl/workbook.xml"/></Relationships>',
        )
    return path


def by_id(table):
    return {person: cells for person, *cells in table.cells.set_index(table.id_column).itertuples()}


@pytest.fixture
def remarks():
    return []


@pytest.fixture
def read(tmp_path, remarks):
    def read(content, reader=read_table, **options):
        path = tmp_path / "people.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return reader(path, "id", remarks.append, **options)

    return read


FORMS = {
    "plain": text(),
    **{f"split at {mark!r}": text(mark) for mark in ";\t|"},
    "Windows": text().replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac": text().replace("\n", "\r"),
    "Excel's Western text": text(";").encode("cp1252"),
    "Excel's Unicode text": text("\t").encode("utf-16"),
    "a hint for Excel": "sep=;\n" + text(";"),
    "titles": "Applicants, by id\nid\n\n;;\n" + text(";"),
    "a block of titles": "Report,Loans,2020\nBy,me,today\n\n" + text(),
    "titles with commas": "Loans, March, 2020, final\nBranch 4, North, UK, EU\n" + text(),
    "a title that names the column": "Sorted by,ID,\n\n" + text(),
    "a rule under the header": "".join([lines("|")[0], ":--|---|---\n", *lines("|")[1:]]),
    "padding with NUL": text().replace("Zürich", "Zürich\0\0"),
    "UTF-16 with no mark": text().encode("utf-16-le"),
    "empty rows": "\n,,\n".join(lines()),
    "padding": text(";").replace(";", " ; "),
    "empty columns": "".join(f",{line.strip()},,\n" for line in lines()),
    "an index without a name": "".join(f"{n or ''},{line}" for n, line in enumerate(lines())),
    "a header that repeats": "".join([*lines()[:3], lines()[0], *lines()[3:]]),
    "footers": text() + "Total,174,\n\nConfidential\n",
    "a header under one that groups it": "ID,About,\n" + text(),
    "a note": text() + "Source: our own records\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_ids_and_cells_are_read_as_typed(read, form):
    table = read(FORMS[form])
    assert (table.id_column, list(table.cells)) == ("ID", HEADER)
    assert by_id(table) == CELLS


def test_short_utf_8_is_not_guessed_at(read):
    assert by_id(read("id,a\né,è\nü,ñ\n")) == {"é": ["è"], "ü": ["ñ"]}


def test_what_is_skipped_or_filled_in_is_said(read, remarks):
    table = read("Applicants\nid,age,town\na,1,x\nb,2\nc\n\nPage 1\n")
    assert by_id(table) == {"a": ["1", "x"], "b": ["2", ""], "c": ["", ""]}
    said = " ".join(remarks)
    assert "title: row 1" in said
    assert "rows 4 and 5 are absent" in said
    assert "Row 7 was skipped as a footer: 'Page 1'" in said


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_last_person_with_only_an_id_is_no_footer(read, gap):
    table = read(gap.join(["id,age", "P-1,31", "P-2,45\n", "P-10,", "Page 1"]))
    assert by_id(table) == {"P-1": ["31"], "P-2": ["45"], "P-10": [""]}


@pytest.mark.parametrize(
    ("last", "is_a_person"),
    [
        ("Sum;28;900;Rome", True),
        ("Sum;;;Rome", True),
        ("Total;28;900;", True),
        ("Mean;28;900;", True),
        ("Total;71;2.100,5;", False),
        ("Summe;71;2100,50 \u20ac;-", False),
        ("Total (2 people);71;2101;", False),
        ("Average:;36;1050,25;", False),
        ("Column sums;71;2100,5;", False),
        ("Total;;9999;", False),
        ("\nTotal;99;9999;", False),
    ],
)
def test_a_total_is_known_by_its_cells_and_not_by_its_name_alone(read, remarks, last, is_a_person):
    ids = read(f"id;age;pay;town\nLee;31;1.200,5;Oslo\nKim;40;900;\n{last}\n", read_people).ids
    assert ids == ("Lee", "Kim", last.split(";")[0])[: 2 + is_a_person]
    assert ("taken as people: row 4" if is_a_person else "skipped as a total") in remarks[-1]


def test_a_total_may_stand_above_the_people(read):
    assert list(by_id(read("id,age\nTotal,71\na,31\nb,40\n"))) == ["a", "b"]


@pytest.mark.parametrize("stray", ["Response ID,Your age", "Branch 2,", "Subtotal,71"])
def test_a_row_that_may_be_nobody_is_pointed_out(read, remarks, stray):
    read(f"id,age\nP1,31\nP2,40\n{stray}\nP3,22\n", read_people)
    assert "taken as people: row 4." in remarks[0]


def test_a_cell_that_spells_the_id_column_is_no_header(read):
    assert by_id(read("id,state\n\na,ID\nb,OR\n")) == {"a": ["ID"], "b": ["OR"]}


def test_a_column_with_no_value_is_remarked_on(read, remarks):
    read("id,age,ratio\na,1,\nb,2,\n", read_people)
    assert "Nobody has a value in 'ratio'" in remarks[-1]


def test_a_workbook_is_read_from_the_sheet_with_the_ids(tmp_path, remarks):
    people = [["Applicants"], [], ["", "id", "age"], ["", "007", 31], [], ["", 12, 0.1 + 0.2]]
    sheets = {
        "Notes": [["See below"]],
        "Blank": [],
        "People": people,
        "Old": [["id", "a"], ["x", 1]],
    }
    path = save_xlsx(tmp_path / "people.xlsx", sheets)
    table = read_table(path, "ID", remarks.append)
    assert by_id(table) == {"007": ["31"], "12": ["0.3"]}
    assert list(table.cells.index) == [4, 6]
    assert "--sheet chooses" in remarks[0]
    assert by_id(read_table(path, "id", remarks.append, "old")) == {"x": ["1"]}
    with pytest.raises(ReadingError, match="no sheet 'New'; choose among 'Notes', 'Blank'"):
        read_table(path, "id", remarks.append, "New")


def test_a_format_that_pads_a_code_is_applied_and_none_that_rounds(tmp_path):
    people = [
        ["id", "zip", "score"],
        [(7, "000"), (2134, r"00000\-0000"), (0.4567, "0%")],
        [],
        [7, (2.5, "000"), (1, "0.00")],
        [(1234, '"P"000;@'), ("12", "00000"), (1, '0 "points"')],
    ]
    path = save_xlsx(tmp_path / "people.xlsx", {"Notes": [[(1, "00")]], "People": people})
    assert by_id(read_table(path, "id", print)) == {
        "007": ["00000-2134", "0.4567"],
        "7": ["2.5", "1"],
        "P1234": ["12", "1"],
    }


def test_a_merged_cell_counts_in_each_of_its_rows(tmp_path):
    people = [["id", "Work"], ["", "branch", "pay"], ["a", "North", 1], [], ["b", "", 2], ["c"]]
    merges = ["A1:A2", "B1:C1", "B3:B5"]
    table = read_table(save_xlsx(tmp_path / "p.xlsx", {"P": people}, merges=merges), "id", print)
    assert list(table.cells) == ["id", "branch", "pay"]
    assert by_id(table) == {"a": ["North", "1"], "b": ["North", "2"], "c": ["", ""]}


def test_an_old_workbook_shows_dates_as_dates(tmp_path):
    book, as_date = xlwt.Workbook(), xlwt.easyxf(num_format_str="DD/MM/YYYY")
    sheet = book.add_sheet("People")
    for column, (name, value) in enumerate({"id": 123456789012, "owner": True}.items()):
        sheet.write(0, column, name)
        sheet.write(1, column, value)
    sheet.write(0, 2, "born")
    sheet.write(1, 2, date(1990, 1, 31), as_date)
    book.save(tmp_path / "people.xls")
    table = read_table(tmp_path / "people.xls", "id", print)
    assert by_id(table) == {"123456789012": ["TRUE", "1990-01-31"]}


REFUSALS = {
    "missing in rows 5 and 7; 'a' is in rows 4 and 6": 'Title\n\nid,x\na,"1\n1"\n,2\na,3\n,4\n',
    "is in rows 2 and 3": f"id,x\né,1\n{unicodedata.normalize('NFD', 'é')},2\n",
    "missing in row 4": "id,town\na,Oslo\nb,Bonn\n,New York\n",
    "no column 'id'; row 1 names 'name', 'age'": "name;age\na;1\nb;2\n",
    "row 1 names 'name', 'age', 'state'": "name,age,state\na,1,OR\nb,2,ID\nc,3,WA\nd,4,UT\n",
    r"choose among 'id \(column 1\)'": "id,id\na,b\nc,d\n",
    "header has 2 cells, but row 3 has 3": "id,town\na,Oslo\nb,Köln, Deutz\nc,Bonn\n",
    "header has 3 cells, but row 3 has 2": "id age town\na 1 Oslo\nb  Bonn\n",
    "row 3 cannot be read.*stray quote": 'id,town\na,Oslo\nb,"Bonn\nc,Rome\n',
    "row 5 is another header": "id,age\na,3\nb,4\n\nid,pay\nc,100\n",
    "row 4 is another header": "id,age\na,3\nb,4\nage,id\n5,c\n",
    "nobody below the header": "id,age\n",
    "the file is empty": "\n \n",
    "not text, a workbook or Parquet": bytes(range(256)) * 4,
    "workbook cannot be read": b"PK\x03\x04" + bytes(50),
    "limit of 1,100,000 lines": "id\n1\n2" + "\n" * 1_100_000,
    "1,002 columns, over the limit": ",".join(["id", *map(str, range(1001))]),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_fault_is_named_with_its_rows(read, message):
    with pytest.raises(ReadingError, match=f"^'people.csv': .*{message}"):
        read(REFUSALS[message])


def test_the_limit_on_people_is_exact_and_reading_stops_soon_after_it(read):
    rows = ["id,x\n", *(f"p{number},1\n" for number in range(20_600))]
    assert len(read("".join(rows[:20_001]), read_people).ids) == 20_000
    for content in ("".join(rows[:20_002]), "".join(rows) + '"never reached'):
        with pytest.raises(ReadingError, match="limit of 20,000 people"):
            read(content, read_people)


def test_a_file_or_a_sheet_past_its_limit_is_refused_unread(tmp_path):
    path = save_xlsx(tmp_path / "people.xlsx", {"People": [["id"]]}, extent="A1:XFD1048576")
    with pytest.raises(ReadingError, match="reaches the cell XFD1048576"):
        read_table(path, "id", print)
    with path.open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    with pytest.raises(ReadingError, match="limit of 32 MiB"):
        read_people(path, "id", print)


@pytest.mark.parametrize(
    ("show", "hide", "sensitive", "columns"),
    [
        ([], [], [], ("age", "home town")),
        (["HOME  Town, Age"], [], [], ("home town", "age")),
        ([], ["AGE"], [], ("home town",)),
        (["age"], [], ["Home Town"], ("age", "home town")),
        (["id", "age"], [], [], ("ID", "age")),
    ],
)
def test_columns_are_chosen_whatever_their_case(read, show, hide, sensitive, columns):
    people = read(text(), read_people, show=show, hide=hide, sensitive=sensitive)
    assert (people.columns, len(people.sensitive)) == (columns, len(sensitive))
    whole = dict(zip(HEADER, ROWS[0], strict=True))
    assert people.cells("007") == {column: whole[column] for column in columns}


def test_identical_rows_stay_separate_people(read, remarks):
    assert read(text(), read_people).ids == tuple(CELLS)
    assert "stay separate people: rows 6 and 7" in remarks[-1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"show": ["agee"]}, "no column 'agee'; choose among 'id', 'age'"),
        ({"show": ["NOTE"]}, "fits the columns 'note', 'Note'"),
        ({"hide": ["age"], "sensitive": ["age"]}, "both hidden and shown"),
        ({}, "row 3 has 5,001 characters in the column 'note'"),
    ],
)
def test_a_bad_choice_of_columns_is_refused(read, options, message):
    content = f"id,age,note,Note\na,1,,\nb,2,{'x' * 5001},\n"
    with pytest.raises(ReadingError, match=message):
        read(content, read_people, **options)
    assert read(content, read_people, hide=["note"]).columns == ("age", "Note")
