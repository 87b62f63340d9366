"""A room of visitors on loopback. Run with one of: load, hog, churn, start."""

import random
import re
import statistics
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from driving import KOOPSCOPE, Visitor, chromium, serving
from raw_visitor import RawVisitor

ROOM, SECONDS = 30, 120
LESSON, STEPS = "2-spurious", 5
THINKING = (6, 18)  # seconds between clicks: the lesson takes two minutes where a class takes ten
LARGEST = "source=duffing&count=1000000&dictionary=radial&size=2000"


@contextmanager
def shared_server():
    """Its link and its process, once the lessons are warm."""
    with subprocess.Popen(
        [*KOOPSCOPE, "--share", "--port", "0", "--no-browser"], stdout=subprocess.PIPE, text=True
    ) as run:
        try:
            link = re.search(r"http\S+", run.stdout.readline())[0]
            while "warmed up" not in run.stdout.readline():
                pass
            yield link, psutil.Process(run.pid)
        finally:
            run.terminate()


def memory(process):
    return sum(one.memory_info().rss for one in (process, *process.children(recursive=True))) / 2**20


def arrive(link):
    visitor = RawVisitor(link, f"lesson={LESSON}/1")
    visitor.hear(rf'"finished"(,"new")?:"{LESSON}')
    return visitor


def click_through(visitor, thinking, until):
    """Seconds from each click to the step's finished result, or to its answer."""
    laps = []
    places = [f"{LESSON}/{step}{half}" for step in range(1, STEPS + 1) for half in ("", "/answer")]
    for place in (places * 3)[1:]:
        time.sleep(thinking())
        if time.monotonic() > until:
            break
        laps.append(visitor.lap(place))
    return laps


def load():
    with shared_server() as (link, process):
        with arrive(link) as lone:
            alone = click_through(lone, lambda: 0.2, time.monotonic() + 600)
        peak, over = [0.0], threading.Event()

        def watch():
            while not over.wait(1):
                peak[0] = max(peak[0], memory(process))

        threading.Thread(target=watch, daemon=True).start()
        began = time.monotonic()
        room = list(ThreadPoolExecutor(ROOM).map(arrive, [link] * ROOM))
        print(f"{ROOM} visitors open the link at once, and all have a picture in {time.monotonic() - began:.0f} s")
        until, busy = time.monotonic() + SECONDS, sum(process.cpu_times()[:2])

        def follow(seat):
            chance = random.Random(seat)
            return click_through(room[seat], lambda: chance.uniform(*THINKING), until)

        laps = np.concatenate(list(ThreadPoolExecutor(ROOM).map(follow, range(ROOM))))
        over.set()
        lone_95, room_95 = np.quantile(alone, 0.95), np.quantile(laps, 0.95)
        print(f"alone: median {np.median(alone):.2f} s, 95th percentile {lone_95:.2f} s")
        print(f"{len(laps)} clicks: median {np.median(laps):.2f} s, 95th {room_95:.2f} s, {room_95 / lone_95:.1f}×")
        print(f"errors: {sum(len(one.errors) for one in room)}; peak memory {peak[0]:,.0f} MiB")
        print(f"the server used {(sum(process.cpu_times()[:2]) - busy) / SECONDS:.0%} of one core")


def hog():
    from dashboard import lap

    def latencies(visitor):
        slider = [lap(visitor, "Tolerance", step, "tolerance") for step in (1, -1) * 6]
        pages = []
        for name, words in (("Limits", "twist"), ("Spectrum", "Duffing oscillator (simulated)")) * 3:
            start = time.perf_counter()
            visitor.page.get_by_role("tab", name=name).click()
            visitor.page.locator(".headline", has_text=words).wait_for()
            pages.append(1_000 * (time.perf_counter() - start))
            visitor.page.wait_for_timeout(1_000)
        return np.array([statistics.median(slider), statistics.median(pages)])

    with serving() as (url, _), chromium() as browser:
        visitor = Visitor(browser, url).open()
        visitor.tab("Limits"), visitor.tab("Spectrum")
        usual = latencies(visitor)
        print("alone: tolerance {:.0f} ms, page change {:.0f} ms".format(*usual))
        # A fit that takes minutes, and then the largest dictionary's contours and bounds.
        for query, sign in (
            (LARGEST, "Fitting|Summing|%"),
            (LARGEST.replace("1000000", "10000"), "Sharpening the contours"),
        ):
            with RawVisitor(url, query) as greedy:
                greedy.hear(sign)
                time.sleep(3)
                ratios = latencies(visitor) / usual
                print(f"beside {query}: tolerance {ratios[0]:.2f}×, page change {ratios[1]:.2f}×")
                greedy.set(greedy.part("Slide"), "place", f"{LESSON}/1")


def churn():
    queries = [
        "",
        "page=limits",
        "page=stability",
        "page=spectral-type",
        "page=your-data",
        "page=lessons",
        f"lesson={LESSON}",
    ]

    def visit(number):
        with RawVisitor(url, queries[number % len(queries)]) as visitor:
            visitor.hear('"Ready"')

    with serving() as (url, _):
        (process,) = psutil.Process().children()
        for first, last in ((0, 20), (20, 200)):
            for number in range(first, last):
                visit(number)
            time.sleep(30)  # until the server has given up on them
            print(f"after {last} visits: {memory(process):,.0f} MiB", flush=True)


def start():
    def seconds(command, condition):
        """From starting the command, and then from following its link again."""
        began, laps = time.perf_counter(), []
        with serving(command) as (url, _):
            visitor = Visitor(browser, url)
            for rest in (5, 0):  # for the work that follows the first picture
                visitor.page.goto(url, wait_until="commit")
                visitor.until(condition)
                laps.append(time.perf_counter() - began)
                time.sleep(rest)
                began = time.perf_counter()
            visitor.page.close()
        return laps

    painted = "Bokeh.index.find_one(model('plane')).has_finished()"
    drawn = " && ".join(f"model('plane {layer}').data.x.length" for layer in ("bands", "unverified"))
    finished = f"{drawn} && model('badge').text == '' && {painted}"
    bare = (sys.executable, str(Path(__file__).with_name("dashboard.py")))
    with chromium() as browser:
        times = np.median([(seconds(bare, painted), seconds(KOOPSCOPE, finished)) for _ in range(3)], axis=0)
    for name, (theirs, ours) in zip(("start", "link"), times.T, strict=True):
        print(f"{name}: a bare page {theirs:.2f} s, Koopscope {ours:.2f} s, {ours / theirs:.2f}×")


if __name__ == "__main__":
    {"load": load, "hog": hog, "churn": churn, "start": start}[sys.argv[1]]()
