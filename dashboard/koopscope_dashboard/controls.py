"""Widgets that follow from parameters."""

from collections.abc import Callable
from typing import Any

import param

from koopscope.settings import Settings
from koopscope_dashboard.parts import Entry, Ladder, Select, Slider, Switch, Widget, stacked
from koopscope_dashboard.recipes import exposed

WINDOWS = [1, 2, 3, 4, 6, 9, 12, 18, 24, 30, 36, 48, 60, 72, 100]
RANKS = [10, 20, 50, 100, 150, 200, 300, 500, None]


class SettingsForm:
    """One control for each parameter of a system or dictionary, rebuilt when its kind changes."""

    def __init__(self, edit: Callable[..., object], without: tuple[str, ...] = ()) -> None:
        self.view = stacked()
        self._edit, self._without = edit, without
        self._kind: type | None = None
        self._controls: dict[str, Widget] = {}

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
            self._kind, self.view.objects = type(settings), list(self._controls.values())


def control_for(name: str, parameter: param.Parameter, on_change: Callable[[Any], object], **layout: Any) -> Widget:
    def made(kind: type[Widget], react: Callable[[Any], object] = on_change, **values: Any) -> Widget:
        return kind(str(parameter.label) if len(name) > 1 else name, react, parameter.doc, **values, **layout)

    if isinstance(parameter, param.Selector):
        if all(isinstance(option, int | float) for option in parameter.objects):
            return made(Ladder, rungs=list(parameter.objects))
        return made(Select, options=parameter.names or {option.capitalize(): option for option in parameter.objects})
    if isinstance(parameter, param.Boolean):
        return made(Switch)
    if isinstance(parameter, param.String):
        return made(Entry)
    low, high = parameter.get_soft_bounds()
    if not isinstance(parameter, param.Integer):
        step = parameter.step or (high - low) / 100
        return made(Slider, lambda value: on_change(float(value)), start=low, end=high, step=step)
    if parameter.allow_None or not parameter.bounds or parameter.bounds[1] is None:
        return made(Ladder, rungs=RANKS if parameter.allow_None else WINDOWS)
    return made(Slider, start=low, end=high)
