"""Words on the page."""

from typing import Any, ClassVar

import param

from koopscope_dashboard.parts.base import Part


class Text(Part):
    """Plain text, in one of the roles of parts.css. It is never parsed as markup, and takes no room when empty."""

    role = param.String()
    lead = param.String(doc="Set in bold, before the words.")
    words = param.String()

    _drawn_by = "text"
    _layout: ClassVar[dict[str, Any]] = {"sizing_mode": "stretch_width"}

    def __init__(self, role: str, words: str = "", **layout: Any) -> None:
        super().__init__(role=role, words=words, **layout)

    def say(self, words: str, lead: str = "") -> None:
        self.param.update(words=words, lead=lead)
