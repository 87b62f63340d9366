"""Lazy data against the same data in memory, on this machine and on a cluster."""

import socket
import subprocess
import sys
import threading

import cloudpickle
import dask.array as da
import numpy as np
import pandas as pd
import psutil
import pytest
import xarray as xr
from distributed import LocalCluster

import koopscope as ks
from koopscope import memory, progress
from koopscope.dictionaries import POD, Delays, DiffusionMaps, Fourier, Kernel, Polynomials, RadialBasis
from koopscope.estimation import noise_floor, residuals, whitening
from koopscope.large import states, tiling, transposing
from koopscope.reading import inspect, limits
from koopscope.results import decomposition
from obvious import nearest
from signals import TONES, noise, planted_field, two_tones

series = ks.Snapshots.from_series
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1, "silence_logs": 50}
SIGNAL = np.c_[two_tones(0, 2_000, 0.05), 3 + two_tones(1, 2_000, 0.05) ** 2]
FIELD = planted_field(0.2, months=120)[0][:, :12, :20]
FIELD[:, :3, :4] = np.nan


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    """Small arrays are cut as large ones are."""
    monkeypatch.setattr(tiling, "SMALLEST_PIECE", 1)
    monkeypatch.setattr(tiling, "FEWEST_PIECES", 5)
    monkeypatch.setattr(decomposition, "MOST_GATHERED", 0)


def matrices(model):
    """G, A and L of the dictionary itself."""
    estimate = model.estimate
    moments = estimate.operator.basis.moments(model.data.geometry, estimate.fitted)
    return np.array([moments.xx, moments.xy, moments.yy])


def assert_close(found, wanted, tolerance):
    assert np.array_equal(np.isnan(found), np.isnan(wanted))
    assert np.nanmax(np.abs(found - wanted)) <= tolerance * np.nanmax(np.abs(wanted))


def assert_same_eigenpairs(model, reference):
    found, wanted = model.eigenpairs(floor=False), reference.eigenpairs(floor=False)
    good = wanted.isel(mode=wanted["residual"].values < 0.3)
    twins = np.abs(found["eigenvalue"].values[:, None] - good["eigenvalue"].values).argmin(axis=0)
    assert model.description == reference.description and good.sizes["mode"] > 1
    for name in ("eigenvalue", "residual", "energy"):
        assert found[name].values[twins] == pytest.approx(good[name].values, abs=1e-7), name


@pytest.mark.parametrize(
    ("dictionary", "chunks"),
    [
        (Delays(20), (2_000, 2)),
        (Delays(20), (333, 1)),
        (Delays(20), ((5, 1, 394, 3, 1_596, 1), 2)),
        (Delays(3), (401, 2)),
        (RadialBasis(30), (333, 1)),
        (Fourier(12), (500, 2)),
        (Polynomials(9), (333, 2)),
        (Kernel(20, delays=4), (333, 2)),
    ],
    ids=str,
)
def test_every_chunking_of_a_series_gives_the_same_matrices(dictionary, chunks):
    data = series(da.from_array(SIGNAL, chunks))
    lazy, eager = ks.fit(data, dictionary), ks.fit(series(SIGNAL), dictionary)
    assert data.is_lazy and lazy.description == eager.description
    if not isinstance(dictionary, Kernel):  # whose components are each fixed only up to a sign
        assert_close(matrices(lazy), matrices(eager), 1e-12)
    assert nearest(lazy.estimate.operator.eigenvalues, eager.estimate.operator.eigenvalues).max() < 1e-8
    assert np.sort(lazy.estimate.residuals.value) == pytest.approx(np.sort(eager.estimate.residuals.value), abs=1e-8)
    assert_close(abs(lazy.modes([0])).values, abs(eager.modes([0])).values, 1e-7)


