"""Basins of attraction: `zubov.py accuracy`, `zubov.py operator`, or `zubov.py speed` beside a dense solve."""

import sys
import time
import tracemalloc

import numpy as np
import scipy.linalg
from scipy.spatial.distance import cdist

import koopscope as ks
from koopscope.zubov.estimate import PROBES

SYSTEMS = [ks.systems.UnitDisk(), ks.systems.ReversedVanDerPol(), ks.systems.TwoMachines()]


def lattice(system, side):
    return np.stack(np.meshgrid(*[np.linspace(*ends, side) for ends in system.box]), axis=-1).reshape(-1, 2)


def from_pairs(system, x):
    return ks.zubov.fit(x, system.replace(step=1.0).orbits(x, 1)[:, 1], dt=1.0)


def accuracy():
    for system in SYSTEMS:
        grid = lattice(system, 300)
        returns = ks.zubov.fit(system).returns(grid)

        def measured(basin, grid=grid, returns=returns):
            safe = basin.safe(grid)
            return 100 * np.mean(basin.inside(grid) != returns), 100 * safe[returns].mean(), np.sum(safe & ~returns)

        for side in (50, 100, 150):
            basins = {
                "model": ks.zubov.fit(system, samples=side**2),
                "pairs": from_pairs(system, lattice(system, side)),
            }
            for name, basin in basins.items():
                words = "{:.2f}% misclassified; safe covers {:.1f}%, with {} lost states".format(*measured(basin))
                if isinstance(system, ks.systems.UnitDisk):
                    exact = (1 - (grid**2).sum(axis=1)).clip(0) ** (basin.cost[0] / 2)
                    words += f"; ζ is off by {np.sqrt(np.mean((basin(grid) - exact) ** 2)):.4f}"
                print(f"{system.title}, {name}, {side}²: {words}")
        draws = (np.random.default_rng(seed).uniform(*np.transpose(system.box), (2_500, 2)) for seed in range(10))
        figures = np.array([measured(from_pairs(system, x)) for x in draws])
        least, most = np.quantile(figures, [0, 1], axis=0).round(2)
        print(f"{system.title}, 2,500 scattered pairs, ten seeds: from {least} to {most}")


def operator():
    for system in SYSTEMS:
        table = ks.zubov.against_count(ks.zubov.fit(system, dt=1.0), [25**2, 50**2, 100**2, 150**2], powers=12)
        print(system.title, table.sel(power=12, drop=True).to_pandas().round(4), sep="\n")


def dense_solve(basin):
    """The same linear system at the chosen cost, built in one array and solved in place."""
    steps, reach = basin.samples, basin.width * basin.samples.spacing
    weights, starts, ends = steps.weights(basin.estimate.cost), steps.starts, np.nan_to_num(steps.ends)

    def kernel(points):
        r = cdist(points, starts) / reach
        return points @ starts.T * np.square(np.square((1 - r).clip(0))) * (4 * r + 1)

    matrix = np.empty((len(starts), len(starts)))
    for first in range(0, len(starts), 16):
        rows = slice(first, first + 16)
        matrix[rows] = kernel(starts[rows]) - weights[rows, None] * kernel(ends[rows])
    matrix[np.diag_indices_from(matrix)] += basin.ridge
    factors = scipy.linalg.lu_factor(matrix.T, overwrite_a=True, check_finite=False)
    coefficients = scipy.linalg.lu_solve(factors, 1 - weights, trans=1, check_finite=False)

    def zeta(points):
        return 1 - np.concatenate([kernel(some) @ coefficients for some in np.array_split(points, len(points) // 16)])

    return lambda points: zeta(points).clip(0, 1)


def dense_fit(basin):
    """The least that a dense method does for a basin: one solve, and ζ at the probes from which a level is chosen."""
    return dense_solve(basin)(basin.frame.draw(PROBES, 0))


def timed(function):
    start = time.perf_counter()
    return function(), time.perf_counter() - start


def peak(function):
    tracemalloc.start()
    function()
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return megabytes


def speed():
    """The dense solve costs the same for every system, so it runs once. Its memory is its one matrix."""
    basin = ks.zubov.fit(SYSTEMS[1], samples=100**2)
    dense, theirs = timed(lambda: dense_solve(basin))
    points, matrix = basin.frame.draw(500, 0), 8 * 100**4 / 1e6
    difference = np.abs(dense(points) - basin.estimate(points)).max()
    print(f"dense: {theirs:.1f} s, {matrix:.0f} MB; ζ differs by {difference:.0e}")
    for system in SYSTEMS:
        fits = {
            "model": lambda system=system: ks.zubov.fit(system, samples=100**2),
            "pairs": lambda system=system: from_pairs(system, lattice(system, 100)),
        }
        for name, fit in fits.items():
            ours, used = min(timed(fit)[1] for _ in range(2)), peak(fit)
            print(f"{system.title}, {name}: {ours:.2f} s, {theirs / ours:.1f}×; {used:.0f} MB, 1/{matrix / used:.1f}")


if __name__ == "__main__":
    {"accuracy": accuracy, "operator": operator, "speed": speed}[sys.argv[1]]()
