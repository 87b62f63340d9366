"""Every feature at a small, a usual and a tenfold size: in the library, on the command line and in the browser.

Prints the table of docs/performance.md. Name features to time only those, and add `library` to leave out the rest.
"""

import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import xarray as xr
from deeptime.decomposition import EDMD
from fit import radial_functions
from pydmd import HankelDMD
from scipy.integrate import solve_ivp
from scipy.signal import welch
from zubov import dense_solve

import koopscope as ks
from koopscope.dictionaries.radial import k_means

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from driving import KOOPSCOPE, PATIENCE, Visitor, chromium, serving

THOMAS = "x' = sin(y) - 0.18 x; y' = sin(z) - 0.18 y; z' = sin(x) - 0.18 z"
FOLDER = tempfile.TemporaryDirectory()


class Case(NamedTuple):
    ours: Callable
    theirs: Callable
    command: tuple = ()
    link: dict | None = None
    upload: Path | None = None


def beats(rows):
    """Two sensors that see three tones in noise, as a CSV file."""
    turns, rng = np.arange(rows)[:, None] * [0.113, 0.371, 0.829], np.random.default_rng(rows)
    frame = pd.DataFrame(np.cos(turns) @ rng.normal(size=(3, 2)) + rng.normal(0, 0.3, (rows, 2)), columns=["u", "v"])
    frame.rename_axis("time").to_csv(path := Path(FOLDER.name, f"beats-{rows}.csv"), float_format="%.5f")
    return path, frame.to_numpy()


def system(pairs):
    """Eigenpairs of the pendulum: 200 radial functions, by snapshots | deeptime `EDMD`"""
    data = ks.systems.Pendulum(damping=0.1).sample(pairs)
    x, y, centres = data.x, data.y, k_means(data.x[:5_000], 200)
    functions = radial_functions(centres, 2.0)
    settings = {"damping": 0.1, "count": pairs, "dictionary": "radial", "size": 200}
    return Case(
        lambda: ks.fit(data, ks.dictionaries.RadialBasis(centres=centres)).eigenpairs(floor=False),
        lambda: EDMD(functions).fit((x, y)).fetch_model().eigenvalues,
        ("analyse", "pendulum", *(f"--{name}={value}" for name, value in settings.items())),
        {"source": "pendulum"} | settings,
    )


def series(rows):
    """Eigenpairs of two series: 100 delays, by rows | PyDMD `HankelDMD`"""
    path, values = beats(rows)
    return Case(
        lambda: ks.fit(ks.Snapshots.from_series(values), ks.dictionaries.Delays(100)).eigenpairs(floor=False),
        lambda: HankelDMD(svd_rank=-1, d=100).fit(values.T).eigs,
        ("analyse", path, "--dictionary=delays", "--size=100"),
        {"page": "spectrum", "dictionary": "delays", "size": 100},
        path,
    )