@pytest.mark.parametrize("huge", [1_000, np.inf])
def test_an_ill_conditioned_dictionary_takes_the_same_second_pass(huge, monkeypatch):
    monkeypatch.setattr(whitening, "HUGE", huge)
    clean = two_tones(0, 2_000, 0)
    lazy, eager = (ks.fit(series(values), Delays(30)) for values in (da.from_array(clean, 300), clean))
    assert lazy.estimate.operator.whitened.preconditioner is not None and lazy.rank == 4
    assert_same_eigenpairs(lazy, eager)


def test_weights_complex_values_and_several_series():
    parts, weights = [SIGNAL[:900] @ [1, 1j], SIGNAL[900:] @ [1, 1j]], np.linspace(1, 2, 2_000)
    lazy = series([da.from_array(parts[0], 170), parts[1]], weights=weights)
    assert_same_eigenpairs(ks.fit(lazy, Delays(10)), ks.fit(series(parts, weights=weights), Delays(10)))


@pytest.mark.parametrize("chunks", [(-1, 5, 7), (7, -1, -1), (50, 5, 20)], ids=str)
@pytest.mark.parametrize("turned", [False, True])
def test_every_chunking_of_a_field_gives_the_same_modes(chunks, turned, monkeypatch):
    if turned:
        monkeypatch.setattr(transposing, "LARGEST_SLAB", 0)
        monkeypatch.setattr(tiling, "PIECE_BYTES", 20_000)
    data, dictionary = series(FIELD.chunk(dict(zip(FIELD.dims, chunks, strict=True)))), Kernel(12, delays=6)
    lazy, eager = ks.fit(data, dictionary), ks.fit(series(FIELD), dictionary)
    assert_close(data.geometry.gram, eager.data.geometry.gram, 1e-12)
    assert_same_eigenpairs(lazy, eager)
    assert_close(lazy.modes(range(13)).values, eager.modes(range(13)).values, 1e-7)


def test_a_long_field_is_streamed():
    field = planted_field(0.2, months=600)[0][:, :5, :8]
    lazy = series(field.chunk(time=70, x=3))
    for dictionary in POD(6), Delays(60, rank=10):
        assert_same_eigenpairs(ks.fit(lazy, dictionary), ks.fit(series(field), dictionary))


def test_gaps_are_mended_as_in_memory():
    field = FIELD.copy()
    field[[13, 14, 30]] = field[60:66] = field[:50, 7, 7] = field[41, 5:] = field[0] = np.nan
    table = SIGNAL.copy()
    table[[299, 300], 0] = table[598:604, 1] = np.nan
    for lazy, eager in (field.chunk(time=14, x=9), field), (da.from_array(table, (300, 1)), table):
        lazy, eager = series(lazy), series(eager)
        assert lazy.is_lazy and lazy.about.notes == eager.about.notes and len(eager.about.notes) > 1
        assert np.array_equal(lazy.breaks, eager.breaks) and np.array_equal(lazy.states, eager.states)


def test_lazy_states_index_as_an_array_does():
    lazy, eager = series(FIELD.chunk(time=14, x=9)).states, series(FIELD).states
    rows = np.array([[90, 3], [3, -1]])
    for key in 5, -1, slice(3, 50, 7), rows, (rows, 4), (slice(None), 9), (slice(2, 9), [7, 2]), slice(0, 0):
        assert np.array_equal(lazy[key], eager[key])
    assert np.array_equal(lazy[:, 3:40][rows], eager[:, 3:40][rows])


def test_the_other_methods_work_on_lazy_data_or_refuse_it(monkeypatch):
    lazy, eager = series(da.from_array(SIGNAL[:400], 150)), series(SIGNAL[:400])
    found, wanted = (ks.forecast(data, 3, method="persistence")["mean"].values for data in (lazy, eager))
    assert found == pytest.approx(wanted)
    found, wanted = (ks.spectral.observe(data).measure.weights for data in (lazy, eager))
    assert found == pytest.approx(wanted)
    with pytest.raises(ks.DataError, match="in memory"):
        ks.fit(lazy, DiffusionMaps(5))
    monkeypatch.setattr(states, "LARGEST_SLAB", 0)
    monkeypatch.setattr(memory, "budget", lambda: 10_000)
    for call in lazy.load, lambda: lazy.x, lambda: ks.forecast(lazy, 3):
        with pytest.raises(ks.DataError, match="needs the data in memory"):
            call()


