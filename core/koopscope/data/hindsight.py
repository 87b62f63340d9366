"""What was worked out with the help of later rows. Snapshots keep these traces so that a forecast can do without it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from koopscope.data.geometry import is_lazy

HARMONICS = 6  # of a seasonal cycle; for monthly data they span the twelve monthly means exactly


@dataclass(frozen=True, eq=False)
class Trace:
    """Some rows, in order, with a number for each."""

    rows: np.ndarray
    marks: np.ndarray

    def within(self, start: int, stop: int, to: int = 0) -> Self:
        """For the rows from `start` up to `stop`, once the first of those is row `to`."""
        part = slice(*np.searchsorted(self.rows, [start, stop]))
        return replace(self, rows=self.rows[part] + (to - start), marks=self.marks[part])

    def without(self, dropped: np.ndarray) -> Self:
        """Once these sorted rows are taken out."""
        kept = ~np.isin(self.rows, dropped)
        return replace(self, rows=self.rows[kept] - np.searchsorted(dropped, self.rows[kept]), marks=self.marks[kept])

    def only(self, columns: Any) -> Self:
        """Once the variables are cut down to these."""
        return self

    def loaded(self) -> Self:
        return self


@dataclass(frozen=True, eq=False)
class Filled(Trace):
    """Values that were interpolated across a gap. A mark is a row of `source`, whose `columns` are the variables."""

    source: Any  # a bit for each value; or lazy states as they were before the filling, which take no memory
    columns: np.ndarray

    @classmethod
    def of(cls, states: Any, rows: np.ndarray) -> "Filled":
        """For states whose missing values, all in these rows, are about to be filled."""
        columns = np.arange(states.shape[1])
        if is_lazy(states):
            return cls(rows, rows, states, columns)
        return cls(rows, np.arange(len(rows)), np.packbits(~np.isfinite(states[rows]), axis=1), columns)

    def mask(self) -> np.ndarray:
        """(row, variable)."""
        found = self.source[self.marks]
        flags = ~np.isfinite(found) if is_lazy(self.source) else np.unpackbits(found, axis=1).view(bool)
        return flags.take(self.columns, axis=1)

    def only(self, columns: Any) -> Self:
        return replace(self, columns=self.columns[columns])

    def loaded(self) -> Self:
        bits = np.packbits(self.mask(), axis=1)
        return replace(self, marks=np.arange(len(bits)), source=bits, columns=np.arange(len(self.columns)))


class Resampled(Trace):
    """Rows that lie between two samples. A mark counts the steps until the later sample had been taken."""


@dataclass(frozen=True, eq=False)
class Removed(Trace):
    """The rows of one series, from which a least-squares fit was subtracted. A mark is the row's time, in steps."""

    what: str  # "mean", "trend", "season" or "trend-and-season"
    period: float  # of the season, in steps; 0 if there is none
    end: float  # the last mark that the fit saw

    def continues(self, other: "Removed") -> bool:
        is_same_fit = (self.what, self.period, self.end) == (other.what, other.period, other.end)
        return is_same_fit and self.rows[0] == other.rows[-1] + 1 and self.marks[0] > other.marks[-1]

    def fitted(self, values: np.ndarray, at: np.ndarray) -> np.ndarray:
        """What to subtract at the marks `at`, going by the values present in the leading rows."""
        seen = self.marks[: len(values)]
        basis, terms = (self._terms(marks, seen[-1]) for marks in (seen, at))
        kept = basis.shape[1] - (self.what == "season")
        return terms[:, :kept].astype(values.real.dtype) @ _coefficients(basis, values)[:kept].astype(values.dtype)

    def _terms(self, marks: np.ndarray, length: float) -> np.ndarray:
        terms = [np.ones(len(marks))]
        if self.period:
            phases = np.outer(np.arange(1, min(HARMONICS, int(self.period / 2)) + 1), 2 * np.pi / self.period * marks)
            terms += [*np.cos(phases), *np.sin(phases)]
        # The trend is fitted even where it stays, since it would otherwise leak into the cycle as a sawtooth.
        return np.transpose(terms + [marks / length - 0.5] * (self.what != "mean"))


def rejoined(traces: Sequence[Trace]) -> tuple[Trace, ...]:
    """The traces of parts laid end to end. A series that was cut in two after its fit is one again."""
    removals: list[Removed] = []
    for trace in (trace for trace in traces if isinstance(trace, Removed) and len(trace.rows)):
        if removals and trace.continues(removals[-1]):
            last = removals.pop()
            trace = replace(trace, rows=np.r_[last.rows, trace.rows], marks=np.r_[last.marks, trace.marks])
        removals.append(trace)
    return (*(trace for trace in traces if not isinstance(trace, Removed)), *removals)


def _coefficients(basis: np.ndarray, values: np.ndarray) -> np.ndarray:
    present = np.isfinite(values)
    rows = present.any(axis=1)
    whole = present[rows].all(axis=0)
    found = np.zeros((basis.shape[1], values.shape[1]), np.result_type(values, float))
    found[:, whole] = np.linalg.pinv(basis[rows], 1e-8) @ values[np.ix_(rows, whole)]
    for column in np.flatnonzero(~whole & present.any(axis=0)):
        found[:, column] = np.linalg.lstsq(basis[present[:, column]], values[present[:, column], column], 1e-8)[0]
    return found
