"""Algorithm 1, pseudomodes and the convergence curves."""

import numpy as np
import pytest

import koopscope as ks
from koopscope.dictionaries import POD, RadialBasis
from koopscope.results.pseudomodes import coherent_steps


@pytest.fixture(scope="module")
def duffing():
    return ks.fit(ks.systems.Duffing().sample(50_000), RadialBasis(400))


def test_points_lie_within_their_bounds_of_the_unit_circle(duffing):
    points = duffing.spectrum()
    distance = np.abs(1 - np.abs(points["value"]))
    assert np.all(distance <= points["residual"] + 1e-9) and np.all(points["residual"] <= points["error_bound"])
    gaps = np.diff(np.angle(points["value"]))
    assert gaps.max() < 0.5, "the points should go all round the circle"


def test_bounds_fall_with_the_dictionary_while_edmds_error_does_not(duffing):
    *earlier, table = ks.convergence.against_size(duffing, [100, 200, 400])
    assert [part.sizes["size"] for part in earlier] == [1, 2]
    assert np.all(np.diff(table["spectrum_error"]) < -0.02)
    assert table["edmd_error"].min() > 0.9


def test_the_edmd_matrix_converges_at_the_monte_carlo_rate(duffing):
    *_, table = ks.convergence.against_count(duffing)
    slope = np.polyfit(np.log(table["count"]), np.log(table["error"]), 1)[0]
    assert slope == pytest.approx(-0.5, abs=0.1)


def test_no_distance_is_claimed_without_a_preserved_measure():
    model = ks.fit(ks.systems.Duffing(damping=0.3).sample(5_000), RadialBasis(50))
    points = model.spectrum()
    assert points["error_bound"].isnull().all() and points["residual"].notnull().all()
    bounded = model.spectrum(resolvent_bound=lambda residual: 2 * residual)
    assert np.all(bounded["error_bound"] >= 2 * bounded["residual"])


def test_a_dictionary_that_sees_no_spectrum_gives_no_points():
    x, y = np.random.default_rng(0).standard_normal((2, 300, 3))
    assert ks.Model.from_features(x, y).spectrum().sizes["point"] == 0


def test_a_pseudomode_is_as_coherent_as_it_claims(duffing):
    z = np.exp(0.4j)
    mode = duffing.pseudomode(z, samples=50_000)
    values = mode["eigenfunction"].values.reshape(-1, 5)
    strayed = np.linalg.norm(values - values[:, :1] * z ** np.arange(5), axis=0) / np.linalg.norm(values[:, 0])
    assert strayed[1] == pytest.approx(mode["h"].item(), rel=0.1)
    assert np.all(strayed[2:] <= 1.1 * np.arange(2, 5) * strayed[1])
    assert mode["coherence_time"].item() == pytest.approx(0.3 * 0.5 / mode["residual"].item())


def test_coherence_along_a_series_is_measured():
    model = ks.fit(ks.Snapshots.from_series(np.exp(0.5j * np.arange(2_000)), dt=0.1), POD(1))
    detuned, exact = model.pseudomode(np.exp(0.51j)), model.pseudomode(np.exp(0.5j))
    assert detuned["coherence_time"].item() == pytest.approx(0.1 * 2 * np.arcsin(0.25) / 0.01, abs=0.1)
    assert (detuned.attrs["coherence"], exact.attrs["coherence"]) == ("measured", "at least")


def test_a_decaying_mode_loses_coherence_sooner():
    steps = coherent_steps(0.9, 0.01)
    assert 0.01 * (1 - 0.9**steps) / 0.1 == pytest.approx(0.5 * 0.9**steps)


def test_sharpening_only_lowers_the_picture_toward_the_pseudospectrum(duffing):
    axis = np.linspace(-1.3, 1.3, 64)
    *coarse, last = duffing.sharpen(axis, axis)
    assert last.dims == ("im", "re") and np.allclose(last, duffing.pseudospectrum(axis, axis))
    assert all(np.all(picture >= last - 0.01 * last - 0.001) for picture in [duffing.sketch(axis, axis), *coarse])


def test_a_containers_memory_limit_counts(monkeypatch, tmp_path):
    monkeypatch.setattr(ks.memory, "CONTAINER_LIMIT", limit := tmp_path / "memory.max")
    limit.write_text("max\n")
    ks.memory.require(float, 2**20, "bytes")
    limit.write_text("1000000\n")
    with pytest.raises(ks.DataError, match="Free some memory"):
        ks.memory.require(float, 2**20, "bytes")


def test_bad_requests_are_refused():
    model = ks.fit(ks.systems.Duffing().sample(200), POD(2))
    for ask, words in [
        (lambda: model.pseudospectrum([0, np.nan], [0]), "finite real"),
        (lambda: model.pseudospectrum(np.zeros(10**6), np.zeros(10**6)), "would fit"),
        (lambda: model.eigenpairs(-1), "positive"),
        (lambda: model.eigenpairs("a"), "positive"),
        (lambda: model.modes([9]), "0 to 2"),
        (lambda: model.representative(99), "0 to 2"),
        (lambda: model.eigenmode(0, samples=0), "at least 2"),
        (lambda: model.pseudomode("i"), "complex number"),
        (lambda: model.spectrum("fine"), "0.002 to 0.25"),
    ]:
        with pytest.raises(ks.DataError, match=words):
            ask()
