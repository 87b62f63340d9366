"""The Spectrum page: which EDMD eigenvalues can be trusted, and where the spectrum really lies."""

from contextlib import closing
from functools import partial

import numpy as np
import panel as pn
import xarray as xr
from bokeh import events

import koopscope as ks
from koopscope.progress import report
from koopscope.results import summary
from koopscope_dashboard import analyses
from koopscope_dashboard.analyses import Analysis
from koopscope_dashboard.pages.base import Page, columns, stretching
from koopscope_dashboard.pages.spectrum.convergence import Convergence
from koopscope_dashboard.pages.spectrum.inspector import Inspector
from koopscope_dashboard.pages.spectrum.options import SpectrumOptions
from koopscope_dashboard.pages.table import ModeTable
from koopscope_dashboard.parts import Action, stacked
from koopscope_dashboard.plots.drawing import measured
from koopscope_dashboard.plots.plane import Plane
from koopscope_dashboard.plots.window import POINTS, Window
from koopscope_dashboard.recipes import Recipe
from koopscope_dashboard.store import Store
from koopscope_dashboard.work.jobs import Work

PREVIEW_POINTS = 80
SETTLE = 0.2  # seconds after a preview: a slider still moving should not start a full fit
HINT = "Click any point for its eigenfunction; scroll to zoom."
SNAP = 0.0125  # widths of the window within which a click means an eigenvalue: some seven pixels
SCRIPT = """
result = ks.findings.with_plane(
    model.eigenpairs(tolerance),
    model.pseudospectrum(np.linspace({}, {}, {points}), np.linspace({}, {}, {points})),
    model.spectrum(),
    *list(ks.convergence.against_size(model))[-1:],
    *list(ks.convergence.against_count(model))[-1:],
)
"""


