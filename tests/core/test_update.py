"""A model that takes further snapshots, against the slow way with the same functions and pairs."""

import dask.array as da
import numpy as np
import pytest

import koopscope as ks
from koopscope.dictionaries import Delays, Kernel, Polynomials, RadialBasis
from koopscope.large import tiling
from obvious import fitted_values, nearest, orthonormalised
from signals import TONES, noise, planted_field, two_tones

series = ks.Snapshots.from_series


def assert_is_least_squares(model, tolerance=1e-7):
    x, y = orthonormalised(*fitted_values(model), cutoff=1e-9)
    assert nearest(np.linalg.eigvals(model.matrix), np.linalg.eigvals(x.conj().T @ y)).max() < tolerance


@pytest.mark.parametrize("dictionary", [RadialBasis(30), Polynomials(14), Kernel(15)], ids=str)
def test_the_functions_stay_and_every_pair_counts(dictionary):
    first, second = (ks.systems.Duffing().sample(1_000, seed) for seed in (0, 1))
    model = ks.fit(first, dictionary)
    updated, rows = model.update(second), np.arange(50)
    assert np.array_equal(*(item.estimate.operator.basis.features(rows) for item in (model, updated)))
    fitted, held = (pairs.spread(10**9) for pairs in (updated.estimate.fitted, updated.estimate.held_out))
    assert len(np.union1d(fitted, held)) == len(fitted) + len(held) == len(updated.data) == 2_000
    assert np.isin(model.estimate.held_out.spread(10**9), held).all() and 300 < len(held) < 500
    assert_is_least_squares(updated)


def test_earlier_fitted_pairs_are_not_read_again(monkeypatch):
    monkeypatch.setattr(tiling, "SMALLEST_PIECE", 1)
    values, read = two_tones(0, 6_000, 0.1), []

    def watched(block, block_id):
        read.append(block_id[0])
        return block

    model = ks.fit(
        series(da.from_array(values[:4_000], 50).map_blocks(watched, meta=values[:0])), Delays(20), holdout=0.02
    )
    read.clear()
    updated = model.update(values[4_000:], continues=True)
    assert updated.data.trajectories == 1 and len(updated.data) == 5_999
    assert len(set(read)) < 10  # of 80: the held-out blocks, and the last window
    assert_is_least_squares(updated)


def test_a_stream_of_small_updates_verifies_the_tones():
    values = two_tones(0, 3_000, 0.1)
    model = ks.fit(series(values[:1_000]), Delays(60))
    for first in range(1_000, 3_000, 250):
        model = model.update(values[first - 1 : first + 250])  # the shared snapshot joins them
    pairs = model.eigenpairs()
    assert np.array_equal(model.data.states[:, 0], values) and pairs["verified"].sum() == 4
    assert nearest(pairs["eigenvalue"][:4], np.exp(1j * np.array(TONES))).max() < 1e-3


def test_a_change_of_regime_withdraws_the_verdict():
    model = ks.fit(series(two_tones(0, 1_500, 0.1)), Delays(60))
    assert model.eigenpairs()["verified"].any()
    assert not model.update(30 * noise("white", 1, 1_500), continues=True).eigenpairs()["verified"].any()


def test_an_ill_conditioned_model_learns_a_tone_that_it_had_not_met():
    time = np.arange(1_000)
    model = ks.fit(series(np.sin(0.3 * time)), Delays(16))
    updated = model.update(np.sin(0.3 * time) + np.sin(1.1 * time))
    assert (model.rank, updated.rank) == (2, 4)
    assert nearest(np.linalg.eigvals(updated.matrix), np.exp([0.3j, 1.1j])).max() < 1e-6


@pytest.mark.parametrize("lazy", [False, True])
def test_a_field_is_as_if_fitted_whole(lazy):
    field, dictionary = planted_field(0.3, months=120)[0][:, :15, :15], Kernel(10, delays=6)
    model = ks.fit(series(field[:90].chunk(x=4) if lazy else field[:90]), dictionary, measure_preserving=True)
    updated, whole = model.update(field[90:]), ks.fit(series(field), dictionary, measure_preserving=True)
    assert updated.description == whole.description and np.array_equal(updated.data.times, whole.data.times)
    assert updated.data.geometry.gram == pytest.approx(whole.data.geometry.gram, abs=1e-9)
    assert updated.modes([0, 1]).values == pytest.approx(whole.modes([0, 1]).values, abs=1e-7)


def test_snapshots_that_do_not_match_are_refused():
    model, field = ks.fit(series(two_tones(0, 500), 0.1), Delays(20)), planted_field(0.3, months=40)[0]
    for more, words in [
        (noise("white", 0, 99, (2,)), "shape"),
        (series(two_tones(1, 99), 0.2), "time step"),
        (two_tones(1, 99) + 1j, "complex"),
        (two_tones(1, 9), "continues=True"),
    ]:
        with pytest.raises(ks.DataError, match=words):
            model.update(more)
    model = ks.fit(series(field[:30]), Kernel(5))
    for more, words in (field[20:], "overlap"), (field[30:].values, "time stamps"):
        with pytest.raises(ks.DataError, match=words):
            model.update(more)


def test_weights_carry_over_and_an_equal_value_is_no_repeat():
    values, weights = two_tones(0, 600).round(), np.linspace(1, 9, 300)
    values[300] = values[299]
    updated = ks.fit(series(values[:300]), Delays(5)).update(series(values[300:], weights=weights), continues=True)
    x, y = fitted_values(updated)
    x, y = orthonormalised(x, y, np.r_[np.ones(300), weights / 5][updated.estimate.fitted.spread(10**9)])
    assert np.array_equal(updated.data.states[:, 0], values)
    assert nearest(np.linalg.eigvals(updated.matrix), np.linalg.eigvals(x.T @ y)).max() < 1e-9
