"""The adversarial families, the towers of limits and the guide."""

from itertools import product

import numpy as np
import pytest
import xarray as xr

import koopscope as ks
from koopscope import limits
from koopscope.limits.families.fibred import midpoints

TRAPS = [limits.TwistedDisk, limits.IntervalMap, limits.SkewProduct, limits.IntegerShift]
ANNULUS = limits.IntervalMap(depth=None, ratio=0.6)


def least_residual(psi_x, psi_y, z):
    """h(z) by an SVD of the snapshots themselves."""
    triangle = np.linalg.qr(psi_x, mode="r")
    return np.linalg.svd((psi_y - z * psi_x) @ np.linalg.inv(triangle), compute_uv=False)[-1]


def assert_residuals(answer, psi_x, psi_y, tolerance):
    for row, column in np.random.default_rng(0).integers(20, 120, (12, 2)):
        point = answer["residual"][row, column]
        exact = least_residual(psi_x, psi_y, point["re"].item() + 1j * point["im"].item())
        assert point.item() == pytest.approx(exact, rel=tolerance, abs=tolerance / 5)


def test_a_region_measures_both_halves_of_the_hausdorff_distance():
    assert limits.Region((1, 1)).errors(np.array([1, -1])) == pytest.approx((0, 2**0.5), abs=0.01)
    assert limits.Region((0.5, 2)).errors(np.array([0j])) == pytest.approx((0.5, 2))
    assert limits.Region(points=(0, 1)).errors(np.array([], complex)) == (0, np.inf)


@pytest.mark.parametrize("kind", TRAPS)
def test_the_early_answer_is_wrong_and_is_the_decoys_and_the_later_one_is_right(kind):
    trap = kind(depth=2)
    early, late = trap.attempt(2), trap.attempt(8)
    np.testing.assert_array_equal(early["found"], trap.decoy.attempt(2)["found"])
    assert early["wrong"] and early["error"] > 0.35
    assert not late["wrong"] and late["error"] < 0.17


@pytest.mark.parametrize("kind", TRAPS)
def test_a_deeper_trap_fools_the_greatest_effort(kind):
    assert kind(depth=8).attempt(8)["error"] > 0.35


@pytest.mark.parametrize("kind, depth", list(product([limits.TwistedDisk, limits.SkewProduct], [1, 4, 7])))
def test_area_preserving_traps_are_found_one_step_past_their_depth_and_nothing_false_is_claimed(kind, depth):
    trap = kind(depth=depth)
    assert trap.errors()["wrong"].values.tolist() == [effort <= depth for effort in limits.EFFORTS]
    early = trap.attempt(depth)
    assert early["false"] <= early.attrs["tolerance"]
    assert not trap.decoy.attempt(8)["wrong"]


def test_the_disks_shortcut_equals_edmd_on_snapshots_of_the_whole_disk():
    disk, rings = limits.TwistedDisk(depth=1), 32
    radius = np.sqrt(midpoints(np.geomspace(1 / 16, 1, rings + 1)))[:, :, None]
    angle = np.broadcast_to(2 * np.pi * np.arange(7) / 7, (*radius.shape[:2], 7))
    psi_x, psi_y = (
        np.einsum("rs,rnaj->rnasj", np.eye(rings), np.exp(1j * theta[..., None] * np.arange(-3, 4))).reshape(-1, 224)
        for theta in (angle, angle + disk.turn(radius))
    )
    field = disk.attempt(2)["residual"][::20, ::20]
    expected = ks.Model.from_features(psi_x, psi_y).pseudospectrum(field["re"].values, field["im"].values)
    np.testing.assert_allclose(field, expected, rtol=0.01, atol=0.001)


def test_the_skew_products_share_is_the_direct_average_over_lags():
    skew = limits.SkewProduct(depth=2)
    answer, turns = skew.attempt(2), skew.turn(midpoints(np.linspace(0, 2 * np.pi, 17)))
    lags = np.arange(-answer.attrs["lags"], answer.attrs["lags"] + 1)
    shares = np.mean(np.abs(np.exp(1j * lags[:, None, None] * turns).mean(axis=2)) ** 2, axis=0)
    assert answer["share"] == pytest.approx(shares.max())
    assert np.all(np.diff(skew.turn(np.linspace(0, 2 * np.pi, 10_001))) >= 0)
    assert all(not 0.25 < skew.attempt(effort)["share"] <= 0.5 for effort in limits.EFFORTS)
    plateau = np.exp(1j * skew.turn(np.pi))
    assert np.abs(skew.attempt(3)["found"] - plateau).min() < 1e-11


