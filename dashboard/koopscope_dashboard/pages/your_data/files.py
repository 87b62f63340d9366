"""Opening files: what was understood from them, a preview, and the controls to correct it."""

from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import xarray as xr

from koopscope_dashboard import links
from koopscope_dashboard.pages.base import columns, stretching
from koopscope_dashboard.pages.deck import Card
from koopscope_dashboard.pages.your_data.corrections import Corrections
from koopscope_dashboard.pages.your_data.saved import SavedResult
from koopscope_dashboard.parts import DropZone, Sheet, Text, stacked
from koopscope_dashboard.plots import preview
from koopscope_dashboard.plots.live import LiveChart
from koopscope_dashboard.recipes import FILE, Files
from koopscope_dashboard.work.jobs import Work

if TYPE_CHECKING:
    from koopscope_dashboard.pages.your_data.page import YourDataPage

WELCOME = "Drop a file, and see which of its periods can be trusted, in its own units. There is nothing to set."
FORMATS = [
    ("Tables", "CSV and other text, with comments, unit rows or no header; Excel; Parquet"),
    ("Arrays", "NetCDF, HDF5, zipped Zarr, MATLAB (with cells and structs), .npy and .npz"),
    ("Sea ice", "OSI SAF, the NOAA/NSIDC climate record, NSIDC NetCDF and binary, GeoTIFF series"),
    ("Results", "A NetCDF file exported from here reopens with its numbers and settings"),
    (
        "Privacy",
        "Files go only to the computer that serves this page, stay yours alone, and are deleted when you leave",
    ),
]
PREVIEW_HEIGHT = 560


class FileCard(Card):
    title = "Files"

    def __init__(self, page: "YourDataPage") -> None:
        self._page, self._store, self._inbox, self._job = page, page.store, page.store.inbox, page.new_job()
        self._previewed: Any = None
        complain = partial(setattr, page.store.activity, "problem")
        self.zone, self.refusal = DropZone(page.store.desk, self.receive, complain), Text("problem")
        self.account, self.saved = Sheet(css_classes=["facts"]), SavedResult(page)
        self.corrections = Corrections(self._inbox.correct, complain)
        self._charts = stretching(basis=440)
        account = stretching(self.zone, self.account, self.corrections.view, basis=440)
        self.view = stacked(self.refusal, columns(account, self._charts), self.saved.view)

    @property
    def is_source(self) -> bool:
        """Whether the files on show are the ones that the other pages analyse."""
        understood = self._inbox.understood
        return self._store.source == FILE and understood is not None and self._store.own[FILE].files == understood[0]

    def receive(self, files: Files) -> None:
        if awaited := self._inbox.awaited:
            links.show(self._store, links.View(awaited | {"file": files.label}))
        else:
            self._inbox.receive(files)

    def pause(self) -> None:
        self._job.cancel()

    def refresh(self) -> None:
        inbox, headline = self._inbox, self._page.headline
        understood: tuple[Any, Any] = inbox.understood or (None, None)
        files, found = understood
        is_saved, is_latest = isinstance(found, xr.Dataset), files == inbox.files
        self.refusal.say(inbox.refusal)
        self.zone.large = found is None
        self.corrections.view.visible = inbox.files is not None and not (is_saved and is_latest)
        if self.corrections.view.visible:
            self.corrections.show(found if is_latest else None, inbox.choices)
        self.saved.view.visible, self.account.visible = is_saved, not is_saved
        self._charts.visible = found is not None and not is_saved
        if is_saved:
            self.saved.show(found, files.label)
        elif found is not None:
            topics = groupby(found.account, key=itemgetter(0))
            self.account.fill((topic, " ".join(words for _, words in entries)) for topic, entries in topics)
            if found is not self._previewed:
                self._job.start(self._draw(found))
        else:
            self.account.fill(FORMATS)
        if inbox.awaited:
            name = inbox.awaited.get("file") or "a file"
            headline.say(
                "Links hold no data. Drop it here, and the view opens.", lead=f"This link was made from {name}."
            )
        elif found is None:
            headline.say(WELCOME, lead="Your data.")
        elif not (is_saved or self.is_source):
            words = "It was read, but cannot be analysed as it stands." if found.data is None else "It has been read."
            headline.say(words, lead=f"{files.label}.")

    def _draw(self, reading: Any) -> Work:
        unit = "step" if reading.data is None else reading.data.time_unit
        yield partial(self._show, reading, [] if reading.values is None else preview.charts(reading.values, unit))

    def _show(self, reading: Any, pictures: list[Any]) -> None:
        self._previewed = reading
        is_field = reading.values is not None and reading.values.ndim > 2
        heights = [340, 170] if is_field else [min(PREVIEW_HEIGHT // max(len(pictures), 1), 320)] * len(pictures)
        charts = [LiveChart(f"{height}px") for height in heights]
        for chart, picture in zip(charts, pictures, strict=True):
            chart.replace(picture)
        self._charts.objects = [chart.view for chart in charts]
