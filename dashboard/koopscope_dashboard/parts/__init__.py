"""What pages are made of, besides plots. Each part is a few native elements, drawn by a script in `assets`."""

from koopscope_dashboard.parts.base import ASSETS, Part
from koopscope_dashboard.parts.boxes import Fold, stacked, wrapping
from koopscope_dashboard.parts.buttons import Action, Button, Buttons
from koopscope_dashboard.parts.drop import DropZone
from koopscope_dashboard.parts.editor import Editor
from koopscope_dashboard.parts.sheet import Sheet, Table
from koopscope_dashboard.parts.text import Text
from koopscope_dashboard.parts.widgets import (
    Entry,
    Ladder,
    MultiChoice,
    RangeSlider,
    Segments,
    Select,
    Slider,
    Switch,
    Tabs,
    Widget,
)

__all__ = [
    "ASSETS",
    "Action",
    "Button",
    "Buttons",
    "DropZone",
    "Editor",
    "Entry",
    "Fold",
    "Ladder",
    "MultiChoice",
    "Part",
    "RangeSlider",
    "Segments",
    "Select",
    "Sheet",
    "Slider",
    "Switch",
    "Table",
    "Tabs",
    "Text",
    "Widget",
    "stacked",
    "wrapping",
]
