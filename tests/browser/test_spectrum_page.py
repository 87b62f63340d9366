import re

import numpy as np

SMALL = "count=5000&dictionary=radial&size=60"


def test_it_opens_on_a_finished_duffing_picture(offline):
    offline.open()
    assert "Duffing oscillator (simulated)" in offline.headline() and "looks continuous" in offline.headline()
    offline.sees("250 radial functions, fitted on 16,000 pairs")
    assert sum(len(offline.column(f"plane {verdict}", "x")) for verdict in ("verified", "unverified")) == 250
    assert offline.column("plane labels", "text") and offline.column("plane tolerance", "x")
    assert max(offline.column("plane spectrum", "bound")) < 0.5
    offline.until("model('badge').text == ''")
    offline.sees("stays coherent for about")
    offline.until("Bokeh.index.all_views().filter((view) => view.model.type == 'Figure').toArray().length == 4")


def test_a_new_size_shows_a_marked_preview_and_then_the_whole(offline):
    offline.open("count=5000&dictionary=radial&size=100")
    offline.page.evaluate("""() => {
        const badge = Bokeh.documents[0].get_model_by_name("badge")
        window.badges = []
        badge.properties.text.change.connect(() => badges.push(badge.text))
    }""")
    offline.nudge("Size N", 1)
    offline.sees("Size N: 150")
    offline.sees("150 radial functions")
    offline.settle()
    badges = offline.page.evaluate("badges")
    assert badges[0].startswith("Preview") and badges[-1] == ""
    offline.until("location.search.includes('size=150')")


def test_the_last_of_quick_changes_wins(offline):
    offline.open(SMALL)
    offline.nudge("Size N", 10)
    offline.nudge("Size N", -11)
    offline.sees(re.compile("^50 radial functions"))
    offline.settle()
    assert sum(len(offline.column(f"plane {verdict}", "x")) for verdict in ("verified", "unverified")) == 50


def test_zooming_recomputes_and_the_tolerance_moves_its_contour(offline):
    offline.open(SMALL)
    verified = len(offline.column("plane verified", "x"))
    offline.nudge("Tolerance", 6)
    offline.until(f"model('plane verified').data.x.length > {verified}")
    offline.point("plane", 0.95, 0.3)
    for _ in range(5):
        offline.page.mouse.wheel(0, -250)
    offline.until("model('plane bands').data.x[0].every((x) => x > 0)")


def test_clicks_link_the_plane_the_table_and_the_eigenfunction(offline):
    offline.open(SMALL)
    offline.click("plane", -1.15, 0.6)
    offline.sees("The best function at z = −1.1")
    offline.page.locator("tr[tabindex]").nth(4).click()
    offline.sees("The eigenfunction of λ")
    assert np.hypot(offline.column("plane cursor", "x")[0], offline.column("plane cursor", "y")[0]) < 1.01
    offline.click("plane", 1, 0)
    offline.sees("The eigenfunction of λ = 1.000")
    offline.page.locator("tr[aria-current=true]").wait_for()
    for name in ("Next mode", "Zoom in on the chosen point"):
        offline.page.get_by_role("button", name=name).press("Enter")
    offline.until("model('plane cursor').data.x[0] < 1")
    offline.until("model('plane').x_range.end - model('plane').x_range.start < 1")


def test_the_dark_theme_recolours_the_plane(offline):
    offline.open(SMALL)
    light = offline.column("plane bands", "colour")[0]
    offline.page.get_by_role("button", name="Toggle theme").click()
    offline.until(f"model('plane bands').data.colour[0] != '{light}' && location.search.includes('theme=dark')")


def test_the_frame_works_from_the_keyboard(offline):
    page = offline.open(SMALL).page
    page.get_by_role("button", name="System parameters").press("Enter")
    seed = page.get_by_role("spinbutton", name="Seed")
    for text in ("-1", "7"):  # the first is refused
        seed.fill(text)
        seed.press("Enter")
    offline.until("location.search.includes('seed=7')")
    offline.nudge("Step", 1)
    offline.until("location.search.includes('step=0.3')")
    page.get_by_role("note").first.focus()
    offline.sees("that every page analyses")
    offline.settle()
    page.get_by_role("button", name="Next rows").press("Enter")
    offline.sees("8–14 of")
    page.locator("tr[tabindex]").first.press("Enter")
    offline.sees("The eigenfunction of λ")
    page.get_by_role("tab", name="Spectrum").focus()
    for key in ("ArrowLeft", "Enter"):
        page.keyboard.press(key)
    offline.sees("Each step sets the real controls")


def test_the_plane_stays_square_in_a_tablets_window_after_a_change_of_page(offline):
    offline.open(SMALL).tab("Lessons")
    offline.page.set_viewport_size({"width": 820, "height": 1_100})
    offline.tab("Spectrum")
    frame = "Bokeh.index.find_one(model('plane')).frame.bbox"
    offline.until(f"{frame}.width < 400 && Math.abs({frame}.width - {frame}.height) <= 2")
    assert offline.page.locator("main").evaluate("(main) => main.scrollWidth <= main.clientWidth")


def test_offline_a_record_says_what_to_fetch_and_the_picture_stays(offline):
    offline.open(SMALL)
    offline.choose("Source", "Electrocardiogram")
    offline.sees("qtdbsel102.txt")
    assert "Duffing" in offline.headline() and offline.column("plane unverified", "x")


def test_the_menu_goes_back_from_a_source_that_the_visitor_does_not_have(offline):
    offline.open(SMALL).choose("Source", "Your data")
    offline.sees("Drop files here")
    offline.tab("Spectrum")
    assert offline.page.get_by_role("combobox", name="Source").input_value() == "Duffing oscillator"


def test_text_from_a_link_stays_text(offline):
    offline.open(f"{SMALL}&source=<img src=x>")
    offline.sees("'<img src=x>'")


def test_real_signals(stocked):
    stocked.open("source=ecg")
    assert "0.83 s is the fundamental" in stocked.headline()
    stocked.page.get_by_role("button", name="State space").click()
    stocked.choose("Source", "Cavity flow, Re 13,000")
    stocked.sees("the strongest has a period of 6.26 time units")
    stocked.settle()
