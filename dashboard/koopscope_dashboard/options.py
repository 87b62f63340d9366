"""A page's own settings. Declared once, they get widgets, a place in the link, and can be set by a lesson."""

from collections.abc import Callable
from functools import partial

import param

from koopscope_dashboard.controls import control_for
from koopscope_dashboard.parts import wrapping


class Options(param.Parameterized):
    """Use bounded numbers, Booleans, short strings and Selectors, each with a `label` and a one-line `doc`.

    A Selector of numbers becomes a slider over them. Anything else the visitor can change, such as a clicked
    point or an open tab, belongs here too, so that a link restores it.
    """

    def reset(self, *names: str) -> None:
        """Put these options, or all of them, back to their defaults."""
        self.param.update({name: self.param[name].default for name in names or set(self.param) - {"name"}})

    def reset_with(self, owner: param.Parameterized, trigger: str, *names: str) -> None:
        """Reset these options whenever `trigger` changes from one value to another."""

        def react(event: param.parameterized.Event) -> None:
            if event.old not in (None, event.new):
                self.reset(*names)

        owner.param.watch(react, trigger)

    def on_change(self, react: Callable[[], object], *names: str) -> None:
        self.param.watch(lambda *_: react(), list(names))


class OptionsForm:
    """Controls for the named options, in a row that wraps. They follow the options as well as set them."""

    def __init__(self, options: Options, *names: str, width: int = 210) -> None:
        self.options = options
        self.controls = {
            name: control_for(name, options.param[name], partial(setattr, options, name), width=width) for name in names
        }
        self.view = wrapping(*self.controls.values(), align="flex-end")
        options.on_change(self._show, *names)
        self._show()

    def _show(self) -> None:
        for name, control in self.controls.items():
            control.show(getattr(self.options, name))
