"""Sea-ice forecasts scored on every cell from every start, and their cost beside refitting PyDMD at each.

`forecast.py table` prints the scores, `forecast.py cost` times PyDMD, and `forecast.py ocean` scores sea surface
temperature in the same way. `forecast.py coverage` tries the 90% band on data that no forecast has seen, and
`forecast.py lorenz` scores every method at one Lyapunov time. `forecast.py alone` scores DMD with no backtest.
"""

import sys
import time
import warnings

import numpy as np
from scipy.signal import lfilter

import koopscope as ks

TABLED = ["persistence", "dmd", "koopman-modes", "trend", "damped-persistence", "seasonal-local"]


def relative_error(scores):
    """For forecasts whose first unseen month is in 2005-2013."""
    squares = scores["squared_error"].sel(start=slice("2004-12", "2013-11")).mean("start")
    return squares / squares.sel(forecaster="climatology", drop=True)


def table():
    data, began = ks.records.arctic_sea_ice(area_weighted=False), time.perf_counter()
    scores = ks.forecasting.backtest(data, 12, "2004-12", methods=TABLED, refits=None)
    print(f"{scores.sizes['start']} starts, refitted at each, in {time.perf_counter() - began:.0f} s")
    print(relative_error(scores).to_pandas().round(3).to_string())
    accuracy = scores["accuracy"].where(scores["time"].dt.year >= 2012).mean("start")
    print(accuracy.to_pandas().round(1).to_string())


def cost(starts=144):
    from pydmd import HankelDMD

    data, began = ks.records.arctic_sea_ice(), time.perf_counter()
    ks.forecasting.backtest(data, 12, "2004-12", methods=["seasonal-local"], refits=None)
    print(f"Koopscope, the default method from {starts} starts: {time.perf_counter() - began:.1f} s")
    began = time.perf_counter()
    with warnings.catch_warnings(action="ignore"):
        HankelDMD(svd_rank=60, d=6).fit(data.between(1979, 2004).states.T)
    each = time.perf_counter() - began
    print(f"HankelDMD at the first start, which is its cheapest: {each:.1f} s, so over {starts * each:,.0f} s for all")


def by_dmd(values, steps):
    return ks.forecasting.predict(ks.Snapshots.from_series(values), steps, "dmd").values


def by_hankel_dmd(values, steps):
    """PyDMD gets a window of 100 where Koopscope takes up to 200, and its own choice of rank."""
    from pydmd import HankelDMD

    model = HankelDMD(svd_rank=0, d=100).fit(values.T)
    powers = model.eigs[:, None] ** np.arange(len(values), len(values) + steps)
    return (model.modes[: values.shape[1]] * model.amplitudes @ powers).real.T


def alone(steps=24):
    """The errors of one method on three tones in noise. sweep.py has the times."""
    for rows in (500, 5_000, 50_000):
        rng = np.random.default_rng(rows)
        clean = np.cos(np.arange(rows + steps)[:, None] * [0.113, 0.371, 0.829]) @ rng.normal(size=(3, 2))
        values = clean[:rows] + rng.normal(0, 0.3, (rows, 2))
        for name, method in (("Koopscope", by_dmd), ("HankelDMD", by_hankel_dmd)):
            with warnings.catch_warnings(action="ignore"):
                error = np.sqrt(np.mean((method(values, steps) - clean[rows:]) ** 2))
            print(f"{rows:,} rows, {name}: {error:.3f} from the clean signal")


def ocean():
    scores = ks.forecasting.backtest(ks.records.sea_surface_temperature(), 12, "2004-12")
    print(relative_error(scores).to_pandas().round(3).to_string())


def coverage():
    def inside(outlook):
        future, observed = outlook.dataset(), outlook.observed()
        return future, observed, (observed >= future["lower"]) & (observed <= future["upper"])

    data, shares = ks.records.arctic_sea_ice(), {"forecast": [], "observed": [], "usually": []}
    for row in range(311, 444, 11):
        future, observed, held = inside(ks.forecasting.Outlook(data, 12, start=row))
        print(future.attrs["start"], future.attrs["method"])
        usual = np.array([data.states[(row + lead) % 12 : row + 1 : 12].mean(axis=0) for lead in range(1, 13)])
        for name, cover in zip(shares, (future["mean"], observed, data.layout.restore(usual, "lead")), strict=True):
            shares[name].append(held.where((cover > 0.15) & (cover < 0.85)).mean(["y", "x"]))
    for name, values in shares.items():
        print(f"Sea ice, {name} at 15-85%: {np.mean(values):.3f}; by lead", np.mean(values, axis=0).round(2))

    data = ks.systems.Lorenz().sample(12_000)
    shares = [inside(ks.forecasting.Outlook(data, 60, start=row))[2].mean() for row in range(5_000, 9_000, 100)]
    print(f"Lorenz, 40 starts: {np.mean(shares):.3f}")
    noises = lfilter([1], [1, -0.8], np.random.default_rng(0).normal(size=(150, 410)))
    shares = [inside(ks.forecasting.Outlook(ks.Snapshots.from_series(one), 10, start=399))[2].mean() for one in noises]
    print(f"Red noise, 150 records: {np.mean(shares):.3f}")


def lorenz():
    data = ks.systems.Lorenz().sample(20_000)
    for seen in (data, data.variable("x")):
        print(ks.forecasting.backtest(seen, 22, 15_000, refits=1)["error"].sel(lead=22).to_pandas().round(3))


if __name__ == "__main__":
    {each.__name__: each for each in (table, cost, alone, ocean, coverage, lorenz)}[[*sys.argv, "table"][1]]()
