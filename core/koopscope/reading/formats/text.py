"""Delimited and whitespace text."""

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
    from charset_normalizer import from_bytes

    file.admit(2 * file.size, file.size, "bytes of text")
    content = file.path.read_bytes()
    cut = content.find(b"\n", SAMPLE_BYTES)
    guess = from_bytes(content[: cut if cut > 0 else 2 * SAMPLE_BYTES]).best()
    encoding = account.decide("encoding", guess.encoding if guess and guess.encoding != "ascii" else "utf_8")
    if encoding != "utf_8":
        try:
            content = content.decode(encoding, "replace").encode()
        except (LookupError, UnicodeError) as error:
            raise DataError(f"{encoding!r} is not a text encoding. Try utf-8 or cp1252.") from error
    return series_of(parse(content.removeprefix(b"\xef\xbb\xbf"), file.name, account), account)
