"""GeoTIFF maps, one a file, dated by their names; and stacks of maps in one file."""

import logging
from typing import Any

import numpy as np
import xarray as xr

from koopscope.errors import DataError
from koopscope.reading.account import Account
from koopscope.reading.files import File
from koopscope.reading.formats.nsidc import concentration
from koopscope.reading.grids import with_projection
from koopscope.reading.packing import unpacked
from koopscope.reading.stamps import as_snapshot
from koopscope.records import index_files

POLAR_GRIDS = (3411, 3412, 3413, 3976)  # NSIDC's, by EPSG code
USER_DEFINED = 32767
PIXEL_IS_POINT = 2

logging.getLogger("tifffile").addHandler(logging.NullHandler())  # damage is reported once, as a DataError


def recognises(head: bytes, members: list[str]) -> bool:
    return head.startswith((b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"))


def read(file: File, account: Account) -> list[xr.DataArray]:
    from tifffile import TIFF, TiffFile

    # OME and similar extensions can name other files.
    with TiffFile(file.path, is_ome=False, is_mmstack=False, is_ndtiff=False) as tiff:
        stack, page, place = tiff.series[0], tiff.pages.first, tiff.geotiff_metadata or {}
        file.admit(max(stack.size, np.prod(page.chunks, dtype=float)) * max(stack.dtype.itemsize, 4))
        if page.compression not in TIFF.DECOMPRESSORS:
            raise DataError(f"{file.name} has a compression that cannot be read. Save it with deflate or LZW.")
        if any(start + length > file.size for start, length in zip(page.dataoffsets, page.databytecounts, strict=True)):
            raise ValueError("A strip runs past the end.")
        image = np.moveaxis(stack.asarray(), (stack.axes.index("Y"), stack.axes.index("X")), (-2, -1))
        fill = {"_FillValue": float(page.tags["GDAL_NODATA"].value)} if "GDAL_NODATA" in page.tags else {}
    image, code = image.reshape(-1, *image.shape[-2:]), int(place.get("ProjectedCSTypeGeoKey", 0))
    if code in POLAR_GRIDS and image.dtype == np.uint16 and index_files.LAND in image:
        account.say("Format", "GeoTIFF, from NSIDC's Sea Ice Index.")
        maps = concentration(image, index_files.CODES.full, account)
    else:
        account.say("Format", "GeoTIFF." if place else "TIFF.")
        maps = xr.DataArray(unpacked(image, fill, account), dims=("time", "y", "x"), name="value")
    if "ModelTiepoint" in place and "ModelPixelScale" in place:
        maps = _placed(maps, place, code, file)
    return [as_snapshot(maps[0], file, account) if len(maps) == 1 else maps]


def _placed(maps: xr.DataArray, place: dict[str, Any], code: int, file: File) -> xr.DataArray:
    (column, row, _, east, north, _), (width, height, _) = (
        np.ravel(place["ModelTiepoint"])[:6],
        place["ModelPixelScale"],
    )
    centre = 0 if place.get("GTRasterTypeGeoKey") == PIXEL_IS_POINT else 0.5
    x = east + (np.arange(maps.sizes["x"]) + centre - column) * width
    y = north - (np.arange(maps.sizes["y"]) + centre - row) * height
    if not code and "GeographicTypeGeoKey" in place:
        return maps.rename(y="lat", x="lon").assign_coords(lat=y, lon=x)
    maps = maps.assign_coords(y=("y", y, {"units": "m"}), x=("x", x, {"units": "m"}))
    return with_projection(maps, {"srid": code}) if file.is_first and 0 < code < USER_DEFINED else maps
