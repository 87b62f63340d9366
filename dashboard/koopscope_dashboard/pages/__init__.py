"""The pages. A new one is one module here and one line in `PAGES`; it is imported when first shown."""

import pkgutil
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from koopscope_dashboard.pages.base import Page


class Entry(NamedTuple):
    title: str
    address: str

    @property
    def kind(self) -> type["Page"]:
        return pkgutil.resolve_name(f"{__name__}.{self.address}")

    def __call__(self, store: Any) -> "Page":
        return self.kind(store)


PAGES = {
    "spectrum": Entry("Spectrum", "spectrum:SpectrumPage"),
    "modes": Entry("Modes", "modes:ModesPage"),
    "forecast": Entry("Forecast", "forecast:ForecastPage"),
    "spectral-type": Entry("Spectral type", "spectral_type:SpectralTypePage"),
    "stability": Entry("Stability", "stability:StabilityPage"),
    "limits": Entry("Limits", "limits:LimitsPage"),
    "your-data": Entry("Your data", "your_data:YourDataPage"),
    "lessons": Entry("Lessons", "lessons:LessonsPage"),
}
