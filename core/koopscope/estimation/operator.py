"""The EDMD matrix and its eigenpairs, in an orthonormal basis with the constant deflated."""

from dataclasses import dataclass

import numpy as np

from koopscope.estimation.basis import Basis, Observables, Shortcut, times
from koopscope.estimation.unitary import nearest_unitary, unitary_eigenpairs
from koopscope.estimation.whitening import Whitened, mean_of
from koopscope.lazy import lazy
from koopscope.progress import checkpoint


@dataclass(frozen=True, eq=False)
class Operator:
    """With z the whitened functions, z(y) ≈ z(x)·matrix + drift. The drift is zero without a constant.

    `a` and `mean_step` are the least-squares matrix and drift. A measure-preserving operator has instead
    the unitary matrix nearest to `a`, and no drift.
    """

    basis: Basis
    whitened: Whitened
    a: np.ndarray
    mean_step: np.ndarray
    matrix: np.ndarray
    eigenvalues: np.ndarray
    eigenvectors: np.ndarray
    measure_preserving: bool

    @classmethod
    def of(cls, basis: Basis, whitened: Whitened, measure_preserving: bool) -> "Operator":
        _, moments, transform, _ = whitened
        mean_x, mean_y = (mean_of(total, moments, basis.constant) for total in (moments.x, moments.y))
        a = _project(moments.xy / moments.weight - np.outer(mean_x.conj(), mean_y), transform)
        # Real functions of complex data have conjugate eigenvalues, but their modes and energies are not conjugate.
        a = a.astype(np.result_type(a, moments.xc), copy=False)
        checkpoint()
        matrix = nearest_unitary(a) if measure_preserving else a
        eigenpairs = unitary_eigenpairs(matrix) if measure_preserving else np.linalg.eig(a)
        eigenvalues, eigenvectors = (part.astype(complex) for part in eigenpairs)
        return cls(
            basis, whitened, a, (mean_y - mean_x) @ transform, matrix, eigenvalues, eigenvectors, measure_preserving
        )

    @property
    def drift(self) -> np.ndarray:
        return self.mean_step * (not self.measure_preserving)

    @lazy
    def ell(self) -> np.ndarray:
        _, moments, transform, _ = self.whitened
        mean = mean_of(moments.y, moments, self.basis.constant)
        ell = _project(moments.yy / moments.weight - np.outer(mean.conj(), mean), transform)
        return ((ell + ell.conj().T) / 2).astype(self.a.dtype, copy=False)

    @property
    def is_real(self) -> bool:
        return not np.iscomplexobj(self.a)

    @lazy
    def distinct(self) -> tuple[np.ndarray, np.ndarray]:
        """One mode of each conjugate pair, and for every mode its place among those."""
        # LAPACK lists a conjugate pair together, with the upper one first.
        leads = (self.eigenvalues.imag >= 0) | (not self.is_real)
        return np.flatnonzero(leads), np.cumsum(leads) - 1

    def leads_of(self, columns: np.ndarray) -> np.ndarray:
        """Each of these modes, or its conjugate if that is the distinct one. The constant, −1, stays."""
        leads, place = self.distinct
        return np.where(columns < 0, columns, leads[place[columns]])

    @property
    def shortcut(self) -> Shortcut | None:
        """The basis's quick way to moments, where it is well enough conditioned for them to be accurate."""
        return self.basis.shortcut if self.whitened.preconditioner is None else None

    def observables(self, vectors: np.ndarray, constants: np.ndarray | float = 0.0) -> Observables:
        """The functions constant + z·vector."""
        z = self.whitened.functions
        return Observables(z.features, times(z.coefficients, vectors), z.offsets @ vectors + constants)

    @lazy
    def constants(self) -> np.ndarray:
        """The constant part of each eigenfunction. A steady trend, with eigenvalue 1, has none."""
        gaps = self.eigenvalues - 1
        return self.drift @ self.eigenvectors / np.where(np.abs(gaps) > 1e-9, gaps, np.inf)

    def with_constant(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """A, L, the eigenvalues and unit eigenvectors on the whole dictionary, with the constant first."""
        if not self.basis.constant:
            return self.a, self.ell, self.eigenvalues, self.eigenvectors
        top = np.r_[1, self.mean_step]
        a, ell, vectors = (np.pad(part, (1, 0)) for part in (self.a, self.ell, self.eigenvectors))
        a[0], vectors[0] = top, np.r_[1, self.constants]
        ell += np.outer(top.conj(), top)
        return a, ell, np.r_[1, self.eigenvalues], vectors / np.linalg.norm(vectors, axis=0)

    @lazy
    def fitted_residuals(self) -> np.ndarray:
        """In-sample residuals, from the matrices: good to the square root of rounding."""
        leads, place = self.distinct
        vectors = self.eigenvectors[:, leads]
        squares = (vectors.conj() * times(self.ell, vectors)).sum(axis=0).real
        eigenvalues = self.eigenvalues[leads]
        squares -= np.abs(eigenvalues) ** 2
        if self.measure_preserving:  # the eigenvalue is then not its vector's Rayleigh quotient
            quotients = (vectors.conj() * times(self.a, vectors)).sum(axis=0)
            squares += 2 * (1 - (quotients * eigenvalues.conj()).real) + np.abs(self.mean_step @ vectors) ** 2
        return np.sqrt(squares.clip(min=0))[place]

    @lazy
    def energies(self) -> np.ndarray:
        """The share of the state's variance that each mode carries.

        Eigenfunctions are not orthogonal, so two measures disagree: a mode's squared amplitude overstates
        modes that cancel each other, and what an eigenfunction explains alone overstates a weak mode that
        resembles a strong one. The smaller avoids both faults, and is exact for orthogonal modes.
        """
        _, moments, transform, _ = self.whitened
        mean = mean_of(moments.c, moments, self.basis.constant)
        loadings = transform.conj().T @ (moments.xc - np.outer(moments.x.conj(), mean)) / moments.weight
        variance = moments.cc / moments.weight - np.vdot(mean, mean).real
        alone = (np.abs(self.eigenvectors.conj().T @ loadings) ** 2).sum(axis=1)
        energies = np.fmin(alone, (np.abs(self.amplitudes(loadings)) ** 2).sum(axis=1))
        leads, place = self.distinct
        explained = min(np.vdot(loadings, loadings).real, variance)
        energies = energies[leads][place]
        return energies * min(1, explained / max(energies.sum(), 1e-300)) / max(variance, 1e-300)

    def amplitudes(self, coefficients: np.ndarray) -> np.ndarray:
        """Functions z·coefficients, expanded in the eigenfunctions."""
        try:
            return np.linalg.solve(self.eigenvectors, coefficients)
        except np.linalg.LinAlgError:  # a defective matrix has too few eigenvectors
            return np.linalg.lstsq(self.eigenvectors, coefficients)[0]


def _project(matrix: np.ndarray, transform: np.ndarray) -> np.ndarray:
    return transform.conj().T @ (matrix @ transform)
