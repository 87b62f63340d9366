"""What a cell of text holds: a number, a date, nothing or a word; and numbers as people write them."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from koopscope.reading.tables.table import Column, Table

LONGEST_VALUE = 64  # characters
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
BLANKS = {"", "-", "--", "---", "–", "—", "?", ".", "..", "na", "n/a", "n.a.", "nan", "-nan", "nat", "null", "none"}
BLANKS |= {"missing", "nd", "n.d.", "<na>", "inf", "+inf", "-inf", "infinity", "-infinity", "∞", "#na", "#n/a n/a"}
BLANKS |= {sign + word for sign in ("", "-") for word in ("1.#ind", "1.#qnan", "1.#inf")}  # as Windows' C prints them

DIGITS_AS_ONES = bytes.maketrans(b"0123456789", b"1" * 10)
_DIGITS = r"(\d{1,3}([,. ']\d{3})+([.,]\d*)?|\d+([.,]\d*)?|[.,]\d+)([eEdD][-+]?\d+)?"
NUMBER = re.compile(rf"\(*[-+]?{_DIGITS}([-+]{_DIGITS}[ij]|[ij]|-| ?%)?\)*")
CLOCK = r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)?( ?[AaPp][Mm])?( ?(Z|UTC|GMT|[-+]\d\d(:?\d\d)?))?"
_MONTH = rf"(?i:({'|'.join(MONTHS)})[a-z]*\.?)"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d{4}[-/M]\d\d?|\d{4}-?Q[1-4]|\d\d?[-/.]\d\d?[-/.](\d{4}|\d\d)|\d\d?[-/]\d{4}"
    rf"|(\d\d?\.?[- /]?)?{_MONTH}[- /]?(\d\d?,? )?(\d{{4}}|\d\d)|\d{{4}}[- ]{_MONTH}([- ]\d\d?)?"
)
DATE = re.compile(rf"({_DAY})((T|,? +){CLOCK})?|{CLOCK}")

# A mark is decimal where it cannot be a mark of thousands.
_DECIMAL = r"(?<![\d.,])(0|\d{{4,}}){mark}\d|{mark}(\d\d?|\d{{4,}})(?![\d.,])|{other}\d{{3}}{mark}\d|{mark}\d+[eE]"
EVIDENCE = {mark: re.compile(_DECIMAL.format(mark=f"[{mark}]", other=f"[{other} ']")) for mark, other in (".,", ",.")}


def plain(cell: str) -> str:
    return (cell if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("−", "-")).strip()


def is_blank(cell: str) -> bool:
    cell = cell.strip()
    return cell.lower() in BLANKS or (cell[0] in "#*" and bool(re.fullmatch(r"#(N/A|[A-Z/0]+[!?])|\*+", cell)))


def is_number(cell: str) -> bool:
    return len(cell := plain(cell)) <= LONGEST_VALUE and NUMBER.fullmatch(cell) is not None


def is_date(cell: str) -> bool:
    return len(cell := plain(cell)) <= LONGEST_VALUE and DATE.fullmatch(cell) is not None


def is_value(cell: str) -> bool:
    """Its form decides, and a column has few forms."""
    return _is_value(cell[: 2 * LONGEST_VALUE].encode(errors="replace").translate(DIGITS_AS_ONES))


@lru_cache(maxsize=4096)
def _is_value(form: bytes) -> bool:
    return is_number(form.decode()) or is_date(form.decode())


def decimal_mark(cells: Sequence[str]) -> str | None:
    """The mark that the numbers among `cells` bear out, or None where a comma could mark either."""
    if "," not in plain("".join(cells)):
        return "."
    numbers = [plain(cell) for cell in cells if is_number(cell) and not is_date(cell)]
    votes = {mark: sum(bool(pattern.search(number)) for number in numbers) for mark, pattern in EVIDENCE.items()}
    if not any(votes.values()) and any(re.fullmatch(r"\D*\d+,\d{3}\D*", number) for number in numbers):
        return None
    return "," if votes[","] > votes["."] else "."


def kind_of(column: Column, codes: Collection[str] = ()) -> str:
    """ "number", "date", "text" or "empty", by most of a sample."""
    if column.dtype.kind in "iufc":
        return "number" if len(column) and not (np.isnan(column[0]) and np.isnan(column).all()) else "empty"
    if column.dtype.kind in "Mm" or isinstance(column.dtype, pd.PeriodDtype):
        return "date"
    sample = column.iloc[:: len(column) // 100 + 1].dropna()
    sample = sample if len(sample) > 20 else column.dropna().iloc[:100]
    cells = [cell for cell in map(str, sample) if not is_blank(cell) and cell.strip() not in codes]
    if not cells:
        return "empty"
    tests = {"date": is_date, "number": is_number}
    return next((kind for kind, test in tests.items() if sum(map(test, cells)) > len(cells) / 2), "text")


def numbers(table: Table, name: str, codes: Collection[str] = (), count: int | None = None) -> np.ndarray:
    """A column as numbers, perhaps sharing its memory. A cell that is neither a number nor a blank is refused."""
    column = table.columns[name][:count]
    if column.dtype.kind in "iufc":
        return np.asarray(column, np.result_type(column.dtype, float))
    positions, cells = pd.factorize(column)
    values: list[complex] = []
    for index, cell in enumerate(map(str, cells.tolist())):
        try:
            values.append(np.nan if cell.strip() in codes else _number(cell, table.decimal))
        except ValueError:
            advice = "Correct it, or list it among the missing-value codes, or choose the other decimal mark."
            raise table.complaint(name, np.argmax(positions == index), f"is not a number. {advice}") from None
    return np.array([*values, np.nan])[positions]


def _number(cell: str, decimal: str) -> complex:
    if decimal == "." and "_" not in cell:
        try:
            return float(cell)
        except ValueError:
            pass
    if is_blank(cell):
        return np.nan
    if not is_number(cell):
        raise ValueError(cell)
    cell, thousands = plain(cell), "," if decimal == "." else "."
    text = cell.strip("()% ").lower().replace("d", "e")
    if re.search(rf"[{thousands} ']", text):
        if not re.fullmatch(rf"[-+]?[1-9]\d?\d?([{thousands} ']\d{{3}})+([{decimal}]\d*)?-?", text):
            raise ValueError(cell)
        text = re.sub(rf"[{thousands} ']", "", text)
    text = text.replace(decimal, ".")
    if text.endswith(("i", "j")):
        return complex(text.replace("i", "j"))
    is_negated = text.endswith("-") or (cell.startswith("(") and cell.endswith(")") and text[0] != "-")
    return float(text.removesuffix("-")) * (-1 if is_negated else 1)
