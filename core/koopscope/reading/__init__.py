"""Users' own files and tables, as Snapshots."""

from koopscope.reading import limits
from koopscope.reading.choices import Choices
from koopscope.reading.formats import SUFFIXES
from koopscope.reading.inspection import Reading, inspect, read

__all__ = ["SUFFIXES", "Choices", "Reading", "inspect", "limits", "read"]
