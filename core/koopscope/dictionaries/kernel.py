"""Kernel dictionaries on delay windows."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
import param

from koopscope.data import Snapshots
from koopscope.data.geometry import Geometry
from koopscope.dictionaries.base import Dictionary
from koopscope.dictionaries.window_products import WindowProducts
from koopscope.estimation.basis import Basis, times
from koopscope.estimation.features import Bound
from koopscope.estimation.pairs import Pairs

Pairwise = Callable[[np.ndarray, np.ndarray], np.ndarray]

CENTRES = 600  # beyond this many fitted snapshots, a spread of them serves as centres
DEGREE = 20

# Each takes the squared distance and the inner product, both in units of (width·σ)².
KERNELS: dict[str, Pairwise] = {
    "gaussian": lambda square, inner: np.exp(-square),
    "laplacian": lambda square, inner: np.exp(-np.sqrt(square)),
    "lorentzian": lambda square, inner: 1 / (1 + square),
    "polynomial-exponential": lambda square, inner: (1 + inner.real / DEGREE) ** DEGREE * np.exp(-np.sqrt(square)),
    "linear": lambda square, inner: inner,
}


class Kernel(Dictionary):
    """The leading principal components of a kernel centred on the fitted snapshots.

    Distances are between windows of `delays` snapshots, and σ is the mean norm of the centred windows.
    """

    title = "Kernel"

    size = param.Integer(60)
    kernel: Any = param.Selector(objects=list(KERNELS), doc="The kernel's shape.")
    width = param.Number(0.9, bounds=(0.1, 10), step=0.1, doc="The kernel's width, in units of σ.")
    delays = param.Integer(1, bounds=(1, None), softbounds=(1, 72), doc="Snapshots in each window.")
    constant = param.Boolean(True, precedence=-1, doc="False reproduces the paper, which has no constant.")

    @property
    def window(self) -> int:
        return self.delays

    def with_window(self, window: int) -> Self:
        return self.replace(delays=window)

    def functions(self, data: Snapshots) -> int:
        return min(max(CENTRES, self.size), len(data))

    def bind(self, data: Snapshots, fitted: Pairs) -> Basis:
        centres = fitted.spread(self.functions(data))
        products = WindowProducts(data.geometry, self.delays, centres)
        length_squared, shape = max((self.width * products.mean_norm) ** 2, 1e-300), KERNELS[self.kernel]

        def kernel(first: np.ndarray, second: np.ndarray) -> np.ndarray:
            square, inner = products(first, second)
            return shape(square / length_squared, inner / length_squared)

        def formula(geometry: Geometry, rows: np.ndarray) -> np.ndarray:
            return kernel(products.at(geometry, rows), products.reference) @ components

        variances, directions = np.linalg.eigh(kernel(products.reference, products.reference))
        kept = np.flatnonzero(variances >= 1e-13 * variances[-1])[-self.size :]
        components = directions[:, kept] / np.sqrt(variances[kept].clip(min=1e-300))
        name = self.kernel.capitalize() if self.kernel.endswith("ian") else self.kernel
        return Basis(
            Bound(formula, data.geometry, self.delays),
            len(kept),
            f"{len(kept):,} {name} kernel functions" + f" of {self.delays} delays" * (self.delays > 1),
            constant=self.constant,
            dual_residuals=partial(_dual_residuals, kernel, products),
            extends=products.gram is None,
        )


def _dual_residuals(
    kernel: Pairwise,
    products: WindowProducts,
    geometry: Geometry,
    rows: np.ndarray,
    left: np.ndarray,
    eigenvalues: np.ndarray,
) -> np.ndarray:
    """‖Σ wᵢ(k(yᵢ, ·) − λ̄ k(xᵢ, ·))‖ / ‖Σ wᵢ k(xᵢ, ·)‖, for left eigenvectors w given at `rows`.

    This is the paper's r² = w*Lw / w*w − |λ|². It cannot tell a record from its snapshots shuffled.
    """

    def form(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return (left.conj() * times(kernel(first, second), left)).sum(axis=0)

    x, y = products.at(geometry, rows), products.at(geometry, rows + 1)
    xx, yx, yy = form(x, x).real, form(y, x), form(y, y).real
    squares = (yy - 2 * (eigenvalues.conj() * yx).real) / xx + np.abs(eigenvalues) ** 2
    return np.sqrt(squares.clip(min=0))
