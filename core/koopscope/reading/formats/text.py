"""Delimited and whitespace text."""

import os
import re

import numpy as np
import pandas as pd
import xarray as xr

from koopscope.errors import DataError
from koopscope.reading.account import Account
from koopscope.reading.choices import SEPARATORS
from koopscope.reading.files import File
from koopscope.reading.tables.cells import kind_of
from koopscope.reading.tables.parsing import parse
from koopscope.reading.tables.series import series_of
from koopscope.reading.tables.table import Table

SAMPLE_BYTES = 2**16
WIDEST_TIDY = 256  # columns; short rows under a wider header could unpack to far more than the file holds
WIDE_MARKS = (b"\xff\xfe", b"\xfe\xff")  # UTF-16, half of whose bytes are zero
PRINTABLE = bytes([9, 10, 13, 27, *range(32, 256)])


def recognises(head: bytes, members: list[str]) -> bool:
    return not members and (head.startswith(WIDE_MARKS) or len(head.translate(None, PRINTABLE)) <= 0.03 * len(head))


def read(file: File, account: Account) -> list[xr.DataArray]:
    file.admit(2 * file.size, file.size, "bytes of text")
    with file.path.open("rb") as stream:
        head = stream.read(SAMPLE_BYTES)
    if re.match(rb'(?i)\s*(<!doctype|<html|<\?xml|\[?\s*\{\s*")', head):
        raise DataError(f"{file.name} holds a web page, XML or JSON, not a table. Save or download it as CSV.")
    is_utf8 = "\ufffd" not in head.decode(errors="replace")[:-1]
    guess = "utf-16" if head.startswith(WIDE_MARKS) else "utf-8" if is_utf8 else "cp1252"
    encoding = account.decide("encoding", guess)
    if encoding == "utf-8" and file.size > 16 * SAMPLE_BYTES and (table := _read_if_tidy(file, head, account)):
        return series_of(table, account)
    content = file.path.read_bytes()
    try:
        content = content if encoding == "utf-8" else content.decode(encoding, "replace").encode()
    except (LookupError, UnicodeError) as error:
        raise DataError(f"{encoding!r} is not a text encoding. Try utf-8 or cp1252.") from error
    return series_of(parse(content, file.name, account), account)


def _read_if_tidy(file: File, head: bytes, account: Account) -> Table | None:
    """A large file whose middle is like its ends goes to pandas by its path, which lets pandas use every core."""
    with file.path.open("rb") as stream:
        stream.seek(-SAMPLE_BYTES // 4, os.SEEK_END)
        ends = head[: head.rfind(b"\n") + 1] + stream.read().partition(b"\n")[2]
    draft = Account(account.choices)
    try:
        table = parse(ends, file.name, draft)
        sample, separator = table.frame, SEPARATORS[draft.used["separator"]]
        numeric = [index for index, dtype in enumerate(sample.dtypes) if dtype.kind in "if"]
        if not numeric or sample.index[-1] != len(ends.splitlines()) or sample.shape[1] > WIDEST_TIDY:
            return None
        if sum(kind_of(column) == "number" for _, column in sample.items()) > len(numeric):
            return None
        frame = pd.read_csv(
            file.path,
            sep=r"\s+" if separator == " " else separator,
            decimal=table.decimal,
            header=None,
            skiprows=int(sample.index[0]) - 1,
            skipinitialspace=f"{separator} ".encode() in ends,
            dtype=dict.fromkeys(numeric, float),
            compression=None,
        )
    except ValueError:
        return None
    if frame.shape[1] != sample.shape[1] or not np.allclose(
        frame.iloc[0, numeric].astype(float), sample.iloc[0, numeric].astype(float), equal_nan=True
    ):
        return None
    # Empty rows, comments and short rows all lose their last number, and need a closer look.
    short = frame[numeric[-1]].isna()
    if short.any() and (separator == " " or frame.loc[short, numeric].isna().all(axis=1).any()):
        return None
    account.absorb(draft)
    frame.index += sample.index[0]
    return table._replace(frame=frame.set_axis(sample.columns, axis=1))
