"""The pencil projected on a few vectors. Its h is an upper bound on the full one, everywhere."""

import numpy as np

from koopscope.estimation.basis import times
from koopscope.pseudospectrum.matrices import Matrices, assemble, hermitian_parts

# What unit vectors add beyond a subspace is worth having down to about this length.
SHORTEST = 1e-3


class Subspace:
    """An orthonormal basis Q that can grow. `parts` are the Hermitian parts of Q*AQ and Q*LQ."""

    def __init__(self, matrices: Matrices) -> None:
        self.matrices = matrices
        # Vectors are rows, so that growing copies whole blocks of memory.
        self._rows = self._conjugates = self._a_rows = self._l_rows = np.empty((0, matrices.size), complex)
        self._a = self._ell = np.empty((0, 0), complex)
        self.parts = hermitian_parts(self._a, self._ell)

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def is_whole(self) -> bool:
        return len(self) == self.matrices.size

    def lift(self, coordinates: np.ndarray) -> np.ndarray:
        return self._rows.T @ coordinates

    def outside(self, vectors: np.ndarray) -> np.ndarray:
        """(I − QQ*) `vectors`."""
        return vectors - self.lift(self._conjugates @ vectors)

    def extend(self, vectors: np.ndarray, shortest: float = SHORTEST) -> int:
        """Add the principal directions of `vectors` that stick out by `shortest` or more; say how many."""
        # The second pass restores the orthogonality that the first loses to cancellation.
        for least in (shortest, 0.5):
            vectors = self.outside(vectors)
            squares, directions = np.linalg.eigh(vectors.conj().T @ vectors)
            kept = squares > max(least**2, 1e-14 * squares.max(initial=0))
            vectors = vectors @ (directions[:, kept] / np.sqrt(squares[kept]))
        old = len(self)
        self._rows = np.vstack([self._rows, vectors.T])
        self._conjugates = np.vstack([self._conjugates, vectors.T.conj()])
        self._a_rows = np.vstack([self._a_rows, times(self.matrices.a, vectors).T])
        self._l_rows = np.vstack([self._l_rows, times(self.matrices.ell, vectors).T])
        self._a = self._bordered(self._a, self._a_rows)
        self._ell = self._bordered(self._ell, self._l_rows)
        self.parts = hermitian_parts(self._a, self._ell)
        return len(self) - old

    def lowest(self, z: complex, count: int) -> tuple[float, np.ndarray]:
        """The bound on h(z)², and the `count` lowest Ritz vectors at full length."""
        squares, coordinates = np.linalg.eigh(assemble(self.parts, z))
        return float(squares[0]), self.lift(coordinates[:, :count])

    def residuals(self, points: np.ndarray, coordinates: np.ndarray, dtype: np.dtype) -> np.ndarray:
        """What lies outside the subspace of H(z)v, for each point and column of `coordinates`, good to `dtype`."""
        along, against = coordinates * points, coordinates * points.conj()
        backward = self.matrices.adjoint_times(self.lift(along), dtype)
        inside = self._ell @ coordinates - self._a @ against - self._a.conj().T @ along
        return self._l_rows.T @ coordinates - self._a_rows.T @ against - backward - self.lift(inside)

    def _bordered(self, projection: np.ndarray, images: np.ndarray) -> np.ndarray:
        """Q*MQ from the rows of MQ and the `projection` on the basis before it grew."""
        old = len(projection)
        grown = np.empty((len(self), len(self)), complex)
        grown[:old, :old] = projection
        grown[:old, old:] = self._conjugates[:old] @ images[old:].T
        grown[old:] = self._conjugates[old:] @ images.T
        return grown
