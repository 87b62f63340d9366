"""The files that a path, a folder or a pattern stands for."""

import glob
import os
import re
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from koopscope.errors import DataError
from koopscope.reading.account import Account, listed
from koopscope.reading.limits import MOST_ARRAYS, MOST_FILES, require_room, require_unpacked

STORE_MARKERS = ("zarr.json", ".zgroup", ".zarray")  # a folder with one of these is a single Zarr store
DATE_IN_NAME = re.compile(
    r"(?<!\d)(1[89]\d\d|2[01]\d\d)[-_.]?(0[1-9]|1[0-2])"
    r"(?:[-_.]?(0[1-9]|[12]\d|3[01])(?:[T_-]?([01]\d|2[0-3])(?:[-_:]?([0-5]\d)(?:[-_:]?([0-5]\d))?)?)?)?(?!\d)"
)


class File(NamedTuple):
    path: Path
    size: int
    is_first: bool = True  # only the first of several files is asked for its grid
    among: int = 1  # files that are read together

    @property
    def is_alone(self) -> bool:
        return self.among == 1

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def date(self) -> np.datetime64 | None:
        """The date in its name, to the precision given there."""
        if (found := DATE_IN_NAME.search(self.name)) is None:
            return None
        marks = ("", "-", "-", "T", ":", ":")
        try:
            return np.datetime64("".join(mark + part for mark, part in zip(marks, found.groups(), strict=True) if part))
        except ValueError:
            return None

    def admit(self, size: float, count: int = 0, noun: str = "values") -> None:
        """Raise unless `size` bytes are credible for this file and fit in memory."""
        require_unpacked(size, self.name, self.size)
        require_room(size, count or int(size // 8), noun)

    def require_few(self, arrays: float) -> None:
        if arrays > MOST_ARRAYS:
            raise DataError(f"{self.name} holds more than {MOST_ARRAYS:,} arrays. Save the ones you need on their own.")

    def refuse_link(self) -> DataError:
        return DataError(f"{self.name} refers to other files, which are never followed. Save the data in one file.")


def find(sources: Sequence[str | os.PathLike], suffixes: Collection[str], account: Account) -> list[File]:
    paths = list(dict.fromkeys(path.absolute() for source in sources for path in _expand(source, suffixes, account)))
    if len(paths) > MOST_FILES:
        raise DataError(f"There are {len(paths):,} files, and up to {MOST_FILES:,} are read. Choose fewer.")
    paths.sort(key=_natural_order)
    return [File(path, _size(path), index == 0, len(paths)) for index, path in enumerate(paths)]


def title(files: Sequence[File]) -> str:
    return files[0].name + ("" if len(files) == 1 else f" and {len(files) - 1:,} more")


def _expand(source: str | os.PathLike, suffixes: Collection[str], account: Account) -> list[Path]:
    if "://" in os.fspath(source):
        raise DataError("Only files on this computer are read. Download the data first.")
    path = Path(source).expanduser()
    if path.is_file() or _is_store(path):
        return [path]
    if not path.is_dir():
        matches = map(Path, glob.iglob(str(path), recursive=True))  # noqa: PTH207  (the pattern may be absolute)
        if found := [match for match in matches if match.is_file() or _is_store(match)]:
            return found
        raise DataError(f"There is no file {path.name!r}. Check the name and the folder.")
    inside = [item for item in path.rglob("[!.]*") if item.suffix.lower() in suffixes and item.is_file()]
    if not inside:
        raise DataError(f"The folder {path.name!r} has no file that ends in {', '.join(suffixes)}.")
    sizes: Counter[str] = Counter()
    for item in inside:
        sizes[item.suffix.lower()] += item.stat().st_size
    ((main, _),) = sizes.most_common(1)
    if others := sorted(item.name for item in inside if item.suffix.lower() != main):
        account.say("Left out", f"Files that do not end in {main}: {listed(others, 4)}.")
    return [item for item in inside if item.suffix.lower() == main]


def _is_store(path: Path) -> bool:
    return any((path / marker).is_file() for marker in STORE_MARKERS)


def _size(path: Path) -> int:
    return sum(item.lstat().st_size for item in path.rglob("*")) if path.is_dir() else path.stat().st_size


def _natural_order(path: Path) -> list[str]:
    """So that run2 comes before run10."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), part) for part in (path.name, str(path))]
