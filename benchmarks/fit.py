"""From states to eigenpairs on the paper's Duffing, beside deeptime and datafold; and peak memory against M.

datafold pins old libraries, so pass the Python of an environment that has it: `fit.py path/to/python`.
"""

import subprocess
import sys
import tempfile
import tracemalloc
from functools import partial

import numpy as np
from peers import radial_functions, seconds

SIZE, COUNT, STEPS = 500, 50_000, 5
best_time = partial(seconds, budget=7)


def time_datafold(path):
    """Runs in datafold's own environment. Its residuals come from `residual_filter`."""
    import pandas as pd
    from datafold import EDMD, DMDStandard, TSCDataFrame, TSCTransformerMixin
    from sklearn.base import BaseEstimator

    saved = np.load(path)
    evaluate = radial_functions(saved["centres"], saved["sigma"])

    class Radial(BaseEstimator, TSCTransformerMixin):
        def fit(self, X, y=None, **_):
            self._setup_feature_attrs_fit(X, n_features_out=SIZE)
            return self

        def get_feature_names_out(self, input_features=None):
            return np.array([f"r{index}" for index in range(SIZE)])

        def transform(self, X):
            return self._same_type_X(X, evaluate(X.to_numpy()), self.get_feature_names_out())

    index = pd.MultiIndex.from_product([range(COUNT // STEPS), range(STEPS + 1)])
    series = TSCDataFrame(saved["states"], index=index, columns=["x", "y"])

    def fit(**options):
        return EDMD([("radial", Radial())], DMDStandard(**options), include_id_state=False).fit(series)

    print(best_time(fit), best_time(lambda: fit(residual_filter=10.0)))


def main(datafold_python=None):
    from deeptime.decomposition import EDMD

    import koopscope as ks
    from koopscope.dictionaries.radial import k_means

    system = ks.systems.Duffing(damping=0.3, region="box")
    data = system.sample(COUNT)
    x, y, centres = data.x, data.y, k_means(data.x[::5], SIZE)
    sigma = np.linalg.norm(x - x.mean(axis=0), axis=1).mean()
    dictionary = ks.dictionaries.RadialBasis(centres=centres)

    ours = best_time(lambda: ks.fit(ks.Snapshots.from_pairs(x, y), dictionary).eigenpairs(floor=False))
    print(f"Koopscope, with residuals: {ours:.2f} s")
    theirs = best_time(lambda: EDMD(radial_functions(centres, sigma)).fit((x, y)).fetch_model().eigenvalues)
    print(f"deeptime, without residuals: {theirs:.2f} s, {theirs / ours:.1f}×")
    if datafold_python:
        with tempfile.TemporaryDirectory() as folder:
            np.savez(f"{folder}/case.npz", states=data.states, centres=centres, sigma=sigma)
            printed = subprocess.check_output(
                [datafold_python, "-Wignore", __file__, "--datafold", f"{folder}/case.npz"]
            )
        for name, theirs in zip(("without", "with"), map(float, printed.split()), strict=True):
            print(f"datafold, {name} residuals: {theirs:.2f} s, {theirs / ours:.1f}×")

    for count in (100_000, 1_000_000):
        data = system.sample(count)
        tracemalloc.start()
        ks.fit(data, dictionary).eigenpairs(floor=False)
        print(f"peak memory beyond the data at M = {count:,}: {tracemalloc.get_traced_memory()[1] / 2**20:.1f} MiB")
        tracemalloc.stop()


if __name__ == "__main__":
    time_datafold(sys.argv[2]) if "--datafold" in sys.argv else main(*sys.argv[1:])
