"""Writing a file whole or not at all, and never over another unasked."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from koopscope.errors import DataError

Place = str | os.PathLike[str]


def require_free(path: Path, overwrite: bool) -> None:
    if not path.parent.is_dir():
        raise DataError(f"The folder {path.parent} does not exist. Create it, or choose another place.")
    if path.is_dir():
        raise DataError(f"{path} is a folder. Name a file.")
    if os.path.lexists(path) and not overwrite:
        raise DataError(f"{path} exists. Choose another name, or replace it with --overwrite (overwrite=True).")


@contextmanager
def writing(place: Place, overwrite: bool = False) -> Iterator[Path]:
    """A draft to write, which takes the file's place only if nothing goes wrong."""
    path = Path(place)
    require_free(path, overwrite)
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".koopscope-") as folder:
            yield (draft := Path(folder) / path.name)
            require_free(path, overwrite)
            draft.replace(path)
    except OSError as error:
        raise DataError(f"{path} cannot be written ({error.strerror}). Choose another place.") from error
