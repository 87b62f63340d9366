"""The look of a compact legend."""

from typing import Any

# The frame's theme overwrites a legend's own font size in the browser, but not its style sheet.
LEGEND: dict[str, Any] = {
    "stylesheets": [".bk-label { font-size: 12px !important }"],
    "border_line_color": None,
    "background_fill_alpha": 0,
    "padding": 0,
}
