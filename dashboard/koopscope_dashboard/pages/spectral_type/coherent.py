"""Coherent functions of a series: from delay-coordinate kernels, and from the compactified generator."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import xarray as xr

import koopscope as ks
from koopscope.results.summary import duration
from koopscope.spectral.embedding import most_delays
from koopscope.spectral.oscillation import oscillates
from koopscope.spectral.series import Series
from koopscope_dashboard.options import OptionsForm
from koopscope_dashboard.pages.base import columns, stretching
from koopscope_dashboard.pages.sections import Section
from koopscope_dashboard.pages.spectral_type.subject import Host, Subject
from koopscope_dashboard.parts import Button, Fold, Text, stacked, wrapping
from koopscope_dashboard.plots import coherent
from koopscope_dashboard.plots.drawing import room
from koopscope_dashboard.plots.live import LiveChart
from koopscope_dashboard.wording import number
from koopscope_dashboard.work.jobs import Work

EXAMPLES = {"torus": "Try the torus rotation", "lorenz": "Try the Lorenz system"}


class RankedFunctions(Section[Subject]):
    """Functions ranked against their frequency, with the chosen one on the attractor and in time."""

    dimension: ClassVar[str]  # of the result, and the option that chooses along it
    measure: ClassVar[tuple[str, str]]  # what is plotted against frequency, and its label
    main: ClassVar[tuple[str, ...]]
    method: ClassVar[str]

    def __init__(self, page: Host) -> None:
        super().__init__(page)
        self.caption = Text("caption", margin=(8, 0), min_height=22)
        self.ranking, self.course, self.attractor = (
            LiveChart(room(less=440, share=share, least=130)) for share in (0.58, 0.42, 1)
        )
        expert = [name for name in self.follows if name not in self.main]
        self._charts = columns(
            stretching(self.ranking.view, self.course.view, basis=520), stretching(self.attractor.view)
        )
        self._body = stacked(
            OptionsForm(self.options, *self.main).view,
            self._charts,
            Text("small", self.method),
            *([Fold("More settings", OptionsForm(self.options, *expert).view).view] if expert else []),
        )
        examples = (Button(label, partial(self._open, key), "Change the source") for key, label in EXAMPLES.items())
        self.view = stacked(self.caption, self._body, wrapping(*examples, gap="8px", margin=(8, 0)))

    def request(self, series: Series) -> tuple[Callable[..., xr.Dataset], dict[str, Any]]:
        raise NotImplementedError

    def words(self, result: xr.Dataset, chosen: xr.Dataset) -> str:
        raise NotImplementedError

    def work(self, subject: Subject) -> Work:
        if not isinstance(series := subject.found.signal, Series):
            yield partial(
                self._decline, "This method follows one long trajectory, and this source has only short ones."
            )
            return
        ks.progress.report("Building the kernel", 0, 0)
        method, settings = self.request(series)
        try:
            result = subject.compute(method, **settings)
        except ks.DataError as error:
            yield partial(self._decline, str(error), settings)
        else:
            yield partial(self._show, result, f"result = {subject.call(method, **settings)}")

    def _open(self, source: str) -> None:
        self.page.store.source_was_picked = True
        self.page.store.open(source)

    def _decline(self, reason: str, settings: object = None) -> None:
        """The last picture would be of another signal. The controls stay where they could be the cure."""
        self.caption.say(reason)
        self._body.visible, self._charts.visible, self.result = settings is not None, False, None

    def _show(self, result: xr.Dataset, script: str) -> None:
        index = min(getattr(self.options, self.dimension), result.sizes[self.dimension]) - 1
        chosen = result.isel({self.dimension: index})
        self._body.visible = self._charts.visible = True
        self.caption.say(self.words(result, chosen))
        self.ranking.show(coherent.ranking(result, *self.measure, index))
        self.course.show(coherent.course(chosen))
        self.attractor.show(coherent.painted(chosen, chosen["function"]))
        self.result, self.script = result, script


def _period(function: xr.Dataset) -> str:
    if not oscillates(function):
        return "is too slow to tell from a trend"
    return f"has a period of {duration(1 / abs(function['frequency'].item()), function.attrs['time_unit'])}"


class Patterns(RankedFunctions):
    title = "Coherent patterns"
    follows = main = ("kernel", "delays", "pattern")
    dimension, measure = "pattern", ("purity", "share of variance")
    method = (
        "Patterns are the leading eigenfunctions of a kernel on delay windows. As the window grows, they pair up "
        "into oscillations of one frequency wherever the system has eigenvalues. SSA finds the frequencies that the "
        "signal carries; NLSA finds their combinations too."
    )

    def request(self, series: Series) -> tuple[Callable[..., xr.Dataset], dict[str, Any]]:
        delays = min(self.options.delays, most_delays(series) // 2)
        return ks.spectral.patterns, {"method": self.options.kernel, "delays": delays}

    def words(self, result: xr.Dataset, chosen: xr.Dataset) -> str:
        about, pure = result.attrs, int(((result["purity"] > 0.9) & oscillates(result)).sum())
        share = f", and keeps {chosen['purity'].item():.0%} there" * bool(oscillates(chosen))
        window = duration(about["delays"] * about["stride"] * about["dt"], about["time_unit"], 2)
        return (
            f"With windows of {window}, {pure or 'none'} of the {result.sizes['pattern']} leading patterns "
            f"{'oscillate' if pure > 1 else 'oscillates'} with over 90% of the variance at one frequency. "
            f"Pattern {chosen['pattern'].item() + 1} {_period(chosen)}{share}."
        )


class Generator(RankedFunctions):
    title = "Generator"
    follows, main = ("mode", "functions", "regularisation"), ("mode",)
    dimension, measure = "mode", ("energy", "Dirichlet energy")
    method = (
        "The generator, smoothed in a diffusion-maps basis, has eigenfunctions whether or not the system does. Those "
        "of least Dirichlet energy are the smoothest and the most coherent: a true one keeps time for ever, while "
        "in chaos its amplitude and phase wander. Residuals are measured on the fitted data."
    )

    def request(self, series: Series) -> tuple[Callable[..., xr.Dataset], dict[str, Any]]:
        size = self.options.functions and max(self.options.functions, 2)
        return ks.spectral.generator, {"size": size or None, "regularisation": self.options.regularisation}

    def words(self, result: xr.Dataset, chosen: xr.Dataset) -> str:
        smoothest = " and ".join(number(value, 4) for value in result["frequency"].values[:2])
        return (
            f"In {result.attrs['size']} basis functions, the smoothest oscillations turn at {smoothest} cycles per "
            f"{result.attrs['time_unit']}. Number {chosen['mode'].item() + 1} {_period(chosen)}; its residual is "
            f"{number(chosen['residual'].item(), 2)}."
        )
