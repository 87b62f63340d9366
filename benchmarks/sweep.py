"""Every feature at a small, a usual and a tenfold size: in the library, on the command line and in the browser.

Prints the tables of docs/performance.md. Name features to time only those, and add `library` to leave out the rest.
For a peer that needs an environment of its own, add `datafold=path/to/python` or `pykoopman=path/to/python`.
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
from forecast import by_dmd, by_hankel_dmd
from peers import PEERS, seconds
from scipy.integrate import solve_ivp
from spectral import lines_by_scipy
from zubov import dense_fit

import koopscope as ks
from koopscope.dictionaries.radial import k_means

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from driving import KOOPSCOPE, PATIENCE, Visitor, chromium, serving

THOMAS = "x' = sin(y) - 0.18 x; y' = sin(z) - 0.18 y; z' = sin(x) - 0.18 z"
FAR_BEHIND = 3  # times the fastest peer
FOLDER = tempfile.TemporaryDirectory()


class Case(NamedTuple):
    ours: Callable
    theirs: Callable | dict  # a baseline, or the inputs for peers.py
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
    """Eigenpairs of the pendulum: 200 radial functions, by snapshots"""
    data = ks.systems.Pendulum(damping=0.1).sample(pairs)
    x, y, centres = data.x, data.y, k_means(data.x[:5_000], 200)
    settings = {"damping": 0.1, "count": pairs, "dictionary": "radial", "size": 200}
    return Case(
        lambda: ks.fit(data, ks.dictionaries.RadialBasis(centres=centres)).eigenpairs(floor=False),
        {"x": x, "y": y, "centres": centres, "sigma": 2.0},
        ("analyse", "pendulum", *(f"--{name}={value}" for name, value in settings.items())),
        {"source": "pendulum"} | settings,
    )


def series(rows):
    """Eigenpairs of two series: 100 delays, by rows"""
    path, values = beats(rows)
    return Case(
        lambda: ks.fit(ks.Snapshots.from_series(values), ks.dictionaries.Delays(100)).eigenpairs(floor=False),
        {"values": values, "delays": 100},
        ("analyse", path, "--dictionary=delays", "--size=100"),
        {"page": "spectrum", "dictionary": "delays", "size": 100},
        path,
    )


def field(cells):
    """Mode maps of 300 snapshots: 6 delays, by cells"""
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

    inputs = {"values": values.values.reshape(300, -1), "delays": 6, "rank": 30}
    return Case(ours, inputs, ("analyse", path), {"page": "modes"}, path)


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
    """A forecast of 24 steps, with a backtest of every method, by rows | `HankelDMD`, with no backtest"""
    path, values = beats(rows)
    return Case(
        lambda: ks.forecast(ks.Snapshots.from_series(values), 24),
        lambda: by_hankel_dmd(values, 24),
        ("forecast", path, "--steps=24"),
        {"page": "forecast", "view.horizon": 24},
        path,
    )


def prediction(rows):
    """One method's forecast of 24 steps, by rows | PyDMD `HankelDMD`"""
    _, values = beats(rows)
    return Case(lambda: by_dmd(values, 24), lambda: by_hankel_dmd(values, 24))


def spectral(rows):
    """The spectral type, with its lines, by rows | SciPy's lines alone"""
    path, values = beats(rows)
    data = ks.Snapshots.from_series(values)
    return Case(lambda: ks.spectral.analyse(data), lambda: lines_by_scipy(values), (), {"page": "spectral-type"}, path)


def stability(samples):
    """The basin of damped Duffing, by samples | One dense solve, with its ζ"""
    basin = ks.zubov.fit(ks.systems.DampedDuffing(), samples=samples)
    link = {"page": "stability", "source": "damped-duffing", "view.samples": samples}
    return Case(lambda: ks.zubov.fit(ks.systems.DampedDuffing(), samples=samples), lambda: dense_fit(basin), (), link)


