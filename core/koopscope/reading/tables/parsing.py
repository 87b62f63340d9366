"""Text to a Table. The two ends are examined line by line, and pandas reads what lies between."""

import codecs
import io
import re

import numpy as np
import pandas as pd

from koopscope.errors import DataError
from koopscope.reading.account import Account
from koopscope.reading.choices import SEPARATORS
from koopscope.reading.tables import outline
from koopscope.reading.tables.cells import decimal_mark, is_value
from koopscope.reading.tables.outline import Shape, is_comment, split
from koopscope.reading.tables.table import Table, require_narrow, unique_names

HEAD_ROWS, MOST_HEAD_LINES, MOST_TAIL_LINES = 60, 5_000, 100
LONGEST_LINE = 4 * 2**20
MARKS = {"point": ".", "comma": ","}


def parse(content: bytes, name: str, account: Account, separator: str | None = None) -> Table:
    """`content` is UTF-8. A `separator` is given where the text was written from a worksheet."""
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    content = content.replace(b"\0", b"").removeprefix(codecs.BOM_UTF8)
    lines, offsets = _head(content, name, account.choices.header_row or 0)
    is_sheet = separator is not None
    if separator is None:
        words = {mark: word for word, mark in SEPARATORS.items()}
        separator = SEPARATORS[account.decide("separator", words[outline.likely_separator(lines)])]
        account.say("Format", f"Text, with a {words[separator]} between columns.")
    rows = [[] if is_comment(line) else split(line, separator) for line in lines]
    header = account.ask("header_row")
    if (shape := Shape.of(rows[header or 0 :])) is None or not shape.valued:
        raise _no_numbers(name)
    require_narrow(shape.width, name)
    start = (header or 0) + outline.first_data_row(rows[header or 0 :], shape)
    if start == len(rows):
        raise _no_numbers(name)
    labels, units = _header(lines, rows, start, shape, separator, account)
    width = max(shape.width, len(labels), *map(len, rows[start:] if is_sheet else [[]]))

    sample = [cell for row in rows[start:] for cell in row[: outline.EXAMINED_COLUMNS]]
    guess = decimal_mark(sample) or ("," if separator == ";" else "." if separator == "," else None)
    if account.ask("decimal") is None and guess is None:
        cell = next(cell for cell in sample if "," in cell)
        raise DataError(f"In {name}, the comma of {cell!r} could mark decimals or thousands. Set decimal to say which.")
    decimal = MARKS[account.decide("decimal", "comma" if guess == "," else "point")]

    body = content[offsets[start] : _end(content, offsets[start], shape, separator, name, account)]
    frame = _frame(body, start, width, separator, decimal, name, account)
    names = unique_names([*labels, *[""] * (width - len(labels))])
    units_by_name = {column: unit.strip("()[]") for column, unit in zip(names, units, strict=False) if unit}
    return Table(frame.set_axis(names, axis=1), name, units_by_name, any(labels), decimal)


def _head(content: bytes, name: str, skipped: int) -> tuple[list[str], list[int]]:
    """The first lines, down to a good sample of data, and where each begins."""
    lines: list[str] = []
    stream, offsets, numeric = io.BytesIO(content), [], 0
    while numeric < (HEAD_ROWS if stream.tell() < 2**20 else 10) and len(lines) < MOST_HEAD_LINES + skipped:
        offsets.append(stream.tell())
        if not (line := stream.readline(LONGEST_LINE)):
            break
        if len(line) == LONGEST_LINE:
            raise DataError(f"{name} has a line of over {LONGEST_LINE // 2**20} MiB. Save it as .npy or NetCDF.")
        for _ in range(MOST_TAIL_LINES):  # a quoted cell may run over several lines
            if line.count(b'"') % 2 == 0 or line.startswith(b"#") or not re.search(rb'(^|[,;\t])"[^"]*$', line):
                break
            line += stream.readline(LONGEST_LINE)
        lines.append(text := line.decode(errors="replace").rstrip("\n"))
        numeric += len(lines) > skipped and not is_comment(text) and bool(re.search(r"\d", text))
    return lines, offsets


