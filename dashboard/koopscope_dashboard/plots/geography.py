"""What lies under and over a map: land, a graticule and the names of seas."""

import numpy as np
import xarray as xr
from scipy import ndimage

import koopscope as ks
from koopscope.records import SEAS
from koopscope_dashboard.plots.contours import Contours, Path
from koopscope_dashboard.plots.names import with_units

PARALLELS, MERIDIANS = (50, 60, 70, 80), range(0, 180, 30)
NAMED_MERIDIANS = {(55, 90): "90°E", (55, 120): "120°E", (62, 60): "60°E"}  # on land
ICY = 0.2  # a polar map is cropped to the cells whose mean concentration reaches this
SMALLEST_NAMED_SEA = 0.015  # share of the analysed cells
AXIS_NAMES = dict.fromkeys(("lat", "latitude", "degrees_north"), "latitude (°N)")
AXIS_NAMES |= dict.fromkeys(("lon", "longitude", "degrees_east"), "longitude (°E)")
MOST_PIXELS = 800  # along an axis whose cells differ in size
NOTHING = Path(np.empty(0), np.empty(0))


class Geography:
    """The fixed layers of one record's maps, with rows running upward."""

    def __init__(self, data: ks.Snapshots) -> None:
        grid = data.layout.grid
        if grid.ndim != 2 or min(grid.shape) < 2 or "variable" in grid.dims:
            raise ks.DataError(f"{data.about.title} is not a flat map. Choose one variable and one level of it.")
        self.is_polar = {"pole_hole", "latitude"} <= set(grid.coords)
        self._cut, centres = {}, {}
        for name in grid.dims:
            self._cut[name], centres[name] = _even(grid[name].values.astype(float))
        if self.is_polar:
            icy = data.layout.restore(data.geometry.mean[None], "time")[0].isel(self._cut) >= ICY
            for name, other in (grid.dims, grid.dims[::-1]) if icy.sum() > 1 else ():
                inside, margin = np.flatnonzero(icy.any([other])), grid.sizes[name] // 50 + 1
                crop = slice(max(inside[0] - margin, 0), inside[-1] + margin + 1)
                self._cut[name], centres[name] = self._cut[name][crop], centres[name][crop]
        self.grid = grid = grid.isel(self._cut)
        self.y, self.x = centres.values()
        self.y_name, self.x_name = (_axis_name(grid[name]) for name in grid.dims)
        self.extent = (*_edges(self.x), *_edges(self.y))
        self._land = grid["land"].values if "land" in grid.coords else ~grid.values
        # Values run on under the land for two cells, so that the smooth coast shows no gaps beside it.
        distance, nearest = ndimage.distance_transform_edt(~grid.values, return_indices=True)
        self._nearest = tuple(np.where(self._land & (distance <= 2), nearest, np.indices(grid.shape)))
        self.land = self._outline(self._land)
        self.hole = self._outline(grid["pole_hole"].values & ~grid.values) if "pole_hole" in grid.coords else NOTHING
        self.graticule, self.degrees = self._graticule() if self.is_polar else (NOTHING, [])
        self.seas = self._sea_names() if "sea" in grid.coords else []

    @property
    def aspect(self) -> float:
        left, right, bottom, top = self.extent
        return (right - left) / (top - bottom)

    def pixels(self, field: xr.DataArray) -> np.ndarray:
        return field.isel(self._cut).values[self._nearest].astype(np.float32)

    def _outline(self, mask: np.ndarray) -> Path:
        """The padding takes the region beyond the frame, where its edge is not seen."""
        x, y = (np.r_[2 * axis[0] - axis[1], axis, 2 * axis[-1] - axis[-2]] for axis in (self.x, self.y))
        contours = Contours(x, y, -ndimage.gaussian_filter(np.pad(mask, 1, "edge").astype(float), 0.55))
        return contours.below(-0.5)

    def _graticule(self) -> tuple[Path, list[tuple[float, float, str]]]:
        latitude, longitude = np.abs(self.grid["latitude"].values), self.grid["longitude"].values
        is_north = self.grid["latitude"].mean() > 0
        lines = [Contours(self.x, self.y, latitude).line(parallel) for parallel in PARALLELS]
        for meridian in MERIDIANS:
            across = np.where(latitude < PARALLELS[-1], np.sin(np.radians(longitude - meridian)), np.nan)
            lines.append(Contours(self.x, self.y, across).line(0))

        def at(north: float, east: float, text: str) -> tuple[float, float, str]:
            miss = np.hypot(latitude - north, ((longitude - east + 180) % 360 - 180) * np.cos(np.radians(north)))
            row, column = np.unravel_index(miss.argmin(), miss.shape)
            return self.x[column], self.y[row], text

        names = [at(parallel, 105, f"{parallel}°{'N' if is_north else 'S'}") for parallel in PARALLELS[1:3]]
        names += [at(north, east, text) for (north, east), text in NAMED_MERIDIANS.items() if is_north]
        joined = (np.concatenate([np.r_[part, np.nan] for part in parts]) for parts in zip(*lines, strict=True))
        return Path(*joined), [name for name in names if self._has_room(*name[:2])]

    def _has_room(self, x: float, y: float) -> bool:
        """Whether a name there is clear of the frame."""
        left, right, bottom, top = self.extent
        return 0.04 < (x - left) / (right - left) < 0.96 and 0.04 < (y - bottom) / (top - bottom) < 0.96

    def _sea_names(self) -> list[tuple[float, float, str]]:
        """Each name stands where its sea is widest."""
        seas, names = self.grid["sea"].values * self.grid.values, []
        for number, name in SEAS.items():
            if np.sum(seas == number) >= SMALLEST_NAMED_SEA * self.grid.values.sum():
                room = ndimage.distance_transform_edt(np.pad(seas == number, 1))[1:-1, 1:-1]
                row, column = np.unravel_index(room.argmax(), room.shape)
                if self._has_room(self.x[column], self.y[row]):
                    names.append((self.x[column], self.y[row], short_sea_name(name).replace(" ", "\n")))
        return names


def short_sea_name(name: str) -> str:
    return name.split(" and ")[0].removeprefix("Sea of ").removeprefix("Gulf of ").removesuffix(" Sea")


def _axis_name(axis: xr.DataArray) -> str:
    units = axis.attrs.get("units")
    return AXIS_NAMES.get(str(axis.name)) or AXIS_NAMES.get(str(units)) or with_units(axis.name, units)


def _even(centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An image has equal pixels. This gives the cell that each one shows, and where it stands."""
    order = np.argsort(centres)
    centres, gaps = centres[order], np.diff(centres[order])
    if np.ptp(gaps) <= 0.02 * gaps.mean():
        return order, centres
    count = min(np.ptp(centres) / gaps[gaps > 0].min() + 1, max(MOST_PIXELS, len(centres)))
    pixels = np.linspace(centres[0], centres[-1], round(count))
    return order[np.rint(np.interp(pixels, centres, np.arange(len(centres)))).astype(int)], pixels


def _edges(centres: np.ndarray) -> tuple[float, float]:
    half = (centres[1] - centres[0]) / 2
    return centres[0] - half, centres[-1] + half
