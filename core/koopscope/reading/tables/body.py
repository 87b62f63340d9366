"""The rows of a text table, as columns."""

import io
import mmap
import re
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv

from koopscope.errors import DataError
from koopscope.parallel import parallel_map
from koopscope.reading.account import Account
from koopscope.reading.tables.outline import COMMENT
from koopscope.reading.tables.table import Column, column_of

COMMENT_MARKS, COMMENT_LINE = (b"#", b"%", b"!", b"//", b"```"), re.compile(COMMENT.encode())
# Those of pandas. Any that begin like a number would slow every cell, and `cells` knows them too.
NULLS = ["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None"]
PIECE_BYTES, CACHED_BYTES, LINE_END = 2**21, 2**18, re.compile(b"\n")
WIDEST_FOR_ARROW = 1_000  # columns, each of which costs it a task in every block

Text = bytes | mmap.mmap


class Dialect(NamedTuple):
    separator: str
    decimal: str
    width: int
    verbatim: set[int]  # the columns that Arrow must leave as text


def read_rows(
    content: Text, span: slice, first: int, dialect: Dialect, name: str, account: Account
) -> tuple[list[Column], range | np.ndarray]:
    """The columns in a span of the text that begins on line `first`, and the line of each row."""
    found = _bytes_in(content, span, [b'"', *(mark[:1] for mark in COMMENT_MARKS)])
    body = _without_comments(content, span, [mark for mark in COMMENT_MARKS if mark[:1] in found])
    quotes, width = _count('"', body) if b'"' in found else 0, dialect.width
    if width > 8 and width * (_count("\n", body) + 1) > 8 * len(body) + 10**6:
        raise DataError(f"Most lines of {name} have far fewer than its {width:,} columns. Check its separator.")
    columns = _strictly(body, dialect, quotes) or _leniently(body, dialect, quotes, first, name)
    lines = range(first, first + len(columns[0]))
    if not (empty := _empty_rows(body, columns, dialect, first, name)):
        return columns, lines
    account.tally("Left out", "Empty rows", len(empty))
    kept = np.ones(len(lines), bool)
    kept[empty] = False
    shorter = [each[kept] if isinstance(each, np.ndarray) else each[kept].reset_index(drop=True) for each in columns]
    return shorter, first + np.flatnonzero(kept)


def _count(character: str, body: memoryview) -> int:
    return int(np.count_nonzero(np.frombuffer(body, np.uint8) == ord(character)))


def _bytes_in(content: Text, span: slice, wanted: list[bytes]) -> set[bytes]:
    """A search for one byte is many times quicker than any pattern, and more so while its block is in the cache."""
    blocks = pairwise([*range(span.start, span.stop, CACHED_BYTES), span.stop])
    return {byte for block in blocks for byte in wanted if content.find(byte, *block) >= 0}


def _without_comments(content: Text, span: slice, marks: list[bytes]) -> memoryview:
    """Each leaves an empty line."""
    cuts = set()
    for mark in marks:
        at = span.start
        while (at := content.find(mark, at, span.stop)) >= 0:
            begin = content.rfind(b"\n", 0, at) + 1
            at = content.find(b"\n", at, span.stop) % (span.stop + 1)
            if COMMENT_LINE.match(content, begin):
                cuts.add((begin, at))
    edges, view = [span.start, *(edge for cut in sorted(cuts) for edge in cut), span.stop], memoryview(content)
    return memoryview(b"".join(map(view.__getitem__, map(slice, edges[::2], edges[1::2])))) if cuts else view[span]


