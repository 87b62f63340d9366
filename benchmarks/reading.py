"""Reading a million-row CSV and a 1 GB NetCDF file, beside pandas and xarray alone. The files are written first."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import xarray as xr

import koopscope as ks

ROWS = 1_000_000
SHAPE = (1_000, 360, 720)  # 1.04 GB in single precision
rng = np.random.default_rng(0)


def table(path, times):
    columns = {"time": times} | {name: rng.standard_normal(ROWS).round(6) for name in "abcd"}
    with path.open("wb") as stream:
        pyarrow.csv.write_csv(pa.table(columns), stream)


def commented(path):
    table(path, np.arange(ROWS))
    path.write_bytes(path.read_bytes().replace(b"\n5000", b"\n# paused\n5000"))


def aligned(path):
    np.savetxt(
        path, np.c_[np.arange(ROWS), rng.standard_normal((ROWS, 4))], "%10.5f", header="time a b c d", comments=""
    )


def field(path, land):
    values = np.resize(280 + rng.random((7, *SHAPE[1:]), np.float32), SHAPE)
    values[:, 100:220, 100:700] = -1e30 if land else 280
    coordinates = {
        "time": pd.date_range("2000", periods=SHAPE[0]),
        "lat": np.arange(-89.75, 90, 0.5),
        "lon": np.arange(0.25, 360, 0.5),
    }
    attrs = {"_FillValue": np.float32(-1e30)} if land else {}
    xr.DataArray(values, coordinates, name="temperature", attrs=attrs).to_netcdf(path)


def seconds(function, path):
    start = time.perf_counter()
    function(path)
    return time.perf_counter() - start


CASES = {
    "CSV, numeric times": ("a.csv", partial(table, times=(0.001 * np.arange(ROWS)).round(3)), pd.read_csv),
    "CSV, dates": (
        "b.csv",
        partial(table, times=pd.date_range("2000", periods=ROWS, freq="10min", unit="s")),
        partial(pd.read_csv, parse_dates=["time"]),
    ),
    "CSV, comments": ("e.csv", commented, partial(pd.read_csv, comment="#")),
    "Aligned text": ("f.txt", aligned, partial(pd.read_csv, sep=r"\s+")),
    "NetCDF, complete": ("c.nc", partial(field, land=False), xr.load_dataset),
    "NetCDF, 28% land": ("d.nc", partial(field, land=True), xr.load_dataset),
}

for title, (name, write, peer) in CASES.items():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / name
        write(path)
        ours, theirs = np.min([(seconds(ks.read, path), seconds(peer, path)) for _ in range(3)], axis=0)
        size = path.stat().st_size / 1e6
    print(f"{title} ({size:,.0f} MB): {ours:.2f} s against {theirs:.2f} s, {ours / theirs:.2f} times as long")
