"""The Spectral type page without a browser."""

import holoviews as hv
import numpy as np
import pytest
import xarray as xr

import koopscope as ks
from headless import opened, settle
from koopscope_dashboard import analyses
from koopscope_dashboard.plots import coherent, spectral_measure, thinning


def visit(query):
    app = opened(f"page=spectral-type&{query}")
    assert app.store.activity.problem == ""
    return app, app.pages.card


def change(app, **options):
    app.pages.card.options.param.update(**options)
    settle(app.store.activity)
    assert app.store.activity.problem == ""


@pytest.mark.parametrize("tab", ["measure", "share", "flows", "patterns", "generator"])
def test_the_script_gives_the_numbers_on_screen(tab):
    app, page = visit(f"source=torus&count=1500&view.tab={tab}&view.variable=second&view.smoothing=3&view.stride=2")
    names = {"ks": ks, "np": np, "data": analyses.load(app.store.recipe.source)}
    exec(page.script(), names)
    xr.testing.assert_allclose(names["result"], page.result())
    assert "looks periodic" in page.headline.words


def test_changing_the_smoothing_refits_nothing(monkeypatch):
    app, page = visit("source=duffing&count=2000")
    assert "looks continuous" in page.headline.words
    before = page.result()["density"]
    monkeypatch.setattr("koopscope.spectral.analysis.observe", None)
    monkeypatch.setattr("koopscope.spectral.ensemble.fit", None)
    change(app, smoothing=2, order=4)
    after = page.result()["density"]
    assert after.attrs["order"] == 4 and after.max() > 2 * before.max()


def test_pairs_get_a_reason_where_a_trajectory_is_needed_and_a_warning_when_they_settle():
    app, page = visit("source=duffing&damping=0.3&count=2000&view.tab=generator&view.variable=absent")
    assert "assume stationary data" in page.warning.words and "does not decide" in page.headline.words
    assert "one long trajectory" in page.section.caption.words and page.result() is None
    change(app, tab="share")
    assert page.result()["share"].max() <= 1


def test_thinning_the_density_keeps_its_peak_and_the_plots_render():
    found = ks.spectral.analyse(ks.systems.Torus().sample(20_000))
    smoothed = found.measure.smoothed(found.measure.finest)
    curve = spectral_measure.density(smoothed)
    assert len(curve) <= thinning.MOST_POINTS < len(smoothed) and curve["density"].max() == smoothed.max()
    assert hv.render(coherent.painted(found.attractor(), None)).xaxis[0].axis_label == "first"
