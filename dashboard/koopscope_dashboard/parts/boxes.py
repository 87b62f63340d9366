"""Ways to put parts together."""

from typing import Any

import panel as pn

from koopscope_dashboard.parts.widgets import Widget

FILLING = {"sizing_mode": "stretch_width", "margin": 0}
OUTLINE = {"border": "1px solid var(--rule)", "border-radius": "6px"}


def stacked(*parts: Any, **layout: Any) -> pn.Column:
    return pn.Column(*parts, **(FILLING | layout))


class _WrappingRow(pn.Row):
    def _compute_sizing_mode(self, children: Any, props: Any) -> dict[str, Any]:
        return {}  # Panel would keep it, and every box around it, as wide as all its parts in one line


def wrapping(*parts: Any, gap: str = "0", align: str = "flex-start", **layout: Any) -> pn.Row:
    """A row that goes on in the next line. Give each part a width, or a `flex` among its styles."""
    return _WrappingRow(*parts, styles={"flex-wrap": "wrap", "gap": gap, "align-items": align}, **(FILLING | layout))


class Disclosure(Widget):
    _drawn_by = "disclosure"


class Fold:
    """Expert controls, out of the way until asked for. Only then are they sent to the browser."""

    def __init__(self, title: str, *parts: Any, margin: Any = (5, 0)) -> None:
        self.contents = stacked(*parts, margin=(0, 0, 6, 0))
        self.heading = Disclosure(title, self.unfold, value=False, margin=0)
        self.view = stacked(self.heading, margin=margin, styles=OUTLINE)

    def unfold(self, is_open: bool = True) -> None:
        self.heading.show(is_open)
        self.contents.visible = is_open
        if is_open and self.contents not in self.view:
            self.view.append(self.contents)
