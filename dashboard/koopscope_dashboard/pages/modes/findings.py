"""The modes that the page and its sections draw."""

from collections.abc import Callable
from dataclasses import dataclass

import xarray as xr

import koopscope as ks
from koopscope_dashboard.analyses import Analysis, Result, of_model
from koopscope_dashboard.pages.sections import SectionedPage
from koopscope_dashboard.plots.geography import Geography
from koopscope_dashboard.work import cache


@dataclass(frozen=True, eq=False)
class Findings:
    analysis: Analysis
    pairs: xr.Dataset  # grouped, with one mode of each conjugate pair
    geography: Geography | None  # None where the data has one dimension besides time, and no map

    def __eq__(self, other: object) -> bool:
        """A new tolerance that changes no verdict changes nothing in the sections."""
        return isinstance(other, Findings) and (self.analysis, self.trusted) == (other.analysis, other.trusted)

    @property
    def model(self) -> ks.Model:
        return self.analysis.model

    @property
    def tolerance(self) -> float:
        return float(self.pairs.attrs["tolerance"])

    @property
    def trusted(self) -> list[int]:
        """The labels of the mean and the verified modes."""
        pairs = self.pairs
        return pairs["mode"].values[pairs["verified"].values | (pairs["group"].values == "mean")].tolist()

    def leading(self, count: int) -> list[int]:
        """The trusted modes or, where nothing was held out to judge them by, the first `count`."""
        return self.trusted if self.pairs.attrs["held_out_pairs"] else self.pairs["mode"].values[:count].tolist()

    def shared(self, compute: Callable[[ks.Model, float], Result]) -> Result:
        """`compute(model, tolerance)`, once for all visitors."""
        return cache.shared(of_model, self.analysis.recipe, compute, self.tolerance)


Host = SectionedPage[Findings]
