"""The number formats of an .xlsx workbook that pad a code, so that 7 is shown as 007.

Calamine gives no formats. Any other is left unapplied, since it may round a score.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import repeat
from posixpath import join
from xml.etree.ElementTree import Element, iterparse, parse
from zipfile import ZipFile

_LITERAL = r'"[^"]*"|\\.|[-+() ]'
_MASK = re.compile(rf"(?:0|{_LITERAL})+")
_PART = re.compile(rf"0|{_LITERAL}")


def masked(number: str, mask: str) -> str:
    r"""A whole number's digits as the mask shows them. Any other text is left as it is.

    >>> masked("7", "000"), masked("1234", '"P"000'), masked("1234", r"000\-00"), masked("a", "00")
    ('007', 'P1234', '012-34', 'a')
    """
    if not number.isdecimal():
        return number
    parts = _PART.findall(mask)
    digits = number.zfill(parts.count("0"))
    first = len(digits) - parts.count("0") + 1
    places = iter([digits[:first], *digits[first:]])
    return "".join(
        next(places) if part == "0" else part[1:] if part[0] == "\\" else part.strip('"')
        for part in parts
    ).strip()


def row_masks(archive: ZipFile, sheet: str) -> Iterator[Mapping[int, str]]:
    """For each row from the first, without end, the masks of its numbers, by place."""
    done = 0
    for number, masks in _masks_by_row(archive, sheet):
        yield from repeat({}, number - done - 1)
        yield masks
        done = number
    yield from repeat({})


def column_number(letters: str) -> int:
    """
    >>> column_number("A"), column_number("AB")
    (1, 28)
    """
    return sum((ord(c) - ord("@")) * 26**power for power, c in enumerate(letters[::-1]))


def _masks_by_row(archive: ZipFile, sheet: str) -> Iterator[tuple[int, dict[int, str]]]:
    if not (styles := _masks_by_style(archive)):
        return
    number = 0
    with archive.open(_sheet_member(archive, sheet)) as file:
        for _, row in iterparse(file):
            if row.tag.rpartition("}")[2] == "row":
                number = int(row.get("r", number + 1))
                yield number, dict(_masked_cells(row, styles))
                row.clear()


def _masked_cells(row: Element, styles: dict[str, str]) -> Iterator[tuple[int, str]]:
    column = 0
    for cell in row:
        column = column_number(cell.get("r", "").rstrip("0123456789")) or column + 1
        if cell.get("t", "n") == "n" and (mask := styles.get(cell.get("s", "0"))):
            yield column - 1, mask


def _masks_by_style(archive: ZipFile) -> dict[str, str]:
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = _root(archive, "xl/styles.xml")
    codes = {
        entry.get("numFmtId"): entry.get("formatCode", "").partition(";")[0]
        for entry in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (codes.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(style): code for style, code in enumerate(used) if _pads(code)}


def _pads(code: str) -> bool:
    """It has only zeros and text. A lone zero pads nothing, and is for rounding or a unit."""
    return _MASK.fullmatch(code) is not None and _PART.findall(code).count("0") > 1


def _sheet_member(archive: ZipFile, sheet: str) -> str:
    links = {
        entry.get("name"): value
        for entry in _root(archive, "xl/workbook.xml").iterfind("{*}sheets/{*}sheet")
        for key, value in entry.items()
        if key.endswith("}id")
    }
    targets = {
        link.get("Id"): link.get("Target", "")
        for link in _root(archive, "xl/_rels/workbook.xml.rels")
    }
    return join("xl", targets[links[sheet]]).lstrip("/")


def _root(archive: ZipFile, member: str) -> Element:
    with archive.open(member) as file:
        return parse(file).getroot()
