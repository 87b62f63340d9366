"""Delimited and whitespace text."""

import mmap
import re

import xarray as xr

from koopscope.errors import DataError
from koopscope.reading.account import Account
from koopscope.reading.files import File
from koopscope.reading.tables.parsing import parse
from koopscope.reading.tables.series import series_of

SAMPLE_BYTES = 2**16
WIDE_MARKS = (b"\xff\xfe", b"\xfe\xff")  # UTF-16, half of whose bytes are zero
PRINTABLE = bytes([9, 10, 13, 27, *range(32, 256)])


def recognises(head: bytes, members: list[str]) -> bool:
    return not members and (head.startswith(WIDE_MARKS) or len(head.translate(None, PRINTABLE)) <= 0.03 * len(head))


def read(file: File, account: Account) -> list[xr.DataArray]:
    file.admit(2 * file.size, file.size, "bytes of text")
    with file.path.open("rb") as stream:  # a copy of a large file would take a third as long as parsing it
        content = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
    head = content[:SAMPLE_BYTES]
    if re.match(rb'(?i)\s*(<!doctype|<html|<\?xml|\[?\s*\{\s*")', head):
        raise DataError(f"{file.name} holds a web page, XML or JSON, not a table. Save or download it as CSV.")
    is_utf8 = "\ufffd" not in head.decode(errors="replace")[:-1]
    guess = "utf-16" if head.startswith(WIDE_MARKS) else "utf-8" if is_utf8 else "cp1252"
    encoding = account.decide("encoding", guess)
    try:
        text = content if encoding == "utf-8" else str(content, encoding, "replace").encode()
    except (LookupError, UnicodeError) as error:
        raise DataError(f"{encoding!r} is not a text encoding. Try utf-8 or cp1252.") from error
    return series_of(parse(text, file.name, account), account)
