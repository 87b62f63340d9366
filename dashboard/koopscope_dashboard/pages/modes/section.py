"""The sections below the map, each computed only while it is open."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import xarray as xr

import koopscope as ks
from koopscope_dashboard import cache
from koopscope_dashboard.analyses import Analysis, Result, of_model
from koopscope_dashboard.jobs import Job, Work
from koopscope_dashboard.pages.deck import Card
from koopscope_dashboard.pages.modes.options import ModesOptions
from koopscope_dashboard.plots.geography import Geography


class Findings(NamedTuple):
    analysis: Analysis
    pairs: xr.Dataset  # grouped, with one mode of each conjugate pair
    geography: Geography | None  # None where the data has one dimension besides time, and no map

    @property
    def model(self) -> ks.Model:
        return self.analysis.model

    @property
    def tolerance(self) -> float:
        return float(self.pairs.attrs["tolerance"])

    def shared(self, compute: Callable[[ks.Model, float], Result]) -> Result:
        """`compute(model, tolerance)`, once for all visitors."""
        return cache.shared(of_model, self.analysis.recipe, compute, self.tolerance)

    @property
    def trusted(self) -> xr.Dataset:
        """The mean and the verified modes."""
        return self.pairs.isel(mode=self.pairs["verified"].values | (self.pairs["group"].values == "mean"))


class Host(Protocol):
    findings: Findings | None
    options: ModesOptions

    def new_job(self) -> Job: ...


class Section(Card):
    def __init__(self, host: Host) -> None:
        self.host, self.job = host, host.new_job()
        self._drawn: object = None

    def work(self, findings: Findings) -> Work:
        raise NotImplementedError

    def refresh(self) -> None:
        """A new tolerance that changes no verdict changes nothing here."""
        findings = self.host.findings
        if (
            findings is not None
            and findings.geography is not None
            and self._drawn != (state := (findings.analysis, findings.trusted["mode"].values.tolist()))
        ):
            self._drawn = None
            self.job.start(self._finishing(self.work(findings), state))

    def pause(self) -> None:
        self.job.cancel()

    def _finishing(self, work: Work, state: object) -> Work:
        yield from work
        yield lambda: setattr(self, "_drawn", state)
