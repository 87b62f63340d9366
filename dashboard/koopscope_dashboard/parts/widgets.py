"""Controls. Each reports the visitor's changes to its `on_change`, and never what it is told to `show`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import param

from koopscope_dashboard.parts.base import Part

OnChange = Callable[[Any], object]


class Widget(Part):
    """Setting `value` does what the visitor would."""

    label = param.String()
    description = param.String(doc="What its ⓘ says.")
    disabled = param.Boolean(False)
    value: Any = param.Parameter()

    __abstract = True

    _layout: ClassVar[dict[str, Any]] = {"sizing_mode": "stretch_width", "margin": (5, 14)}
    _linked_properties = ("value",)
    _debounce = 0  # Panel waits 50 ms for further changes; jobs already drop superseded work

    def __init__(self, label: str, on_change: OnChange, description: str | None = "", **values: Any) -> None:
        super().__init__(label=label, description=description or "", **values)
        self._showing = False
        self.param.watch(lambda event: self._showing or on_change(event.new), "value")

    def show(self, value: Any, **others: Any) -> None:  # type: ignore[override]
        self._showing = True
        try:
            self.param.update(value=value, **others)
        finally:
            self._showing = False


class Switch(Widget):
    _drawn_by = "switch"


class Entry(Widget):
    """A line of text, reported on Enter or on leaving it. With `bounds`, it is a whole number within them."""

    placeholder = param.String()
    bounds = param.List()

    _drawn_by = "entry"


class Slider(Widget):
    start = param.Number(0)
    end = param.Number(1)
    step = param.Number(1)
    reading = param.String(doc="What follows the label, in place of the value.")

    _drawn_by = "slider"


class RangeSlider(Slider):
    """Its value is a list of two numbers."""

    _drawn_by = "range"


class Ladder(Slider):
    """A slider over round values, which makes room for whatever other value it is asked to show. None means all."""

    rungs = param.List()

    def show(self, value: Any, **others: Any) -> None:  # type: ignore[override]
        rungs = {*others.pop("rungs", self.rungs), value}
        super().show(value, rungs=sorted(rungs, key=lambda rung: float("inf") if rung is None else rung), **others)


class Select(Widget):
    options: Any = param.Parameter((), doc="Values by label, or a list of names. A mapping in it makes a group.")

    _drawn_by = "select"

    def _process_param_change(self, changes: dict[str, Any]) -> dict[str, Any]:
        if "options" in changes:
            changes = changes | {"options": _listed(changes["options"])}
        return super()._process_param_change(changes)


class MultiChoice(Select):
    """Its value is a list."""

    _drawn_by = "chips"


class Segments(Select):
    """A few choices, side by side. Only screen readers get its label."""

    _drawn_by = "segments"
    _layout: ClassVar[dict[str, Any]] = {}


class Tabs(Select):
    _drawn_by = "tabs"
    _layout: ClassVar[dict[str, Any]] = {"sizing_mode": "stretch_width"}


def _listed(options: Mapping[str, Any] | Sequence[str], group: str = "") -> list[list[Any]]:
    """[label, value, group] for each. JavaScript would put a mapping's labels in another order if they were numbers."""
    listed: list[list[Any]] = []
    for label, value in options.items() if isinstance(options, Mapping) else zip(options, options, strict=True):
        listed += _listed(value, label) if isinstance(value, Mapping) else [[str(label), value, group]]
    return listed