def test_lazy_data_with_a_filled_gap_is_forecast_as_in_memory():
    table = SIGNAL[:200].copy()
    table[[50, 180], 0] = np.nan
    lazy, eager = series(da.from_array(table, 150)), series(table)
    found, wanted = (ks.forecast(data, 3, start=180, method="persistence")["mean"].values for data in (lazy, eager))
    assert found == pytest.approx(wanted) and found[0, 0] == pytest.approx(table[179, 0])


def test_the_shortcut_for_many_held_out_pairs_gives_the_same_residuals(monkeypatch):
    data = SIGNAL @ [1, 0.1j]
    direct = ks.fit(series(data), Delays(12)).estimate.residuals
    monkeypatch.setattr(residuals, "MANY", 0)
    assert np.array(ks.fit(series(data), Delays(12)).estimate.residuals) == pytest.approx(np.array(direct), abs=1e-9)


def test_the_floor_of_a_huge_record_looks_beyond_its_opening(monkeypatch):
    monkeypatch.setattr(noise_floor, "LONGEST_SURROGATE", 1_000)
    values = np.r_[0.01 * noise("white", 0, 2_000), noise("low-passed", 1, 50_000), np.zeros(8_000)]
    honest = ks.fit(series(da.from_array(values, 15_000)), Delays(40)).eigenpairs(0.3)
    monkeypatch.setattr(noise_floor, "FAR_LONGER", np.inf)
    misled = ks.fit(series(values), Delays(40)).eigenpairs(0.3)
    assert honest["noise_floor"].max() < misled["noise_floor"].min() and not honest["verified"].any()


class TestReading:
    @pytest.fixture(autouse=True)
    def everything_is_large(self, monkeypatch):
        monkeypatch.setattr(limits, "LAZY_ABOVE", 1_000)

    @pytest.mark.filterwarnings("ignore:Consolidated")
    @pytest.mark.parametrize("name", ["packed.nc", "coded.zarr", "parts"])
    def test_a_store_stays_on_disk(self, name, tmp_path, monkeypatch):
        path, dataset = tmp_path / name, FIELD.drop_isel(time=40).to_dataset(name="heat")
        if name == "packed.nc":
            dataset.to_netcdf(path, encoding={"heat": {"dtype": "i2", "scale_factor": 1e-3, "_FillValue": -32767}})
        elif name == "coded.zarr":
            dataset["heat"][77, 8, 8] = -9999
            dataset.to_zarr(path, encoding={"heat": {"chunks": (9, 12, 20), "_FillValue": None}})
        else:
            path.mkdir()
            for first in (0, 60):
                dataset.isel(time=slice(first, first + 60)).to_netcdf(path / f"{first}.nc")
        reading = inspect(path, start="1980")
        lazy = cloudpickle.loads(cloudpickle.dumps(ks.fit(reading.data, POD(6))))
        monkeypatch.setattr(limits, "LAZY_ABOVE", 2**30)
        eager = ks.fit(ks.read(path, start="1980"), POD(6))
        assert lazy.data.is_lazy and not eager.data.is_lazy and isinstance(reading.values.data, np.ndarray)
        assert "not loaded" in str(reading.account) and np.array_equal(lazy.data.times, eager.data.times)
        assert np.array_equal(lazy.data.states, eager.data.states)
        assert_close(lazy.modes([0, 1]).values, eager.modes([0, 1]).values, 1e-5)
        path.rename(tmp_path / "moved")
        with pytest.raises(ks.DataError, match="no longer where"):
            lazy.modes([0])

    def test_a_bare_array_and_objects(self, tmp_path):
        values = da.from_array(SIGNAL, (300, 2))
        values.to_zarr(tmp_path / "bare.zarr")
        table = xr.Dataset({"a": ("time", values[:, 0]), "b": ("time", values[:, 1])}, {"time": np.arange(2_000.0)})
        for source in tmp_path / "bare.zarr", values, table, table.isel(time=slice(None, None, -1)):
            data = ks.read(source)
            assert data.is_lazy and np.array_equal(data.states, SIGNAL)

    @pytest.mark.parametrize("choice", [{"average": "monthly"}, {"remove": "trend"}, {"resample": 2}], ids=str)
    def test_what_cannot_be_streamed_is_loaded_if_it_fits(self, choice):
        daily = xr.DataArray(SIGNAL[:, 0], {"time": pd.date_range("2000", periods=2_000)})
        assert ks.read(daily.chunk(300), **choice).states == pytest.approx(ks.read(daily, **choice).states)


