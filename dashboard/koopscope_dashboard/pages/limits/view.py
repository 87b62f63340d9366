"""One tab of the Limits page. It has no source but its options, and fills the page's sidebar and headline."""

from collections.abc import Collection
from typing import ClassVar, cast

import panel as pn
import xarray as xr

from koopscope_dashboard.options import OptionsForm
from koopscope_dashboard.pages.limits.options import LimitsOptions
from koopscope_dashboard.pages.sections import Section, SectionedPage
from koopscope_dashboard.parts import stacked

CONTROL_WIDTH = 242

Host = SectionedPage[LimitsOptions]


class View(Section[LimitsOptions]):
    listed: ClassVar[tuple[str, ...]]  # the options with a control in the sidebar

    def __init__(self, page: Host) -> None:
        super().__init__(page)
        self.form = OptionsForm(self.options, *self.listed, width=CONTROL_WIDTH)
        self.controls = stacked(*self.form.controls.values())
        cast(pn.Column, page.controls).append(self.controls)

    def refresh(self) -> None:
        if self.shown:
            self.controls.visible, self.page.store.activity.problem = True, ""
        super().refresh()

    def pause(self) -> None:
        """The next tab takes its place in the sidebar and the headline."""
        super().pause()
        self.controls.visible, self.drawn.key = False, None

    def hide_controls(self, names: Collection[str]) -> None:
        """Of those that do not apply at present; the others are shown."""
        for name, control in self.form.controls.items():
            control.visible = name not in names

    def publish(self, lead: str, headline: str, method: str, result: xr.Dataset, *script: str) -> None:
        self.page.headline.say(headline, lead=lead)
        self.page.method.say(method)
        self.result, self.script = result, "\n".join(script)
