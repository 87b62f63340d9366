"""A real server and a real browser, driven as a visitor would. Shared by the browser tests and the benchmarks."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

PATIENCE = int(os.environ.get("KOOPSCOPE_PATIENCE", 180_000))  # milliseconds; the first run compiles, and CI is slow
KOOPSCOPE = (sys.executable, "-m", "koopscope_dashboard")
MODEL = "Bokeh.documents[0].get_model_by_name"


def chromium_path():
    names = [os.environ.get("KOOPSCOPE_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path())


@contextmanager
def serving(command=KOOPSCOPE, **environment):
    """The dashboard's address, and a function that reads what the server has logged."""
    with tempfile.TemporaryDirectory() as folder, open(f"{folder}/log", "w+") as log:  # noqa: PTH123
        arguments = [*command, "--port", "0", "--no-browser"]
        options = {"stdout": subprocess.PIPE, "stderr": log, "text": True, "cwd": folder}
        with subprocess.Popen(arguments, env=os.environ | environment, **options) as server:
            try:

                def logged():
                    log.seek(0)
                    return log.read()

                address = re.search(r"http\S+", server.stdout.readline())
                assert address, logged()
                yield address.group(), logged
            finally:
                server.terminate()  # not killed, so that it deletes its uploads
                try:
                    server.wait(30)
                finally:
                    server.kill()


class Visitor:
    def __init__(self, browser, url, height=900, width=1440):
        self.url, self.complaints = url, []
        self.page = page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: self.complaints.append(f"{error}\n{error.stack}"))
        page.on("console", lambda entry: entry.type == "error" and self.complaints.append(entry.text))
        local = (url, "data:", "blob:")
        page.on("request", lambda sent: sent.url.startswith(local) or self.complaints.append(sent.url))

    def open(self, query=""):
        self.page.goto(f"{self.url}?{query}")
        assert self.page.locator("main").count(), "the server could not build the page"
        self.settle()
        return self

    def settle(self):
        """Wait until the server has been idle for a moment."""
        status = self.page.locator(".status")
        while True:
            self.page.evaluate("fetch('favicon.ico', {cache: 'no-store'}).then(() => {})")  # it has heard us
            self.page.wait_for_timeout(400)
            expect(status).to_have_text("Ready", timeout=PATIENCE)
            self.page.wait_for_timeout(400)
            if status.inner_text() == "Ready":
                return

    def sees(self, words):
        expect(self.page.get_by_text(words).locator("visible=true").first).to_be_visible(timeout=PATIENCE)

    def until(self, condition):
        """Wait for a JavaScript condition, in which `model(name)` is a Bokeh model."""
        attempt = f"try {{ return {condition} }} catch {{ return false }}"  # the model may not have arrived
        self.page.wait_for_function(f"() => {{ const model = (name) => {MODEL}(name); {attempt} }}")

    def column(self, source, name):
        return self.page.evaluate(f"Array.from({MODEL}({source!r}).data[{name!r}])")

    def headline(self):
        return self.page.locator(".headline").locator("visible=true").inner_text()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=re.compile(f"^{label}")).select_option(label=option)

    def slider(self, label):
        return self.page.get_by_role("slider", name=re.compile(f"^{label}")).first

    def nudge(self, label, steps):
        for _ in range(abs(steps)):
            self.slider(label).press("ArrowRight" if steps > 0 else "ArrowLeft")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).locator("visible=true").first.click()

    def upload(self, *paths):
        self.page.get_by_label("Choose files").set_input_files(paths)

    def download(self, name):
        """Press a button of the Export dialog, and return the file."""
        with self.page.expect_download() as arrival:
            self.press(name)
        return Path(arrival.value.path())

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()
        self.settle()

    def point(self, figure, x, y):
        """Move the pointer to data coordinates on a figure."""
        script = f"""() => {{
            const view = Bokeh.index.find_one({MODEL}({figure!r}))
            view.el.scrollIntoView({{block: "nearest"}})
            const box = view.canvas_view.events_el.getBoundingClientRect()
            return [box.left + view.frame.x_scale.compute({x}), box.top + view.frame.y_scale.compute({y})]
        }}"""
        place = self.page.evaluate(script)
        self.page.mouse.move(*place)
        return place

    def click(self, figure, x, y):
        self.page.mouse.click(*self.point(figure, x, y))
