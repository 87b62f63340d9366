"""HoloViews, set up for Bokeh. It takes half a second to load, so the opening picture does without it."""

import threading
from typing import Any

import holoviews as hv
import holoviews.plotting.bokeh
from holoviews.core.options import StoreOptions

hv.Store.set_current_backend("bokeh")
hv.renderer("bokeh").webgl = False  # slower than a canvas wherever the browser renders in software

_lock, _set_options = threading.RLock(), StoreOptions.set_options


def _set_options_alone(*arguments: Any, **keywords: Any) -> Any:
    """Options are filed under the next free number, so two threads at once could swap their charts' labels."""
    with _lock:
        return _set_options(*arguments, **keywords)


StoreOptions.set_options = staticmethod(_set_options_alone)

__all__ = ["hv"]
