"""Files and equations in, and results out, with no browser."""

import contextlib
import json

import numpy as np
import pytest
import xarray as xr

import koopscope as ks
from headless import opened, settle
from koopscope_dashboard import figures
from koopscope_dashboard.cli import main
from koopscope_dashboard.plots import preview, thinning
from koopscope_dashboard.recipes import Files
from signals import MARKED_UP, write_tides

VIEWS = [
    "page=spectrum&source=equations&equations=x'%3Dy%3B y'%3D-lambda x%3B lambda%3D2"
    "&with.lambda=3&count=400&view.left=0.5",
    "page=modes&source=simulated-arctic&years=1990-2015&dictionary=kernel&size=20&delays=6&measure_preserving=true",
    "page=forecast&source=rossler&count=600",
    "page=spectral-type&source=torus&count=2000&view.smoothing=5",
    "page=stability&source=unit-disk&view.samples=625",
    "page=limits&view.family=interval",
    "page=limits&view.tab=guide",
]


@pytest.fixture
def tides(tmp_path):
    return write_tides(tmp_path / "tides.csv")


def dropped(app, *paths):
    app.page.tabs.card.receive(Files(tuple(map(str, paths)), are_uploads=True, by_name_only=True))
    settle(app.store.activity)
    return app


def run(script):
    names = {}
    exec(script, names)
    return names["result"]


@pytest.mark.parametrize("query", VIEWS, ids=lambda query: query[5:25])
def test_every_page_exports_what_it_shows(query, tmp_path):
    app = opened(query)
    assert app.link_problem.words == app.problem.words == ""
    takeaway = app.tools.takeaway(app.page)
    xr.testing.assert_allclose(run(takeaway.script), takeaway.result, rtol=1e-5, atol=1e-7)
    takeaway.write(tmp_path / "result.nc")
    saved = ks.load(tmp_path / "result.nc")
    xr.testing.assert_equal(saved.reset_coords(), takeaway.result.reset_coords())
    assert saved.attrs["settings"] == app.tools.address == opened(app.tools.address).tools.address
    assert takeaway.content(".csv").count(b"\n") > 1 and b"To compute it again" in takeaway.content(".html")


def test_a_file_is_understood_corrected_and_used_on_every_page(tides):
    app = dropped(opened("page=your-data"), tides)
    page, card = app.page, app.page.tabs.card
    assert "period of 12.4 hours" in page.headline.words and MARKED_UP[0] in str(card.account.rows)
    card.corrections.controls["variable"].value = [MARKED_UP[1]]
    settle(app.store.activity)
    assert app.store.opened.layout.names == [MARKED_UP[1]] and "read.variable=%3D1%2B1" in app.tools.address
    with contextlib.chdir(tides.parent):
        takeaway = app.tools.takeaway(page)
        xr.testing.assert_allclose(run(takeaway.script), takeaway.result)
    assert str(tides.parent) not in takeaway.script + takeaway.link

    card.corrections.controls["variable"].value = list(MARKED_UP)
    settle(app.store.activity)
    page.findings.compare.press()
    settle(app.store.activity)
    assert "(recommended)" in page.findings.trials.rows[0][0]
    for key in ("spectrum", "modes", "forecast", "spectral-type"):
        app.store.page = key
        settle(app.store.activity)
        assert app.problem.words == "" and "tides.csv" in app.page.headline.lead and app.page.result() is not None


def test_a_long_preview_keeps_a_spike_beside_a_missing_value_and_shows_a_gap():
    values = np.sin(np.arange(100_000.0))
    values[500:502], values[50_000:51_000] = (np.nan, 9), np.nan
    shown = preview.series(np.arange(len(values)), values, "time", "height")["y"]
    assert len(shown) <= thinning.MOST_POINTS and np.nanmax(shown) == 9 and 10 <= np.isnan(shown).sum() <= 12


def test_a_bad_file_or_correction_loses_nothing(tides, tmp_path):
    app = dropped(opened("page=your-data"), tides)
    card, recipe, account = app.page.tabs.card, app.store.recipe, app.page.tabs.card.account.rows
    card.corrections.controls["start"].value = "soon"
    settle(app.store.activity)
    assert "soon" in card.refusal.words and app.store.recipe == recipe
    (broken := tmp_path / "broken.nc").write_bytes(b"CDF\x01 cut short")
    dropped(app, broken)
    assert "broken.nc" in card.refusal.words and str(tmp_path) not in card.refusal.words
    assert app.store.recipe == recipe and card.account.rows == account and "12.4 hours" in app.page.headline.words


def test_a_link_to_a_file_asks_for_it_and_then_opens_its_view(tides):
    query = "page=spectrum&source=file&file=tides.csv&read.remove=trend&dictionary=delays&size=30&view.re=0.5"
    app = opened(query)
    assert app.store.page == "your-data" and "made from tides.csv" in app.page.headline.lead
    drop = app.store.desk.drops[app.store.desk.announce([("tides.csv", 1)])]
    drop.paths[0].write_bytes(tides.read_bytes()), drop.missing.clear()
    app.page.tabs.card.receive(drop.files)
    settle(app.store.activity)
    assert app.store.page == "spectrum" and set(query.split("&")) <= set(app.tools.address.split("&"))
    assert opened(f"page=spectrum&source=file&file={tides}").store.page == "your-data"  # a link never opens a path


