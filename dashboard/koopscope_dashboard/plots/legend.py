"""The look of a compact legend."""

from typing import Any

LEGEND: dict[str, Any] = {"padding": 0, "spacing": 10, "glyph_width": 16, "glyph_height": 14}
