"""The learned Zubov-Koopman operator Z, which takes g to the kernel regression of w·(g∘S).

With K = k(X, X), its fixed point 1 − ζ = Σ aⱼ k(·, xⱼ) solves (K + λI − diag(w) k(Y, X)) a = 1 − w.
In the unknowns v = (K + λI)a this is (I − T)v = 1 − w, where T = diag(w) k(Y, X)(K + λI)⁻¹ has Z's eigenvalues.
Source: Tang, arXiv 2608.01018.
"""

import numpy as np
from scipy.sparse.linalg import LinearOperator, gmres

from koopscope.progress import checkpoint
from koopscope.zubov.gram import Gram
from koopscope.zubov.kernel import Kernel
from koopscope.zubov.steps import Steps

MOST_ITERATIONS = 200


class Operator:
    """`width` is in sample spacings. Vectors are in the order of `steps`, which is the kernel's."""

    def __init__(self, steps: Steps, width: float, ridge: float) -> None:
        self.kernel = Kernel(steps.starts, width * steps.spacing)
        self.steps = steps.take(self.kernel.order)
        self.gram = Gram(self.kernel, ridge)
        self.images = self.kernel.matrix(self.steps.ends, self.steps.kept)

    def apply(self, weights: np.ndarray, values: np.ndarray) -> np.ndarray:
        checkpoint()
        return weights * (self.images @ self.gram.solve(values))

    def fixed_point(
        self, weights: np.ndarray, tolerance: float, guess: np.ndarray | None = None
    ) -> tuple[np.ndarray, bool]:
        """1 − v, which is ζ at the samples but for the ridge; and whether GMRES converged."""
        system = LinearOperator(self.images.shape, lambda values: values - self.apply(weights, values), dtype=float)
        start = None if guess is None else 1 - guess
        values, failed = gmres(system, 1 - weights, start, rtol=tolerance, restart=MOST_ITERATIONS, maxiter=2)
        return 1 - values, not failed

    def spectral_radius(self, weights: np.ndarray) -> float:
        """By Arnoldi's iteration, until the outermost Ritz value has a residual well below its distance from 1."""
        start = self.apply(weights, np.random.default_rng(0).standard_normal(len(weights)))
        if not start.any():
            return 0.0
        basis, hessenberg = [start / np.linalg.norm(start)], np.zeros((MOST_ITERATIONS + 1, MOST_ITERATIONS))
        for size in range(1, MOST_ITERATIONS + 1):
            image = self.apply(weights, basis[-1])
            for row, vector in enumerate(basis):
                hessenberg[row, size - 1] = vector @ image
                image -= hessenberg[row, size - 1] * vector
            hessenberg[size, size - 1] = rest = np.linalg.norm(image)
            if size % 4 == 0 or rest < 1e-12:
                values, vectors = np.linalg.eig(hessenberg[:size, :size])
                outer = np.abs(values).argmax()
                radius = float(abs(values[outer]))
                if rest * abs(vectors[-1, outer]) < 0.01 * radius * max(abs(1 - radius), 0.05) or rest < 1e-12:
                    break
            basis.append(image / rest)
        return radius

    def power_norms(self, weights: np.ndarray, powers: int) -> np.ndarray:
        """‖Zᵐ‖ for m = 0 … `powers`, on the span of the kernel's sections with the norm √(aᵀ(K + λI)a).

        There Z is B = L⁻¹ diag(w) k(Y, X) L⁻ᵀ. Every norm is taken over one subspace, which grows by a step of
        the power method for each m in turn, so each is an estimate from below.
        """

        def forward(vector: np.ndarray) -> np.ndarray:
            checkpoint()
            return self.gram.divide(weights * (self.images @ self.gram.divide(vector, transposed=True)))

        def backward(vector: np.ndarray) -> np.ndarray:
            return self.gram.divide(self.images.T @ (weights * self.gram.divide(vector, transposed=True)))

        def stretched_most(power: int) -> tuple[float, np.ndarray]:
            images = np.array([chain[power] for chain in chains])
            squares, mixtures = np.linalg.eigh(images @ images.T)
            return max(squares[-1], 0) ** 0.5, mixtures[:, -1] @ images

        chains: list[list[np.ndarray]] = []  # an orthonormal vector, and its images
        vector = np.random.default_rng(0).standard_normal(len(weights))
        for power in [*np.unique(np.geomspace(1, powers, 5).round().astype(int))] * 3 + [0]:
            for chain in chains * 2:
                vector = vector - (chain[0] @ vector) * chain[0]
            if length := np.linalg.norm(vector):
                chains.append([vector / length])
                for _ in range(powers):
                    chains[-1].append(forward(chains[-1][-1]))
            vector = stretched_most(power)[1]
            for _ in range(power):
                vector = backward(vector)
        return np.array([stretched_most(power)[0] for power in range(powers + 1)])
