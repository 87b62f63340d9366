"""Where the table lies among lines of text: its separator, its first and last rows, and its header."""

import csv
import re
from collections import Counter
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from koopscope.reading.tables.cells import is_blank, is_date, is_number, is_value

EXAMINED_COLUMNS = 60
SOLID = 5  # rows of data that cannot be mistaken for a block of details above the table
COMMENT = r"""[ \t]*"?(?:#(?!N/A|[A-Z/0]+[!?])|%|//|!|```)"""
COMMENT_LINE, WORD, DIGIT = re.compile(COMMENT), re.compile(r'"[^"]*"|[^ \t]+'), re.compile(r"\d")
LETTER_OR_DIGIT = re.compile(r"\w")
SUMMARY = re.compile(r"(?i)(grand |sub)?(totals?|sum|summe|mean|average|median|min|max|count)\b.*")
UNIT = re.compile(
    r"(?i)[(\[].*[)\]]|.*[/^%°²³µ].*|units?|-|1|[mkcnuhd]?(m|s|g|v|a|w|n|j|l|t|pa|hz|bar|mol)\d?|k|c|f|h|d|sec|min"
    r"|deg ?\w?|rad|pp[mb]|psu|rpm|days?|hours?|[ymd]{2,4}([-/.][ymd]{2,4})*|hh:mm(:ss)?|utc|ts|rn|avg|smp|tot"
)


def split(line: str, separator: str) -> list[str]:
    if separator == " ":
        return [cell.strip('"') for cell in WORD.findall(line)]
    if '"' in line or not line:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
    return list(map(str.strip, line.split(separator)))


def is_comment(line: str) -> bool:
    return COMMENT_LINE.match(line) is not None


def likely_separator(lines: list[str]) -> str:
    """The first that cuts most lines into equally many cells, some of them values."""
    lines = [line[:20_000] for line in lines if LETTER_OR_DIGIT.search(line) and not is_comment(line)]
    if lines and (declared := re.fullmatch(r'"?sep=([,;\t|])"?.?', lines[0])):
        return declared[1]
    sample = list(filter(DIGIT.search, lines))[-40:]
    if not sample:
        return ","
    words = [split(line, " ")[:EXAMINED_COLUMNS] for line in sample]
    is_spaced = 2 * sum(len(row) > 1 and all(map(is_number, row[:-1] or row)) for row in words) > len(words)
    for separator in filter("".join(sample).__contains__, "\t;|,"):
        rows = [split(line, separator)[:EXAMINED_COLUMNS] for line in sample]
        width, count = Counter(map(len, rows)).most_common(1)[0]
        cells = [cell for row in rows if len(row) == width for cell in row]
        is_headed = len(split(lines[0], separator)) == width and not re.search(r"\d", lines[0])
        if width < 2 or 3 * count < len(rows) or not (is_headed or any(map(is_value, cells))):
            continue
        if is_spaced and 3 * sum(not is_value(cell) and not is_blank(cell) and " " in cell for cell in cells) > count:
            continue
        if separator == "," and _are_decimal_commas(words) and len(split(lines[0], ",")) != width:
            continue
        # One name above "1,5" is one column with decimal commas.
        is_single = (
            separator == "," and "," not in lines[0] and not is_value(lines[0]) and is_number(lines[1 % len(lines)])
        )
        return ";" if is_single and sum(map(is_number, sample)) >= len(sample) - 1 else separator
    return ";" if 2 * sum(is_value(line) and not is_spaced for line in sample) > len(sample) else " "


def _are_decimal_commas(rows: list[list[str]]) -> bool:
    """Whether, in lines split at their spaces, every comma is inside a number."""
    return all(
        len(row) > 1 and all(re.fullmatch(r"[^,]*|[-+]?\d+,\d+([eE][-+]?\d+)?", word) for word in row) for row in rows
    )


