"""Every format gives back what was saved, and refuses what is damaged, mislabelled, linked or falsely large."""

import io
import json
import shutil
import struct
import subprocess
import sys
import zipfile
import zlib

import h5py
import netCDF4
import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
import tifffile
import xarray as xr
import xlwt
import zarr

import koopscope as ks

TIMES = 0.5 * np.arange(40)
VALUES = np.random.default_rng(0).random((40, 3))
FRAME = pd.DataFrame(VALUES, pd.Index(TIMES, name="time"), list("abc"))
ARRAY = xr.DataArray(VALUES, {"time": TIMES}, ("time", "cell"), "u")

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:zarr")


def hdf5(path):
    with h5py.File(path, "w") as file:
        file["run/u"], file["run/t"] = VALUES, TIMES


def as_matlab_73(path, fill):
    with h5py.File(path, "w", userblock_size=512) as file:
        fill(file)
    with path.open("r+b") as stream:
        stream.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


def cells_73(file):
    for index, part in enumerate(np.split(VALUES, [25])):
        file[f"#refs#/{index}"] = part.T
    file.create_dataset("s/u", data=[[file[f"#refs#/{index}"].ref for index in (0, 1)]], dtype=h5py.ref_dtype)
    file["s/dt"], file["label"] = [[0.5]], np.full((500, 1), 65, np.uint16)
    file["label"].attrs["MATLAB_class"] = np.bytes_("char")


def zipped_zarr(path):
    ARRAY.to_zarr(path.parent / "inner" / "u.zarr", zarr_format=2)
    shutil.make_archive(path.with_suffix(""), "zip", path.parent / "inner")