def _strictly(body: memoryview, dialect: Dialect, quotes: int) -> list[Column] | None:
    """By Arrow, on every core. It takes only rows of full width, with one separator between cells and no padding."""
    if dialect.width > WIDEST_FOR_ARROW or quotes % 2:
        return None
    names, block = list(map(str, range(dialect.width))), max(min(len(body) // 8, 2**20), 2**16, 2**12 * dialect.width)
    is_large = len(body) > 4 * PIECE_BYTES
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(body),
            pyarrow.csv.ReadOptions(column_names=names, block_size=block, use_threads=len(body) > 2 * block),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.separator,
                quote_char='"' if quotes else False,
                newlines_in_values=quotes > 0,
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(
                column_types={names[index]: pa.string() for index in dialect.verbatim},
                null_values=NULLS,
                true_values=[],
                false_values=[],
                strings_can_be_null=True,
                decimal_point=dialect.decimal,
            ),
        )
        columns = parallel_map(_from_arrow, table.columns) if is_large else list(map(_from_arrow, table.columns))
    except pa.ArrowInvalid:
        return None
    texts = (column for column in table.columns if column.type == pa.string())
    is_padded = any(pyarrow.compute.any(pyarrow.compute.starts_with(column, " ")).as_py() for column in texts)
    return None if is_padded or (dialect.separator == " " and any(one.null_count for one in table.columns)) else columns


def _from_arrow(column: pa.ChunkedArray) -> Column:
    if column.type in (pa.float64(), pa.int64()):
        return column.combine_chunks().to_numpy(zero_copy_only=False)
    if column.type == pa.null():
        return np.full(len(column), np.nan)
    if column.type == pa.date32() or pa.types.is_timestamp(column.type):
        return pd.Series(column.cast(pa.timestamp("us")).to_numpy(), copy=False)  # which refuses to drop nanoseconds
    return column.cast(pa.string()).to_pandas()


def _leniently(body: memoryview, dialect: Dialect, quotes: int, first: int, name: str) -> list[Column]:
    """By pandas, which also takes runs of spaces and short rows. Pieces that agree in kind are read on every core."""
    length = max(PIECE_BYTES, 2**14 * dialect.width)
    cuts = [] if quotes else [LINE_END.search(body, at) for at in range(length, len(body) - length, length)]
    if len(edges := sorted({0, len(body), *(cut.end() for cut in cuts if cut)})) > 2:
        with suppress(DataError):  # only the whole can name the line
            pieces = parallel_map(lambda ends: _by_pandas(body[slice(*ends)], dialect, first, name), pairwise(edges))
            columns = list(zip(*pieces, strict=True))
            if all(len(set(map(type, parts))) == 1 for parts in columns):
                return [_end_to_end(parts) for parts in columns]
    return _by_pandas(body, dialect, first, name)


def _end_to_end(parts: tuple[Column, ...]) -> Column:
    return np.concatenate(parts) if isinstance(parts[0], np.ndarray) else pd.concat(parts, ignore_index=True)


def _by_pandas(body: memoryview, dialect: Dialect, first: int, name: str) -> list[Column]:
    separator, decimal, width, _ = dialect
    try:
        frame = pd.read_csv(
            io.BytesIO(body),
            sep=r"\s+" if separator == " " else separator,
            decimal=decimal if decimal != separator else ".",
            header=None,
            names=range(width + 1),  # the spare column shows up rows that are too long
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
            encoding_errors="replace",
        )
    except pd.errors.ParserError as error:
        if (found := re.search(r"fields in line (\d+)", str(error))) is None:
            raise DataError(f"{name} has a quotation mark that is never closed. Close or remove it.") from error
        raise _misshapen(name, first - 1 + int(found[1]), "more", width) from error
    if not isinstance(frame.index, pd.RangeIndex):
        raise _misshapen(name, first, "more", width)
    *columns, spare = (column_of(column) for _, column in frame.items())
    if len(long := np.flatnonzero(pd.notna(spare))):
        raise _misshapen(name, first + long[0], "more", width)
    return columns


def _empty_rows(body: memoryview, columns: list[Column], dialect: Dialect, first: int, name: str) -> list[int]:
    """An empty row is layout, while a row of NaN is a missing snapshot. With spaces, a lost cell shifts the rest."""
    suspects, count = np.flatnonzero(pd.isna(columns[-1])), len(columns[-1])
    for column in columns if dialect.separator != " " and len(suspects) else ():
        suspects = suspects[np.asarray(pd.isna(column.take(suspects)))]
    if len(suspects) == 0:
        return []
    edges, empty = _row_edges(np.frombuffer(body, np.uint8), count), []
    for row in suspects.tolist():
        text = bytes(body[edges[row] : edges[row + 1]])
        if not text.strip(b" \t\r\n,;|" + b'"' * (dialect.width > 1)):
            empty.append(row)
        elif dialect.separator == " " and len(text.split()) < dialect.width and row != count - 1:
            raise _misshapen(name, first + row, "fewer", dialect.width)
    return empty


def _row_edges(text: np.ndarray, rows: int) -> np.ndarray:
    ends = np.flatnonzero(text[:-1] == ord("\n"))
    if len(ends) + 1 != rows:  # a carriage return alone ends a row, and a line break between quotes does not
        ends = np.union1d(ends, np.flatnonzero((text[:-1] == ord("\r")) & (text[1:] != ord("\n"))))
        outside = ends[np.searchsorted(np.flatnonzero(text == ord('"')), ends) % 2 == 0]
        ends = outside if len(outside) + 1 == rows else ends
    return np.r_[0, ends + 1, len(text)]


def _misshapen(name: str, line: int, comparison: str, width: int) -> DataError:
    return DataError(
        f"{name}, line {line}: there are {comparison} cells than the table's {width}. "
        "Correct the line, or choose another separator or header_row."
    )
