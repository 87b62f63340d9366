"""From NSIDC's coded monthly maps to concentrations: land, the pole hole, lost cells and lost months."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from koopscope.data import About, Snapshots
from koopscope.data.gaps import complete_rows
from koopscope.data.hindsight import Filled
from koopscope.records import pinned
from koopscope.records.monthly import monthly_snapshots
from koopscope.records.polar_grid import SEAS, ice_grid

SHAPE = (448, 304)
SPACING = 25  # km
FIRST_MONTH = np.datetime64("1979-01")
OUTAGE = (np.datetime64("1987-12"), np.datetime64("1988-01"))  # the satellite saw only a few days of each
REGION_FILES = ["nsidc-0051-north/RegionMask_NH_ps25km_304x448_2021.bin"]
FIRST_LAND_REGION = 30  # land, coast and lakes follow


class Codes(NamedTuple):
    full: int  # the value of complete cover; everything above it is a flag
    pole_hole: int


class Regions(NamedTuple):
    sea: np.ndarray  # numbered as in SEAS, and 0 elsewhere
    land: np.ndarray

    @classmethod
    def load(cls) -> "Regions":
        (path,) = pinned.fetch(REGION_FILES, "the map of the Arctic seas")
        regions = np.fromfile(path, np.uint8).reshape(SHAPE)
        return cls(np.where(np.isin(regions, list(SEAS)), regions, 0), regions >= FIRST_LAND_REGION)

    def cells(self, image: np.ndarray) -> np.ndarray:
        """The values of a whole map that lie in the named seas."""
        return image.reshape(SHAPE)[self.sea > 0]


def decode(
    maps: dict[np.datetime64, np.ndarray], codes: Codes, regions: Regions, about: About, area_weighted: bool
) -> Snapshots:
    """`maps` holds each month's `Regions.cells`. Months that it lacks are left to `from_series` to mend."""
    seen = sorted(maps)
    months = np.arange(seen[0], seen[-1] + 1)
    rows = np.searchsorted(months, seen)
    # The hole shrank with each new satellite. Cells that came into view would otherwise fake a trend.
    in_hole, ever_valid = np.zeros((2, len(maps[seen[0]])), bool)
    for coded in maps.values():
        in_hole |= coded == codes.pole_hole
        ever_valid |= coded <= codes.full
    kept = ever_valid & ~in_hole

    values = np.full((len(months), kept.sum()), np.nan, np.float32)
    for row, month in zip(rows, seen, strict=True):
        coded = maps[month][kept]
        np.divide(coded, codes.full, out=values[row], where=coded <= codes.full, dtype=np.float32)
    trace = Filled.of(values, rows[~complete_rows(values)[rows]])
    strays = _fill_strays(values, rows)

    analysed, pole_hole = np.zeros((2, *SHAPE), bool)
    analysed[regions.sea > 0], pole_hole[regions.sea > 0] = kept, in_hole
    notes = [f"The {in_hole.sum():,} cells of the largest pole hole are left out of every month."]
    if months[0] < OUTAGE[0] and OUTAGE[-1] < months[-1]:
        notes.append("December 1987 and January 1988 were lost to a satellite outage, and count as missing.")
    if strays:
        notes.append(f"{strays:,} stray missing values were interpolated in time.")
    grid = ice_grid(SPACING, analysed, regions.land, pole_hole, regions.sea)
    about = replace(about, notes=(*about.notes, *notes))
    return monthly_snapshots(values, months, grid, about, area_weighted, [trace] if strays else [])


def _fill_strays(values: np.ndarray, rows: np.ndarray) -> int:
    """Mend single cells in the observed `rows`, where one long gap would split the whole record."""
    cells: set[int] = set()
    for row in rows:
        cells.update(np.flatnonzero(np.isnan(values[row])).tolist())
    filled = 0
    for cell in cells:
        series = values[rows, cell]
        lost = np.isnan(series)
        values[rows[lost], cell] = np.interp(rows[lost], rows[~lost], series[~lost])
        filled += int(lost.sum())
    return filled
