"""Text to a Table. The two ends are examined line by line, which says how to read what lies between."""

import codecs
import re
from itertools import zip_longest

from koopscope.errors import DataError
from koopscope.reading.account import Account
from koopscope.reading.choices import SEPARATORS
from koopscope.reading.tables import outline
from koopscope.reading.tables.body import Dialect, Text, read_rows
from koopscope.reading.tables.cells import decimal_mark, is_value
from koopscope.reading.tables.outline import DIGIT, Shape, is_comment, split
from koopscope.reading.tables.table import Table, require_narrow, unique_names

HEAD_ROWS, MOST_HEAD_LINES, MOST_TAIL_LINES = 60, 5_000, 100
LONGEST_LINE = 4 * 2**20
END_BYTES, FILLER = 2**14, b"\r\n \t,;"
LONE_RETURN = re.compile(rb"\r[^\n]")
VERBATIM = re.compile(r"[xX]|:\d\d[-+]")  # Arrow would take 0x1F for a measurement, and move local midnights to UTC
MARKS = {"point": ".", "comma": ","}


def parse(content: Text, name: str, account: Account, separator: str | None = None) -> Table:
    """`content` is UTF-8. A `separator` is given where the text was written from a worksheet."""
    if LONE_RETURN.search(content[:END_BYTES] + b"\n" + content[-END_BYTES:]) or content.find(b"\n") < 0:
        content = content[:].replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if content.find(b"\0") >= 0:
        content = content[:].replace(b"\0", b"")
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

    span = slice(offsets[start], _end(content, offsets[start], shape, separator, name, account))
    sampled = zip_longest(*(row[:width] for row in rows[start:]), fillvalue="")
    verbatim = {at for at, cells in enumerate(sampled) if VERBATIM.search("\n".join(cells))}
    columns, numbers = read_rows(content, span, start + 1, Dialect(separator, decimal, width, verbatim), name, account)
    names = unique_names([*labels, *[""] * (width - len(labels))])
    units_by_name = {column: unit.strip("()[]") for column, unit in zip(names, units, strict=False) if unit}
    return Table(dict(zip(names, columns, strict=True)), numbers, name, units_by_name, any(labels), decimal)


def _head(content: Text, name: str, skipped: int) -> tuple[list[str], list[int]]:
    """The first lines, down to a good sample of data, and where each begins."""
    lines: list[str] = []
    at, offsets, numeric = 3 * (content[:3] == codecs.BOM_UTF8), [], 0

    def line_from(start: int) -> bytes:
        return content[start : content.find(b"\n", start, start + LONGEST_LINE) + 1 or start + LONGEST_LINE]

    while numeric < (HEAD_ROWS if at < 2**20 else 10) and len(lines) < MOST_HEAD_LINES + skipped:
        offsets.append(at)
        if not (line := line_from(at)):
            break
        if len(line) == LONGEST_LINE:
            raise DataError(f"{name} has a line of over {LONGEST_LINE // 2**20} MiB. Save it as .npy or NetCDF.")
        for _ in range(MOST_TAIL_LINES * (b'"' in line)):  # a quoted cell may run over several lines
            if line.count(b'"') % 2 == 0 or line.startswith(b"#") or not re.search(rb'(^|[,;\t])"[^"]*$', line):
                break
            line += line_from(at + len(line))
        at += len(line)
        lines.append(text := line.decode(errors="replace").rstrip("\r\n"))
        numeric += len(lines) > skipped and not is_comment(text) and bool(DIGIT.search(text))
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


def _end(content: Text, start: int, shape: Shape, separator: str, name: str, account: Account) -> int:
    """Where the table ends, above any totals and notes."""
    # Spreadsheets leave thousands of rows of bare separators.
    tail = content[-END_BYTES:] if content[-END_BYTES:].strip(FILLER) else content[-LONGEST_LINE:]
    end = content.find(b"\n", len(content) - len(tail) + len(tail.rstrip(FILLER))) + 1 or len(content)
    skipped = 0
    for _ in range(MOST_TAIL_LINES):
        begin = max(content.rfind(b"\n", start, end - 1) + 1, start)
        line = content[begin:end].decode(errors="replace")
        row = [] if is_comment(line) else split(line.rstrip("\r\n"), separator)
        if row and not line.endswith(("\n", "\r")) and len(row) < shape.width and re.match(r"[-+.\d]", row[0]):
            raise DataError(
                f"{name} is cut short: its last line has {len(row)} of {shape.width} cells. "
                "Remove that line, or copy the file again."
            )
        if begin == start or not shape.is_trailer(row):
            break
        end, skipped = begin, skipped + any(row)
    account.tally("Left out", "Lines below the table", skipped)
    return end


def _no_numbers(name: str) -> DataError:
    return DataError(f"{name} has no rows of numbers. Check its separator, and keep units in the header only.")
