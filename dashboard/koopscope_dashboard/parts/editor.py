"""Where equations are typed."""

from collections.abc import Callable
from typing import Any, ClassVar

import param

from koopscope_dashboard.parts.base import Part


class Editor(Part):
    text = param.String()
    examples = param.Dict(doc="Texts by name.")
    longest = param.Integer(doc="The browser sends at most one character more.")

    _drawn_by = "editor"
    _layout: ClassVar[dict[str, Any]] = {"sizing_mode": "stretch_width"}

    def __init__(self, on_submit: Callable[[str], None], **values: Any) -> None:
        super().__init__(**values)
        self._on_submit = on_submit

    def _handle_msg(self, text: Any) -> None:
        self._on_submit(str(text))