def old_excel(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for (row, column), cell in np.ndenumerate(np.array([["time", *"abc"], *np.c_[TIMES, VALUES].tolist()], object)):
        sheet.write(row, column, cell)
    book.save(path)


WRITERS = {
    "a.csv": FRAME.to_csv,
    "a.xlsx": FRAME.to_excel,
    "a.xls": old_excel,
    "a.parquet": FRAME.to_parquet,
    "a.nc": ARRAY.to_netcdf,
    "group.nc": lambda path: ARRAY.to_netcdf(path, group="inner"),
    "classic.nc": lambda path: ARRAY.to_netcdf(path, format="NETCDF3_CLASSIC"),
    "wide.nc": lambda path: ARRAY.to_netcdf(path, format="NETCDF3_64BIT_DATA", engine="netcdf4"),
    "a.h5": hdf5,
    "a.zarr": ARRAY.to_zarr,
    "a.zip": zipped_zarr,
    "bare.zarr": lambda path: zarr.save(path, u=VALUES, t=TIMES),
    "a.mat": lambda path: scipy.io.savemat(path, {"s": {"u": VALUES.T, "t": TIMES, "who": "me"}}, do_compression=True),
    "structs.mat": lambda path: scipy.io.savemat(path, {"s": [{"u": VALUES[:25]}, {"u": VALUES[25:]}], "fs": 2}),
    "new.mat": lambda path: as_matlab_73(path, cells_73),
    "a.npz": lambda path: np.savez_compressed(path, u=VALUES, t=TIMES),
    "a.npy": lambda path: np.save(path, FRAME.to_records()),
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_gives_back_what_was_saved(tmp_path, name):
    WRITERS[name](tmp_path / name)
    data = ks.read(tmp_path / name)
    assert data.states == pytest.approx(VALUES) and (data.dt, data.about.name) == (0.5, name)


def test_a_series_of_geotiffs_is_placed_and_dated(tmp_path):
    maps = np.random.default_rng(0).random((9, 4, 5)).astype(np.float32)
    maps[:, 0, 0] = -5
    keys = (1, 1, 0, 2, 1024, 0, 1, 2, 2048, 0, 1, 4326)
    tags = [
        (33550, "d", 3, (2, 10, 0)),
        (33922, "d", 6, (0, 0, 0, 100, 60, 0)),
        (34735, "H", 12, keys),
        (42113, "s", 0, "-5"),
    ]
    for index, image in enumerate(maps):
        tifffile.imwrite(tmp_path / f"rain_2020030{index + 1}.tif", image, extratags=tags, compression="lzw")
    data = ks.read(tmp_path)
    assert np.array_equal(data.states, maps.reshape(9, -1)[:, 1:]) and str(data.times[0]).startswith("2020-03-01")
    assert (data.layout.grid["lat"].values.tolist(), data.layout.grid["lon"][0]) == ([55, 45, 35, 25], 101)


MORE_WRITERS = WRITERS | {
    "a.tif": lambda path: tifffile.imwrite(path, VALUES),
    "a.bin": lambda path: path.write_bytes(b"00255\0  304\0  448\0".ljust(300 + 304 * 448, b"\0")),
}


@pytest.mark.parametrize("name", [name for name in MORE_WRITERS if not name.endswith(".zarr")])
def test_truncated_and_mislabelled_files_are_refused_by_name(tmp_path, name):
    MORE_WRITERS[name](path := tmp_path / name)
    content = path.read_bytes()
    for length in (20, len(content) // 2 + 12, len(content) - 700) if name != "a.csv" else (len(content) - 30,):
        path.write_bytes(content[:length])
        with pytest.raises(ks.DataError, match=name) as refusal:
            ks.read(path)
        assert tmp_path.name not in str(refusal.value)
    (wrong := tmp_path / ("wrong.nc" if name == "a.csv" else "wrong.csv")).write_bytes(content)
    with pytest.raises(ks.DataError, match="but its content is"):
        ks.read(wrong)


def test_no_link_is_followed_and_nothing_is_unpickled(tmp_path):
    hdf5(secret := tmp_path / "secret.h5")
    with h5py.File(tmp_path / "link.nc", "w") as file:
        file["u"] = h5py.ExternalLink(secret, "run/u")
    with h5py.File(tmp_path / "raw.h5", "w") as file:
        file.create_dataset("u", (100,), "u1", external=[(secret, 0, 100)])
    layout = h5py.VirtualLayout(VALUES.shape, float)
    layout[:] = h5py.VirtualSource(secret, "run/u", VALUES.shape)
    as_matlab_73(tmp_path / "virtual.mat", lambda file: file.create_virtual_dataset("u", layout))
    for name in ("linked.zarr", "pickled.zarr"):
        ARRAY.to_zarr(tmp_path / name, zarr_format=2)
    (tmp_path / "linked.zarr" / "u" / "1.0").symlink_to(secret)
    described = tmp_path / "pickled.zarr" / "u" / ".zarray"
    described.write_text(json.dumps(json.loads(described.read_text()) | {"filters": [{"id": "pickle"}]}))
    np.save(tmp_path / "objects.npy", np.array([{}, {}]))
    refusals = dict.fromkeys(("link.nc", "raw.h5", "virtual.mat", "linked.zarr"), "never followed")
    for name, words in (refusals | {"pickled.zarr": "'pickle', which is not run", "objects.npy": "pickled"}).items():
        with pytest.raises(ks.DataError, match=words):
            ks.read(tmp_path / name)
    with pytest.raises(ks.DataError, match="Only files on this computer"):
        ks.read(f"file://{secret}")


def falsely_large(folder):
    """Small files that declare, or unpack to, far more than they hold."""
    for name, sizes in {"field.nc": (4000, 1000, 1000), "axis.nc": (2 * 10**9, 2, 2)}.items():
        with netCDF4.Dataset(folder / name, "w") as file:
            for dim, size in zip(("time", "y", "x"), sizes, strict=True):
                file.createDimension(dim, size)
            file.createVariable("time", "f8", "time")
            file.createVariable("u", "f4", ("time", "y", "x"))
    with h5py.File(folder / "array.h5", "w") as file:
        file.create_dataset("u", (20_000, 10_000), float)
    with h5py.File(folder / "chunk.h5", "w") as file:
        file.create_dataset("u", (10,), float, maxshape=(None,), chunks=(4 * 10**8,))
    as_matlab_73(folder / "new.mat", lambda file: file.create_dataset("u", (10**5, 10**5), float))
    as_matlab_73(
        folder / "loop.mat", lambda file: file.create_dataset("c", (2,), h5py.ref_dtype).__setitem__(0, file["c"].ref)
    )
    zarr.create_array(folder / "array.zarr", shape=(10**5, 10**4), dtype=float, chunks=(1000, 1000))
    shutil.make_archive(folder / "store", "zip", folder / "array.zarr")
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": (10**5, 10**5)})
    (folder / "array.npy").write_bytes(header.getvalue())
    zeros = bytes(2**27 + 2**20)
    for name, content in {"header.npz": header.getvalue(), "zeros.npz": zeros}.items():
        with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("u.npy", content)
    scipy.io.savemat(saved := io.BytesIO(), {"s": {"c": np.full((3, 7), 1.0, object)}})
    (folder / "cells.mat").write_bytes(
        saved.getvalue().replace(struct.pack("<2i", 3, 7), struct.pack("<2i", 30_000, 30_000))
    )
    packed = zlib.compress(zeros, 1)
    (folder / "zeros.mat").write_bytes(saved.getvalue()[:128] + struct.pack("<2I", 15, len(packed)) + packed)
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(folder / "corner.xlsx")
    pd.DataFrame(np.zeros((2**20, 20)), columns=list("abcdefghijklmnopqrst")).to_parquet(folder / "zeros.parquet")
    tifffile.imwrite(folder / "image.tif", VALUES, metadata=None)
    with tifffile.TiffFile(folder / "image.tif", mode="r+") as tiff:
        for tag in ("ImageWidth", "ImageLength"):
            tiff.pages.first.tags[tag].overwrite(60_000)
    (folder / "ragged.csv").write_text(("1," * 50_000 + "1\n") * 12 + "1\n" * 10**5 + "1," * 50_000 + "1\n")


CAPPED = """
import pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
import koopscope as ks
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    try:
        ks.read(path)
    except ks.DataError as error:
        print(error)
"""


def test_small_files_that_declare_huge_arrays_are_refused_within_2_gib(tmp_path):
    falsely_large(tmp_path)
    run = subprocess.run([sys.executable, "-c", CAPPED, tmp_path], capture_output=True, text=True, check=True)
    for path, message in zip(sorted(tmp_path.iterdir()), run.stdout.splitlines(), strict=True):
        assert path.name in message and ("damaged" in message) == (path.name == "loop.mat"), message
