"""A fitted Koopman model, and everything that can be asked of it."""

from collections.abc import Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import xarray as xr

from koopscope import memory
from koopscope.data import Snapshots
from koopscope.data.appending import appended
from koopscope.data.snapshots import require_snapshots
from koopscope.dictionaries import Dictionary, choose
from koopscope.dictionaries.given import Given
from koopscope.errors import DataError, is_number, require_number
from koopscope.estimation.estimate import Estimate
from koopscope.estimation.holdout import DEFAULT_SHARE
from koopscope.estimation.noise_floor import Floor, noise_floor, unmeasured
from koopscope.lazy import lazy
from koopscope.results import plane, pseudomodes, summary
from koopscope.results.decomposition import Decomposition
from koopscope.results.eigenpairs import DEFAULT_TOLERANCE, Table, judge, tabulate
from koopscope.results.spectrum import ResolventBound, spectral_points

if TYPE_CHECKING:
    from koopscope.pseudospectrum import Pencil

Labels = int | Sequence[int] | np.ndarray | xr.DataArray


def fit(
    data: Snapshots,
    dictionary: Dictionary | None = None,
    *,
    holdout: float = DEFAULT_SHARE,
    measure_preserving: bool = False,
) -> "Model":
    """Fit EDMD, keeping the share `holdout` of the pairs to check it. `model.description` names the dictionary.

    With `measure_preserving` the matrix is held unitary, so every eigenvalue lies on the unit circle. Residuals
    and the pseudospectrum are still those of the data, and show where that assumption is wrong.
    """
    require_snapshots(data, "fit")
    if not isinstance(dictionary, Dictionary | None):
        raise DataError(f"{dictionary!r} is not a dictionary. Try ks.dictionaries.Delays(50), or leave it out.")
    return Model(data, choose(data) if dictionary is None else dictionary.replace(), holdout, measure_preserving)


