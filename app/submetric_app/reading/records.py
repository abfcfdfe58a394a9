"""Parquet and JSON as rows of text. The names of the columns are the first row."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from submetric_app.reading.cells import as_text
from submetric_app.reading.messages import ReadingError, require_bytes, require_cells
from submetric_checks.own_matrix.errors import quoted

_JSON_START = re.compile(r'\s*(\[(?=\s*[\[{\]])|(?=\{\s*"))')
_PACKED_TEXT = pa.dictionary(pa.int32(), pa.string())
_CONSTANTS = {"NaN": "", "Infinity": "inf", "-Infinity": "-inf"}
_JSON_GAP = re.compile(r"[\s,]*")


def is_json(text: str, name: str) -> bool:
    """It starts as JSON does, or is named so. In a file named as CSV, a bracket starts a title."""
    name = name.lower().removesuffix(".gz")
    is_named = name.endswith((".json", ".jsonl", ".ndjson")) and "{" in text
    return is_named or (bool(_JSON_START.match(text)) and not name.endswith((".csv", ".tsv")))


def json_rows(text: str) -> Iterator[list[str]]:
    """A list of records, or one on each line. A record is an object, or a row as a list."""
    names: dict[str, None] = {}
    for count, record in enumerate(_json_records(text), 1):
        if isinstance(record, dict):
            if count == 1 and all(isinstance(value, dict | list) for value in record.values()):
                raise ReadingError(
                    "the JSON is not a list of records; write an object for each row, as pandas "
                    "does with orient='records'"
                )
            names.update(dict.fromkeys(record))
    if names:
        yield [name.strip() for name in names]
    for record in _json_records(text):
        yield list(map(as_text, map(record.get, names) if isinstance(record, dict) else record))


def _json_records(text: str) -> Iterator[dict[str, object] | list[object]]:
    """One at a time, since all of them together take ten times the file. Numbers stay text."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=_CONSTANTS.get)
    start = _JSON_START.match(text)
    at, closing = (start.end(), "]") if start and start[1] else (0, "")
    try:
        while True:
            at = _JSON_GAP.match(text, at).end()  # type: ignore[union-attr]
            if text[at : at + 1] == closing and not text[at + 1 :].strip():
                return
            record, end = decoder.raw_decode(text, at)
            if not isinstance(record, dict | list):
                raise json.JSONDecodeError("Expecting a record", text, at)
            yield record
            at = end
    except (json.JSONDecodeError, RecursionError) as error:
        raise ReadingError(f"the JSON cannot be read ({error})") from None


def parquet_rows(content: bytes, most_bytes: int) -> Iterator[list[str]]:
    try:
        file = _open_parquet(content, most_bytes)
        # pandas saves its index last, or as a range that only its notes describe.
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
        ranges = [one for one in index if isinstance(one, dict) and (one["name"] or one["start"])]
        names = file.schema_arrow.names
        order = sorted(range(len(names)), key=lambda at: names[at] not in index)
        header = [as_text(one["name"]) for one in ranges] + [names[at].strip() for at in order]
        yield ["" if name == "__index_level_0__" else name for name in header]
        counters = [map(str, range(one["start"], one["stop"], one["step"])) for one in ranges]
        size = 0
        for batch in file.iter_batches(max(1, 200_000 // len(header))):
            require_bytes(size := size + sum(map(_text_size, batch.columns)), most_bytes)
            for cells in zip(*(_texts(batch.column(at)) for at in order), strict=True):
                yield [*(next(counter, "") for counter in counters), *cells]
    except (pa.ArrowException, OSError, OverflowError, UnicodeDecodeError) as error:
        raise ReadingError(f"the Parquet file cannot be read ({quoted(str(error))})") from None


def _open_parquet(content: bytes, most_bytes: int) -> Any:
    """Its footer gives its size. Repeated text stays a dictionary until it has been measured."""
    footer = pq.read_metadata(pa.BufferReader(content))
    groups = map(footer.row_group, range(footer.num_row_groups))
    chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
    if not chunks:
        raise ReadingError("the file is empty")
    require_cells(sum(chunk.num_values for chunk in chunks))
    texts = [chunk for chunk in chunks if "BYTE_ARRAY" in chunk.physical_type]
    require_bytes(sum(chunk.total_uncompressed_size for chunk in texts), most_bytes)
    deltas = {chunk.path_in_schema for chunk in texts if "DELTA" in "".join(chunk.encodings)}
    packed = {chunk.path_in_schema for chunk in texts} - deltas
    return pq.ParquetFile(pa.BufferReader(content), read_dictionary=list(packed))


def _text_size(column: Any) -> int:
    if pa.types.is_nested(column.type):
        parts = column.flatten() if pa.types.is_struct(column.type) else [column.values]
        return sum(map(_text_size, parts))
    if pa.types.is_dictionary(column.type):
        lengths = pc.binary_length(column.dictionary.cast(pa.large_binary()))
        return pc.sum(lengths.take(column.indices)).as_py() or 0
    return 0 if pa.types.is_primitive(column.type) else int(column.nbytes)


def _texts(column: Any) -> list[str]:
    """A whole number has no decimals, so that an id is the same as in CSV. NaN is missing."""
    if pa.types.is_floating(column.type):
        wide = column.cast(pa.float64())
        is_whole = pc.and_(pc.equal(pc.floor(wide), wide), pc.less(pc.abs(wide), 2.0**63))
        whole = wide.cast(pa.int64(), safe=False).cast(pa.string())
        column = pc.if_else(is_whole, whole, column.cast(pa.string()))
        column = pc.if_else(pc.is_nan(wide), "", column)
    elif pa.types.is_integer(column.type) or column.type == _PACKED_TEXT:
        column = column.cast(pa.string())
    else:
        return list(map(as_text, column.to_pylist()))
    return list(pc.utf8_trim_whitespace(column).fill_null("").to_numpy(zero_copy_only=False))
