"""Maps (s, θ) → (s, θ + turn(s)), which turn each circle of a family by its own angle.

They preserve area, and K multiplies a function u(s)·exp(ijθ) by exp(ij·turn(s)). So the dictionary of cells in s
times waves in θ makes G and L the identity, and A diagonal.
"""

import numpy as np

WAVENUMBERS = np.arange(-3, 4)
SNAPSHOTS_PER_CELL = 16


def midpoints(edges: np.ndarray) -> np.ndarray:
    """Evenly spaced nodes within each cell, shaped (cell, node)."""
    return edges[:-1, None] + np.outer(np.diff(edges), np.arange(0.5, SNAPSHOTS_PER_CELL) / SNAPSHOTS_PER_CELL)


def diagonal(turns: np.ndarray) -> np.ndarray:
    """The entries of A, which are also EDMD's eigenvalues, from the turns at each cell's nodes."""
    return np.exp(1j * WAVENUMBERS[:, None, None] * turns).mean(axis=2).ravel()


def smooth_step(t: np.ndarray) -> np.ndarray:
    """0 up to t = 0, 1 from t = 1, and infinitely smooth."""
    rise, fall = (np.exp(-1 / np.maximum(part, 1e-3)) for part in (t, 1 - t))
    return rise / (rise + fall)
