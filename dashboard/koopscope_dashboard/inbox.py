"""The files that a visitor has brought, and how they are being read."""

from collections.abc import Callable
from functools import partial
from typing import Any

import param
import xarray as xr

import koopscope as ks
from koopscope.progress import report
from koopscope_dashboard import analyses
from koopscope_dashboard.recipes import FILE, Files, Source, Values
from koopscope_dashboard.work.jobs import Activity, Job, Work

Accept = Callable[[Source], None]


class Inbox(param.Parameterized):
    """Only data that can be analysed becomes the source, so a bad file or correction loses nothing."""

    understood: Any = param.Parameter(doc="The last files that could be read, and their Reading or saved result.")
    refusal = param.String(doc="Why the latest files could not be read with the latest choices.")
    asked_for = param.String(doc="The kind of source that the visitor chose before having one.")
    awaited: Any = param.Parameter(doc="The entries of a link whose file is not here.")

    def __init__(self, activity: Activity, accept: Accept) -> None:
        super().__init__()
        self.files: Files | None = None
        self.choices: Values = ()
        self._accept, self._job = accept, Job(activity)
        self._unanswered: Callable[[], Work] | None = None  # the reading that is under way, was stopped or died

    def receive(self, files: Files, choices: Values = (), accept: Accept | None = None) -> None:
        """Read the files and, if they can be analysed, hand them to `accept`; by default, to the store."""
        self.files, self.choices = files, choices
        self._job.activity.problem = ""
        self._unanswered = partial(self._read, files, choices, accept or self._accept)
        self.retry()

    def correct(self, name: str, value: Any) -> None:
        if self.files is not None:
            choices = dict(self.choices) | {name: value}
            kept = ((name, value) for name, value in choices.items() if value != ks.reading.Choices.param[name].default)
            self.receive(self.files, tuple(sorted(kept)))

    def retry(self) -> None:
        if self._unanswered is not None:
            self._job.start(self._unanswered())

    def _read(self, files: Files, choices: Values, accept: Accept) -> Work:
        yield from self._answer(files, choices, accept)
        yield partial(setattr, self, "_unanswered", None)

    def _answer(self, files: Files, choices: Values, accept: Accept) -> Work:
        report("Reading", 0, 0)
        try:
            found = analyses.opened(files, choices)
        except ks.DataError as error:
            yield partial(self._refuse, str(error))
            return
        is_saved = isinstance(found, xr.Dataset)
        if not is_saved and found.values is None and self.understood and self.understood[0] == files:
            yield partial(self._refuse, found.problem)  # a correction that went wrong
            return
        yield partial(self.param.update, understood=(files, found), refusal="" if is_saved else found.problem)
        if not is_saved and found.data is not None:
            yield partial(accept, Source(FILE, choices, files=files))

    def _refuse(self, problem: str) -> None:
        self.refusal = problem
        self.param.trigger("understood")
