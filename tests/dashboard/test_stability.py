import numpy as np
import pytest
import xarray as xr

import headless
import koopscope as ks
from koopscope_dashboard import analyses
from koopscope_dashboard.work.jobs import Job


def settle(app):
    headless.settle(app.store.activity)
    assert app.problem.words == ""
    return app.pages.card


def opened(query):
    app = headless.opened(f"page=stability&{query}")
    return app, settle(app)


def drawn(page, name):
    return np.asarray(page.map.figure.select_one({"name": f"basin {name}"}).data["x"])


def assert_script_gives_result(page, **names):
    names |= {"ks": ks}
    exec(page.script(), names)
    xr.testing.assert_allclose(names["result"], page.result())


def test_moving_the_level_recomputes_nothing(monkeypatch):
    _, page = opened("source=unit-disk&view.samples=625")
    before = page.headline.words
    monkeypatch.setattr(Job, "start", lambda *_: pytest.fail("a job was started"))
    with ks.progress.watching(lambda _: pytest.fail("numerical work was done")):
        page.form.controls["level"].value = 0.5
    radius = np.sqrt(1 - 0.5 ** (2 / page.study.basin.cost[0]))
    assert np.nanmax(drawn(page, "boundary")) == pytest.approx(radius, abs=0.01)
    assert np.nanmax(drawn(page, "truth")) == pytest.approx(1, abs=0.01) and page.headline.words != before
    assert "The prediction failed." in page.section.caption.lead


def test_a_slice_of_three_variables_its_link_and_its_script():
    app, page = opened("source=governed-machine&view.samples=1000&view.plane=1-3&view.offset=-0.2&view.level=0.3")
    assert "this slice" in page.headline.words and "speed = −0.6" in page.method.words
    assert page.form.controls["plane"].options["angle and power"] == page.form.controls["plane"].value
    page.pick(2.5, 1.0)
    settle(app)
    assert "(2.5, −0.6, 1)" in page.section.caption.words and "does not return" in page.section.caption.words
    assert "view.launch_across=2.5" in app.tools.address
    assert_script_gives_result(page, system=app.store.system)


def test_recorded_trajectories_have_no_true_boundary(monkeypatch):
    system = ks.systems.TwoMachines(step=0.25)
    starts = np.random.default_rng(0).uniform((-2, -3), (3, 1.5), (150, 2))
    data = ks.Snapshots.from_series(list(system.orbits(starts, 60) + np.array([5, 0])), dt=0.25, time_unit="s")
    monkeypatch.setattr(analyses, "load", lambda _: data)
    app, page = opened("source=ecg&view.samples=1225&view.sweep=2500")
    assert "predicted to return to (5" in page.headline.words and "misclassified" not in page.headline.words
    assert len(drawn(page, "truth")) == 0 and len(drawn(page, "flow")) > 0
    assert "recorded trajectory" in page.section.caption.words and "nominal" in page.section.note.words
    for tab in ("distance", "count"):
        page.options.tab = tab
        assert "held-out residual" in settle(app).section.caption.words
    assert_script_gives_result(page, data=data)


def test_a_refusal_takes_the_picture_away_until_it_is_mended():
    app, page = opened("source=two-machines&view.samples=400&view.step=0.1&view.scattered=true")
    assert "spectral radius" in page.headline.words and page.result() is None and not page.suggestion.view.visible
    page.options.step = 0
    assert "misclassified" in settle(app).headline.words
    app.store.open("rotation")
    assert "two to four variables" in settle(app).headline.words
    assert page.result() is None and page.suggestion.view.visible
