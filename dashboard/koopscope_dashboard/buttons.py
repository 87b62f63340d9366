"""A row of small buttons, which give the keyboard what a click on a plot gives the mouse."""

from collections.abc import Callable
from typing import Any, NamedTuple

import param

from koopscope_dashboard.part import Part, script


class Action(NamedTuple):
    label: str
    explanation: str
    act: Callable[[], object]


class Buttons(Part):
    labels = param.List()

    _esm = script("buttons")

    def __init__(self, *actions: Action, **layout: Any) -> None:
        super().__init__(labels=[[action.label, action.explanation] for action in actions], **layout)
        self._actions = actions

    def _handle_msg(self, index: Any) -> None:
        self._actions[index].act()