def test_a_saved_result_reopens_with_its_numbers_and_its_view(tmp_path):
    first = opened("source=rotation&angle=0.5&count=300&dictionary=fourier&size=4")
    first.tools.takeaway(first.page).write(tmp_path / "saved.nc")
    app = dropped(opened("page=your-data"), tmp_path / "saved.nc")
    assert app.page.headline.words == first.page.headline.words and "12.57" in app.page.tabs.card.saved.table.rows[0]
    app.page.tabs.card.saved.reopen.press()
    settle(app.store.activity)
    assert app.store.recipe == first.store.recipe and app.store.page == "spectrum"


def test_typed_equations_get_sliders_and_work_like_any_system():
    app = opened("page=your-data&view.kind=equations")
    card = app.page.tabs.card
    card.submit("x' = -y\ny' = x - mu (1 - x^2) y\nmu = 1 in [0.5, 2]\nx in [-3, 3]\ny in [-3, 3]")
    settle(app.store.activity)
    recipe = app.store.recipe
    assert app.store.system.mu == 1 and "mu" in [widget.label for widget in app.sidebar.system_form.view]
    card.submit("x' = -y +")
    settle(app.store.activity)
    assert card.mistake.words.endswith("x' = -y +\n         ^") and app.store.recipe == recipe
    app.store.page = "stability"
    settle(app.store.activity)
    assert app.page.result()["inside"].mean() * 36 == pytest.approx(13.72, abs=0.5)


def test_the_command_line_reads_corrects_and_exports(tides, tmp_path, capsys):
    outs = [tmp_path / f"out.{suffix}" for suffix in ("nc", "csv", "html", "py", "svg", "png")]
    main(["analyse", str(tides), "--remove", "mean", "--longest-gap", "2", "--json", *(f"--out={out}" for out in outs)])
    printed = json.loads(capsys.readouterr().out)
    assert printed["time_unit"] == "hour" and printed["eigenpairs"][0]["period"] == pytest.approx(12.42, rel=1e-3)
    xr.testing.assert_allclose(run(outs[3].read_text()), ks.load(outs[0]))
    assert "<b>x</b>" not in outs[2].read_text() and "<path" in outs[4].read_text() and outs[5].stat().st_size > 50_000
    capsys.readouterr()
    main(["analyse", str(outs[0]), "--json"])
    assert json.loads(capsys.readouterr().out)["eigenpairs"][0]["period"] == pytest.approx(
        printed["eigenpairs"][0]["period"]
    )
    with pytest.raises(SystemExit):
        main(["analyse", str(tides), "--out", str(outs[0])])
    assert "--overwrite" in capsys.readouterr().err


def test_the_command_line_forecasts(tides, capsys):
    main(["forecast", str(tides), "--steps", "5", "--variable", MARKED_UP[0], "--json"])
    printed = json.loads(capsys.readouterr().out)
    truth = np.sin(2 * np.pi * np.arange(500, 505) / 12.42)
    assert printed["lead"] == [1, 2, 3, 4, 5] and np.allclose(printed["series"][MARKED_UP[0]]["mean"], truth, atol=0.1)
    main(["forecast", "x -> mod(x + 0.3, 1)", "--count", "300", "--steps", "2", "--after", "250"])
    assert "± is one standard deviation" in capsys.readouterr().out


def test_figures_show_themselves_in_a_notebook(tides):
    model = ks.fit(ks.read(tides), ks.dictionaries.Delays(20))
    assert all("<svg" in figure._repr_svg_() for figure in (figures.spectrum(model), figures.mode(model)))


def test_a_file_too_large_to_load_is_served_and_analysed_in_place(tmp_path, monkeypatch):
    monkeypatch.setattr("koopscope.reading.limits.LAZY_ABOVE", 10_000)
    time = np.arange(6_000)
    values = np.sin(0.5 * time)[:, None] * [1, 2] + 0.05 * np.random.default_rng(0).standard_normal((len(time), 2))
    xr.DataArray(values, {"time": time}, ("time", "sensor"), "height").to_netcdf(tmp_path / "long.nc")
    app = opened("page=your-data&source=file&dictionary=delays&size=30", files=Files((str(tmp_path / "long.nc"),)))
    assert app.store.opened.is_lazy
    for key in ("your-data", "spectrum", "modes", "spectral-type"):
        app.store.page = key
        settle(app.store.activity)
        assert app.problem.words == "" and "12.6" in app.page.headline.words


def test_a_stopped_correction_is_made_on_trying_again(tides):
    app = dropped(opened("page=your-data&count=100"), tides)
    with app.store.activity.lock:
        app.store.inbox.correct("remove", "trend")
        app.store.activity.interrupt()
    app.retry.press()
    settle(app.store.activity)
    assert "read.remove=trend" in app.tools.address


def test_a_preview_is_titled_with_any_name():
    chart = preview.series(np.arange(3), np.arange(3), "time", "{a} {")
    assert preview.hv.render(chart).title.text == "{a} {"
