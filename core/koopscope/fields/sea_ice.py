"""Views that are particular to monthly sea-ice concentration."""

import numpy as np
import pandas as pd
import xarray as xr

from koopscope.data import Snapshots
from koopscope.data.blocks import chunks
from koopscope.errors import DataError
from koopscope.fields.groups import DECAYING, grouped
from koopscope.fields.reconstruction import Reconstruction
from koopscope.model import Labels, Model
from koopscope.records import SEAS
from koopscope.results.eigenpairs import DEFAULT_TOLERANCE

ICE_EDGE = 0.15
FEWEST_YEARS = 6  # of a decade that the record only partly covers
LONGEST_LAG = 24


def is_sea_ice(data: Snapshots) -> bool:
    return {"sea", "cell_area", "pole_hole"} <= set(data.layout.grid.coords) and data.time_unit == "month"


def extent_of(data: Snapshots, maps: np.ndarray) -> np.ndarray:
    """Million km² of cells with at least 15% ice, the pole hole counted as ice."""
    grid = data.layout.grid
    hole = grid["cell_area"].values[grid["pole_hole"].values & ~grid.values].sum()
    return ((maps >= ICE_EDGE) @ data.layout.per_variable("cell_area").astype(float) + hole) / 1e6


def extent(data: Snapshots) -> xr.Dataset:
    """The record's extent, and its 12-month mean."""
    _require_sea_ice(data)
    monthly = pd.Series(
        np.concatenate([extent_of(data, np.asarray(rows)) for rows in chunks(data.states)]), data.timeline
    )
    running = monthly.asfreq("MS").rolling(12, center=True).mean().reindex(monthly.index)
    columns = {"extent": ("time", monthly.to_numpy()), "running_mean": ("time", running.to_numpy())}
    return xr.Dataset(columns, {"time": data.timeline}, {"units": "million km²"})


def share_by_sea(model: Model, which: Labels) -> xr.DataArray:
    """How each mode's area-weighted squared amplitude divides among the named seas."""
    _require_sea_ice(model.data)
    layout, labels = model.data.layout, np.atleast_1d(which)
    power = np.abs(model.decomposition.maps(model.columns(labels))) ** 2 * layout.per_variable("cell_area")
    seas = layout.per_variable("sea")
    present = [number for number in SEAS if np.any(seas == number)]
    shares = power @ (seas[:, None] == present) / power.sum(axis=1, keepdims=True)
    return xr.DataArray(shares, {"mode": labels, "sea": [SEAS[number] for number in present]}, ("mode", "sea"))


def by_decade(model: Model, tolerance: float = DEFAULT_TOLERANCE) -> xr.Dataset:
    """The `mean` and the amplitude of the `annual` cycle, from a separate fit to each calendar decade."""
    _require_sea_ice(model.data)
    years, decades = pd.DatetimeIndex(model.data.timeline).year, []
    for start in range(years.min() // 10 * 10, years.max() + 1, 10):
        inside = years[(years >= start) & (years < start + 10)]
        if len(inside) < 12 * FEWEST_YEARS:
            continue
        data = model.data.between(start, start + 9)
        # A long window would leave too few pairs in ten years.
        dictionary = model.dictionary.with_window(min(model.dictionary.window, 12))
        part = model.refit(data, dictionary)
        pairs = part.eigenpairs(tolerance)
        near = np.abs(12 * pairs["frequency"].values - 1) < 0.1
        if not near.any():
            continue
        annual = pairs.isel(mode=np.argmax(near * pairs["energy"].values))
        # Twins near one cycle a year share the seasonal swing between them, so it is taken from their sum.
        swing = Reconstruction(part, pairs["mode"].values[near]).amplitude()
        mean = data.layout.restore(data.geometry.mean[None].astype(np.float32), "mode")[0]
        columns = {
            "mean": mean,
            "annual": swing,
            "residual": annual["residual"].item(),
            "verdict": annual["verdict"].item(),
        }
        decades.append(xr.Dataset(columns).assign_coords(decade=f"{inside.min()}–{inside.max()}"))
    if not decades:
        raise DataError(f"No decade shows an annual cycle over {FEWEST_YEARS} years. Choose more years.")
    return xr.concat(decades, "decade", data_vars="all", coords="minimal", compat="override")


def lagged_correlations(model: Model, tolerance: float = DEFAULT_TOLERANCE) -> xr.DataArray:
    """Pattern correlations between anomalies in each calendar `month` and those `lag` months later.

    Anomalies are departures from the monthly climatology. A ridge that returns after a dip is reemergence.
    The `part`s are the whole record, its slowly decaying modes, and what all verified modes leave over.
    """
    _require_sea_ice(model.data)
    pairs, rows = grouped(model, tolerance), model.decomposition.rows
    labels, everything = pairs["mode"].values, np.eye(len(rows))
    parts = {"the whole record": everything}
    if np.any(decaying := pairs["group"].values == DECAYING):
        parts["slowly decaying modes"] = Reconstruction(model, labels[decaying]).snapshot_weights
    if np.any(verified := pairs["verified"].values):
        parts["left by the verified modes"] = everything - Reconstruction(model, labels[verified]).snapshot_weights
    dates = pd.DatetimeIndex(model.data.timeline[rows])
    month, clock = dates.month.to_numpy(), (12 * dates.year + dates.month).to_numpy()
    alike = month[:, None] == month
    anomaly = everything - alike / alike.sum(axis=1, keepdims=True)
    first, second = np.nonzero((clock >= clock[:, None]) & (clock <= clock[:, None] + LONGEST_LAG))
    cells = month[first] - 1, clock[second] - clock[first]
    coordinates, tables = model.data.geometry.coordinates(rows), []
    for weights in parts.values():
        patterns = anomaly @ weights @ coordinates
        patterns /= np.linalg.norm(patterns, axis=1, keepdims=True).clip(min=1e-300)
        table = pd.Series((patterns @ patterns.T)[first, second]).groupby(list(cells)).mean().unstack()
        tables.append(table.reindex(index=range(12), columns=range(LONGEST_LAG + 1)).to_numpy())
    labelled = {"part": list(parts), "month": np.arange(1, 13), "lag": np.arange(LONGEST_LAG + 1)}
    return xr.DataArray(np.array(tables), labelled, tuple(labelled), "correlation")


def _require_sea_ice(data: Snapshots) -> None:
    if not is_sea_ice(data):
        raise DataError(f"{data.about.title} is not sea ice. Use ks.records.arctic_sea_ice().")
