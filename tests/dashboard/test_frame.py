"""The parts, and the page that holds them, without a browser."""

import subprocess
import sys

from bokeh.core.has_props import HasProps
from bokeh.document import Document
from bokeh.model import util

from headless import opened, settle
from koopscope_dashboard.hosting import shortcuts
from koopscope_dashboard.parts import Fold, Ladder, Select, Text

LATE_PARTS = """
import pkgutil, param, koopscope_dashboard.app, koopscope_dashboard.pages as pages
from koopscope_dashboard.parts import Part
early = set(param.descendents(Part))
for module in pkgutil.walk_packages(pages.__path__, "koopscope_dashboard.pages."):
    __import__(module.name)
print(set(param.descendents(Part)) - early)
"""


def test_a_widget_reports_only_the_visitors_changes_and_a_ladder_makes_room():
    heard = []
    ladder = Ladder("Rank", heard.append, rungs=[10, 20, None])
    ladder.show(15)
    ladder.value = None
    assert heard == [None] and ladder.rungs == [10, 15, 20, None]


def test_a_menu_keeps_its_order_and_its_groups():
    menu = Select("Column", print, options={"10": "a", "2": "b", "More": {"1": None}})
    assert menu.get_root(Document()).data.options == [["10", "a", ""], ["2", "b", ""], ["1", None, "More"]]


def test_a_fold_sends_its_contents_only_once_it_is_opened():
    fold = Fold("More", inside := Text("small"))
    assert inside not in fold.view.select()
    fold.heading.value = True
    fold.heading.value = False
    assert inside in fold.view.select() and not fold.contents.visible


def test_no_page_defines_a_part_that_earlier_visitors_would_not_know():
    assert subprocess.check_output([sys.executable, "-c", LATE_PARTS], text=True).strip() == "set()"


def test_the_shortcuts_send_the_document_that_bokeh_would(monkeypatch):
    document = Document()
    for place in opened("count=500&dictionary=radial&size=10").places():
        document.add_root(place.get_root(document))

    def sent():
        return document.to_json(deferred=False), {one for root in document.roots for one in root.references()}

    plain = sent()
    monkeypatch.setattr(util, "visit_immediate_value_references", shortcuts.visit_references)
    monkeypatch.setattr(HasProps, "properties_with_values", shortcuts.values_of)
    assert sent() == plain and len(plain[1]) > 200


def test_stopped_work_starts_again_on_a_page_that_has_no_source():
    app = opened("page=limits")
    with app.store.activity.lock:
        app.page.options.effort = 3
        app.store.activity.interrupt()
    assert app.retry.visible and app.page.headline.lead == "Fooled."
    app.retry.press()
    settle(app.store.activity)
    assert app.page.headline.lead == "Found." and not app.retry.visible
