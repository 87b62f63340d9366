"""One tab of the Limits page: its own controls, pictures and words, computed only while it is open."""

from collections.abc import Iterable
from typing import Any, ClassVar, Protocol

import panel as pn
import xarray as xr

from koopscope_dashboard.island import Island
from koopscope_dashboard.jobs import Job, Work
from koopscope_dashboard.options import OptionsForm
from koopscope_dashboard.pages.deck import Card
from koopscope_dashboard.pages.limits.options import LimitsOptions
from koopscope_dashboard.store import Store
from koopscope_dashboard.text import Text

CONTROL_WIDTH = 238


class Host(Protocol):
    store: Store
    options: LimitsOptions
    headline: Text
    method: Text
    shown: bool

    def new_job(self) -> Job: ...


class View(Card):
    names: ClassVar[tuple[str, ...]]  # the options with a control in the sidebar
    other_names: ClassVar[tuple[str, ...]] = ()

    def __init__(self, host: Host) -> None:
        self.host, self.options, self.job = host, host.options, host.new_job()
        self.result: xr.Dataset | None = None
        self.script = ""
        self.form = OptionsForm(self.options, *self.names, width=CONTROL_WIDTH)
        self.controls = pn.Column(self.form.view, sizing_mode="stretch_width", margin=0)
        self.options.on_change(self._changed, *self.names, *self.other_names)

    def work(self) -> Work:
        """Read the options at once, and return the work that draws them."""
        raise NotImplementedError

    def refresh(self) -> None:
        if self.host.shown:
            self.host.store.activity.problem = ""
            self.job.start(self.work())

    def pause(self) -> None:
        self.job.cancel()

    def set_theme(self, dark: bool) -> None:
        """Recolour what the frame's own theme does not reach."""

    def hide_controls(self, names: Iterable[str]) -> None:
        """Of those that do not apply at present; the others are shown."""
        for name, control in self.form.controls.items():
            control.widget.visible = name not in names

    def publish(self, lead: str, headline: str, method: str, result: xr.Dataset, *script: str) -> None:
        self.host.headline.say(headline, lead=lead)
        self.host.method.say(method)
        self.result, self.script = result, "\n".join(script)

    def _changed(self) -> None:
        if self.shown:
            self.refresh()


def framed(figure: Any) -> Island:
    return Island(pn.pane.Bokeh(figure, margin=0))
