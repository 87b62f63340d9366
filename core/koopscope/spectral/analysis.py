"""A signal's spectral type: its lines, what is left, and the name for the two together."""

import numpy as np
import xarray as xr

from koopscope.data import Snapshots
from koopscope.dictionaries import Dictionary
from koopscope.errors import DataError, require_number
from koopscope.parallel import single_threaded_blas
from koopscope.spectral import lines, stationarity, wording
from koopscope.spectral.attractor import on_attractor
from koopscope.spectral.combinations import EXPLAINED, Combinations, combine
from koopscope.spectral.series import Series
from koopscope.spectral.sources import Signal, observe
from koopscope.spectral.waves import sums_against

PURE = 0.95  # the lines' part of the variance that is fast enough to judge
FAINT = 0.01
SPILL = 4 / 3  # a cycle just too slow to be a line spills this far, and is no continuous spectrum
MATCH = 0.25  # bins, between a line and a combination


def analyse(
    data: Snapshots | Signal, variable: str | None = None, dictionary: Dictionary | None = None
) -> "SpectralType":
    """The spectral type of one variable, or by default of all together. Only pairs need a `dictionary`."""
    return SpectralType(observe(data, variable, dictionary))


class SpectralType:
    """`shares` splits the variance into "lines", "continuous" and "slow"; `lines` lists the first, strongest first.

    `unsteadiness` says how the data is plainly not stationary, and is empty otherwise.
    """

    @single_threaded_blas()
    def __init__(self, signal: Signal) -> None:
        self.signal, self.measure = signal, signal.measure
        if isinstance(signal, Series):
            found, rest = lines.in_series(signal)
            slow = _slow_power(rest, SPILL * self.measure.slowest) / signal.rows.size
            continuous = max(np.vdot(rest, rest).real / signal.rows.size - slow, 0)
            self.unsteadiness, tolerance = stationarity.of_series(signal, rest), MATCH * 2 * np.pi / signal.length
        else:
            found, weights = lines.in_ensemble(signal), self.measure.weights
            left = max(1 - sum(line.weight for line in found), 0)
            slow = min(weights[np.abs(self.measure.angles) < self.measure.slowest].sum(), left)
            continuous, self.unsteadiness, tolerance = left - slow, stationarity.of_ensemble(signal), lines.SHARP
        self._found = sorted(found, key=lambda line: -line.weight)
        angles, weights = (np.array([line[part] for line in self._found], float) for part in (0, 1))
        total = weights.sum() + continuous + slow
        parts = {"lines": weights.sum(), "continuous": continuous, "slow": slow}
        self.shares = {name: float(part / total) for name, part in parts.items()}
        combined = combine(angles, weights, tolerance) if found else Combinations(np.zeros(0), np.zeros((0, 0), int), 0)
        frequency = self.measure.frequency(angles)
        self.lines = xr.Dataset(
            {
                "eigenvalue": ("line", np.exp(1j * angles)),
                "frequency": ("line", frequency),
                "period": ("line", 1 / np.abs(frequency)),
                "weight": ("line", weights / total),
                "order": (("line", "basic"), combined.orders),
                "basic_frequency": ("basic", self.measure.frequency(combined.basic)),
            },
            {"line": np.arange(len(found))},
            {
                "dt": signal.data.dt,
                "time_unit": signal.data.time_unit,
                "combined": int(combined.explained >= EXPLAINED),
            },
        )

    @property
    def kind(self) -> str:
        """What the data looks like: "periodic", "quasiperiodic", "mixed", "continuous" or "undecided"."""
        in_lines, continuous = self.shares["lines"], self.shares["continuous"]
        if in_lines <= FAINT * continuous or not self._found:
            return "undecided" if self.unsteadiness or continuous < 0.1 or self._unchecked else "continuous"
        if in_lines < PURE * (in_lines + continuous):
            return "mixed"
        return "periodic" if self.lines.sizes["basic"] == 1 else "quasiperiodic"

    @property
    def _unchecked(self) -> bool:
        return not isinstance(self.signal, Series) and self.signal.model.estimate.held_out is None

    def summary(self) -> str:
        """The findings in a few plain sentences, the doubt about stationarity included."""
        return f"{self.finding} {self.warning}".strip()

    @property
    def finding(self) -> str:
        length = self.signal.length if isinstance(self.signal, Series) else None
        return wording.finding(self.kind, self.shares, self.lines, length)

    @property
    def warning(self) -> str:
        reason = self.unsteadiness
        return reason and f"These methods assume stationary data, and this is not: {reason}."

    def eigenfunction(self, line: int = 0, samples: int = 4_000) -> xr.Dataset:
        """A line's eigenfunction at up to `samples` states. Along a series it is exp(iθt), in phase with the line."""
        if line not in range(len(self._found)):
            raise DataError(f"There is no line {line!r}: {len(self._found)} were found, numbered from 0.")
        angle, _, handle = self._found[line]
        if not isinstance(self.signal, Series):
            return self.signal.unconstrained.eigenmode(int(handle), samples)
        states = self.attractor(samples)
        return states.assign(eigenfunction=np.exp(1j * (angle * states["step"] + handle)), z=np.exp(1j * angle))

    def attractor(self, samples: int = 4_000) -> xr.Dataset:
        """Up to `samples` states from all along a series, in two coordinates."""
        if not isinstance(series := self.signal, Series):
            raise DataError("Pairs trace no attractor. Give a series.")
        require_number("The number of samples", samples, 1, whole=True)
        steps = np.sort(np.random.default_rng(0).permutation(np.arange(series.lag, series.length))[:samples])
        return on_attractor(series, steps).assign_coords(step=("sample", steps))

    def __repr__(self) -> str:
        return f"<SpectralType of {self.signal.data.about.title}: {self.kind}>"


def _slow_power(signals: np.ndarray, slowest: float) -> float:
    """The cosine transform's, below this angle. It has no jump at the record's ends, so a trend stays within it."""
    length = signals.shape[1]
    angles = np.pi / length * np.arange(np.ceil(slowest * length / np.pi - 1e-9))
    rows = signals if np.isrealobj(signals) else np.r_[signals.real, signals.imag]
    terms = (sums_against(rows, angles) * np.exp(0.5j * angles)).real
    return float(np.sum(terms**2 * np.where(angles > 0, 2, 1)) / length)
