"""A small table of plain text, much lighter than Tabulator."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import param

from koopscope_dashboard.part import Part, script


class Sheet(Part):
    """The first cell names each row. With an `action`, each row ends in a button that reports its number."""

    header = param.List()
    rows = param.List()
    action = param.String()

    _esm = script("sheet")

    def __init__(self, action: str = "", on_action: Callable[[int], object] | None = None, **layout: Any) -> None:
        super().__init__(action=action, **({"sizing_mode": "stretch_width"} | layout))
        self._on_action = on_action

    def fill(self, rows: Iterable[Sequence[str]], header: Sequence[str] = ()) -> None:
        self.param.update(rows=[list(row) for row in rows], header=list(header))

    def _handle_msg(self, row: Any) -> None:
        if self._on_action and row in range(len(self.rows)):
            self._on_action(row)