def field(cells):
    """Mode maps of 300 snapshots: 6 delays, by cells | PyDMD `HankelDMD`"""
    rng, (up, across) = np.random.default_rng(cells), np.ogrid[:50, : cells // 50]
    waves = np.cos(0.52 * np.arange(300)[:, None, None] - 0.2 * up - 0.1 * across) + rng.normal(
        0, 0.3, (300, 50, cells // 50)
    )
    values = xr.DataArray(
        waves.astype(np.float32), {"time": range(300), "y": range(50), "x": range(cells // 50)}, name="h"
    )
    values.to_netcdf(path := Path(FOLDER.name, f"waves-{cells}.nc"))

    def ours():
        model = ks.fit(ks.Snapshots.from_series(values), ks.dictionaries.Kernel(30, delays=6))
        return model.modes(model.eigenpairs(floor=False)["mode"])

    flat = values.values.reshape(300, -1).T
    return Case(ours, lambda: HankelDMD(svd_rank=30, d=6).fit(flat).modes, ("analyse", path), {"page": "modes"}, path)


def reading(rows):
    """Reading a CSV file, by rows | `pandas.read_csv`"""
    path, _ = beats(rows)
    return Case(lambda: ks.read(path), lambda: pd.read_csv(path), ("analyse", path), {"page": "your-data"}, path)


def equations(pairs):
    """Sampling typed equations, by snapshots | SciPy `solve_ivp`"""

    def thomas(_, state):
        return np.sin(np.roll(state, -1)) - 0.18 * state

    times = 0.1 * np.arange(pairs + 1)
    return Case(
        lambda: ks.from_equations(THOMAS, sampling="trajectory").sample(pairs),
        lambda: solve_ivp(thomas, times[[0, -1]], [0.1, 0, 1], "DOP853", times, rtol=1e-6),
        ("analyse", THOMAS, f"--count={pairs}"),
        {"page": "your-data", "view.kind": "equations", "source": "equations", "equations": THOMAS, "count": pairs},
    )


def forecast(rows):
    """A forecast of 24 steps, with a backtest of every method, by rows | One `HankelDMD` fit, with no backtest"""
    path, values = beats(rows)
    return Case(
        lambda: ks.forecast(ks.Snapshots.from_series(values), 24),
        lambda: HankelDMD(svd_rank=-1, d=100).fit(values.T).eigs,
        ("forecast", path, "--steps=24"),
        {"page": "forecast", "view.horizon": 24},
        path,
    )


def spectral(rows):
    """The spectral type, with its lines, by rows | SciPy `welch`, which only estimates a density"""
    path, values = beats(rows)
    data = ks.Snapshots.from_series(values)
    return Case(lambda: ks.spectral.analyse(data), lambda: welch(values.T), (), {"page": "spectral-type"}, path)


def stability(samples):
    """The basin of damped Duffing, by samples | A dense solve of the same system"""
    basin = ks.zubov.fit(ks.systems.DampedDuffing(), samples=samples)
    link = {"page": "stability", "source": "damped-duffing", "view.samples": samples}
    return Case(lambda: ks.zubov.fit(ks.systems.DampedDuffing(), samples=samples), lambda: dense_solve(basin), (), link)


SIZES = {
    system: (2_000, 20_000, 200_000),
    series: (1_000, 10_000, 100_000),
    field: (500, 5_000, 50_000),
    reading: (2_000, 20_000, 200_000),
    equations: (500, 5_000, 50_000),
    forecast: (500, 5_000, 50_000),
    spectral: (3_000, 30_000, 300_000),
    stability: (400, 1_024, 10_000),
}


def seconds(function, budget=1.0):
    """The best of as many runs as fit in the budget, up to five."""
    times = []
    while len(times) < 5 and sum(times) < budget:
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def in_browser(visitor, case):
    """From following the link, or from dropping the file that it asks for, until all the page's work is done."""
    query = urlencode(case.link | ({"source": "file", "file": case.upload.name} if case.upload else {}))
    if case.upload:
        visitor.page.context.clear_cookies()
        visitor.open(query)
    start = time.perf_counter()
    if case.upload:
        visitor.upload(case.upload)
        visitor.page.locator(".headline b", has_text=f"{case.upload.name}.").filter(has_not_text="link").last.wait_for()
    else:
        visitor.page.goto(f"{visitor.url}?{query}")
    visitor.page.locator(".status", has_text="Ready").wait_for(timeout=PATIENCE)
    return time.perf_counter() - start


def main(words):
    print("| Feature | Beside | Size | Library | Its ratio | Command line | Browser |\n|---|---|---|---|---|---|---|")
    with ExitStack() as stack:
        visitor = None
        if "library" not in words:
            url, _ = stack.enter_context(serving())
            visitor = Visitor(stack.enter_context(chromium()), url).open()
        for feature in [one for one in SIZES if one.__name__ in words] or SIZES:
            for row, size in enumerate(SIZES[feature]):
                case = feature(size)
                row or case.ours()  # loads whatever the feature needs
                ours, theirs, command, page = seconds(case.ours), seconds(case.theirs), "", ""
                if visitor and case.command:
                    line = [*KOOPSCOPE, *map(str, case.command)]
                    command = (
                        f"{seconds(lambda line=line: subprocess.run(line, check=True, capture_output=True)):.1f} s"
                    )
                if visitor:
                    page = f"{in_browser(visitor, case):.1f} s"
                title = "|" if row else feature.__doc__
                ratio = f"{theirs / ours:.2g}×" if theirs < 10 * ours else f"{theirs / ours:.0f}×"
                print(f"| {title} | {size:,} | {ours:.2g} s | {ratio} | {command} | {page} |", flush=True)


if __name__ == "__main__":
    with warnings.catch_warnings(action="ignore"):
        main(sys.argv[1:])
