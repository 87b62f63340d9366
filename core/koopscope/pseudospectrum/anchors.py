"""The lowest eigenvectors of the full H(z) at one point, an anchor: block Lanczos on (H(z) − σ)⁻¹.

The factorisation is the only step whose cost is cubic in N, and it mostly runs in single precision. Its
vectors need not be exact, since every reported value comes from projecting on them in double precision.
"""

import numpy as np

from koopscope.progress import checkpoint
from koopscope.pseudospectrum import cholesky
from koopscope.pseudospectrum.matrices import Matrices, assemble

BLOCK = 6
COLD_STEPS = 4
# With no estimate of h, the error in h² that single precision may cause, relative to 1 + |z|².
COLD_ERROR = 1e-4
BACK_OFF = 8


def cold_vectors(matrices: Matrices, z: complex) -> np.ndarray:
    """Rough lowest eigenvectors where nothing is known yet. The shift 0 is safe everywhere."""
    real = matrices.is_real and z.imag == 0
    factor = factorise_below(matrices, z, 0.0, 0.0, COLD_ERROR * (1 + abs(z) ** 2), real=real)
    return lowest_vectors(factor, np.empty((matrices.size, 0)), COLD_STEPS)


def factorise_below(
    matrices: Matrices, z: complex, square: float, margin: float, error: float, *, real: bool = False
) -> np.ndarray:
    """The factor of H(z) − σ, for σ = square − margin or as much lower as it takes to be definite.

    It is in single precision if that moves h² by less than `error`, and `real` where H(z) is known to be.
    """
    dtype = np.complex64 if matrices.rounding(np.complex64, z) < min(error, 1) else np.complex128
    lowest = -matrices.rounding(dtype, z)
    shift = max(square - margin, 0) + lowest
    while True:
        checkpoint()
        factor = assemble(matrices.parts(dtype), z, shift)
        if real:
            factor = factor.real.copy()
        if cholesky.factorise(factor):
            return factor
        if not np.isfinite(shift):
            raise FloatingPointError(f"H(z) is not finite at z = {z}.")
        shift = max(square - BACK_OFF * (square - shift), lowest) if shift > lowest else BACK_OFF * shift


def lowest_vectors(factor: np.ndarray, guesses: np.ndarray, steps: int) -> np.ndarray:
    """BLOCK Ritz vectors from `steps` blocks of the Krylov space of up to BLOCK `guesses`."""
    size = len(factor)
    # The noise finds eigenvectors that the guesses miss altogether, as under a symmetry of the system.
    block = np.random.default_rng(0).standard_normal((size, 2 * BLOCK)).view(complex)
    block[:, : guesses.shape[1]] += 10 * np.sqrt(size) * guesses
    block = (block if np.iscomplexobj(factor) else block.real).astype(factor.dtype)
    basis, images = np.empty((2, steps * BLOCK, size), factor.dtype).transpose(0, 2, 1)
    for done in range(0, steps * BLOCK, BLOCK):
        checkpoint()
        known = basis[:, :done]
        adjoint = known.conj().T
        block = np.linalg.qr(block - known @ (adjoint @ block))[0]
        # Where the Krylov space is exhausted, QR invents directions that still overlap the known ones.
        basis[:, done : done + BLOCK] = block = block - known @ (adjoint @ block)
        images[:, done : done + BLOCK] = block = cholesky.solve(factor, block)
    weights = np.linalg.eigh(basis.conj().T @ images)[1][:, ::-1][:, :BLOCK]
    # Combining the images rather than the basis is one more step of inverse iteration, for free.
    vectors = (images @ weights).astype(complex)
    return vectors / np.linalg.norm(vectors, axis=0).clip(min=np.finfo(float).tiny)
