"""Tables of plain text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar

import param

from koopscope_dashboard.parts.base import Part


class Sheet(Part):
    """The first cell names each row. With an `action`, each row ends in a button that reports its number."""

    header = param.List()
    rows = param.List()
    action = param.String()

    _drawn_by = "sheet"
    _layout: ClassVar[dict[str, Any]] = {"sizing_mode": "stretch_width"}

    def __init__(self, action: str = "", on_action: Callable[[int], object] | None = None, **layout: Any) -> None:
        super().__init__(action=action, **layout)
        self._on_action = on_action

    def fill(self, rows: Iterable[Sequence[str]], header: Sequence[str] = ()) -> None:
        self.param.update(rows=[list(row) for row in rows], header=list(header))

    def _handle_msg(self, row: Any) -> None:
        if self._on_action and row in range(len(self.rows)):
            self._on_action(row)


class Table(Sheet):
    """Columns of numbers, a page at a time. With `on_pick`, a click on a row reports its number."""

    tips = param.List()
    page_rows = param.Integer(7)
    is_pickable = param.Boolean(False)
    selected = param.Integer(None, doc="The marked row, whose page is shown.")

    _drawn_by = "table"

    def __init__(self, on_pick: Callable[[int], object] | None = None, **values: Any) -> None:
        super().__init__(on_action=on_pick, is_pickable=on_pick is not None, **values)

    def show(self, columns: Mapping[str, Iterable[str]], tips: Mapping[str, str] | None = None) -> None:  # type: ignore[override]
        """`tips` explains some of the columns, by name."""
        self.tips = [(tips or {}).get(name, "") for name in columns]
        self.fill(zip(*columns.values(), strict=True), list(columns))