def test_the_interval_map_is_the_piecewise_affine_map_sampled_at_evenly_spaced_points():
    system, count = limits.IntervalMap(depth=1, ratio=0.7), 5_003
    index = np.arange(-300, 300)
    edges = np.r_[0, np.cumsum(system.lengths(index))]
    assert edges[-1] == pytest.approx(1) and edges[300] == pytest.approx(0.5)
    edges = edges.round(12)
    x = (np.arange(count) + 0.5) / count
    y = np.interp(x, edges[:-1], edges[1:])
    direct = [
        np.equal.outer(index[np.searchsorted(edges, points.round(12), "right") - 1], np.arange(-9, 9)) * 1.0
        for points in (x, y)
    ]
    for z in (0, 0.9j, 1.3):
        assert least_residual(*system.features(18, count), z) == pytest.approx(least_residual(*direct, z))


def test_the_interval_maps_residuals_are_those_of_an_svd():
    system = limits.IntervalMap(depth=2)
    assert_residuals(system.attempt(5), *system.features(60), tolerance=0.002)


def test_the_queue_steps_back_over_its_gap():
    assert limits.IntegerShift(depth=1).step(np.array([1, 2, 24, 25, 33, 34, 35])).tolist() == [
        1,
        1,
        23,
        25,
        33,
        24,
        34,
    ]


@pytest.mark.parametrize("kind", [limits.CatMap, limits.DoublingMap])
def test_edmd_never_finds_the_circle_of_a_mixing_map_and_residuals_do(kind):
    errors = kind().errors()
    assert (
        np.all(errors["edmd_error"] >= 1)
        and np.all(np.diff(errors["error"]) < 0.01)
        and errors["error"][-1].round(9) <= 0.1
    )
    assert set(kind().attempt(8)["edmd"].values) == {0, 1}


@pytest.mark.parametrize("kind, highest, length", [(limits.DoublingMap, 32, 6), (limits.CatMap, 5, 5)])
def test_one_chain_has_the_residuals_of_a_whole_fourier_dictionary(kind, highest, length):
    family, side = kind(), 4 * highest + 2 + 8 * highest // 5
    dimension, chain = len(family.matrix), family.chain(length)
    assert np.abs(chain).max() <= highest < np.abs(family.chain(length + 1)).max()
    x = 2 * np.pi * np.array(list(product(range(side), repeat=dimension))) / side
    every = np.array([k for k in product(range(-highest, highest + 1), repeat=dimension) if any(k)])
    whole, part = ([np.exp(1j * points @ k.T) for points in (x, family.step(x))] for k in (every, chain))
    for z in (0.3, -1, 0.8j):
        assert least_residual(*whole, z) == pytest.approx(least_residual(*part, z))


def errors(answer, truth=ANNULUS.spectrum):
    return truth.errors(limits.points_of(answer["inside"]))


def test_algorithm_3_converges_only_if_the_size_leads_the_tolerance():
    def run(size, sharpness):
        return errors(limits.spectrum_in_two_limits(ANNULUS.features, ANNULUS.enough, size, sharpness))

    distances = [max(run(48, sharpness)) for sharpness in (3, 6, 20)]
    assert distances == sorted(distances, reverse=True) and distances[-1] < 0.07
    assert run(12, 20) == (0, np.inf)


def test_algorithm_4_converges_to_the_pseudospectrum_only_if_the_snapshots_lead():
    truth = ANNULUS.pseudospectrum(0.25)

    def run(counts, size):
        return errors(limits.pseudospectrum_in_two_limits(ANNULUS.features, counts, size, 0.25), truth)

    (false, coarse), (still_false, fine) = run([1_000, 10**8], 16), run([1_000, 10**8], 48)
    assert max(false, still_false) < 1e-3 and fine < coarse / 3 < 0.12
    assert run([1_000], 32)[0] > 0.5


