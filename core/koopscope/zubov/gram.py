"""K + λI at the kernel's centres, factorised once by LAPACK's banded Cholesky routine."""

import numpy as np

from koopscope import memory
from koopscope.errors import DataError
from koopscope.lapack import blas, lapack
from koopscope.zubov.kernel import Kernel

SMALL_RIDGE = 1e-6
LARGEST_BAND = 10**8  # entries, which is 800 MB


class Gram:
    """K + λI = LLᵀ."""

    def __init__(self, kernel: Kernel, ridge: float) -> None:
        count, band = len(kernel.centres), kernel.band
        if count * band > LARGEST_BAND:
            raise DataError(
                f"{count:,} samples with a kernel this wide need {8e-9 * count * band:.1f} GB, and the limit is "
                f"{8e-9 * LARGEST_BAND:.1f} GB. Use fewer samples or a narrower kernel."
            )
        memory.require(lambda samples: 16.0 * band * samples, count, "samples")
        self._factor = kernel.banded()
        self._factor[:, 0] += ridge
        while not self._factor[:, band].any():
            band -= 1  # on a lattice, the outermost diagonals pair only centres that are too far apart
        self._layout = count, band, self._factor, kernel.band + 1
        if not lapack("pbtrf", self._factor.dtype, b"L", *self._layout):
            raise DataError("The kernel matrix is singular at this ridge. Raise the ridge, or narrow the kernel.")

    def solve(self, values: np.ndarray) -> np.ndarray:
        return self.divide(self.divide(values), transposed=True)

    def divide(self, values: np.ndarray, transposed: bool = False) -> np.ndarray:
        """L⁻¹ or L⁻ᵀ times a vector."""
        result = np.array(values, float)
        blas("tbsv", result.dtype, b"L", b"T" if transposed else b"N", b"N", *self._layout, result, 1)
        return result
