"""Where files are dropped. The browser sends their bytes and names, and never a path."""

from collections.abc import Callable
from typing import Any

import param

from koopscope_dashboard.hosting.desks import LARGEST_DROP, MOST_FILES, Desk
from koopscope_dashboard.parts.base import Part
from koopscope_dashboard.recipes import Files


class DropZone(Part):
    address = param.String()
    hint = param.String(f"Several files make one record. Up to {LARGEST_DROP // 2**30} GiB in {MOST_FILES:,} files.")
    large = param.Boolean(True)

    _drawn_by = "drop"

    def __init__(self, desk: Desk, on_files: Callable[[Files], None], on_problem: Callable[[str], None]) -> None:
        super().__init__(address=f"desk/{desk.token}", sizing_mode="stretch_width", margin=(6, 0, 10, 0))
        self._desk, self._on_files, self._on_problem = desk, on_files, on_problem

    def _handle_msg(self, message: Any) -> None:
        if (drop := self._desk.drops.get(message.get("drop"))) and not drop.missing:
            self._on_files(drop.files)
        else:
            self._on_problem(str(message.get("problem", "The upload did not arrive whole. Drop the files again.")))
