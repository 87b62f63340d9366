"""The pencil projected on a few vectors. Its h is an upper bound on the full one, everywhere."""

import numpy as np

from koopscope.estimation.basis import times
from koopscope.pseudospectrum.matrices import Matrices, hermitian_parts, lowest_dense

# What unit vectors add beyond a subspace is worth having down to about this length.
SHORTEST = 1e-3


class Subspace:
    """An orthonormal basis Q that can grow. `parts` are the Hermitian parts of Q*AQ and Q*LQ."""

    def __init__(self, matrices: Matrices) -> None:
        self.matrices = matrices
        # For each vector q of the basis, the rows q, Aq and Lq; and then room to grow.
        self._rows = self._room = np.empty((0, 3, matrices.size), complex)
        self._a = self._ell = np.empty((0, 0), complex)
        self.parts = hermitian_parts(self._a, self._ell)

    def __len__(self) -> int:
        return len(self._rows)

    def lift(self, coordinates: np.ndarray) -> np.ndarray:
        return self._rows[:, 0].T @ coordinates

    def outside(self, vectors: np.ndarray) -> np.ndarray:
        """(I − QQ*) `vectors`."""
        return vectors - self.lift((self._rows[:, 0] @ vectors.conj()).conj()) if len(self) else vectors

    def extend(self, vectors: np.ndarray, shortest: float = SHORTEST) -> int:
        """Add the principal directions of `vectors` that stick out by `shortest` or more; say how many."""
        # The second pass restores the orthogonality that the first loses to cancellation.
        for least in (shortest, 0.5):
            vectors = self.outside(vectors)
            squares, directions = np.linalg.eigh(vectors.conj().T @ vectors)
            kept = squares > max(least**2, 1e-14 * squares.max(initial=0))
            vectors = vectors @ (directions[:, kept] / np.sqrt(squares[kept]))
        old, size = len(self), len(self) + vectors.shape[1]
        if size > len(self._room):
            self._room = np.empty((2 * size, 3, self.matrices.size), complex)
            self._room[:old] = self._rows
        self._rows = rows = self._room[:size]
        rows[old:, 0] = vectors.T
        rows[old:, 1] = times(self.matrices.a, vectors).T
        rows[old:, 2] = times(self.matrices.ell, vectors).T
        conjugates = vectors.conj()
        a, ell = np.empty((2, size, size), complex)
        a[:old, :old], a[old:] = self._a, (rows[:, 1] @ conjugates).T
        a[:old, old:] = (rows[:old, 0] @ rows[old:, 1].conj().T).conj()
        ell[:old, :old], ell[old:] = self._ell, (rows[:, 2] @ conjugates).T
        ell[:old, old:] = ell[old:, :old].conj().T
        self._a, self._ell, self.parts = a, ell, hermitian_parts(a, ell)
        return size - old

    def lowest(self, z: complex) -> tuple[float, np.ndarray]:
        """The bound on h(z)², and a block of the lowest Ritz vectors at full length."""
        square, coordinates = lowest_dense(self.parts, z)
        return square, self.lift(coordinates[:, : self.matrices.block])

    def residuals(self, points: np.ndarray, coordinates: np.ndarray, dtype: np.dtype) -> np.ndarray:
        """What lies outside the subspace of H(z)v, for each point and column of `coordinates`, good to `dtype`."""
        along, against = coordinates * points, coordinates * points.conj()
        inside = self._ell @ coordinates - self._a @ against - self._a.conj().T @ along
        weights = np.stack([-inside, -against, coordinates], axis=1).reshape(-1, len(points))
        forward = self._rows.reshape(len(weights), -1).T @ weights
        return forward - self.matrices.adjoint_times(self.lift(along), dtype)
