"""What the person who started the server chose for all its visitors."""

from dataclasses import dataclass
from pathlib import Path

from koopscope_dashboard.recipes import Files


@dataclass(frozen=True)
class Venue:
    opening: tuple[tuple[str, str], ...] = ()  # the view for a link that names none
    files: Files | None = None
    lessons: Path | None = None  # a folder to serve in place of the built-in lessons
    is_shared: bool = False
    secret: str = ""
    names: tuple[str, ...] = ()  # further host names to answer to
    address: str = ""  # for links that others will open; empty where each browser's own is right
