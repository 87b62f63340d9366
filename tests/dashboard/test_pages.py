"""The dashboard without a browser: set parameters, and read what the pages would draw."""

import threading

import numpy as np
import pytest

import koopscope as ks
from headless import opened, settle
from koopscope.dictionaries import DICTIONARIES
from koopscope.systems import SYSTEMS
from koopscope_dashboard import links
from koopscope_dashboard.pages.spectrum.options import SpectrumOptions
from koopscope_dashboard.work.jobs import Activity, Job

SMALL = "count=2000&dictionary=radial&size=30"


def drawn(page, source):
    return page.plane.figure.select_one({"name": f"plane {source}"}).data


def test_a_new_run_cancels_the_old_one_and_its_updates():
    activity, shown, started, ended = Activity(), [], threading.Event(), threading.Event()

    def endless():
        try:
            while True:
                started.set()
                ks.progress.checkpoint()
            yield lambda: shown.append("old")
        finally:
            ended.set()

    job = Job(activity)
    job.start(endless())
    assert started.wait(60)
    job.start(iter([lambda: shown.append("new")]))
    settle(activity)
    assert ended.is_set() and shown == ["new"]


def test_moving_the_tolerance_recomputes_nothing(monkeypatch):
    app = opened(SMALL)
    page = app.pages.card
    before = len(drawn(page, "verified")["x"]), len(drawn(page, "tolerance")["x"])
    monkeypatch.setattr(Job, "start", lambda *_: pytest.fail("a job was started"))
    with ks.progress.watching(lambda _: pytest.fail("numerical work was done")):
        app.sidebar.tolerance.value = 0.4
    assert len(drawn(page, "verified")["x"]) > before[0] and len(drawn(page, "tolerance")["x"]) > before[1]


def test_a_tolerance_that_changes_no_verdict_computes_no_map(monkeypatch):
    app = opened("page=modes&source=simulated-arctic")
    page = app.pages.card
    monkeypatch.setattr(Job, "start", lambda *_: pytest.fail("a job was started"))
    app.sidebar.tolerance.value = 0.12
    assert page.findings.tolerance == 0.12 and page.viewer.caption.lead == "Verified."


def test_a_refused_setting_names_one_that_fits_and_keeps_the_picture(monkeypatch):
    app = opened(SMALL)
    page = app.pages.card
    headline, marks = page.headline.words, drawn(page, "unverified")["x"]
    monkeypatch.setattr("koopscope.memory.budget", lambda: 2**24)
    app.sidebar.size.value = 500
    settle(app.store.activity)
    assert "500 functions need" in app.problem.words and "functions would fit" in app.problem.words
    assert page.headline.words == headline and np.array_equal(drawn(page, "unverified")["x"], marks)
    app.sidebar.size.value = 40
    settle(app.store.activity)
    assert app.problem.words == "" and "40 radial functions" in page.method.words


@pytest.mark.parametrize("source", SYSTEMS)
def test_every_system_draws(source):
    app = opened(f"source={source}&count=500")
    assert app.problem.words == "" and "(simulated)" in app.pages.card.headline.lead
    assert "residual" in app.pages.card.inspector.caption.words


def test_every_dictionary_can_be_chosen():
    app = opened("count=500")
    for kind in DICTIONARIES:
        app.sidebar.kind.value = kind
        settle(app.store.activity)
        assert app.problem.words == "" and isinstance(app.pages.card.analysis.model.dictionary, DICTIONARIES[kind])


def test_a_link_reopens_the_same_settings():
    first = opened("source=pendulum&damping=0.2&seed=3&count=700&dictionary=kernel&size=20&width=1.5&tolerance=0.07")
    second = opened(links.query_of(first.store))
    assert second.store.recipe == first.store.recipe and second.store.tolerance == 0.07
    assert (second.store.system.damping, second.store.dictionary.width, len(second.store.opened)) == (0.2, 1.5, 700)


def test_bad_entries_in_a_link_are_named_and_the_rest_applies():
    app = opened("source=moon&damping=-3&step=0.2&count=1e9&dictionary=pod&size=99999&tolerance=x&years=soon")
    for name in ("source", "damping", "count", "size", "tolerance", "years"):
        assert f"“{name}”" in app.link_problem.words
    assert (app.store.system.step, app.store.count, app.problem.words) == (0.2, 20_000, "")
    app.store.tolerance = 0.2
    assert app.link_problem.words == ""


def test_zooming_there_and_back_while_the_contours_sharpen(monkeypatch):
    app = opened("page=lessons")
    options, sharpen, zooms = app.store.options(SpectrumOptions), ks.Model.sharpen, [-1.3, 0.5]

    def interrupted(model, re, im):
        if zooms:
            options.left = zooms.pop()
        return sharpen(model, re, im)

    monkeypatch.setattr(ks.Model, "sharpen", interrupted)
    links.show(app.store, links.View({"source": "rotation", "count": "123"}))
    settle(app.store.activity)
    assert not zooms and app.page.result()["real"][0] == -1.3


def test_a_hidden_page_computes_nothing():
    app = opened(SMALL)
    spectrum = app.pages.card
    analysis = spectrum.analysis
    app.pages.switch("modes")
    settle(app.store.activity)
    assert app.store.is_gridded and app.pages.card.findings is not None and spectrum.analysis is analysis


def test_late_moves_of_controls_that_no_longer_apply_are_ignored():
    app = opened(SMALL)
    recipe = app.store.recipe
    app.store.edit("dictionary", delays=3)
    app.store.param.update(years=(1990, 2000), as_published=True)
    assert app.store.recipe == recipe and app.problem.words == ""
