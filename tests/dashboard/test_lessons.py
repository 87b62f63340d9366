import re

import pytest
import xarray as xr

import koopscope as ks
from headless import opened, settle
from koopscope_dashboard.cli import main
from koopscope_dashboard.lessons.catalogue import catalogue
from koopscope_dashboard.lessons.quotes import Quote

LESSON = """# Turning

A summary.

## First

```settings
page = spectrum
source = rotation
count = 300
dictionary = fourier
size = 2
```

Text with $x^2$ and <script>alert(1)</script>, ![far](http://elsewhere.example/a.png).

### Answer

The period is
{{ first period where verified }}.
"""


def folder_with(tmp_path, text):
    (tmp_path / "mine.md").write_text(text, newline="\r\n")
    return tmp_path


def test_there_are_six_lessons_whose_steps_all_ask_and_answer():
    lessons = catalogue(None).values()
    assert len(lessons) == 6 and all(len(lesson.steps) >= 5 and lesson.summary for lesson in lessons)
    assert all("<blockquote>" in step.task.html and step.answer for lesson in lessons for step in lesson.steps)


def test_a_teachers_lesson_sets_the_controls_and_its_answer_follows_them(tmp_path):
    app = opened("lesson=mine/1/answer", lessons=folder_with(tmp_path, LESSON))
    task = app.guide.view.content["task"]
    assert "<math" in task and "<script" not in task and "<img" not in task
    assert app.store.source == "rotation" and "<b>6.28</b>" in app.guide.view.answer
    app.store.edit("system", angle=2.0)
    settle(app.store.activity)
    assert "<b>3.14</b>" in app.guide.view.answer and "lesson=mine%2F1%2Fanswer" in app.tools.address
    again = opened(app.tools.address, lessons=tmp_path)
    assert "<b>3.14</b>" in again.guide.view.answer
    assert "“lesson”" in opened("page=lessons&lesson=mine/9", lessons=tmp_path).link_problem.words


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("# Turning", "Turning", "line 1: A lesson starts with its title"),
        ("size = 2", "size = big", "line 12: size: size must be a whole number"),
        ("count = 300", "colour = 300", "line 10: colour:"),
        ("count = 300", "count 300", "line 10: Write each setting"),
        ("page = spectrum", "page = spectra", "line 8: page: Choose from"),
        ("$x^2$", r"$\frac{x$", "line 15: The formula"),
        ("$x^2$", r"$\lamda$", "line 15: The formula"),
        ("first period", "typical period", "line 20: {{ typical"),
        ("### Answer", "", "line 20: Only an answer"),
    ],
)
def test_a_mistake_is_reported_with_its_line(tmp_path, old, new, words):
    with pytest.raises(ks.DataError, match=re.escape(f"mine.md, {words}")):
        catalogue(folder_with(tmp_path, LESSON.replace(old, new)))


def test_prepare_rehearses_the_lessons_and_names_what_is_not_ready(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("KOOPSCOPE_DATA", "")
    folder = folder_with(tmp_path, LESSON.replace("first period", "first pitch"))
    with pytest.raises(SystemExit):
        main(["prepare", "simulated-arctic", "ecg", "--lessons", str(folder)])
    printed = capsys.readouterr()
    assert [line.split()[0] for line in printed.out.splitlines()] == ["ready", "failed", "failed"]
    assert "mine.md, line 20: This page's result has no pitch" in printed.err and "qtdbsel102" in printed.err


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("count value", "3"),
        ("max value where kind is a", "2"),
        ("sum value where good as percent", "450.0%"),
        ("min value where kind is z", "none"),
        ("level", "0.123"),
    ],
)
def test_quotes(text, words):
    columns = {"value": [0.5, 2, 4, None], "kind": list("aaba"), "good": [True, False, True, True]}
    numbers = xr.Dataset({name: ("row", values) for name, values in columns.items()}, attrs={"level": 0.12345})
    assert Quote.parse(text).words(numbers.assign(value=numbers["value"].astype(float))) == words