def test_algorithm_5_on_a_rotation_sampled_at_random():
    def features(size, count):
        x = np.random.default_rng(0).uniform(0, 2 * np.pi, (count, 1))
        return tuple(np.exp(1j * (np.arange(size) - size // 2) * points) for points in (x, x + 2 * np.pi / 3))

    roots = limits.Region(points=tuple(np.exp(2j * np.pi * np.arange(3) / 3)))
    for sharpness in (4, 12):
        assert max(errors(limits.spectrum_in_three_limits(features, [200, 400], 24, sharpness), roots)) < 1 / sharpness


def test_algorithm_5_needs_all_three_limits_in_order():
    def run(counts, size, sharpness):
        return max(errors(limits.spectrum_in_three_limits(ANNULUS.features, counts, size, sharpness)))

    assert run([10**4, 10**7], 40, 10) < 0.1
    assert min(run([10**4], 40, 10), run([10**4, 10**7], 16, 10), run([10**7], 40, 3)) > 0.25


def test_a_residual_that_hovers_at_the_tolerance_does_not_keep_changing_the_answer():
    values = [[0.3, 0.05, 0.21, 0.19, 0.21, 0.26, 0.19], [0.19, 0.21, 0.19, 0.21, 0.19, 0.09, 0.21]]
    history = xr.DataArray(np.transpose(values), {"size": 10}, ("count", "re"))
    assert limits.settled(history, 0.2).T.values.tolist() == [[0, 1, 1, 1, 1, 0, 0], [0, 0, 0, 0, 0, 1, 1]]


@pytest.mark.parametrize(
    "question, modulus, preserves, level, algorithm",
    [
        ("spectrum", False, False, "Π₃", "5"),
        ("spectrum", True, False, "Π₂", "3"),
        ("spectrum", False, True, "Σ₂", "4"),
        ("spectrum", True, True, "Σ₁", "1"),
        ("pseudospectrum", False, False, "Σ₂", "4"),
        ("pseudospectrum", True, False, "Σ₁", "2"),
        ("pseudospectrum", False, True, "Σ₂", "4"),
        ("pseudospectrum", True, True, "Σ₁", "2"),
    ],
)
def test_the_guide_gives_the_published_classification(question, modulus, preserves, level, algorithm):
    advice = limits.advise(question, modulus=modulus, preserves_measure=preserves)
    assert advice.level == level and advice.limits == "₁₂₃".index(level[1]) + 1
    assert advice.algorithm.startswith(f"Algorithm {algorithm}") and advice.bounded == (level == "Σ₁")


def test_the_guide_promises_eigenvalues_only_where_the_theorem_does():
    for facts in product((False, True), repeat=3):
        advice = limits.advise(
            "eigenvalues", **dict(zip(("modulus", "preserves_measure", "invertible"), facts, strict=True))
        )
        assert advice.limits == (2 if all(facts) else None) and not advice.bounded
    assert limits.advise(modulus=True, resolvent_bound=True).level == "Σ₁"
    assert limits.advise("eigenvalues", finite=True).level == "Δ₁"


@pytest.mark.parametrize(
    "call, advice",
    [
        (lambda: limits.TwistedDisk().attempt(9), "from 1 to 8"),
        (lambda: limits.TwistedDisk(depth=0), "at least 1"),
        (lambda: limits.IntervalMap().pseudospectrum(0.1), "depth=None"),
        (lambda: limits.spectrum_in_three_limits(ANNULUS.features, [100, 10], 16, 5), "rising list"),
        (lambda: limits.spectrum_in_three_limits(ANNULUS.features, 100, 16, 5), "rising list"),
        (lambda: limits.spectrum_in_three_limits(ANNULUS.features, [100], 1_000, 5), "from 2 to 256"),
        (lambda: limits.spectrum_in_two_limits(ANNULUS.features, ANNULUS.enough, 16, 0), "at least 1"),
        (lambda: limits.pseudospectrum_in_two_limits(ANNULUS.features, [100], 16, -1), "above 0"),
        (lambda: limits.advise("modes"), "one of spectrum"),
    ],
)
def test_bad_input_names_the_fix(call, advice):
    with pytest.raises(ks.DataError, match=advice):
        call()