def _header(
    lines: list[str], rows: list[list[str]], start: int, shape: Shape, separator: str, account: Account
) -> tuple[list[str], list[str]]:
    """The columns' names and units, either of which may be empty."""

    def names_on(index: int) -> list[str]:
        if separator == " ":
            return outline.spaced_names(lines[index], lines[start])
        cells = split(re.sub(f"^{outline.COMMENT}", "", lines[index]), separator)
        if is_comment(lines[index]) and len(cells) != shape.width:
            return []
        # R leaves out the cell above its row names.
        return [""] * (len(cells) == shape.width - 1 and bool(rows[start][-1]) and separator != ";") + cells

    found, units = outline.header_rows(rows, start, shape)
    if found is None or not any(names_on(found)):
        comments = [index for index in range(start - 1, max(start - 4, -1), -1) if is_comment(lines[index])]
        named = {index: sum(bool(cell) and not is_value(cell) for cell in names_on(index)) for index in comments}
        found = max(
            (index for index in comments if 2 * named[index] > shape.width), key=named.__getitem__, default=None
        )
    row = account.decide("header_row", 0 if found is None else found + 1)
    if row:
        account.say("Format", f"Line {row} names the columns.")
    skipped = sum(any(cells) for index, cells in enumerate(rows[:start]) if index not in (row - 1, units))
    account.tally("Left out", "Lines above the table, other than comments", skipped)
    return names_on(row - 1) if row else [], rows[units] if units is not None and units >= row else []


def _end(content: bytes, start: int, shape: Shape, separator: str, name: str, account: Account) -> int:
    """Where the table ends, above any totals and notes."""
    tail = content[-LONGEST_LINE:]  # spreadsheets leave thousands of rows of bare separators
    end = content.find(b"\n", len(content) - len(tail) + len(tail.rstrip(b"\n \t,;"))) + 1 or len(content)
    skipped = 0
    for _ in range(MOST_TAIL_LINES):
        begin = max(content.rfind(b"\n", start, end - 1) + 1, start)
        line = content[begin:end].decode(errors="replace")
        row = [] if is_comment(line) else split(line.rstrip("\n"), separator)
        if row and not line.endswith("\n") and len(row) < shape.width and re.match(r"[-+.\d]", row[0]):
            raise DataError(
                f"{name} is cut short: its last line has {len(row)} of {shape.width} cells. "
                "Remove that line, or copy the file again."
            )
        if begin == start or not shape.is_trailer(row):
            break
        end, skipped = begin, skipped + any(row)
    account.tally("Left out", "Lines below the table", skipped)
    return end


def _frame(
    body: bytes, start: int, width: int, separator: str, decimal: str, name: str, account: Account
) -> pd.DataFrame:
    if any(mark in body for mark in (b"#", b"%", b"!")):
        body = re.sub(rf"(?m)^{outline.COMMENT}.*".encode(), b"", body)
    if width * (body.count(b"\n") + 1) > 8 * len(body) + 10**6:
        raise DataError(f"Most lines of {name} have far fewer than its {width:,} columns. Check its separator.")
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
        raise _misshapen(name, start + int(found[1]), "more", width) from error
    if not isinstance(frame.index, pd.RangeIndex):
        raise _misshapen(name, start + 1, "more", width)
    frame.index += start + 1
    if (line := frame.pop(width).first_valid_index()) is not None:
        raise _misshapen(name, line, "more", width)
    suspects = frame.index[frame[width - 1].isna()]
    suspects = suspects if separator == " " else suspects[frame.loc[suspects].isna().all(axis=1)]
    if len(suspects) == 0:
        return frame
    # An empty row is layout, while a row of NaN is a missing snapshot. With spaces, a lost cell shifts the rest.
    lines, empty = body.split(b"\n"), []
    for line in suspects:
        text = lines[line - start - 1]
        if not text.strip(b" \t,;|") or (width > 1 and not text.strip(b' \t,;|"')):
            empty.append(line)
        elif separator == " " and len(text.split()) < width and line != frame.index[-1]:
            raise _misshapen(name, line, "fewer", width)
    account.tally("Left out", "Empty rows", len(empty))
    return frame.drop(np.array(empty, int))


def _no_numbers(name: str) -> DataError:
    return DataError(f"{name} has no rows of numbers. Check its separator, and keep units in the header only.")


def _misshapen(name: str, line: object, comparison: str, width: int) -> DataError:
    return DataError(
        f"{name}, line {line}: there are {comparison} cells than the table's {width}. "
        "Correct the line, or choose another separator or header_row."
    )
