"""From a slider's move to the repainted plane, beside a bare Panel page that repaints a ready image."""

import statistics
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from driving import MODEL, Visitor, chromium, serving

# Armed before a key is pressed; resolves with the milliseconds from the key to the paint after new data.
STOPWATCH = f"""([figure, source]) => {{
    window.lap = new Promise((resolve) => {{
        const view = Bokeh.index.find_one({MODEL}(figure))
        const changed = {MODEL}(source).properties.data.change
        let start
        document.addEventListener("keydown", () => (start = performance.now()), {{once: true, capture: true}})
        const painted = () => {{ view.repainted.disconnect(painted); resolve(performance.now() - start) }}
        const arrived = () => {{ changed.disconnect(arrived); view.repainted.connect(painted) }}
        changed.connect(arrived)
    }})
}}"""


def serve_bare_page():
    """The quickest way Panel has: one slider, and a ready 300 × 300 image swapped in a ColumnDataSource."""
    import numpy as np
    import panel as pn
    from bokeh.models import ColumnDataSource
    from bokeh.plotting import figure

    images = np.random.default_rng(0).random((30, 300, 300), np.float32)

    def page():
        source = ColumnDataSource({"image": [images[0]]}, name="plane bands")
        plot = figure(name="plane", frame_width=560, frame_height=560, x_range=(0, 1), y_range=(0, 1))
        plot.image("image", 0, 0, 1, 1, source=source, palette="Viridis256")
        slider = pn.widgets.IntSlider(label="Image", end=len(images) - 1)
        slider.param.watch(lambda event: source.update(data={"image": [images[event.new]]}), "value")
        return pn.Column(slider, plot)

    server = pn.serve(page, port=0, address="127.0.0.1", websocket_origin="*", start=False, show=False, verbose=False)
    server.start()
    print(f"http://127.0.0.1:{server.port}/", flush=True)
    server.io_loop.start()


def lap(visitor, label, step, source="bands"):
    visitor.slider(label).focus()
    visitor.page.wait_for_timeout(500)
    visitor.page.evaluate(STOPWATCH, ["plane", f"plane {source}"])
    visitor.page.keyboard.press("ArrowRight" if step > 0 else "ArrowLeft")
    return visitor.page.evaluate("window.lap")


def from_opening_view(browser, url, label, steps, source="bands"):
    visitor, laps = Visitor(browser, url).open(), []
    for step in steps:
        laps.append(lap(visitor, label, step, source))
        visitor.settle()
    visitor.page.close()
    return laps


def main():
    with chromium() as browser:
        with serving((sys.executable, __file__)) as (url, _):
            visitor = Visitor(browser, url)
            visitor.page.goto(url)
            bare = statistics.median(lap(visitor, "", 1) for _ in range(15))
            visitor.page.close()
        print(f"bare Panel page: {bare:.0f} ms")
        with serving() as (url, _):
            for label, source in (("Size N", "bands"), ("Snapshots M", "bands"), ("Tolerance", "tolerance")):
                laps = [time for step in (1, -1) for time in from_opening_view(browser, url, label, [step] * 3, source)]
                middle = statistics.median(laps)
                print(f"{label}: median {middle:.0f} ms, {middle / bare:.1f}× bare; slowest {max(laps) / bare:.1f}×")


if __name__ == "__main__":
    serve_bare_page() if "--port" in sys.argv else main()
