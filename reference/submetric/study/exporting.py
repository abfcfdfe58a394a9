"""The bounds as JSON, and the answers as CSV."""

import csv
import json
from collections.abc import Callable, Iterator
from typing import TextIO

import numpy as np

from submetric.ruler import Matrices
from submetric.ruler.questions import ROUNDING
from submetric.study.method import Bounds
from submetric.study.study import Study

ANSWERS_HEADER = (
    "number,time,by,kind,first_a,first_b,second_a,second_b,reply,sensitive_hidden,simulation,"
    "withdrawn_time,withdrawn_by"
)

_BLOCK = 2**18  # pairs in memory at once


def blocks(bounds: Bounds[str]) -> Iterator[tuple[slice, Matrices]]:
    """Every pair's bounds, a few rows at a time."""
    size = len(bounds.individuals)
    height = max(1, _BLOCK // size)
    for start in range(0, size, height):
        rows = slice(start, start + height)
        yield rows, bounds.matrices(rows)


def write_bounds(study: Study, file: TextIO, on_rows: Callable[[int], object] = int) -> int:
    """Write every pair's bounds, and return how many pairs have a lower bound above the upper."""
    bounds, status = study.method().bounds(), study.status()
    head = {
        "format": 1,
        "answers": status.answered,
        "simulated": status.simulation is not None,
        "assumption": study.assumption(),
        "scale": 1 if status.simulation is None else status.simulation.scale,
        "ids": bounds.individuals,
    }
    file.write(json.dumps(head).removesuffix("}"))
    crossed = 0
    for name in ("lower", "upper"):
        file.write(f',\n"{name}": [')
        for rows, block in blocks(bounds):
            for index, row in enumerate(getattr(_uncrossed(block), name), rows.start):
                file.write(f"{',' if index else ''}\n{json.dumps(row.tolist())}")
            if name == "lower":
                crossed += int((block.lower > block.upper + ROUNDING).sum())
            on_rows(len(block.lower))
        file.write("\n]")
    file.write("}\n")
    return crossed // 2


def _uncrossed(block: Matrices) -> Matrices:
    """Swap the bounds that cross only by rounding, lest they pass for a contradiction."""
    swap = (block.lower > block.upper) & (block.lower <= block.upper + ROUNDING)
    return block._replace(
        lower=np.where(swap, block.upper, block.lower),
        upper=np.where(swap, block.lower, block.upper),
    )


def write_answers(study: Study, file: TextIO) -> int:
    """Write every answer in the file, as it was shown, and return how many there are."""
    history = study.history()
    file.write(f"\ufeff{ANSWERS_HEADER}\r\n")  # without the byte order mark, Excel misreads accents
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    for answer, undo in history:
        people = [person for pair in answer.pairs for person in pair]
        is_real = answer.question.kind == "real"
        row = (
            *(answer.number, answer.time, answer.by),
            *(("distance", *people, "", "") if is_real else ("comparison", *people)),
            *(answer.reply, int(answer.hidden), answer.simulation or ""),
            *(("", "") if undo is None else (undo.time, undo.by)),
        )
        writer.writerow(spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row)
    return len(history)


def spreadsheet_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running the cell. Dropping it restores the text.

    >>> [spreadsheet_text(cell) for cell in ("=1+1", "'tis", "007")]
    ["'=1+1", "''tis", '007']
    """
    runs = cell.lstrip().startswith(tuple("=+-@\uff1d\uff0b\uff0d\uff20"))
    return f"'{cell}" if runs or cell.startswith(("'", "\t", "\r", "\n")) else cell
