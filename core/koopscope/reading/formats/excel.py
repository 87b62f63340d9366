"""Excel workbooks. A sheet is written out as text, so that one set of rules finds its titles, header and table.

Formulas are not evaluated: the values that Excel saved with them are used.
"""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any

import xarray as xr

from koopscope.errors import DataError
from koopscope.reading.account import Account
from koopscope.reading.files import File
from koopscope.reading.limits import MOST_CELLS
from koopscope.reading.tables.cells import is_value
from koopscope.reading.tables.parsing import parse
from koopscope.reading.tables.series import series_of

OLD_SIGNATURE = b"\xd0\xcf\x11\xe0"
MOST_ROWS = 2**20  # Excel's own limit

Rows = Iterator[Sequence[Any]]
Book = tuple[list[str], Callable[[str], Rows]]


def recognises(head: bytes, members: list[str]) -> bool:
    return "xl/workbook.xml" in members or head.startswith(OLD_SIGNATURE)


def read(file: File, account: Account) -> list[xr.DataArray]:
    content = file.path.read_bytes()
    with (_old_book if content.startswith(OLD_SIGNATURE) else _book)(content) as (names, rows_of):
        sheet = account.pick("sheet", next((name for name in names if _has_table(rows_of(name))), names[0]), names)
        text, cells, width = io.StringIO(), 0, 0
        writer = csv.writer(text, delimiter=";", lineterminator="\n")
        for number, row in enumerate(rows_of(sheet)):
            cells, width = cells + len(row), max(width, len(row))
            if cells > MOST_CELLS or number >= MOST_ROWS or number * width > 4 * MOST_CELLS:
                raise DataError(f"{file.name} has more than {MOST_CELLS:,} cells in a sheet. Save it as CSV.")
            writer.writerow(" ".join(cell.split()) if isinstance(cell, str) else cell for cell in row)
    account.say("Format", f"An Excel workbook; the sheet is {sheet}.")
    table = parse(text.getvalue().encode(), file.name, account, separator=";")
    return series_of(table._replace(title=sheet), account)


def _has_table(rows: Rows) -> bool:
    return sum(any(is_value(str(cell)) for cell in row[:50] if cell is not None) for row in islice(rows, 100)) >= 5


@contextmanager
def _book(content: bytes) -> Iterator[Book]:
    """Streamed, since a single far-off cell would make a dense reader allocate everything up to it."""
    from openpyxl import load_workbook

    with closing(load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)) as book:

        def rows_of(name: str) -> Rows:
            book[name].reset_dimensions()
            return book[name].iter_rows(values_only=True)

        yield [sheet.title for sheet in book.worksheets], rows_of


@contextmanager
def _old_book(content: bytes) -> Iterator[Book]:
    import xlrd

    with xlrd.open_workbook(file_contents=content, on_demand=True, ragged_rows=True, logfile=io.StringIO()) as book:

        def value(cell: Any) -> Any:
            if cell.ctype == xlrd.XL_CELL_DATE:
                return xlrd.xldate_as_datetime(cell.value, book.datemode)
            return "#N/A" if cell.ctype == xlrd.XL_CELL_ERROR else cell.value

        yield book.sheet_names(), lambda name: (list(map(value, row)) for row in book.sheet_by_name(name).get_rows())
