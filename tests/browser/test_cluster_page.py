"""The dashboard on a lazy store, with its work sent to a real cluster."""

import time

import numpy as np
import xarray as xr
from distributed import Client, LocalCluster

from driving import KOOPSCOPE, Visitor, serving
from koopscope.reading.limits import LAZY_ABOVE_STEPS

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1, "silence_logs": 50}


def test_a_fit_on_a_cluster_shows_its_progress_and_can_be_stopped(browser, tmp_path):
    steps = np.arange(LAZY_ABOVE_STEPS + 1)
    tone = np.sin(2 * np.pi / 25 * steps) + np.random.default_rng(0).normal(0, 0.1, len(steps))
    xr.DataArray(tone.astype(np.float32), dims="time", name="tone").to_netcdf(path := tmp_path / "tone.nc")

    with (
        LocalCluster(n_workers=1, **LOOPBACK) as cluster,
        Client(cluster) as client,
        serving((*KOOPSCOPE, str(path), "--scheduler", cluster.scheduler_address)) as (url, logged),
    ):
        visitor = Visitor(browser, url)
        page, link = visitor.page, f"{url}?page=spectrum&source=file&file=tone.nc"
        page.goto(f"{link}&dictionary=radial&size=400")  # over a minute of work
        page.locator(".status", has_text="Fitting: ").wait_for()
        assert any(client.processing().values())
        visitor.press("Stop")
        visitor.sees("Stopped.")
        page.locator(".status", has_text="Ready").wait_for()
        assert cluster_falls_idle(client)

        page.goto(f"{link}&dictionary=delays&size=30")
        visitor.sees("has a period of 25 steps")
        assert "7,999" in page.get_by_text("fitted on").first.inner_text()
        page.close()
        assert not visitor.complaints and "Traceback" not in logged()


def cluster_falls_idle(client):
    for _ in range(300):
        if not any(client.processing().values()):
            return True
        time.sleep(0.1)
    return False
