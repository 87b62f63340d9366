"""Sea-ice forecasts scored on every cell from every start, and their cost beside refitting PyDMD at each.

`forecast.py table` prints the scores, `forecast.py cost` times PyDMD, and `forecast.py ocean` scores sea surface
temperature in the same way. `forecast.py coverage` tries the 90% band on data that no forecast has seen.
"""

import sys
import time
import warnings

import numpy as np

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


def ocean():
    scores = ks.forecasting.backtest(ks.records.sea_surface_temperature(), 12, "2004-12")
    print(relative_error(scores).to_pandas().round(3).to_string())


def coverage():
    def inside(outlook):
        future, observed = outlook.dataset(), outlook.observed()
        return future, (observed >= future["lower"]) & (observed <= future["upper"])

    data, shares = ks.records.arctic_sea_ice(), []
    for row in range(311, 444, 11):
        future, held = inside(ks.forecasting.Outlook(data, 12, start=row))
        margin = (future["mean"] > 0.15) & (future["mean"] < 0.85)
        shares.append(held.where(margin).mean(["y", "x"]))
    print("sea ice forecast at 15-85%, by lead:", np.mean(shares, axis=0).round(3))
    data = ks.systems.Lorenz().sample(30_000)
    shares = [inside(ks.forecasting.Outlook(data, 40, start=row))[1].mean() for row in range(4_000, 8_000, 100)]
    print(f"Lorenz: {np.mean(shares):.3f}")


if __name__ == "__main__":
    {"table": table, "cost": cost, "ocean": ocean, "coverage": coverage}[sys.argv[1] if sys.argv[1:] else "table"]()
