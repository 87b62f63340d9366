import os
import socket
from pathlib import Path

import pytest

# Two test processes, each with a threaded BLAS, spend most of their time waiting for each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """No test touches the user's own cache or the network: downloads are aimed at a closed loopback port."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        closed = f"http://127.0.0.1:{listener.getsockname()[1]}"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KOOPSCOPE_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("KOOPSCOPE_MIRROR", closed)
        patch.setenv("no_proxy", "127.0.0.1")
        yield


@pytest.fixture(scope="session")
def real_records():
    folder = os.environ.get("KOOPSCOPE_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("the real records are absent: set KOOPSCOPE_DATA to a folder that holds them")
    return Path(folder)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("KOOPSCOPE_FORBID_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"Skips are forbidden in CI. {report.longrepr[-1]}"
    return report
