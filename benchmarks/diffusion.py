"""100 diffusion-map functions on 20,000 Lorenz states, beside datafold's.

datafold pins old libraries, so pass the Python of an environment that has it: `diffusion.py path/to/python`.
Both tie each point to 40 neighbours with a sparse Gaussian kernel. Roseland, like Koopscope, seeks them among 1,000
landmarks; DiffusionMaps seeks them among all the points. datafold's kernels have a fixed width, so their cut-off is
the median distance to the 40th neighbour.
"""

import subprocess
import sys
import tempfile

import numpy as np
from peers import seconds
from scipy.spatial import KDTree

COUNT, SIZE, LANDMARKS, NEIGHBOURS = 20_000, 100, 1_000, 40


def time_datafold(path):
    """Runs in datafold's own environment."""
    from datafold import DiffusionMaps, GaussianKernel, Roseland

    points = np.load(path)

    def kernel(among):
        radius = np.median(KDTree(among).query(points, NEIGHBOURS)[0][:, -1])
        return GaussianKernel(epsilon=radius**2 / 6, distance={"cut_off": radius, "kmin": 3})

    landmarks = np.random.default_rng(0).permutation(points)[:LANDMARKS]
    wide, narrow = kernel(landmarks), kernel(points)
    print(seconds(lambda: Roseland(wide, n_svdtriplet=SIZE, landmarks=landmarks).fit(points)))
    print(seconds(lambda: DiffusionMaps(narrow, n_eigenpairs=SIZE).fit(points)))


def main(datafold_python=None):
    import koopscope as ks

    points = ks.systems.Lorenz().sample(COUNT - 1).states
    ours = seconds(lambda: ks.diffusion.fit(points, SIZE, neighbours=NEIGHBOURS, landmarks=LANDMARKS).eigenvectors)
    print(f"Koopscope: {ours:.2f} s")
    if datafold_python:
        with tempfile.TemporaryDirectory() as folder:
            np.save(path := f"{folder}/points.npy", points)
            printed = subprocess.check_output([datafold_python, "-Wignore", __file__, "--datafold", path])
        for name, theirs in zip(("Roseland", "DiffusionMaps"), map(float, printed.split()), strict=True):
            print(f"datafold's {name}: {theirs:.2f} s, {theirs / ours:.1f}×")


if __name__ == "__main__":
    time_datafold(sys.argv[2]) if "--datafold" in sys.argv else main(*sys.argv[1:])
