"""Buttons, alone and in rows."""

from collections.abc import Callable
from typing import Any, NamedTuple

import param

from koopscope_dashboard.parts.base import Part


class Button(Part):
    label = param.String()
    description = param.String(doc="Its tooltip.")
    look = param.String(doc='"main" is filled, and "plain" has no outline.')
    disabled = param.Boolean(False)

    _drawn_by = "button"

    def __init__(self, label: str, press: Callable[[], object], description: str = "", **values: Any) -> None:
        super().__init__(label=label, description=description, **values)
        self.press = press

    def _handle_msg(self, _: Any) -> None:
        self.press()


class Action(NamedTuple):
    label: str
    explanation: str
    act: Callable[[], object]


class Buttons(Part):
    """A row of signs, which give the keyboard what a click on a plot gives the mouse."""

    labels = param.List()

    _drawn_by = "buttons"

    def __init__(self, *actions: Action, **layout: Any) -> None:
        super().__init__(labels=[[action.label, action.explanation] for action in actions], **layout)
        self._actions = actions

    def _handle_msg(self, index: Any) -> None:
        self._actions[index].act()
