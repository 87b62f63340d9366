"""What `analyse` and `forecast` share: their options, and a progress bar."""

import sys
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

import koopscope as ks
from koopscope import storage
from koopscope_dashboard.commands.arguments import Arguments, Flag
from koopscope_dashboard.recipes import Source


@Parameter(name="*")
@dataclass(frozen=True)
class Common:
    variable: str | None = None
    """This variable alone; in a file, several may be separated by commas."""
    count: Annotated[int | None, Parameter(validator=validators.Number(gte=1))] = None
    """Snapshot pairs; by default 20,000 of a system, or all of a record."""
    seed: int = 0
    """Seed for sampling a system."""
    json: Flag = False
    """Print one JSON object, in place of the table."""
    out: Annotated[list[Path], Parameter(negative="", show_default=False)] = field(default_factory=list)
    """Also write results (.nc), a table (.csv), a report (.html), a script (.py) or, of eigenvalues, a figure
    (.svg, .png, .pdf)."""
    overwrite: Flag = False
    """Replace the files of --out if they exist."""

    def source(self, words: tuple[str, ...], arguments: Arguments) -> Source:
        """The files to write are checked first, so that no work is lost to a name that is taken."""
        for path in self.out:
            storage.require_free(path, self.overwrite)
        return arguments.source(words, self.variable, self.count, self.seed)


def progress_bar() -> AbstractContextManager:
    return ks.progress.shown() if sys.stderr.isatty() else nullcontext()
