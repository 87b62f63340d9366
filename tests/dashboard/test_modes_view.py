"""The Modes page without a browser."""

import numpy as np
import xarray as xr

import koopscope as ks
from headless import opened, settle
from koopscope.fields.twins import with_twins
from koopscope_dashboard.pages.cells import Cells


def test_arrows_cross_land_and_stop_at_the_edge():
    values = np.random.default_rng(0).normal(size=(30, 3, 6))
    values[:, :, 2:4] = np.nan
    places = {"time": range(30), "lat": [10.0, 0, -10], "lon": np.arange(160.0, 220, 10)}
    cells = Cells(ks.Snapshots.from_series(xr.DataArray(values, places)))
    shore, right = cells.nearest(178, -8), np.array([1, 0])
    beyond = cells.beside(shore, right)
    last = cells.beside(beyond, right)
    assert [cells.name(cell) for cell in (shore, beyond)] == ["10.0°S, 170.0°E", "10.0°S, 160.0°W"]
    assert cells.beside(last, right) == last != beyond
    assert cells.name(cells.beside(shore, np.array([0, 1]))) == "0.0°N, 170.0°E"


def test_only_verified_modes_of_one_harmonic_are_twins():
    columns = {
        "order": [1, 1, 1, 1, 0, 0],
        "frequency": [0.1, 0.101, 0.1, 0.2, 0, 0],
        "verified": [True, True, False, True, True, True],
    }
    pairs = xr.Dataset({name: ("mode", column) for name, column in columns.items()}, {"mode": [7, 3, 5, 1, 0, 2]})
    assert [with_twins(pairs, label) for label in (3, 5, 1, 0)] == [[3, 7], [5], [1], [0]]


def test_a_new_time_redraws_only_the_maps_and_a_new_cell_only_its_series():
    app = opened("page=modes&source=simulated-arctic")
    rebuild = app.page.section

    def changed(**options):
        sources = rebuild.maps["rebuilt"].sources["pixels"], rebuild.series.sources["rebuilt"]
        before = [source.data for source in sources]
        app.page.options.param.update(**options)
        settle(app.store.activity)
        return [source.data is not old for source, old in zip(sources, before, strict=True)]

    assert changed(time=5) == [True, False] and changed(x=1500, y=100) == [False, True]
    assert changed(added="none") == [True, True] and rebuild.choice.value == [] and app.problem.words == ""