class SpectrumPage(Page):
    options_kind = SpectrumOptions
    options: SpectrumOptions

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        zooms = (
            Action("+", "Zoom in on the chosen point", partial(self._magnify, 3)),
            Action("−", "Show the whole plane", partial(self.options.reset, *Window._fields)),
        )
        self.plane, self.table = self.themed(Plane()), ModeTable(self.pick_mode, *zooms)
        self._cursor = 0j
        self.inspector, self.convergence = Inspector(self.new_job(), self.options), Convergence()
        self._fitting, self._zooming = self.new_job(), self.new_job()
        self.analysis: Analysis | None = None
        self._last_good: Analysis | None = None
        self.pairs: xr.Dataset | None = None
        self._field: xr.DataArray | None = None
        self._label: int | None = None
        self.plane.figure.on_event(events.Tap, lambda tap: self.pick_point(complex(tap.x, tap.y)))
        self.plane.figure.on_event(events.RangesUpdate, lambda to: self.zoom(Window(to.x0, to.x1, to.y0, to.y1)))
        self.plane.set_window(self._window)
        self.options.on_change(self._reframe, *Window._fields)
        self.on_change(self._inspect, "re", "im", "snap")
        self.options.reset_with(store, "source")
        pictures = columns(self.plane.view, stretching(self.inspector.view, self.table.view))
        self.view = measured(stacked(self.headline, self.method, pictures, self.convergence.view))

    @property
    def _window(self) -> Window:
        return self.options.window

    def refresh(self) -> None:
        self.pause()
        if self.store.recipe is None:
            return
        self._fitting.start(self._fit(self.store.recipe))

    def rejudge(self) -> None:
        self.plane.show_tolerance(self.store.tolerance)
        if self.analysis is None:
            return
        model, tolerance, is_judged = self.analysis.model, self.store.tolerance, self.analysis.has("judged")
        self.pairs = model.eigenpairs(tolerance, floor=is_judged or not model.data.is_series)
        self.plane.show_eigenvalues(self.pairs)
        self.table.show(model.distinct(self.pairs), self._label)
        words = model.summary(tolerance) if is_judged else summary.headline(self.pairs)
        self.headline.say(words, lead=f"{model.data.about.title}.")

    def result(self) -> xr.Dataset | None:
        analysis = self.analysis
        if analysis is None or self.pairs is None or self._field is None or not analysis.has("spectrum"):
            return None
        curves = [*analysis.last_stage("size"), *analysis.last_stage("count")]
        return ks.findings.with_plane(self.pairs, self._field, analysis.model.spectrum(), *curves)

    def script(self) -> str:
        return SCRIPT.format(*self._window, points=POINTS)

    def zoom(self, window: Window) -> None:
        if not window.is_like(self._window):
            self.options.look_at(window)

    def pick_point(self, z: complex) -> None:
        if self.pairs is not None:
            values = self.pairs["eigenvalue"].values
            nearest = values[np.abs(values - z).argmin()]
            is_near = abs(nearest - z) <= SNAP * (self._window.right - self._window.left)
            self.options.point_at(nearest if is_near else z, is_near)

    def pick_mode(self, label: int) -> None:
        if self.pairs is not None:
            self.options.point_at(self.pairs["eigenvalue"].sel(mode=label).item(), snap=True)

    def _magnify(self, factor: float) -> None:
        z, reach = self._cursor, max((self._window.right - self._window.left) / (2 * factor), 1e-4)
        self.options.look_at(Window(z.real - reach, z.real + reach, z.imag - reach, z.imag + reach))

    def _reframe(self) -> None:
        self.plane.set_window(self._window)
        if self.shown and self.analysis is not None and self.analysis.recipe == self.store.recipe:
            self._zooming.start(self._zoomed(self.analysis))

    def _zoomed(self, analysis: Analysis) -> Work:
        yield 0.1  # the wheel may still be turning
        yield from self._contours(analysis)

    def _fit(self, recipe: Recipe) -> Work:
        if small := analyses.preview(recipe):
            sketch = small.sketch(*self._window.axes(PREVIEW_POINTS))
            pairs = small.eigenpairs(self.store.tolerance, floor=False)
            yield partial(self._show_preview, small, sketch, pairs)
            yield SETTLE
        report("Fitting", 0, 0)
        try:
            analysis = analyses.analyse(recipe)
        except ks.DataError as error:
            if self._last_good is None:
                raise
            yield partial(self.store.activity.param.update, problem=str(error))
            analysis = self._last_good  # the preview has painted over it
        yield from self._present(analysis)

    def _present(self, analysis: Analysis) -> Work:
        """Cheapest first: eigenvalues, contours, the noise floor of a series, bounds, and convergence."""
        model = analysis.model
        awaits_floor = model.data.is_series and not analysis.has("judged")
        analysis.result("table", partial(model.eigenpairs, floor=not awaits_floor))
        yield partial(self._adopt, analysis)
        yield from self._contours(analysis)
        analysis.result("judged", model.summary)
        yield partial(self._adopt, analysis) if awaits_floor else self.rejudge
        report("Bounding the spectrum", 0, 0)
        yield partial(self.plane.show_spectrum, analysis.result("spectrum", model.spectrum))
        yield from self.convergence.fill(analysis)

    def _contours(self, analysis: Analysis) -> Work:
        """Starts again if the visitor zooms meanwhile, having first let go of the window that others may want."""
        report("Sharpening the contours", 0, 0)
        window = None
        while window != self._window:
            window = self._window
            badge = "" if analysis.has(window) else "Sharpening…"
            with closing(analysis.stages(window, partial(analysis.model.sharpen, *window.axes()))) as fields:
                for field in fields:
                    if window != self._window:
                        break
                    yield partial(self._show_field, field, badge)
        yield partial(self.plane.show_badge, "")

    def _show_field(self, field: xr.DataArray, badge: str) -> None:
        self._field = field
        self.plane.show_field(field, badge)

    def _show_preview(self, model: ks.Model, sketch: xr.DataArray, pairs: xr.Dataset) -> None:
        self.analysis = self.pairs = None
        self.plane.show_field(sketch, f"Preview from {model.rank:,} functions and {len(model.data):,} snapshots")
        self.plane.show_eigenvalues(pairs)
        self.plane.show_spectrum(None)

    def _adopt(self, analysis: Analysis) -> None:
        if analysis is not self.analysis:
            self.plane.show_spectrum(None)
            self._label = None
        self.analysis = self._last_good = analysis
        self.rejudge()
        verdicts = ", and verdicts the held-out ones" * (analysis.model.estimate.held_out is not None)
        self.method.say(f"{analysis.model.description}. Contours use the fitted pairs{verdicts}. {HINT}")
        self._inspect()

    def _most_telling(self) -> tuple[complex, int | None]:
        """The main oscillation; or, where there is none, the point of the circle nearest to the strongest candidate."""
        assert self.pairs is not None
        table = self.pairs.to_dataframe()
        turning = table[table["frequency"] > 0]
        for chosen in (turning[turning["harmonic"] == 1], turning[turning["verified"]]):
            if len(chosen):
                return chosen["eigenvalue"].iloc[0], int(chosen.index[0])
        return np.exp(1j * np.angle(turning["eigenvalue"].iloc[0] if len(turning) else 1j)), None

    @pn.io.hold()
    def _inspect(self) -> None:
        if self.analysis is None or self.pairs is None:
            return
        z, label = self._most_telling() if self.options.point is None else (self.options.point, None)
        if self.options.point is not None and self.options.snap:
            nearest = self.pairs.isel(mode=np.abs(self.pairs["eigenvalue"].values - z).argmin())
            z, label = nearest["eigenvalue"].item(), int(nearest["mode"])
        self._label = None if label is None else self.analysis.model.representative(label)
        self._cursor = z
        self.plane.show_cursor(z)
        self.table.select(self._label)
        self.inspector.inspect(self.analysis, z, label)