class Model:
    """Holds the factorisation, so that each question after the fit is cheap. Make one with `fit`."""

    def __init__(
        self,
        data: Snapshots,
        dictionary: Dictionary,
        holdout: float,
        measure_preserving: bool = False,
        estimate: Estimate | None = None,
    ) -> None:
        self.data, self.dictionary, self.holdout = data, dictionary, holdout
        self.measure_preserving = bool(measure_preserving)
        self.estimate = estimate or Estimate.of(data, dictionary, holdout, self.measure_preserving)
        self._spectra: dict[Hashable, xr.Dataset] = {}

    @classmethod
    def from_features(
        cls, psi_x: Any, psi_y: Any, weights: Any = None, holdout: float = 0, *, measure_preserving: bool = False
    ) -> "Model":
        """A model from (M, N) dictionary values, real or complex. Nothing is added to the columns."""
        data = Snapshots.from_pairs(psi_x, psi_y, weights=weights, standardise=False)
        return cls(data, Given(data.variables), holdout, measure_preserving)

    def refit(self, data: Snapshots | None = None, dictionary: Dictionary | None = None) -> "Model":
        """The same kind of fit, of other data or with another dictionary."""
        data = self.data if data is None else data
        return fit(
            data, dictionary or self.dictionary, holdout=self.holdout, measure_preserving=self.measure_preserving
        )

    def update(self, more: Any, *, continues: bool | None = None) -> "Model":
        """A model of this data followed by `more`: Snapshots, or whatever `Snapshots.from_series` takes.

        The functions stay as they were bound, and the sums over the new pairs are added to the old ones. The share
        `holdout` of the new pairs is held out, and checks the model together with the latest 20,000 held out
        before. The noise floor is measured afresh. A field's functions are made of its snapshots, so it is fitted
        anew from its Gram matrix, of which only the new rows are computed.

        `more` carries on the last trajectory if `continues` says so; by default, if its time stamps do, or if it
        starts with the last snapshot. Otherwise no pair spans the join.
        """
        data = appended(self.data, more if isinstance(more, Snapshots) else Snapshots.from_series(more), continues)
        estimate = self.estimate.extended(data, self.dictionary.window, self.holdout)
        return Model(data, self.dictionary, self.holdout, self.measure_preserving, estimate)

    @property
    def matrix(self) -> np.ndarray:
        """The Koopman matrix, in a basis that is orthonormal on the fitted pairs, with the constant first."""
        operator = self.estimate.operator
        if not operator.basis.constant:
            return operator.matrix.copy()
        return np.block([[1, operator.drift], [np.zeros((self.rank, 1)), operator.matrix]])

    @property
    def rank(self) -> int:
        """How many independent directions were kept, not counting the constant."""
        return len(self.estimate.operator.eigenvalues)

    @property
    def description(self) -> str:
        basis, held_out = self.estimate.operator.basis, self.estimate.held_out
        rank = f" (rank {self.rank:,})" * (self.rank < basis.size)
        check = f"checked on {held_out.count:,} others" if held_out else "with none held out"
        method = " by measure-preserving EDMD" * self.measure_preserving
        return f"{basis.description}{rank}, fitted{method} on {self.estimate.fitted.count:,} pairs and {check}"

    def __repr__(self) -> str:
        return f"<Model of {self.data.about.title}: {self.description}>"

    def eigenpairs(self, tolerance: float = DEFAULT_TOLERANCE, *, floor: bool = True) -> xr.Dataset:
        """Every eigenvalue with its residual and verdict: verified first, then by energy.

        The first call measures the noise floor. `floor=False` skips it, and leaves undecided whatever it would decide.
        """
        held_out = self.estimate.held_out
        about = {"dictionary": self.description, "rank": self.rank, "held_out_pairs": held_out.count if held_out else 0}
        level = self._floor if floor else unmeasured(self.estimate)
        return judge(self._table, self.estimate, level, tolerance, **about)

    def distinct(self, pairs: xr.Dataset) -> xr.Dataset:
        """`pairs` with only the upper mode of each conjugate pair, where the data is real."""
        return pairs.isel(mode=(pairs["eigenvalue"].values.imag >= 0) | (not self.estimate.operator.is_real))

    def representative(self, mode: int) -> int:
        """The label under which `distinct` lists this mode or its conjugate."""
        return int(np.argmax(self._table["column"] == self.estimate.operator.leads_of(self.columns(mode))))

    def summary(self, tolerance: float = DEFAULT_TOLERANCE) -> str:
        """The findings in a few plain sentences."""
        return summary.headline(self.eigenpairs(tolerance), self._circle)

    def pseudospectrum(self, re: Any, im: Any) -> xr.DataArray:
        """h(z), the least residual of any function in the dictionary, on the fitted pairs, at z = re + i·im."""
        re, im = plane.checked_axes(re, im)
        return plane.labelled(self.pencil.field(re, im), re, im)

    def sketch(self, re: Any, im: Any) -> xr.DataArray:
        """An instant upper bound on `pseudospectrum`, from EDMD's eigenvectors."""
        re, im = plane.checked_axes(re, im)
        return plane.labelled(self.pencil.sketch(re, im), re, im)

    def sharpen(self, re: Any, im: Any) -> Iterator[xr.DataArray]:
        """Ever closer upper bounds; the last is `pseudospectrum(re, im)`."""
        re, im = plane.checked_axes(re, im)
        return (plane.labelled(field, re, im) for field in self.pencil.sharpen(re, im))

    def spectrum(
        self,
        spacing: float = 0.02,
        *,
        preserves_measure: bool | None = None,
        resolvent_bound: ResolventBound | None = None,
    ) -> xr.Dataset:
        """Points of the spectrum, found on a grid of this `spacing`, each with a bound on its distance from it.

        The bound needs a map that preserves the sampled measure, which built-in sources declare, or a
        `resolvent_bound` from residuals to distances. Without either it is NaN, and only the residual is given.
        """
        require_number("The grid spacing", spacing, 0.002, 0.25)
        steps = int(np.ceil(self.radius / spacing))
        preserves = self.data.about.preserves_measure if preserves_measure is None else preserves_measure
        if (key := (spacing, preserves, resolvent_bound)) not in self._spectra:
            axis = spacing * np.arange(-steps, steps + 1)
            self._spectra[key] = spectral_points(self.estimate, self.pencil, axis, preserves, resolvent_bound)
        return self._spectra[key].copy(deep=True)

    def pseudomode(self, z: complex, samples: int = 20_000) -> xr.Dataset:
        """The most coherent function at any point `z`, with its held-out residual and coherence time."""
        if not (is_number(z, "iufc") and np.isfinite(z)):
            raise DataError(f"z must be a finite complex number, not {z!r}.")
        h, vector = self.pencil.minimise(complex(z))
        return pseudomodes.describe(self.estimate, self.dictionary.window, complex(z), vector, samples).assign(h=h)

    def eigenmode(self, mode: int, samples: int = 20_000) -> xr.Dataset:
        """The same description, of one of EDMD's own eigenfunctions."""
        _, _, eigenvalues, vectors = self._matrices
        index = self.columns(mode)[0] + self.estimate.operator.basis.constant
        return pseudomodes.describe(
            self.estimate, self.dictionary.window, eigenvalues[index], vectors[:, index], samples
        )

    def modes(self, which: Labels | None = None) -> xr.DataArray:
        """Koopman modes on the data's own grid, in its units; by default all, in the order of `eigenpairs()`.

        The trivial mode's map is the mean. A conjugate pair contributes twice the real part of either one.
        """
        labels = self._labels(which)
        memory.require(lambda count: 32.0 * count * self.data.layout.grid.size, len(labels), "maps")
        maps = self.decomposition.on_grid(self.columns(labels))
        return maps.assign_coords(self._mode_coordinates(labels))

    def eigenfunctions(self, which: Labels | None = None) -> xr.DataArray:
        """Eigenfunctions along the record, each with unit standard deviation."""
        labels, decomposition = self._labels(which), self.decomposition
        coordinates = self._mode_coordinates(labels) | {"time": self.data.times_at(decomposition.rows)}
        return xr.DataArray(decomposition.eigenfunctions(self.columns(labels)).T, coordinates, ("mode", "time"))

    @property
    def radius(self) -> float:
        """Half the width of a window that shows the unit circle and every plausible eigenvalue."""
        plausible = self._table["eigenvalue"][self._table["residual"] < 0.5]
        return float(np.clip(1.1 * np.abs(plausible).max(initial=0), 1.3, 4))

    @lazy
    def pencil(self) -> "Pencil":
        """A and L in a basis where G = I, with the constant first."""
        from koopscope.pseudospectrum import Pencil  # numba is slow to import

        # A unitary matrix's eigenpairs are not those of A, so the pencil then finds its own.
        return Pencil(*self._matrices[:2]) if self.measure_preserving else Pencil(*self._matrices)

    @lazy
    def decomposition(self) -> Decomposition:
        return Decomposition(self.estimate, self.dictionary.window)

    def columns(self, labels: Labels) -> np.ndarray:
        """Where the modes with these labels stand in `decomposition`."""
        return self._table["column"][self._labels(labels)]

    def _labels(self, which: Labels | None) -> np.ndarray:
        labels, count = np.atleast_1d(self.eigenpairs()["mode"] if which is None else which), len(self._table["column"])
        if labels.size and (labels.dtype.kind not in "iu" or labels.min() < 0 or labels.max() >= count):
            raise DataError(f"Modes are chosen by their labels in eigenpairs()['mode'], from 0 to {count - 1}.")
        return labels.astype(int)

    def _mode_coordinates(self, labels: np.ndarray) -> dict[str, Any]:
        return {"mode": labels, "eigenvalue": ("mode", self._table["eigenvalue"][labels])}

    @lazy
    def _matrices(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        return self.estimate.operator.with_constant()

    @lazy
    def _table(self) -> Table:
        return tabulate(self.estimate)

    @lazy
    def _floor(self) -> Floor:
        return noise_floor(self.estimate, self.dictionary, self.holdout)

    @lazy
    def _circle(self) -> xr.DataArray:
        return plane.around_circle(self.pencil, self.estimate.operator.is_real)
