"""Snapshots: the one form in which every source reaches the mathematics."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd

from koopscope import memory
from koopscope.data import intake
from koopscope.data.about import About
from koopscope.data.gaps import LONGEST_FILLED
from koopscope.data.geometry import Geometry, is_lazy
from koopscope.data.hindsight import Trace
from koopscope.data.layout import Layout
from koopscope.data.scaling import variable_scale
from koopscope.errors import DataError
from koopscope.lazy import lazy

Step = float | str | timedelta | np.timedelta64 | None


@dataclass(frozen=True, eq=False, repr=False)
class Snapshots:
    """Trajectories laid end to end: each row is followed by its image, except the last of a trajectory.

    Build them with `from_series` or `from_pairs`. `len` counts the snapshot pairs.
    """

    geometry: Geometry
    breaks: np.ndarray  # trajectory k is rows breaks[k] to breaks[k + 1]
    layout: Layout
    dt: float = 1.0
    time_unit: str = "step"
    times: np.ndarray | None = None  # each row's time stamp, where the data came with them
    weights: np.ndarray | None = None  # of the pair that starts at each row
    about: About = field(default_factory=About)
    hindsight: tuple[Trace, ...] = ()

    @classmethod
    def from_series(
        cls,
        values: Any,
        dt: Step = None,
        *,
        time_unit: str | None = None,
        weights: Any = None,
        area_weighted: bool = True,
        standardise: bool | None = None,
        about: About | None = None,
        longest_gap: int = LONGEST_FILLED,
        copy: bool = True,
        check_finite: bool = True,
        hindsight: Sequence[Trace] = (),
    ) -> "Snapshots":
        """One series, or a list of them: arrays, DataFrames or DataArrays, with time first.

        `dt` is a number, or a duration such as "6h"; by default the step of the data's own time stamps, or 1.
        `weights` has one entry for each row, and weighs the pair that starts there. Cells of a grid are weighted
        by area. Columns whose spreads differ tenfold are standardised, unless `standardise` says otherwise.
        Missing values are interpolated across `longest_gap` steps. Without `copy`, the snapshots may share the
        memory of `values`. Dask arrays are never loaded whole: they give lazy snapshots. The last two are
        for readers: one that has seen no value missing, and one that has mended rows, numbered end to end.
        """
        prepared = intake.series(values, dt, time_unit, weights, longest_gap, copy, check_finite, hindsight)
        return cls._assemble(prepared, area_weighted, standardise, about)

    @classmethod
    def from_pairs(
        cls,
        x: Any,
        y: Any,
        dt: Step = None,
        weights: Any = None,
        *,
        time_unit: str | None = None,
        area_weighted: bool = True,
        standardise: bool | None = None,
        about: About | None = None,
    ) -> "Snapshots":
        """States `x` and their images `y` one step later, with optional quadrature weights.

        Where one pair starts at the end of the one before, they are recognised as a trajectory.
        """
        return cls._assemble(intake.pairs(x, y, dt, time_unit, weights), area_weighted, standardise, about)

    @classmethod
    def _assemble(
        cls, prepared: intake.Prepared, area_weighted: bool, standardise: bool | None, about: About | None
    ) -> "Snapshots":
        if not isinstance(about, About | None):
            raise DataError(f"about must be a ks.About, such as ks.About('Gauge 7'), not {about!r}.")
        if not all(isinstance(switch, int | np.bool_ | None) for switch in (area_weighted, standardise)):
            raise DataError("area_weighted and standardise must each be True or False.")
        scale, scale_notes = variable_scale(prepared.states, prepared.layout, area_weighted, standardise)
        about = about or About()
        if not is_lazy(prepared.states):
            prepared.states.flags.writeable = False
        return cls(
            Geometry(prepared.states, scale),
            prepared.breaks,
            prepared.layout,
            prepared.dt,
            prepared.time_unit,
            prepared.times,
            prepared.weights,
            replace(about, notes=(*about.notes, *prepared.notes, *scale_notes)),
            prepared.hindsight,
        )

    @property
    def states(self) -> np.ndarray:
        """Every snapshot as a row, in the user's units. Lazy states read the rows that they are asked for."""
        return self.geometry.states

    @property
    def is_lazy(self) -> bool:
        """Whether the values stay on disk or on a cluster, and are read in pieces."""
        return is_lazy(self.states)

    def load(self) -> "Snapshots":
        """The same snapshots in memory. It is a DataError if they do not fit."""
        if not self.is_lazy:
            return self
        geometry = Geometry(np.asarray(self.states), self.geometry.scale)
        return replace(self, geometry=geometry, hindsight=tuple(trace.loaded() for trace in self.hindsight))

    @property
    def x(self) -> np.ndarray:
        return np.delete(self.states, self.breaks[1:] - 1, axis=0)

    @property
    def y(self) -> np.ndarray:
        return np.delete(self.states, self.breaks[:-1], axis=0)

    @property
    def variables(self) -> int:
        return self.states.shape[1]

    @property
    def trajectories(self) -> int:
        return len(self.breaks) - 1

    @property
    def longest(self) -> int:
        """Rows in the longest trajectory."""
        stride = 2**14  # in pieces, so that memory does not grow with the number of trajectories
        pieces = (self.breaks[start : start + stride + 1] for start in range(0, self.trajectories, stride))
        return max(int(np.diff(piece).max()) for piece in pieces)

    @property
    def is_series(self) -> bool:
        """Whether trajectories are long enough to have a power spectrum; otherwise the data is pairs."""
        return self.trajectories == 1 or len(self.states) >= 32 * self.trajectories

    @property
    def timeline(self) -> np.ndarray:
        """Each row's time stamp, or the time since the first row."""
        if self.times is not None:
            return self.times
        memory.require(lambda rows: 16.0 * rows, len(self.states), "time stamps")
        return self.times_at(np.arange(len(self.states)))

    def times_at(self, rows: np.ndarray) -> np.ndarray:
        return rows * self.dt if self.times is None else self.times[rows]

    @lazy
    def unweighted(self) -> "Snapshots":
        """The same data with every variable counted equally, whatever its area or spread."""
        scale = self.geometry.scale
        return self if np.all(scale == 1) else replace(self, geometry=Geometry(self.states, np.ones_like(scale)))

    def __len__(self) -> int:
        return len(self.states) - self.trajectories

    def __repr__(self) -> str:
        return (
            f"<Snapshots: {self.about.title}, {len(self):,} pairs of {self.variables:,} variables, "
            f"dt = {self.dt:g} {self.time_unit}>"
        )

    def head(self, pairs: int) -> "Snapshots":
        """The first `pairs` snapshot pairs."""
        if not (isinstance(pairs, int | np.integer) and pairs > 0):
            raise DataError(f"Choose a whole number of pairs, at least 1, not {pairs!r}.")
        if pairs >= len(self):
            return self
        whole = np.searchsorted(self.breaks - np.arange(len(self.breaks)), pairs)
        return self._stretch(0, pairs + int(whole))

    def since(self, row: int) -> "Snapshots":
        """The snapshots from this row on."""
        if not (isinstance(row, int | np.integer) and 0 <= row < len(self.states) - 1):
            raise DataError(f"The row must be from 0 to {len(self.states) - 2:,}, not {row!r}.")
        return self._stretch(row, len(self.states))

    def variable(self, name: str) -> "Snapshots":
        """One variable of a table, alone."""
        names = [] if self.layout.is_gridded else self.layout.names
        matches = [index for index, known in enumerate(names) if known.casefold() == str(name).casefold()]
        if not matches:
            choice = f"Choose from: {', '.join(names)}." if names else "It is a single field, so leave it out."
            raise DataError(f"{self.about.title} has no variable {name!r}. {choice}")
        column = matches[0]
        return replace(
            self,
            geometry=Geometry(self.states[:, [column]], np.ones(1)),
            layout=Layout.named([names[column]]),
            about=replace(self.about, angles=(0,) * (column in self.about.angles)),
            hindsight=tuple(trace.only([column]) for trace in self.hindsight),
        )

    def halves(self) -> tuple["Snapshots", "Snapshots"]:
        middle = len(self.states) // 2
        return self._stretch(0, middle), self._stretch(middle, len(self.states))

    def between(self, first: int | str, last: int | str) -> "Snapshots":
        """A dated record from the year (or date) `first` to `last`, both included."""
        if self.times is None or self.times.dtype.kind != "M":
            raise DataError("This data has no dates. Use head() to shorten it.")
        try:
            start, end = pd.Period(str(first)).start_time, pd.Period(str(last)).end_time
        except (ValueError, AttributeError) as error:
            raise DataError(f"Give years, or dates like '2012-05', not {first!r} and {last!r}.") from error
        rows = np.flatnonzero((self.times >= start) & (self.times <= end))
        if len(rows) < 2:
            covered = " to ".join(np.datetime_as_string(self.times[[0, -1]], "D"))
            raise DataError(f"There is no data from {first} to {last}. The record covers {covered}.")
        if rows[-1] - rows[0] >= len(rows):
            raise DataError("The series overlap in time. Cut each to its dates before joining them.")
        return self._stretch(rows[0], rows[-1] + 1)

    def _stretch(self, start: int, stop: int) -> "Snapshots":
        if (start, stop) == (0, len(self.states)):
            return self
        rows = slice(start, stop)
        return replace(
            self,
            geometry=self.geometry.part(rows),
            breaks=np.unique(self.breaks.clip(start, stop)) - start,
            times=None if self.times is None else self.times[rows],
            weights=None if self.weights is None else self.weights[rows],
            hindsight=tuple(part for trace in self.hindsight if len((part := trace.within(start, stop)).rows)),
        )


def require_snapshots(data: object, subject: str) -> None:
    if not isinstance(data, Snapshots):
        raise DataError(f"{subject} needs Snapshots, not {type(data).__name__}. Use ks.Snapshots.from_series(values).")
