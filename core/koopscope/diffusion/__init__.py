"""Diffusion maps: an orthonormal basis of smooth functions, learned from a cloud of points.

    basis = ks.diffusion.fit(points, size=100)   # (N, d): states, or windows of a series
    basis.eigenvalues             # (size,) of a symmetric Markov kernel: 1 = λ₀ ≥ λ₁ ≥ … > 0
    basis.eigenvectors            # (N, size), with φ₀ = 1 and ΦᵀΦ / N = I
    basis.laplacian_eigenvalues   # (size,) −log λ: 0 = η₀ ≤ η₁ ≤ …, right up to one common factor
    basis(new_points)             # (n, size), the Nyström extension; at the points it gives the eigenvectors

Distances are Euclidean, so scale the variables first. Fewer than `size` functions come back where the points
cannot support more.
"""

from koopscope.diffusion.basis import DiffusionBasis, fit

__all__ = ["DiffusionBasis", "fit"]
