"""The eigenvalue share by the RAGE average, and the test for any eigenvalue at all."""

from functools import partial

import xarray as xr

import koopscope as ks
from koopscope.spectral import wording
from koopscope.spectral.series import Series
from koopscope_dashboard.options import OptionsForm
from koopscope_dashboard.pages.base import columns, stretching
from koopscope_dashboard.pages.sections import Section
from koopscope_dashboard.pages.spectral_type.subject import Host, Subject
from koopscope_dashboard.parts import Fold, Text, stacked
from koopscope_dashboard.plots import eigenvalue_share
from koopscope_dashboard.plots.drawing import room
from koopscope_dashboard.plots.live import LiveChart
from koopscope_dashboard.work.jobs import Work

METHOD = (
    "Continuous spectrum drifts out of the span of any n delays, and eigenfunctions stay. So the share that stays, "
    "averaged over L lags, tends to the eigenvalue share: first as L grows (left), then as n grows (right)."
)
FROM_PAIRS = " From pairs the lags come from a unitary matrix, which has only eigenvalues, so the curves end too high."


class Share(Section[Subject]):
    title = "Eigenvalue share"
    follows = ("stride",)

    def __init__(self, page: Host) -> None:
        super().__init__(page)
        self.caption = Text("caption", margin=(8, 0), min_height=22)
        self.lags, self.delays, self.test = (LiveChart(room(less=400, share=share)) for share in (0.6, 0.6, 0.4))
        self.method, self.answer = Text("small"), Text("caption", margin=(12, 0, 4, 0))
        self.view = stacked(
            self.caption,
            columns(stretching(self.lags.view, basis=560), stretching(self.delays.view)),
            self.method,
            self.answer,
            self.test.view,
            Fold("More settings", OptionsForm(self.options, "stride", width=260).view).view,
        )

    def work(self, subject: Subject) -> Work:
        stride = self.options.stride or None
        averages, test = subject.compute(ks.spectral.rage, stride=stride), subject.compute(ks.spectral.has_eigenvalues)
        script = (
            f"share = {subject.call(ks.spectral.rage, stride=stride)}\n"
            f'result = {subject.call(ks.spectral.has_eigenvalues)}.rename(lag="test_lag").assign(share=share)'
        )
        yield partial(self._show, subject.found, averages, test, script)

    def _show(self, found: "ks.spectral.SpectralType", averages: xr.DataArray, test: xr.Dataset, script: str) -> None:
        self.caption.say(wording.of_averages(averages, found.shares), lead="How much is eigenvalues?")
        self.method.say(METHOD + FROM_PAIRS * (not isinstance(found.signal, Series)))
        self.answer.say(wording.of_test(test, found.shares), lead="Is there any eigenvalue but 1?")
        self.lags.replace(eigenvalue_share.against_lag(averages))
        self.delays.replace(eigenvalue_share.against_delays(averages, found.shares["lines"]))
        self.test.replace(eigenvalue_share.decision(test))
        self.result, self.script = test.rename(lag="test_lag").assign(share=averages), script
