import hashlib
import io
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
import tifffile

from koopscope import DataError, records
from koopscope.forecasting.known import as_known
from koopscope.records import absences, ice_index, index_files, nsidc, sources

SEA = np.s_[200:210, 150:160]
MONTHS = np.arange("1987-01", "1989-01", dtype="datetime64[M]")
at_hand = records.RECORDS["sea-ice-index"].at_hand


def name(month):
    return index_files.name_of(np.datetime64(month))


def coded(month):
    """Concentration rises by 0.01 a month, so that linear interpolation is exact."""
    image = np.full(nsidc.SHAPE, 2540, np.uint16)
    image[SEA] = 10 * (np.datetime64(month) - MONTHS[0]).astype(int)
    return image


def geotiff(image, corner=(-3_850_000, 5_850_000)):
    file = io.BytesIO()
    tifffile.imwrite(file, image, extratags=[(33922, "d", 6, (0, 0, 0, *corner, 0))])
    return file.getvalue()


@pytest.fixture
def nsidc_server(mirror, monkeypatch):
    """A record of two years around the outage. It is January 1989, and December is not yet published."""
    regions = np.full(nsidc.SHAPE, 30, np.uint8)
    regions[SEA] = 1
    digests = {nsidc.REGION_FILES[0]: hashlib.sha256(regions).hexdigest()}
    monkeypatch.setattr(sources, "digests", lambda: digests)
    monkeypatch.setattr(nsidc, "FIRST_MONTH", MONTHS[0])
    monkeypatch.setattr(ice_index, "_this_month", lambda: MONTHS[-1] + 1)
    mirror.files[nsidc.REGION_FILES[0]] = regions.tobytes()
    mirror.files.update({name(m): geotiff(coded(m)) for m in MONTHS[:-1] if m not in nsidc.OUTAGE})
    return mirror


@pytest.fixture
def days_later(monkeypatch):
    def wait(days):
        monkeypatch.setattr(absences, "time", SimpleNamespace(time=lambda: time.time() + days * 86_400))

    return wait


def asked_by_a_load(server):
    server.asked.clear()
    records.sea_ice_index()
    return sorted(server.asked)


def assert_is_the_ramp(data, months):
    assert np.array_equal(data.times, MONTHS[:months])
    assert np.allclose(data.states, np.arange(months)[:, np.newaxis] / 100, atol=1e-6)


def test_the_record_runs_through_the_outage_to_the_latest_month(nsidc_server):
    assert not at_hand()
    data = records.sea_ice_index()
    assert_is_the_ramp(data, 23)
    assert (data.variables, data.dt, data.time_unit, data.layout.grid.shape) == (100, 1, "month", (448, 304))
    assert not any("could not" in note for note in data.about.notes)
    assert at_hand()


def test_only_lacking_months_are_fetched_and_absent_ones_seldom(nsidc_server, days_later):
    del nsidc_server.files[name("1987-05")]
    assert "Months without a map: 1987-05." in records.sea_ice_index().about.notes
    assert asked_by_a_load(nsidc_server) == []
    nsidc_server.files[name("1988-12")] = geotiff(coded("1988-12"))
    days_later(2)
    assert at_hand()
    assert asked_by_a_load(nsidc_server) == [name("1988-12")]
    assert_is_the_ramp(records.sea_ice_index(), 24)
    days_later(100)
    assert asked_by_a_load(nsidc_server) == [name("1987-05")]


def test_offline_the_cache_is_used_with_a_note(nsidc_server, go_offline):
    records.sea_ice_index()
    go_offline()
    data = records.sea_ice_index()
    assert_is_the_ramp(data, 23)
    assert any("could not be reached" in note and "cached months" in note for note in data.about.notes)


def test_a_server_with_no_months_is_an_error_and_is_not_remembered(nsidc_server):
    months = {key: nsidc_server.files.pop(key) for key in list(nsidc_server.files) if key.endswith(".tif")}
    with pytest.raises(DataError, match=f"fetch {nsidc_server.url}/{name('1987-01')}"):
        records.sea_ice_index()
    nsidc_server.files.update(months)
    assert_is_the_ramp(records.sea_ice_index(), 23)


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"<html>Log in to the wifi</html>",
        geotiff(coded("1987-03"))[:100_000],
        geotiff(coded("1987-03")[:332]),
        geotiff(coded("1987-03"), corner=(0, 0)),
        geotiff(np.zeros(nsidc.SHAPE, np.uint16)),
        geotiff(np.full(nsidc.SHAPE, 2540, np.uint16)),
    ],
    ids=["empty", "web page", "cut short", "other shape", "other place", "no land", "no sea"],
)
def test_a_bad_file_is_not_kept_and_does_not_stop_the_rest(nsidc_server, cache, body):
    nsidc_server.files[name("1987-03")] = body
    data = records.sea_ice_index()
    assert_is_the_ramp(data, 23)
    assert any("not the expected file" in note for note in data.about.notes)
    assert [path.name for path in (cache / name("1987-03")).parent.iterdir()] == ["N_198803_concentration_v4.0.tif"]


def test_a_file_damaged_in_the_cache_is_fetched_again(nsidc_server, cache):
    records.sea_ice_index()
    (cache / name("1987-03")).write_bytes(b"damaged")
    assert asked_by_a_load(nsidc_server) == [name("1987-03")]
    assert asked_by_a_load(nsidc_server) == []


def test_the_pole_hole_is_the_largest_in_its_files_and_strays_split_nothing(nsidc_server):
    for month in MONTHS[:11]:
        image = coded(month)
        image[200, 150 : 153 if month < MONTHS[2] else 151] = 2510
        if month > MONTHS[4]:  # six months on end, running into the outage
            image[205, 155] = 2550
        nsidc_server.files[name(month)] = geotiff(image)
    data = records.sea_ice_index()
    assert (data.variables, data.layout.grid["pole_hole"].sum(), data.trajectories) == (97, 3, 1)
    assert_is_the_ramp(data, 23)
    assert "6 stray missing values were interpolated in time." in data.about.notes
    # A forecast from inside the gap sees the last value before it, and not one interpolated from later.
    known, _ = as_known(data, slice(0, 9), known=8, first=8)
    assert known[-1].min() == data.states[4].min() < data.states[8].min()


def test_threads_that_ask_at_once_share_one_download(nsidc_server):
    with ThreadPoolExecutor(2) as pool:
        for future in [pool.submit(records.sea_ice_index) for _ in range(2)]:
            assert_is_the_ramp(future.result(), 23)
    assert len(nsidc_server.asked) == len(set(nsidc_server.asked))


def test_nsidcs_own_geotiffs_are_read(real_records, mirror):
    samples = sorted(real_records.parent.glob("user-files/N_2025010?_concentration_v3.0.tif"))
    if len(samples) != 3:
        pytest.skip("NSIDC's sample GeoTIFFs are absent: they belong in user-files, beside the real records")
    mirror.files[nsidc.REGION_FILES[0]] = (real_records / nsidc.REGION_FILES[0]).read_bytes()
    # Daily maps stand in for monthly ones: they have the same grid and codes.
    mirror.files.update({name(f"2025-0{n}"): path.read_bytes() for n, path in enumerate(samples, start=1)})
    data = records.sea_ice_index()
    assert (len(data.states), data.layout.grid["pole_hole"].sum()) == (3, 44)
    extent = (data.states >= 0.15) @ data.layout.areas() / 1e6
    assert np.all((extent > 12) & (extent < 13))
