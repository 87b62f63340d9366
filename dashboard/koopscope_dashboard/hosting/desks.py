"""Each visitor's private uploads and downloads, deleted once they have left."""

import re
import secrets
import shutil
import tempfile
import time
from functools import cache
from pathlib import Path

import koopscope as ks
from koopscope_dashboard.recipes import Files
from koopscope_dashboard.work import cache as results

LARGEST_DROP = 2**30  # bytes in the files dropped at one time
MOST_FILES = 5_000
KEPT_DROPS, KEPT_DOWNLOADS = 6, 4
SPARE_DISK = 2**30
GRACE = 40  # seconds in which a reload, or a connection that comes back, still finds its files

_UNSAFE = re.compile(r"[\\/:|\x00-\x1f\ud800-\udfff]")


class Drop:
    """Files that were announced, and are on their way or here."""

    def __init__(self, folder: Path, sizes: dict[str, int]) -> None:
        self.folder = folder
        self.paths = [folder / name for name in sizes]
        self.sizes, self.missing = list(sizes.values()), set(range(len(sizes)))

    @property
    def files(self) -> Files:
        return Files(tuple(map(str, sorted(self.paths))), are_uploads=True, by_name_only=True)


class Desk:
    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(24)
        self.drops: dict[str, Drop] = {}
        self.downloads: dict[str, bytes] = {}
        self.visits, self.last_seen = 0, time.monotonic()

    def announce(self, files: list[tuple[str, int]]) -> str:
        """Make room for files of these names and sizes, and return the drop's key."""
        total = sum(size for _, size in files)
        if not 0 < len(files) <= MOST_FILES:
            raise ks.DataError(f"Drop from 1 to {MOST_FILES:,} files at a time, not {len(files):,}.")
        if total > LARGEST_DROP or min(size for _, size in files) < 0:
            raise ks.DataError(
                f"That is {total / 2**20:,.0f} MiB, and an upload can be up to {LARGEST_DROP // 2**20:,} MiB. "
                "Open larger data from the command line, with koopscope FILE."
            )
        sizes = {_safe(name): size for name, size in files}
        if len(sizes) < len(files):
            raise ks.DataError("Two of these files have the same name. Rename one.")
        while len(self.drops) >= KEPT_DROPS or total + self._bytes() > 2 * LARGEST_DROP:
            self._discard(next(iter(self.drops)))
        if shutil.disk_usage(_root().name).free < total + SPARE_DISK:
            raise ks.DataError("The disk of the computer that serves Koopscope is too full for this. Free some space.")
        key = secrets.token_hex(8)
        (folder := Path(_root().name) / key).mkdir()
        self.drops[key] = Drop(folder, sizes)
        return key

    def find(self, label: str) -> Files | None:
        """The latest whole drop with this label."""
        whole = (drop.files for drop in reversed(self.drops.values()) if not drop.missing)
        return next((files for files in whole if files.label == label), None)

    def hand_over(self, content: bytes) -> str:
        """Keep a file for one download, and return its address."""
        key = secrets.token_hex(8)
        self.downloads = dict([*self.downloads.items(), (key, content)][-KEPT_DOWNLOADS:])
        return f"desk/{self.token}/{key}"

    def leave(self) -> None:
        self.visits, self.last_seen = self.visits - 1, time.monotonic()

    def clear(self) -> None:
        for key in list(self.drops):
            self._discard(key)

    def _bytes(self) -> int:
        return sum(sum(drop.sizes) for drop in self.drops.values())

    def _discard(self, key: str) -> None:
        shutil.rmtree(self.drops.pop(key).folder, ignore_errors=True)
        results.forget(key)


DESKS: dict[str, Desk] = {}


def cookie_name(host: str) -> str:
    """Cookies do not tell ports apart, and two servers may run on one machine."""
    return f"koopscope-desk-{host.rpartition(':')[2]}"


def sit_down(token: str | None) -> Desk:
    """The desk that this browser had, if it is still there, or a new one."""
    desk = DESKS.get(token or "") or Desk()
    DESKS[desk.token] = desk
    desk.visits += 1
    return desk


def clear_abandoned() -> None:
    for desk in list(DESKS.values()):
        if not desk.visits and time.monotonic() - desk.last_seen > GRACE:
            DESKS.pop(desk.token).clear()


def _safe(name: str) -> str:
    """The browser's name for a file, with nothing that could make it a path."""
    return _UNSAFE.sub("_", name).encode()[-200:].decode(errors="ignore").lstrip(". ") or "file"


@cache
def _root() -> tempfile.TemporaryDirectory[str]:
    """Readable by this user alone, and removed when the program ends."""
    return tempfile.TemporaryDirectory(prefix="koopscope-uploads-")