def test_progress_is_reported_and_can_cancel():
    data, seen = series(da.from_array(SIGNAL, 200)), []
    with progress.watching(seen.append):
        ks.fit(data, Delays(10))
    assert any(item and item.task == "Fitting" and 0 < item.done < item.total for item in seen)
    with pytest.raises(InterruptedError), progress.watching(stop_when_fitting):
        ks.fit(data, Delays(10))


def stop_when_fitting(item):
    if item and item.task == "Fitting" and item.done:
        raise InterruptedError


def test_importing_the_library_imports_neither_dask_nor_numba():
    code = "import sys, koopscope; sys.exit('dask' in sys.modules or 'numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_an_unreachable_scheduler_is_named():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"tcp://127.0.0.1:{listener.getsockname()[1]}"
    with pytest.raises(ks.DataError, match="No Dask scheduler answers"), ks.parallel.cluster(address, timeout=0.3):
        pass


def test_a_scheduler_without_workers_is_refused():
    with (
        LocalCluster(n_workers=0, **LOOPBACK) as idle,
        pytest.raises(ks.DataError, match="has no workers"),
        ks.parallel.cluster(idle.scheduler_address, timeout=0.5),
    ):
        pass


def test_a_cluster_gives_the_same_answer_though_a_worker_is_killed(monkeypatch):
    monkeypatch.setattr(tiling, "FEWEST_PIECES", 20)
    monkeypatch.setattr(transposing, "LARGEST_SLAB", 0)
    with LocalCluster(n_workers=2, **LOOPBACK) as workers, ks.parallel.cluster(workers.scheduler_address) as client:
        data, field = series(da.from_array(SIGNAL, 100)), series(FIELD.chunk(time=30))
        maps, models = ks.fit(field, POD(6)).modes([0, 1]), []
        thread = threading.Thread(target=lambda: models.append(ks.fit(data, Delays(20))))
        before = client.run(lambda dask_worker: dask_worker.state.executed_count)
        thread.start()
        thread.join()
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > sum(before.values())
        with pytest.raises(InterruptedError), progress.watching(stop_when_fitting):
            ks.fit(data, Delays(20))
        victims = [psutil.Process(workers.workers[0].pid)]

        def kill_one(item):
            if item and item.task == "Fitting" and item.done and victims:
                victims.pop().kill()

        with progress.watching(kill_one):
            survivor = ks.fit(data, Delays(20))
    assert not victims and np.array_equal(survivor.matrix, models[0].matrix)
    assert_same_eigenpairs(survivor, ks.fit(series(SIGNAL), Delays(20)))
    assert_close(maps.values, ks.fit(series(FIELD), POD(6)).modes([0, 1]).values, 1e-7)
    assert nearest(survivor.eigenpairs(floor=False)["eigenvalue"], np.exp(1j * np.array(TONES))).max() < 0.01
