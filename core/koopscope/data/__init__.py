"""Snapshots, and the preparation that turns labelled input into them."""

from koopscope.data.about import About
from koopscope.data.layout import Layout
from koopscope.data.snapshots import Snapshots

__all__ = ["About", "Layout", "Snapshots"]
