"""The signal that the tabs analyse, and how to get their numbers in Python."""

from collections.abc import Callable
from typing import Any, NamedTuple

import koopscope as ks
from koopscope_dashboard import analyses
from koopscope_dashboard.pages.sections import SectionedPage
from koopscope_dashboard.recipes import Source
from koopscope_dashboard.work import cache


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


Host = SectionedPage[Subject]
