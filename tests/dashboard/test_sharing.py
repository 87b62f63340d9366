"""Many visitors on one machine: turns, the shared cache, and workers."""

import multiprocessing
import os
import threading
import time

import numpy as np
import pytest

import koopscope as ks
from headless import opened, settle
from koopscope_dashboard import analyses
from koopscope_dashboard.work import cache
from koopscope_dashboard.work.jobs import Activity, Job
from koopscope_dashboard.work.turns import TURNS
from koopscope_dashboard.work.workers import WorkerDied, Workers


def started(work, activity=None):
    job = Job(activity or Activity())
    job.start(work)
    return job


def until(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return value


def workers():
    return [child for child in multiprocessing.active_children() if child.name == "koopscope-worker"]


def test_the_pool_is_bounded_and_endless_work_starves_nobody():
    inside, most, seen = set(), [0], set()

    def endless(number):
        while True:
            inside.add(number), seen.add(number)
            most[0] = max(most[0], len(inside))
            time.sleep(0.002)
            inside.discard(number)
            ks.progress.checkpoint()
        yield

    jobs = [started(endless(number)) for number in range(3 * TURNS.count)]
    until(lambda: len(seen) == len(jobs))
    settle(started(iter([lambda: None])).activity)
    for job in jobs:
        job.cancel()
        settle(job.activity)
    assert 1 < most[0] <= TURNS.count


def test_one_visitor_never_holds_every_turn():
    release, greedy = threading.Event(), Activity()

    def uninterruptible():
        release.wait()
        yield lambda: None

    for _ in range(2 * TURNS.count):
        started(uninterruptible(), greedy)
    done = []
    settle(started(iter([lambda: done.append("other")])).activity)
    release.set()
    settle(greedy)
    assert done == ["other"]


def test_equal_requests_share_one_computation_and_survive_its_cancellation():
    calls, go, results = [], threading.Event(), []

    def slow(argument):
        calls.append(argument)
        while not go.wait(0.01):
            ks.progress.checkpoint()
        return object()

    def ask():
        results.append(cache.shared(slow, 1))
        yield lambda: None

    first = started(ask())
    until(lambda: calls)
    others = [started(ask()) for _ in range(30)]
    first.cancel()
    settle(first.activity)
    go.set()
    for job in others:
        settle(job.activity)
    assert len(calls) == 2 and len(results) == 30 and len(set(results)) == 1


def test_the_cache_is_bounded_in_bytes(monkeypatch):
    monkeypatch.setattr(cache, "_entries", type(cache._entries)())
    monkeypatch.setattr(cache, "MOST_BYTES", 1_000_000)

    def block(_):
        return {"held": [np.zeros(300_000, np.uint8)[:5]]}

    for number in (0, 1, 2, 0, 3):
        cache.shared(block, number)
    assert [cache.holds(block, number) for number in range(4)] == [True, False, True, True]


def test_a_worker_returns_results_progress_and_errors_and_may_die():
    def steps():
        ks.progress.report("Halfway", 1, 2)
        return os.getpid()

    heard, pool = [], Workers(1)
    with ks.progress.watching(heard.append):
        assert pool.run(steps) != os.getpid()
    assert ("Halfway", 1, 2) in heard
    with pytest.raises(ks.DataError, match="needs Snapshots"):
        pool.run(ks.fit, None)
    with pytest.raises(WorkerDied):
        pool.run(os._exit, 1)

    def sleeping():
        yield pool.run(time.sleep, 1_000)

    job = started(sleeping())
    until(workers)
    job.cancel()
    settle(job.activity)
    assert not workers()


def test_a_fit_whose_worker_is_killed_gives_a_message_and_a_retry(monkeypatch):
    app = opened("count=1500&dictionary=radial&size=20")
    headline = app.page.headline.words
    monkeypatch.setattr(analyses, "HEAVY_SIZE", 25)
    app.sidebar.size.value = 30
    until(workers)[0].kill()
    settle(app.store.activity)
    assert "died" in app.problem.words and app.retry.visible and app.page.headline.words == headline
    app.retry.press()
    settle(app.store.activity)
    here = ks.fit(ks.systems.Duffing().sample(1_500), ks.dictionaries.RadialBasis(30)).eigenpairs()
    assert app.problem.words == "" and np.allclose(app.page.pairs["residual"], here["residual"])
