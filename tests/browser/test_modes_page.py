MAP_TITLE = "model('mode map').title.text"


def test_without_the_record_the_arctic_is_simulated_and_says_so(offline):
    offline.open("count=500").tab("Modes")
    assert "(simulated)" in offline.headline()
    offline.until(f"{MAP_TITLE}.includes('simulated') && model('observed map').title.text.startsWith('Simulated')")
    for section in ("Hidden modes", "Extent and seas", "Decades", "Reemergence"):
        offline.tab(section)
        assert "(simulated)" in offline.page.locator(".caption").locator("visible=true").nth(1).inner_text()
    offline.page.get_by_role("button", name="Use the observed record").click()
    offline.sees("nsidc-0051-north")
    assert "(simulated)" in offline.headline()


def test_a_source_without_a_grid_gets_a_reason_and_a_way_on(offline):
    offline.open("page=modes&source=rotation")
    offline.sees("is not a field on a grid")
    offline.page.get_by_role("button", name="Open Arctic sea ice (simulated)").click()
    offline.until(f"{MAP_TITLE}.startsWith('Seasonal')")


def test_the_cycle_plays_without_the_server(offline):
    offline.open("page=modes")
    offline.page.get_by_role("button", name="Phase").click()
    offline.settle()
    offline.page.get_by_role("button", name="Play").click()
    offline.until("model('mode map clock').data.text[0] == 'March'")
    offline.page.evaluate("Bokeh.documents[0].on_change((event) => event.sync && (window.sent = true))")
    ice = "model('mode map pixels').data.image[0].reduce((sum, value) => sum + (value || 0), 0)"
    offline.until(f"model('mode map clock').data.text[0] == 'September' && {ice} < 0")
    offline.until(f"model('mode map clock').data.text[0] == 'March' && {ice} > 0")
    assert not offline.page.evaluate("window.sent")
    offline.page.get_by_role("button", name="Amplitude").click()
    offline.until("model('mode map clock').data.text.length == 0")


def test_the_observed_record_is_the_default_and_every_control_is_live(stocked):
    stocked.open("page=modes")
    assert stocked.headline().startswith("Arctic sea ice, 1979-2016.")
    stocked.click("mode plane", 0, 0)
    stocked.until(f"{MAP_TITLE} == 'Mean'")
    stocked.nudge("Time", -6)
    stocked.until("model('rebuilt map').title.text == 'Rebuilt, March 2016'")
    stocked.click("rebuilt map", 1500, 100)
    stocked.sees("The cell at 76.")
    stocked.page.get_by_role("button", name="Mean and decay").click()
    stocked.choose("Kernel", "Lorentzian")
    stocked.sees("Lorentzian kernel functions of 24 delays")
    stocked.nudge("Delays", -2)
    stocked.sees("of 12 delays")
    stocked.nudge("Years", 10)
    stocked.until("location.search.includes('years=1989-2016')")
    stocked.settle()
    stocked.page.get_by_label("The paper's settings").click()
    stocked.sees("ranked by the paper's dual residual")


def test_the_sea_ice_sections(stocked):
    stocked.open("page=modes&theme=dark")
    for section, words in {
        "Hidden modes": "slowly decaying modes are verified",
        "Extent and seas": "Where each mode lives",
        "Decades": "verified in 4 of 4",
        "Reemergence": "has reemerged",
    }.items():
        stocked.tab(section)
        stocked.sees(words)
    is_drawn = "(view) => view.model.title?.text == 'The whole record' && view.frame.bbox.height > 200"
    stocked.until(f"[...Bokeh.index.all_views()].some({is_drawn})")


def test_one_click_replaces_the_simulation_and_other_fields_follow(stocked):
    stocked.open("page=modes&source=simulated-arctic")
    stocked.page.get_by_role("button", name="Use the observed record").click()
    stocked.until("model('observed map').title.text.startsWith('Observed')")
    stocked.choose("Source", "Sea surface temperature, 1960-2016")
    stocked.until("model('mode map').below[0].axis_label == 'longitude (°E)'")
    stocked.settle()
    assert stocked.page.get_by_role("tab", name="Decades").count() == 0
    stocked.choose("Source", "Cylinder wake, Re 100 (simulated)")
    stocked.until(f"{MAP_TITLE}.startsWith('Harmonic, 5.98 D/U')")
