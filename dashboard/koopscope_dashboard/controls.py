"""Widgets that follow from parameters."""

from collections.abc import Callable, Sequence
from typing import Any

import panel_material_ui as pmui
import param

from koopscope.settings import Settings
from koopscope_dashboard.recipes import exposed

FIT = {"sizing_mode": "stretch_width", "margin": (6, 14)}
SLIDER = FIT | {"size": "small", "tooltips": False, "margin": (2, 14)}
WINDOWS = [1, 2, 3, 4, 6, 9, 12, 18, 24, 30, 36, 48, 60, 72, 100]
RANKS = [10, 20, 50, 100, 150, 200, 300, 500, None]


class Control:
    """A widget that shows a value without reporting it back as the visitor's own change."""

    def __init__(self, widget: Any, on_change: Callable[[Any], object]) -> None:
        self.widget, self._showing = widget, False
        widget._debounce = 0  # Panel waits 50 ms for further changes; jobs already drop superseded work
        widget.param.watch(lambda event: self._showing or on_change(event.new), "value")

    def show(self, value: Any, **options: Any) -> None:
        self._showing = True
        try:
            self.widget.param.update(value=value, **options)
        finally:
            self._showing = False


class Ladder(Control):
    """A slider over round values, which makes room for whatever other value it is asked to show.

    panel-material-ui's DiscreteSlider can mistake a value for an index when moved quickly, and lose the move.
    """

    def __init__(self, label: str, rungs: Sequence[Any], on_change: Callable[[Any], object], doc: str = "") -> None:
        self.label, self.rungs = label, list(rungs)
        slider = pmui.IntSlider(label=label, end=len(rungs) - 1, show_value=False, description=doc, **SLIDER)
        super().__init__(slider, lambda index: on_change(self.rungs[min(index, len(self.rungs) - 1)]))

    def show(self, value: Any, **options: Any) -> None:
        self.rungs = sorted({*self.rungs, value}, key=lambda rung: float("inf") if rung is None else rung)
        label = f"{self.label}: {'all' if value is None else format(value, ',')}"
        super().show(self.rungs.index(value), end=len(self.rungs) - 1, label=label, **options)

    def move_to(self, value: Any) -> None:
        """Change the value as the visitor would."""
        self.widget.value = self.rungs.index(value)


class SettingsForm:
    """One control for each parameter of a system or dictionary, rebuilt when its kind changes."""

    def __init__(self, edit: Callable[..., object], without: tuple[str, ...] = ()) -> None:
        self.view = pmui.Column(sizing_mode="stretch_width")
        self._edit, self._without = edit, without
        self._kind: type | None = None
        self._controls: dict[str, Control] = {}

    def show(self, settings: Settings | None) -> None:
        rebuilt = type(settings) is not self._kind
        if rebuilt:
            parameters = exposed(type(settings)) if settings else {}
            self._controls = {
                name: control_for(name, parameter, lambda value, name=name: self._edit(**{name: value}))  # type: ignore[misc]
                for name, parameter in sorted(parameters.items(), key=lambda item: item[1].precedence or 0)
                if name not in self._without
            }
        for name, control in self._controls.items():
            control.show(getattr(settings, name))
        if rebuilt:
            self._kind, self.view.objects = (type(settings), [control.widget for control in self._controls.values()])


def control_for(name: str, parameter: param.Parameter, on_change: Callable[[Any], object]) -> Control:
    label, doc = str(parameter.label) if len(name) > 1 else name, parameter.doc or ""
    if isinstance(parameter, param.Selector):
        if all(isinstance(option, int | float) for option in parameter.objects):
            return Ladder(label, list(parameter.objects), on_change, doc)
        options = parameter.names or {option.capitalize(): option for option in parameter.objects}
        return Control(pmui.Select(label=label, options=dict(options), description=doc, size="small", **FIT), on_change)
    if isinstance(parameter, param.Boolean):
        return Control(pmui.Switch(label=label, description=doc, size="small", **FIT), on_change)
    if isinstance(parameter, param.String):
        return Control(pmui.TextInput(label=label, description=doc, size="small", **FIT), on_change)
    low, high = parameter.get_soft_bounds()
    if isinstance(parameter, param.Integer):
        if parameter.allow_None or not parameter.bounds or parameter.bounds[1] is None:
            return Ladder(label, RANKS if parameter.allow_None else WINDOWS, on_change, doc)
        return Control(pmui.IntSlider(label=label, start=low, end=high, description=doc, **SLIDER), on_change)
    slider = pmui.FloatSlider(label=label, start=low, end=high, step=parameter.step, description=doc, **SLIDER)
    return Control(slider, lambda value: on_change(round(value, 10)))
