"""Rational smoothing kernels of any order (Colbrook, Horning and Townsend), wrapped round the circle.

The kernel of order m has poles aⱼ = 2j/(m + 1) − 1 + i, and residues αⱼ with Σ αⱼ aⱼᵏ = δₖ₀ for k < m. Smoothing
at width ε multiplies the ℓth moment by φ(ε|ℓ|), where φ(t) = Σ αⱼ exp(i aⱼ t) = 1 + O(tᵐ). Order 1 is Poisson's
kernel; above order 2 the kernel has negative lobes.
"""

import numpy as np

HIGHEST_ORDER = 6
REACH = 45.0  # φ is below rounding from here on


def attenuation(t: np.ndarray, order: int) -> np.ndarray:
    poles = 2 * np.arange(1, order + 1) / (order + 1) - 1 + 1j
    residues = np.linalg.solve(np.vander(poles, increasing=True).T, np.eye(order)[0])
    return (np.exp(1j * np.outer(t, poles)) @ residues).real
