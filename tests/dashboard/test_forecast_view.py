"""The Forecast page without a browser."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import koopscope as ks
from headless import settle
from koopscope_dashboard import analyses
from koopscope_dashboard.pages.forecast import ForecastPage
from koopscope_dashboard.store import Store


def settled(page, **options):
    page.options.param.update(**options)
    settle(page.store.activity)
    assert page.store.activity.problem == ""
    return page


def page_of(source, **choices):
    page = ForecastPage(Store())
    page.shown = True
    page.store.open(source, **choices)
    return settled(page)


def drawn(figure, name):
    return figure.select_one({"name": name}).data


def test_a_series_follows_its_options_and_its_script_gives_its_result():
    page = page_of("lorenz", count=700)
    assert "it turned out to be" in page.headline.words and "baseline" in page.method.words
    assert len(drawn(page.errors.chart.figure, "error lines")["name"]) == 10
    baselines = page.findings.skill["error"].sel(forecaster=["climatology", "persistence", "trend"])
    assert (
        page.errors.chart.figure.y_range.start
        < baselines.min()
        < baselines.max()
        < page.errors.chart.figure.y_range.end
    )

    settled(page, start="end", horizon=10, lead=99, variable="z", partial=True, method="koopman-modes", cut=0.9)
    assert "0.5 time units ahead" in page.headline.words and "turned out" not in page.headline.words
    assert "from z alone" in page.density.note.words
    scope = {"ks": ks, "data": analyses.load(page.store.recipe.source)}
    exec(page.script(), scope)
    xr.testing.assert_allclose(scope["result"], page.result())
    assert page.result().attrs["method"] == "koopman-modes"
    np.testing.assert_allclose(drawn(page.fan.figure, "fan band")["y"][1:], page.result()["mean"][:, 0])


def test_options_that_do_not_fit_the_source_give_way():
    page = settled(page_of("lorenz", count=100), start="2012-05", horizon=400, method="seasonal-local", variable="?")
    assert page.findings.request == (50, 25, "") and page.findings.forced == {}


def test_short_trajectories_get_a_reason():
    page = page_of("duffing", count=100)
    assert page.suggestion.view.visible and page.result() is None


NOISE = np.random.default_rng(0).normal(size=(60, 3, 4, 5))
BROUGHT = {  # by seed, which keeps them apart in the shared cache
    9_000: pd.Series(NOISE[:20, 0, 0, 0], pd.date_range("2020", periods=20, freq="h"), name="<b>load</b>"),
    9_001: NOISE.reshape(60, 6, 10),
    9_002: NOISE.reshape(60, 6, 10) * 1j + 1,
    9_003: NOISE,
}


@pytest.mark.parametrize("seed", BROUGHT)
def test_any_series_or_field_is_drawn(monkeypatch, seed):
    monkeypatch.setattr(analyses, "load", lambda source: ks.Snapshots.from_series(BROUGHT[seed]))
    page = settled(page_of("lorenz", count=100, seed=seed), cell=3, third_map="probability")
    assert "is forecast to be" in page.headline.words
    assert np.isfinite(drawn(page.fan.figure, "fan band")["upper"]).all()
    if seed == 9_001:
        page.maps.move(np.array([0, 1]))
        assert settled(page).options.cell == 13 and "= 3, " in page.caption.words
