import csv

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import koopscope as ks
from koopscope import storage

NAMES = ["<b>x</b>", "=1+1"]


@pytest.fixture(scope="module")
def data():
    time = np.arange(600)
    noise = 0.05 * np.random.default_rng(0).standard_normal((600, 2))
    return ks.Snapshots.from_series(pd.DataFrame(np.c_[np.sin(0.5 * time), np.cos(0.5 * time)] + noise, columns=NAMES))


@pytest.fixture(scope="module")
def result(data):
    return ks.findings.with_maps(ks.fit(data))


def test_a_saved_result_reopens_whole(result, tmp_path):
    ks.save(result, tmp_path / "result.nc")
    reopened = ks.load(tmp_path / "result.nc")
    xr.testing.assert_equal(reopened, result)
    assert reopened.attrs["koopscope_format"] == 1 and "numpy" in reopened.attrs["versions"]
    assert reopened.attrs["summary"] == result.attrs["summary"] and reopened["verified"].dtype == bool


def test_a_file_from_before_the_format_number_reopens_whole(result, tmp_path):
    parts = {"re": result["eigenvalue"].real, "im": result["eigenvalue"].imag}
    parts |= {"mode_re": result["map"].real, "mode_im": result["map"].imag}
    result.drop_vars(["eigenvalue", "map"]).assign(parts).to_netcdf(tmp_path / "old.nc")
    xr.testing.assert_equal(ks.load(tmp_path / "old.nc"), result)


def test_a_later_format_and_other_files_are_named(tmp_path):
    xr.Dataset(attrs={"koopscope_format": 2}).to_netcdf(tmp_path / "later.nc")
    xr.Dataset({"a": 1}).to_netcdf(tmp_path / "other.nc")
    with pytest.raises(ks.DataError, match="format 2"):
        ks.load(tmp_path / "later.nc")
    with pytest.raises(ks.DataError, match="not a result"):
        ks.load(tmp_path / "other.nc")


def test_nothing_is_overwritten_unasked_or_left_half_written(result, tmp_path):
    (kept := tmp_path / "result.nc").write_text("mine")
    with pytest.raises(ks.DataError, match="exists"):
        ks.save(result, kept)
    with pytest.raises(KeyboardInterrupt), storage.writing(kept, overwrite=True) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert kept.read_text() == "mine" and list(tmp_path.iterdir()) == [kept]


def test_names_stay_text_in_a_spreadsheet(result, tmp_path):
    pairs, maps = storage.tables(result.assign({"-2+3": -result["energy"]}))
    for name, table in (("pairs", pairs), ("maps", maps)):
        storage.write_csv(table, tmp_path / name)
    assert {row["variable"] for row in csv.DictReader((tmp_path / "maps").read_text().splitlines())} == {
        "<b>x</b>",
        "'=1+1",
    }
    written = pd.read_csv(tmp_path / "pairs")
    assert np.array_equal(written["re"], result["eigenvalue"].real) and np.array_equal(
        written["'-2+3"], -result["energy"]
    )


def test_the_adviser_prefers_what_verifies_the_signal(data):
    best, *others = ks.advise(data)
    assert best.verified == 2 and best.verified_energy > 0.95 and len(others) >= 3
    assert best.residual <= min(trial.residual for trial in others) / 0.8
    linear = ks.from_equations("x -> 0.9x - 0.3y; y -> 0.3x + 0.9y").sample(1_000)
    assert ks.advise(linear)[0].residual < 1e-6
