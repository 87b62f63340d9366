"""Data larger than memory: peak memory, growth with size, and the gain from a second worker.

    large.py wide [GB] [cells|time]    a Zarr store of 1,000 maps, chunked along its cells or along time
    large.py long [MILLIONS]           a Zarr store of three dated series
    large.py growth | cluster

Stores are written to the temporary folder and deleted. Each is analysed in a fresh process, which reports its own peak.
"""

import resource
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

import numpy as np

MAPS, ACROSS = 1_000, 1_000
TONES = np.array([0.31, 1.27])


@contextmanager
def store(name, dims, shape, chunks, dtype, block):
    """`block(key)` gives the values of one chunk. Noise hardly compresses, so none is tried."""
    import zarr

    with tempfile.TemporaryDirectory(suffix=".zarr") as path:
        root = zarr.open_group(path, mode="w")
        options = {"compressors": None, "fill_value": np.nan}
        array = root.create_array(name, shape=shape, chunks=chunks, dtype=dtype, dimension_names=dims, **options)
        for index in np.ndindex(array.cdata_shape):
            key = tuple(
                slice(k * side, min((k + 1) * side, end)) for k, side, end in zip(index, chunks, shape, strict=True)
            )
            array[key] = block(key)
        units = {"units": "hours since 2000-01-01" if len(dims) == 3 else "seconds since 2000-01-01"}
        root.create_array("time", data=np.arange(shape[0]), dimension_names=["time"], attributes=units)
        yield path


def wide_store(gigabytes, along="cells"):
    """Two travelling waves in noise."""
    rows, rng = round(gigabytes * 1e9 / (4 * MAPS * ACROSS)), np.random.default_rng(0)
    phases = np.outer(np.arange(MAPS), TONES)
    courses = np.c_[np.cos(phases), np.sin(phases)].astype("f4")
    patterns = rng.standard_normal((4, rows, ACROSS), "f4")

    def block(key):
        values = np.tensordot(courses[key[0]], patterns[:, *key[1:]], 1)
        return values + rng.random(values.shape, "f4")

    chunks = (MAPS, 50, 100) if along == "cells" else (2, rows, ACROSS)
    return store("field", ["time", "y", "x"], (MAPS, rows, ACROSS), chunks, "f4", block)


def long_store(millions):
    rng = np.random.default_rng(0)
    mixing = rng.standard_normal((2, 3))

    def block(key):
        tones = np.sin(np.outer(np.arange(key[0].start, key[0].stop), TONES)) @ mixing
        return tones + 0.3 * rng.standard_normal(tones.shape)

    return store("signal", ["time", "channel"], (int(millions * 1e6), 3), (100_000, 3), "f8", block)


def analyse(path):
    """With every default, except that even a small store stays on disk."""
    import dask.array  # noqa: F401  (so that its import is not timed)

    import koopscope as ks
    from koopscope.reading import limits

    limits.LAZY_ABOVE, marks = 0, [time.perf_counter()]

    def stage(name, result):
        marks.append(time.perf_counter())
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        print(f"  {name}: {marks[-1] - marks[-2]:.1f} s, peak so far {peak:.2f} GiB", flush=True)
        return result

    data = stage("read", ks.read(path))
    model = stage("fit", ks.fit(data))
    pairs = stage("verdicts", model.eigenpairs())
    stage(f"{pairs.sizes['mode']} maps", model.modes())
    found = np.angle(pairs["eigenvalue"].values[pairs["verified"].values])
    print(f"  {data}\n  {model.description}\n  verified angles: {np.sort(found[found > 0]).round(6)}")
    print(marks[-1] - marks[0])


def measured(made):
    with made as path:
        *lines, seconds = subprocess.check_output([sys.executable, __file__, "analyse", path], text=True).splitlines()
    print(*lines, f"  in all: {float(seconds):.1f} s", sep="\n", flush=True)
    return float(seconds)


def wide(gigabytes=8, along="cells"):
    print(f"{gigabytes} GB, chunked along {along}")
    return measured(wide_store(float(gigabytes), along))


def long(millions=50):
    print(f"{millions} million snapshots")
    return measured(long_store(float(millions)))


def growth():
    for run, size in (wide, 0.2), (long, 2):
        usual = run(size)
        print(f"ten times the size takes {run(10 * size) / usual:.1f} times as long\n")


def cluster():
    """The same fit on one single-threaded worker, on two, and on two of which one is killed."""
    import psutil
    from distributed import LocalCluster

    import koopscope as ks
    from koopscope.reading import limits

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1, "silence_logs": 50}
    limits.LAZY_ABOVE = 0

    def timed(data, size=250):
        start = time.perf_counter()
        model = ks.fit(data, ks.dictionaries.RadialBasis(size))
        return time.perf_counter() - start, model.matrix

    with (
        long_store(3) as path,
        LocalCluster(n_workers=1, **options) as workers,
        ks.parallel.cluster(workers.scheduler_address) as client,
    ):
        data, seconds = ks.read(path), []
        for count in (1, 2):
            workers.scale(count)
            client.wait_for_workers(count)
            timed(data, 8)  # the workers import their libraries
            taken, matrix = timed(data)
            seconds.append(taken)
        print(f"one worker {seconds[0]:.1f} s, two {seconds[1]:.1f} s: {seconds[0] / seconds[1]:.2f}×")
        victims = [psutil.Process(workers.workers[0].pid)]

        def kill_one(progress):
            if victims and progress and progress.task == "Fitting" and progress.done > progress.total / 3:
                victims.pop().kill()

        with ks.progress.watching(kill_one):
            taken, survivor = timed(data)
        print(f"with a worker killed: {taken:.1f} s, and the matrices differ by {np.abs(survivor - matrix).max():g}")


if __name__ == "__main__":
    commands = {command.__name__: command for command in (analyse, wide, long, growth, cluster)}
    commands[sys.argv[1]](*sys.argv[2:]) if len(sys.argv) > 1 else print(__doc__)
