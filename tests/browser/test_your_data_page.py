import io
from xml.etree import ElementTree

import pandas as pd
import pytest
from PIL import Image

import koopscope as ks
from driving import Visitor
from koopscope_dashboard.hosting.desks import LARGEST_DROP
from signals import MARKED_UP, write_tides


def has_no_markup(page):
    return (
        page.locator("b")
        .filter(has_text="x")
        .filter(has_not_text=" ")
        .evaluate_all("(found) => found.every((one) => one.textContent != 'x')")
    )


def test_from_an_upload_to_a_report_that_opens_offline(offline, browser, tmp_path):
    offline.open("page=lessons")
    offline.tab("Your data")
    offline.upload(write_tides(tmp_path / "tides.csv"))
    offline.sees("the strongest has a period of 12.4 hours")
    offline.sees(", ".join(MARKED_UP))
    for page in ("Modes", "Forecast", "Spectral type", "Spectrum"):
        offline.tab(page)
        assert "tides.csv" in offline.headline() and has_no_markup(offline.page)

    offline.press("Export")
    svg = ElementTree.parse(offline.download("SVG")).getroot()
    assert "Re z" in "".join(svg.itertext()) and len(svg.findall(".//{*}path")) > 50
    assert Image.open(io.BytesIO(offline.download("PNG").read_bytes())).width > 2_000
    assert pd.read_csv(offline.download("CSV"))["period"][0] == pytest.approx(12.42, rel=1e-3)
    assert "ks.read('tides.csv')" in offline.download("Script").read_text()
    assert ks.load(offline.download("NetCDF").rename(tmp_path / "result.nc"))["verified"].sum() == 2
    report = offline.download("Report").rename(tmp_path / "report.html")

    reader = Visitor(browser, report.as_uri())
    reader.page.goto(reader.url)
    reader.sees("period of 12.4 hours")
    assert reader.page.evaluate("[...document.images].filter((image) => image.naturalWidth > 0).length") >= 3
    assert reader.complaints == [] and has_no_markup(reader.page)

    # The same link: this browser still has the file, and another is asked for it.
    offline.page.reload()
    offline.sees("period of 12.4 hours")
    other = Visitor(browser, offline.url).open(offline.page.url.partition("?")[2])
    other.sees("This link was made from tides.csv")
    assert "12.4" not in other.headline() and other.complaints == []
    other.page.close(), reader.page.close()


def test_the_server_refuses_too_large_an_upload_and_equations_point_at_their_mistake(offline, tmp_path):
    with (huge := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(LARGEST_DROP + 2**20)
    offline.open("page=your-data")
    offline.upload(huge)
    offline.sees("That is 1,025 MiB, and an upload can be up to 1,024 MiB")
    assert "413" in offline.complaints.pop()

    offline.tab("Equations")
    offline.page.get_by_role("textbox", name="Equations").clear()
    offline.page.keyboard.type("x' = -w y\ny' = w x +")
    offline.press("Use these equations")
    offline.sees("Line 2, column 11")
    offline.page.get_by_role("textbox", name="Equations").fill("x' = -w y\ny' = w x\nw = 1")
    offline.page.keyboard.press("Control+Enter")
    offline.sees("period of 6.28 time units")
    offline.slider("w").press("End")
    offline.sees("period of 3.14 time units")
