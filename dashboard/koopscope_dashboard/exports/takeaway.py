"""One result, in each form that it can leave in."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import xarray as xr

import koopscope as ks
from koopscope import storage
from koopscope_dashboard.exports import report, script
from koopscope_dashboard.recipes import Recipe, Source

SUFFIXES = (".nc", ".csv", ".html", ".py")


@dataclass(frozen=True)
class Takeaway:
    result: xr.Dataset
    recipe: Recipe | Source | None  # as much as the result depends on
    tolerance: float
    lines: str  # the Python that computes `result` from the source
    link: str
    title: str
    headline: str
    method: str
    about: ks.About | None = None
    figures: Sequence[str] = ()  # SVG; the browser adds its own to the report

    @property
    def script(self) -> str:
        return script.write(self.recipe, self.tolerance, self.lines)

    def table_names(self) -> list[str]:
        return [report.table_name(table) for table in storage.tables(self.result)]

    def write(self, path: Path, overwrite: bool = False, table: int = 0) -> None:
        suffix = path.suffix.lower()
        if suffix == ".csv":
            storage.write_csv(storage.tables(self.result)[table], path, overwrite=overwrite)
        elif suffix in (".html", ".py"):
            with storage.writing(path, overwrite) as draft:
                draft.write_text(self.script if suffix == ".py" else report.write(self), "utf-8")
        else:
            described = {"source": self.title, "summary": self.headline, "method": self.method}
            described |= {"credit": self.about.credit} if self.about else {}
            stored = self.result.assign_attrs(described, settings=self.link, script=self.script)
            ks.save(stored, path, overwrite=overwrite)

    def content(self, suffix: str, table: int = 0) -> bytes:
        if suffix not in SUFFIXES or table not in range(len(self.table_names())):
            raise ks.DataError("This result has no such export.")
        with TemporaryDirectory() as folder:
            self.write(path := Path(folder, f"result{suffix}"), table=table)
            return path.read_bytes()
