"""An observable known only on pairs or short trajectories. Its powers come from measure-preserving EDMD."""

import numpy as np

from koopscope.data import Snapshots
from koopscope.dictionaries import Dictionary
from koopscope.lazy import lazy
from koopscope.model import Model, fit
from koopscope.spectral.channels import channels_at
from koopscope.spectral.measure import DEFAULT_WIDTHS, Measure, moments_of

GRID = 2**16  # eigenvalues are rounded to this many angles
MOST_ROWS = 20_000
FINEST = 5e-4
SLOWEST = 0.02


class Ensemble:
    """The measure has an atom at each eigenvalue of the unitary matrix, of weight |⟨g, eigenfunction⟩|²."""

    stride = 1
    longest_lag = 2_000

    def __init__(self, data: Snapshots, variable: str | None, dictionary: Dictionary | None) -> None:
        self.data = data
        self.model = fit(data, dictionary, measure_preserving=True)
        self.cells = self.model.rank
        rows = self.model.estimate.fitted.spread(MOST_ROWS)
        ends = np.r_[data.breaks[:-1][:MOST_ROWS], data.breaks[1:][:MOST_ROWS] - 1]
        values, observed = channels_at(data, variable, np.r_[rows, ends])
        self.first, self.last = np.split(values[len(rows) :], 2)  # of each trajectory
        root = np.sqrt(np.ones(len(rows)) if data.weights is None else data.weights[rows])[:, None]
        values = root * (values[: len(rows)] - np.average(values[: len(rows)], axis=0, weights=root[:, 0] ** 2))
        functions = root * self.model.estimate.operator.whitened.functions(rows)
        adjoint = functions.conj().T
        loadings = np.linalg.lstsq(adjoint @ functions, adjoint @ values, 1e-10)[0]
        held = np.linalg.norm(functions @ loadings) ** 2 / max(np.linalg.norm(values) ** 2, 1e-300)
        self.loadings = loadings / max(np.linalg.norm(loadings), 1e-300)  # g, in the orthonormal basis
        part = f" (the dictionary holds {held:.0%} of the variance)" * bool(held < 0.95)
        self.description = f"The spectrum of {observed}{part}, through {self.model.description}"

    @lazy
    def unconstrained(self) -> Model:
        """Plain EDMD in the same basis, whose eigenpairs are exact wherever the dictionary holds an eigenfunction."""
        return fit(self.data, self.model.dictionary)

    @lazy
    def measure(self) -> Measure:
        operator, data = self.model.estimate.operator, self.data
        atoms = (np.abs(operator.eigenvectors.conj().T @ self.loadings) ** 2).sum(axis=1)
        places = np.rint(np.angle(operator.eigenvalues) * GRID / (2 * np.pi)).astype(int) % GRID
        # An eigenfunction's own measure spreads as far as its residual, so much narrower peaks are not real.
        blur = float(atoms @ operator.fitted_residuals)
        finest, slowest = max(blur / (3 * DEFAULT_WIDTHS), FINEST), float(np.clip(blur, FINEST, SLOWEST))
        return Measure(np.bincount(places, atoms, GRID), finest, slowest, data.dt, data.time_unit, operator.is_real)

    def retained(self, count: int) -> np.ndarray:
        """Nothing is tapered, so every autocorrelation is whole."""
        return np.ones(count)

    def overlaps(self, count: int, stride: int, band: tuple[float, float] | None) -> np.ndarray:
        """⟨Kˡg, K^(j·stride) g⟩ / ‖g‖² for j < `count` and every lag ℓ."""
        measure = self.measure
        moments = (
            measure.moments if band is None else moments_of(measure.weights * measure.within(band, measure.angles))
        )
        lags = np.arange(self.longest_lag + 1) - stride * np.arange(count)[:, None]
        return np.where(lags < 0, moments[np.abs(lags)].conj(), moments[np.abs(lags)])
