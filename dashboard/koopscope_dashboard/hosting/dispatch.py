"""A repair to Panel 1.9, which can leave a page one update behind.

A message queued while an earlier one is being written loses its flag when that write ends, and is then not sent
until the next change.
"""

from typing import Any

from panel.io import document

_dispatch = document._dispatch_msgs


async def _dispatch_all(doc: Any) -> None:
    if doc in document._WRITE_MSGS:
        document._WRITE_BLOCK[doc] = True
    await _dispatch(doc)


def repair() -> None:
    document._dispatch_msgs = _dispatch_all