class Shape(NamedTuple):
    """What most rows of data look like."""

    width: int
    valued: list[int]  # the columns that hold numbers or dates

    @classmethod
    def of(cls, rows: list[list[str]]) -> "Shape | None":
        rows = [row for row in rows if any(map(is_value, row[:EXAMINED_COLUMNS]))]
        if not (rows := rows[len(rows) // 3 :][-40:]):
            return None
        width = max(Counter(map(len, rows)).items(), key=lambda pair: pair[::-1])[0]
        columns = list(zip(*(row[:EXAMINED_COLUMNS] for row in rows if len(row) == width), strict=True))
        filled = [[cell for cell in column if not is_blank(cell)] for column in columns]
        return cls(width, [index for index, cells in enumerate(filled) if 2 * sum(map(is_value, cells)) > len(cells)])

    def census(self, row: list[str]) -> tuple[int, int]:
        """The values and the words that a row has where values belong."""
        cells = [row[index] for index in self.valued if index < len(row) and not is_blank(row[index])]
        values = sum(map(is_value, cells))
        return values, len(cells) - values

    def is_data(self, row: list[str]) -> bool:
        values, words = self.census(row)
        if values == words == 0:
            return len(row) >= self.width and any(cell.lower() in ("nan", "na") for cell in row)
        return values >= max(words, 1) and (values > 2 or 2 * len(row) > self.width)

    def is_trailer(self, row: list[str]) -> bool:
        label, (values, words) = next(filter(None, row), ""), self.census(row)
        is_row = (self.is_data(row) or values > max(words, 1)) and not (words and len(row) > self.width)
        return bool(SUMMARY.fullmatch(label)) or not (is_row or is_date(label))

    def is_heading(self, row: list[str]) -> bool:
        values, words = self.census(row)
        return words > values and 2 * (words + values) > len(self.valued)

    def interrupts(self, row: list[str]) -> bool:
        """Unlike a row of data with a mistake in it, a title or a header ends a run of data."""
        is_slight = self.census(row)[0] == 0 or 2 * len(row) <= self.width
        return not self.is_data(row) and (is_slight or self.is_heading(row))


def first_data_row(rows: list[list[str]], shape: Shape) -> int:
    """The start of the first solid run of data. Blank lines do not end a run."""
    lines = [index for index, row in enumerate(rows) if any(row)]
    run: list[int] = []
    for broken, group in groupby(lines, lambda index: shape.interrupts(rows[index])):
        if not broken and len(run := max(run, list(islice(group, SOLID)), key=len)) == SOLID:
            break
    if not run:
        return len(rows)
    above = lines[: lines.index(run[0])][-1:]
    has_header = any(shape.is_heading(rows[index]) and len(rows[index]) <= shape.width + 1 for index in above)
    # Details such as "Station, 12" can lead straight into a header of numbers.
    for before, after in pairwise(run):
        if not has_header and _labels_columns(rows[before], rows[after], shape):
            return after
    return run[0]


def _labels_columns(row: list[str], below: list[str], shape: Shape) -> bool:
    """Whether a row with values in it is a header all the same, such as "year, 1, 2, …" or a row of dates."""
    labels, values = row[1:EXAMINED_COLUMNS], below[1:EXAMINED_COLUMNS]
    if not labels or len(row) != len(below):
        return False
    if all(map(is_date, labels)) and not any(map(is_date, values)):
        return True
    if not is_value(row[0]) and not is_blank(row[0]) and 0 in shape.valued:
        return not re.search(r"\d", row[0])
    counts = labels in ([str(start + index) for index in range(len(labels))] for start in (0, 1))
    return counts and (row[0] == "0" or not is_value(row[0])) and not all(cell.isdigit() for cell in values)


def header_rows(rows: list[list[str]], start: int, shape: Shape) -> tuple[int | None, int | None]:
    """The row of names and the row of units."""
    above = [index for index in range(start - 1, -1, -1) if any(rows[index])][:4]
    full = []
    for index in above:
        filled = sum(bool(cell) for cell in rows[index][:EXAMINED_COLUMNS])
        if 2 * filled <= len(shape.valued) and not _are_units(rows[index]):
            break
        full.append(index)
    while (
        len(full) > 1
        and _are_units(rows[full[0]])
        and 2 * sum(map(bool, rows[full[1]])) > sum(map(bool, rows[full[0]]))
    ):
        units = full.pop(0)
        if len(full) == 1 or not _are_units(rows[full[0]]):
            return full[0], units
    return (full[0] if full else None), None


def _are_units(row: list[str]) -> bool:
    cells = [cell[:40] for cell in row[:EXAMINED_COLUMNS] if cell]
    return 2 * sum(bool(UNIT.fullmatch(cell)) for cell in cells) >= len(cells)


def spaced_names(line: str, data_line: str) -> list[str]:
    """Names for columns of whitespace text: a word each, or else whichever words stand above each column."""
    line = re.sub(COMMENT, lambda mark: " " * len(mark[0]), line, count=1) if is_comment(line) else line
    columns = [found.span() for found in re.finditer(r"[^ \t]+", data_line)]
    for pattern in (r'"[^"]*"|[^ \t]+', r"[^ \t]+( [(\[][^)\]]*[)\]])?", r"[^ \t]+( [^ \t]+)*"):
        if len(words := [found[0].strip('"') for found in re.finditer(pattern, line)]) == len(columns):
            return words
    first = data_line.split()[0]
    if len(words := split(line, " ")) == len(columns) - 1 and (first.startswith('"') or is_date(first)):
        return ["", *words]  # R's row names have no heading, and a date shares one with its time of day
    names = [""] * len(columns)
    for word in re.finditer(r"[^ \t]+", line) if len(columns) <= EXAMINED_COLUMNS else ():
        overlaps = [min(word.end(), end) - max(word.start(), start) for start, end in columns]
        if max(overlaps) <= 0 or names[position := overlaps.index(max(overlaps))]:
            return [""] * len(columns)
        names[position] = word[0]
    return names
