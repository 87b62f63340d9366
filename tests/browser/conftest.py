import pytest

from driving import Visitor, chromium, chromium_path, serving


@pytest.fixture(scope="session")
def installed():
    if chromium_path() is None:
        pytest.skip("Chromium is absent: install it, or name it in KOOPSCOPE_CHROMIUM")


@pytest.fixture(scope="module")
def browser(installed):
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def offline_server(installed, tmp_path_factory):
    """A machine that has never been online."""
    with serving(KOOPSCOPE_DATA="", KOOPSCOPE_CACHE=str(tmp_path_factory.mktemp("empty"))) as server:
        yield server


@pytest.fixture(scope="session")
def stocked_server(installed, real_records):
    with serving(KOOPSCOPE_DATA=str(real_records.resolve())) as server:
        yield server


def visit(browser, server):
    """Every test also checks that the page asked no other host, and that neither side logged an error."""
    url, logged = server
    visitor = Visitor(browser, url)
    yield visitor
    visitor.page.close()
    assert not visitor.complaints, visitor.complaints[0]
    assert "Traceback" not in logged()


@pytest.fixture
def offline(browser, offline_server):
    yield from visit(browser, offline_server)


@pytest.fixture
def stocked(browser, stocked_server):
    yield from visit(browser, stocked_server)
