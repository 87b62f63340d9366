"""The tabs of the page. Each computes only while it is open, and says how to get its numbers in Python."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, NamedTuple, Protocol

import panel as pn
import xarray as xr

import koopscope as ks
from koopscope_dashboard import analyses, cache
from koopscope_dashboard.jobs import Job, Work
from koopscope_dashboard.pages.deck import Card
from koopscope_dashboard.pages.spectral_type.options import SpectralOptions
from koopscope_dashboard.recipes import Source
from koopscope_dashboard.store import Store
from koopscope_dashboard.text import Text


class Subject(NamedTuple):
    source: Source
    variable: str | None = None

    @property
    def found(self) -> "ks.spectral.SpectralType":
        return cache.shared(_analyse, self)

    def compute(self, method: Callable[..., Any], /, **settings: Any) -> Any:
        """One of the library's methods on this signal, shared among visitors."""
        return cache.shared(_apply, self, method, tuple(settings.items()))

    def call(self, method: Callable[..., Any], /, **settings: Any) -> str:
        """The same, as a line of Python."""
        data = f"ks.spectral.observe(data, {self.variable!r})" if self.variable else "data"
        arguments = [data, *(f"{name}={value!r}" for name, value in settings.items() if value is not None)]
        return f"ks.spectral.{method.__name__}({', '.join(arguments)})"


def _analyse(subject: Subject) -> "ks.spectral.SpectralType":
    return ks.spectral.analyse(analyses.load(subject.source), subject.variable)


def _apply(subject: Subject, method: Callable[..., Any], settings: tuple[tuple[str, Any], ...]) -> Any:
    return method(subject.found.signal, **dict(settings))


class Host(Protocol):
    store: Store
    options: SpectralOptions
    subject: Subject | None
    shown: bool

    def new_job(self) -> Job: ...


class Section(Card):
    follows: ClassVar[tuple[str, ...]]  # the options that change its picture

    def __init__(self, host: Host) -> None:
        self.host, self.options, self.job = host, host.options, host.new_job()
        self.caption = Text("caption", margin=(6, 0), min_height=22)
        self.result: xr.Dataset | None = None
        self.script = ""
        self._drawn: object = None
        self.options.on_change(lambda: self.refresh() if self.shown and host.shown else None, *self.follows)

    def work(self, subject: Subject) -> Work:
        raise NotImplementedError

    def refresh(self) -> None:
        subject = self.host.subject
        state = subject, *(getattr(self.options, name) for name in self.follows)
        if subject is not None and state != self._drawn:
            self._drawn = None
            self.job.start(self._finishing(subject, state))

    def pause(self) -> None:
        self.job.cancel()

    def _finishing(self, subject: Subject, state: object) -> Work:
        yield from self.work(subject)
        yield partial(setattr, self, "_drawn", state)


def stacked(*parts: pn.viewable.Viewable) -> pn.Column:
    return pn.Column(*parts, sizing_mode="stretch_width", margin=0)
