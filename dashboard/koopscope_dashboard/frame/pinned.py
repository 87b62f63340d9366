"""A result pinned beside the page, to compare with the next."""

from typing import Any

import param

from koopscope_dashboard.parts import Part


class Pinned(Part):
    """The browser copies the figures as they stand, so a pin costs the server nothing."""

    caption = param.List(doc="The title, the headline, the method and the link.")
    pins = param.Integer(0)

    _drawn_by = "pinned"

    def __init__(self) -> None:
        super().__init__(visible=False, styles={"flex": "1 1 clamp(300px, 38%, 720px)", "min-width": "0"})

    def pin(self, caption: list[str]) -> None:
        self.param.update(caption=caption, pins=self.pins + 1, visible=True, css_classes=["pinning"])

    def _handle_msg(self, _: Any) -> None:
        self.param.update(visible=False, css_classes=[])