SIZES = {
    system: (2_000, 20_000, 200_000),
    series: (1_000, 10_000, 100_000),
    field: (500, 5_000, 50_000),
    reading: (2_000, 20_000, 200_000),
    equations: (500, 5_000, 50_000),
    prediction: (500, 5_000, 50_000),
    forecast: (500, 5_000, 50_000),
    spectral: (3_000, 30_000, 300_000),
    stability: (400, 1_024, 10_000),
}


def fastest_peer(inputs, pythons):
    """Its name and time, and the least time of any peer's script from its start to its first answer.

    A peer that fails, or is far behind, is taken out of `pythons`, and so is not tried on a larger size.
    """
    np.savez(path := Path(FOLDER.name, "inputs.npz"), **inputs)
    times, scripts = {}, []
    for peer, python in pythons.items():
        start = time.time()
        run = subprocess.run([python, Path(__file__).with_name("peers.py"), peer, path], stdout=subprocess.PIPE)
        ready, times[peer] = (np.inf, np.inf) if run.returncode else map(float, run.stdout.split())
        scripts.append(ready - start)
    print({peer: round(elapsed, 3) for peer, elapsed in times.items()}, file=sys.stderr)
    for peer in [peer for peer in times if times[peer] > FAR_BEHIND * min(times.values())]:
        del pythons[peer]
    return min(times, key=times.get), min(times.values()), min(scripts)


def run_time(*line):
    return seconds(lambda: subprocess.run(list(map(str, line)), check=True, capture_output=True), budget=3)


def ratio(value):
    return f"{value:.2g}×" if value < 9.95 else f"{value:.0f}×"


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


def bare_page(browser):
    with serving((sys.executable, str(Path(__file__).with_name("dashboard.py")))) as (url, _):
        visitor = Visitor(browser, url)

        def visit():
            visitor.page.goto(url, wait_until="commit")
            visitor.until("Bokeh.index.find_one(model('plane')).has_finished()")

        elapsed = seconds(visit, budget=5)
        visitor.page.close()
    return elapsed


def main(words):
    pythons = dict.fromkeys(["deeptime", "PyDMD"], sys.executable)
    pythons |= {word.partition("=")[0]: word.partition("=")[2] for word in words if word.partition("=")[0] in PEERS}
    with ExitStack() as stack:
        visitor = None
        if "library" not in words:
            browser = stack.enter_context(chromium())
            least_run = run_time(sys.executable, "-c", "import xarray; xarray.DataArray([0])")
            least_page = bare_page(browser)
            print(f"A script that makes one xarray array: {least_run:.2f} s. A bare Panel page: {least_page:.2f} s.\n")
            visitor = Visitor(browser, stack.enter_context(serving())[0]).open()
        print("| Feature | Size | Library | Beside | Ratio | Command line | Browser |\n|---|---|---|---|---|---|---|")
        for feature in [one for one in SIZES if one.__name__ in words] or SIZES:
            rivals = dict(pythons)
            for row, size in enumerate(SIZES[feature]):
                case, (title, _, baseline) = feature(size), feature.__doc__.partition(" | ")
                row or case.ours()  # loads whatever the feature needs
                ours, command, page = seconds(case.ours), "", ""
                if isinstance(case.theirs, dict):
                    beside, theirs, script = fastest_peer(case.theirs, rivals)
                else:
                    beside, theirs, script = baseline * (not row), seconds(case.theirs), None
                if visitor and case.command:
                    elapsed = run_time(*KOOPSCOPE, *case.command)
                    command = f"{elapsed:.1f} s" + (f": {ratio(script / elapsed)}" if script else "")
                if visitor and case.link:
                    page = f"{in_browser(visitor, case):.1f} s"
                cells = title * (not row), f"{size:,}", f"{ours:.2g} s", beside, ratio(theirs / ours), command, page
                print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    with warnings.catch_warnings(action="ignore"):
        main(sys.argv[1:])
