"""NSIDC's flat binary sea-ice maps: a 300-byte header, then one byte for each cell of a polar stereographic grid."""

import re

import numpy as np
import xarray as xr

from koopscope.reading.account import Account
from koopscope.reading.files import File
from koopscope.reading.grids import with_projection
from koopscope.reading.sea_ice import CONCENTRATION
from koopscope.reading.stamps import as_snapshot
from koopscope.records.polar_grid import LEFT, TOP
from koopscope.records.sea_ice import CODES, HEADER_BYTES

SPACING = 25_000  # m
# For each (rows, columns): the EPSG code, and the outer edges at the left and the top in km.
GRIDS = {(448, 304): (3411, LEFT, TOP), (332, 316): (3412, -3950, 4350)}
HEADER = re.compile(rb"00255\0 +(304|316)\0 +(448|332)\0")


def recognises(head: bytes, members: list[str]) -> bool:
    return HEADER.match(head) is not None


def read(file: File, account: Account) -> list[xr.DataArray]:
    file.admit(file.size)
    content = file.path.read_bytes()
    columns, rows = int(content[6:11]), int(content[12:17])
    code, left, top = GRIDS[rows, columns]
    image = np.frombuffer(content, np.uint8, offset=HEADER_BYTES).reshape(1, rows, columns)
    account.say("Format", "NSIDC's binary sea-ice maps.")
    maps = concentration(image, CODES.full, account).assign_coords(
        y=("y", 1000 * top - SPACING * (np.arange(rows) + 0.5), {"units": "m"}),
        x=("x", 1000 * left + SPACING * (np.arange(columns) + 0.5), {"units": "m"}),
    )
    maps = with_projection(maps, {"srid": code}) if file.is_first else maps
    # The header repeats the name that the file was made under, which survives renaming.
    made_as = file._replace(path=file.path.with_name("_" + re.sub(r"\W", "_", content[126:150].decode("latin-1"))))
    return [as_snapshot(maps[0], file if made_as.date is None else made_as, account)]


def concentration(coded: np.ndarray, full: int, account: Account) -> xr.DataArray:
    """`full` is the code for complete cover, and everything above it is a flag."""
    account.say("Masks", "The codes for land, coast, the pole hole and lost cells count as missing.")
    values = np.divide(coded, full, out=np.full(coded.shape, np.nan, np.float32), where=coded <= full, dtype=np.float32)
    attrs = {"standard_name": CONCENTRATION, "long_name": "Sea-ice concentration", "units": "fraction"}
    return xr.DataArray(values, dims=("time", "y", "x"), name="concentration", attrs=attrs)
