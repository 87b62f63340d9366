"""The Limits page without a browser."""

import numpy as np
import pytest
import xarray as xr

import koopscope as ks
from headless import settle
from koopscope_dashboard.app import App
from koopscope_dashboard.pages.limits.options import TOPICS


@pytest.fixture(scope="module")
def app():
    return App({"page": "limits"})


def shown(app, **options):
    page = app.pages.card
    page.options.param.update(**options)
    settle(app.store.activity)
    return page


def assert_reproduced(app, page):
    assert app.store.activity.problem == ""
    namespace = {"ks": ks, "np": np}
    exec(page.script(), namespace)
    xr.testing.assert_allclose(namespace["result"], page.result())


@pytest.mark.parametrize("family", ["disk", "interval", "skew", "integers"])
def test_each_trap_fools_a_small_effort_and_not_a_large_one(app, family):
    assert shown(app, tab="traps", family=family, depth=1, effort=1).headline.lead == "Fooled."
    page = shown(app, effort=6)
    assert page.headline.lead == "Found."
    assert_reproduced(app, page)


@pytest.mark.parametrize("family", ["cat", "doubling"])
def test_the_mixing_maps_have_no_depth(app, family):
    page = shown(app, tab="traps", family=family)
    assert "only 0 and 1" in page.headline.words and not page.section.form.controls["depth"].visible
    assert_reproduced(app, page)


def test_walking_the_grid_names_the_limit_that_was_taken_too_soon(app):
    page = shown(app, tab="order")
    assert page.headline.lead == "N has outrun M."
    page.section.pick(4, 4)
    assert shown(app).headline.lead == "In order." and (page.options.count, page.options.size) == (10_000_000, 48)
    assert shown(app, size=16).headline.lead == "ε has outrun N."
    assert_reproduced(app, page)
    assert shown(app, algorithm="3", size=32).headline.lead == "In order."
    assert_reproduced(app, page)


def test_the_guide_follows_what_is_ticked_and_only_its_controls_show(app):
    assert shown(app, tab="guide").headline.lead == "Three limits."
    page = shown(app, modulus=True, preserves_measure=True)
    assert page.headline.lead == "One limit." and "Algorithm 1" in page.headline.words
    assert [controls for controls in page.controls if controls.visible] == [page.section.controls]
    assert_reproduced(app, page)


@pytest.mark.parametrize("topic", TOPICS.values())
def test_each_topic_of_the_resonances(app, topic):
    page = shown(app, tab="resonances", topic=topic)
    assert page.headline.lead == "x → 4x − 0.4 sin 6x + 0.08 cos 3x."
    assert_reproduced(app, page)


def test_a_map_that_does_not_expand_is_refused_until_it_does(app):
    page = shown(app, tab="resonances", topic="map", sine=-0.4)
    before = page.result()
    shown(app, sine=-0.5)
    assert "not expanding" in app.store.activity.problem and page.result() is before
    assert "0.3 sin" in shown(app, sine=-0.3).headline.lead and app.store.activity.problem == ""
