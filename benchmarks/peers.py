"""The other Koopman libraries, each on the same job. Two of them pin old libraries, so each runs in its own process.

`peers.py PEER INPUTS.npz` prints when its first answer was ready, and then its best time. Every peer is handed
dictionary values from the quickest that NumPy and SciPy give, and that evaluation is timed too.
"""

import sys
import time
import warnings

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def seconds(function, budget=1.0):
    """The best of as many runs as fit in the budget, up to five."""
    times = []
    while len(times) < 5 and sum(times) < budget:
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def radial_functions(centres, sigma):
    from scipy.spatial.distance import cdist

    def evaluate(states):
        values = cdist(states, centres)
        values *= -2 / sigma
        return np.exp(values, out=values)

    return evaluate


def lifted(inputs):
    """Dictionary values at x and y: radial functions of pairs, or delays of a series."""
    if "centres" in inputs:
        return map(radial_functions(inputs["centres"], inputs["sigma"]), (inputs["x"], inputs["y"]))
    values, delays = inputs["values"], int(inputs["delays"])
    windows = sliding_window_view(values.ravel(), delays * values.shape[1])[:: values.shape[1]].copy()
    return windows[:-1], windows[1:]


# Each returns eigenvalues; or, given a rank, that many modes.
def deeptime(x, y, rank):
    from deeptime.decomposition import DMD, EDMD

    model = (DMD(rank=rank) if rank else EDMD(lambda values: values)).fit((x, y)).fetch_model()
    return model.modes if rank else model.eigenvalues


def pydmd(x, y, rank):
    from pydmd import DMD

    model = DMD(svd_rank=rank or -1).fit(x.T, y.T)
    return model.modes if rank else model.eigs


def pykoopman(x, y, rank):
    from pykoopman.regression import EDMD

    model = EDMD(svd_rank=rank or -1).fit(x, y)
    return model.unnormalized_modes if rank else model.eigenvalues_


def datafold(x, y, rank):
    from datafold import DMDStandard, TSCDataFrame

    model = DMDStandard(rank=rank or None).fit(TSCDataFrame.from_shift_matrices(x, y, snapshot_orientation="row"))
    return model.dmd_modes if rank else model.eigenvalues_


PEERS = {"deeptime": deeptime, "PyDMD": pydmd, "pykoopman": pykoopman, "datafold": datafold}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    peer, inputs = PEERS[sys.argv[1]], dict(np.load(sys.argv[2]))

    def job():
        return peer(*lifted(inputs), int(inputs.get("rank", 0)))

    first = seconds(job, budget=1e-9)
    print(time.time(), min(first, seconds(job)))
