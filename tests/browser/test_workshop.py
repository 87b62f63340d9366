from urllib.parse import parse_qsl

import pytest
from playwright.sync_api import expect

from driving import KOOPSCOPE, PATIENCE, Visitor, serving
from koopscope_dashboard.lessons.catalogue import catalogue
from koopscope_dashboard.pages import PAGES

LINKS = {
    "spectrum": "source=rotation&angle=2.0&count=500&dictionary=fourier&size=4&view.left=-1.0&view.re=0.5&view.im=0.5",
    "modes": "source=simulated-arctic&view.mode=4&view.show=phase&view.section=seas",
    "forecast": "source=lorenz&count=5000",
    "spectral-type": "source=torus&ratio=2.5&view.tab=share",
    "stability": "source=two-machines&view.level=0.2&view.launch_across=1.0&view.launch_up=0.5",
    "limits": "view.family=interval&view.effort=4",
    "your-data": "source=equations&equations=x -> r x (1 - x); r = 3.2&with.r=3.5&count=500&view.kind=equations",
    "lessons": "theme=dark",
}


def test_every_step_of_every_lesson(offline):
    offline.open("page=lessons")
    panel = offline.page.get_by_role("complementary", name="Lesson")
    for lesson in catalogue(None).values():
        offline.press(f"Start: {lesson.title}")
        for number, step in enumerate(lesson.steps, 1):
            offline.sees(f"{lesson.title} · {number} of {len(lesson.steps)}")
            offline.press("Show the answer")
            expect(panel.locator(".answer")).to_be_visible(timeout=PATIENCE)
            expect(panel).to_have_attribute("aria-busy", "false", timeout=PATIENCE)
            quoted = panel.locator(".answer b").all_inner_texts()
            assert len(quoted) == step.answer.html.count("{{") and "none" not in quoted, panel.inner_text()
            offline.until(f"location.search.includes('page={step.answer.settings['page']}')")
            offline.page.keyboard.press("Enter")  # the main button keeps the focus
        expect(panel).to_be_hidden(timeout=PATIENCE)
        offline.page.get_by_role("tab", name="Lessons").click()


def test_a_link_restores_every_page(offline):
    assert set(LINKS) == set(PAGES)
    for page, query in LINKS.items():
        offline.open(f"page={page}&{query}")
        assert offline.page.get_by_role("tab", selected=True).first.inner_text() == PAGES[page].title
        assert set(parse_qsl(query)) <= set(parse_qsl(offline.page.url.partition("?")[2]))
        assert offline.headline() and not offline.page.locator(".problem").locator("visible=true").count()
        if page == "spectrum":
            offline.until("model('plane').x_range.start == -1 && model('plane cursor').data.x[0] == 0.5")


def test_pages_fit_a_phone_and_open_at_their_top(offline):
    offline.page.set_viewport_size({"width": 390, "height": 700})
    offline.open("page=spectral-type&source=torus&count=2000")
    stage = offline.page.locator("main")
    assert stage.evaluate("(stage) => stage.scrollWidth <= stage.clientWidth")
    stage.evaluate("(stage) => stage.scrollTo(0, 200)")
    offline.tab("Limits")
    assert stage.evaluate("(stage) => stage.scrollTop") == 0
    frame = "Bokeh.index.find_one(model('trap')).frame.bbox"
    offline.until(f"Math.abs({frame}.width - {frame}.height) < 2")  # the unit circle is round


@pytest.fixture
def shared(browser, tmp_path):
    (tmp_path / "short.md").write_text("# Short\n## Only\n```settings\npage = lessons\n```\nHello.")
    with serving((*KOOPSCOPE, "rotation", "--share", "--lessons", str(tmp_path))) as (link, logged):
        yield link
        assert "Traceback" not in logged()


def test_a_shared_server_keeps_visitors_apart_and_strangers_out(shared, browser):
    address = shared.partition("?")[0]
    first, second, stranger = (Visitor(browser, address) for _ in range(3))
    assert stranger.page.goto(address).status == 403 and "Koopscope" not in stranger.page.content()
    sockets = []
    first.page.route_web_socket("**/ws", lambda socket: sockets.append((socket, socket.connect_to_server())))
    for visitor in (first, second):
        visitor.page.goto(shared)
        visitor.sees("20 of 20 eigenvalues are verified")
    first.press("Pin")
    first.sees("Unpin")
    first.nudge("Size N", -2)
    first.sees("10 of 10 eigenvalues are verified")
    pinned = first.page.get_by_role("complementary", name="Pinned result")
    assert "20 of 20" in pinned.inner_text() and pinned.get_by_role("img").first.evaluate("(one) => one.naturalWidth")
    assert "20 of 20" in second.headline() and "size=10" not in second.page.url

    first.press("Link")
    link = first.page.get_by_role("textbox", name="Link to this view").input_value()
    assert shared.partition("?")[2] in link and "size=10" in link and "key=" not in first.page.url

    first.until("location.search.includes('size=10')")
    with first.page.expect_navigation():
        for end in sockets[0]:
            end.close()
    first.sees("10 of 10 eigenvalues are verified")
    assert first.complaints == second.complaints == []
