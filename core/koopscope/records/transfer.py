"""Parallel downloads into the cache.

pooch writes each file under a temporary name, checks its digest, and only then renames it. The workers
only move bytes: the calling thread reports progress, so a watcher's exception reaches its caller as it is.
"""

import threading
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from enum import Enum
from pathlib import Path

import pooch
import requests
from requests.adapters import HTTPAdapter, Retry

from koopscope import progress
from koopscope.records import sources
from koopscope.records.folders import cache_folder

CONNECTIONS = 8
TIMEOUT = (5.0, 20.0)  # seconds to connect, and of silence afterwards
CHUNK_BYTES = 2**14
REPORT_EVERY = 0.1  # seconds
THREAD_NAME = "koopscope-download"
POOCH_DRAFTS = "tmp????????"

# A busy server or a dropped keep-alive is worth another try; having no route to the host is not.
RETRY = Retry(
    connect=0,
    read=1,
    status=2,
    other=0,
    status_forcelist=(429, 500, 502, 503, 504),
    backoff_factor=0.5,
    respect_retry_after_header=False,
    raise_on_status=False,
)

# pooch logs a line for every file. Drop ours, and leave its other users theirs.
pooch.get_logger().addFilter(lambda entry: not (entry.threadName or "").startswith(THREAD_NAME))


class Failure(Enum):
    UNREACHABLE = "the server could not be reached, or the connection broke"
    REFUSED = "the server refused the request"
    ABSENT = "the server has no such file"
    DAMAGED = "what arrived is not the expected file"


class _Stopped(Exception):
    pass


def download(
    files: Mapping[str, str | None],
    task: str,
    validate: Callable[[Path], object] | None = None,
    tolerated: Collection[Failure] = (),
) -> dict[str, Failure]:
    """Fetch `files`, a map from name to SHA-256 digest, and return the failures by name.

    Call it inside `folders.writing`.

    `validate` raises ValueError for a file that must not be kept. A failure that is not `tolerated` stops
    the rest, so that being offline costs one timeout and not one for each file.
    """
    cache, stop = cache_folder(), threading.Event()
    shares = dict.fromkeys(files, 0.0)
    failures: dict[str, Failure] = {}
    for folder in {(cache / name).parent for name in files}:
        for abandoned in folder.glob(POOCH_DRAFTS):  # by a process that was killed outright
            abandoned.unlink()

    def fetch(name: str) -> None:
        def stream(url: str, draft: str, _: object) -> None:
            with session.get(url, stream=True, timeout=TIMEOUT) as response, Path(draft).open("wb") as file:
                response.raise_for_status()
                size = int(response.headers.get("content-length", 0))
                for chunk in response.iter_content(CHUNK_BYTES):
                    if stop.is_set():
                        raise _Stopped
                    file.write(chunk)
                    shares[name] = min(response.raw.tell() / size, 1) if size else 0
            if validate:
                validate(Path(draft))

        if stop.is_set():
            return
        target = cache / name
        if files[name] is None:
            target.unlink(missing_ok=True)  # with no digest to fail, pooch would keep a damaged copy
        try:
            pooch.retrieve(sources.url(name), files[name], target.name, target.parent, downloader=stream)
        except _Stopped:
            return
        except (requests.RequestException, ValueError) as error:
            failures[name] = _classify(error)
            if failures[name] not in tolerated:
                stop.set()
                return
        shares[name] = 1

    with (
        requests.Session() as session,
        progress.shown(),
        ThreadPoolExecutor(CONNECTIONS, THREAD_NAME) as pool,
    ):
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=RETRY))
        try:
            pending = {pool.submit(fetch, name) for name in files}
            while pending:
                finished, pending = wait(pending, REPORT_EVERY)
                for future in finished:
                    future.result()
                progress.report(task, sum(shares.values()), len(files))
        finally:
            stop.set()
    return failures


def _classify(error: Exception) -> Failure:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return Failure.ABSENT if error.response.status_code == requests.codes.not_found else Failure.REFUSED
    return Failure.UNREACHABLE if isinstance(error, requests.RequestException) else Failure.DAMAGED
