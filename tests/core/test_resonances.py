"""Resonances of expanding circle maps, and EDMD's convergence to them."""

import numpy as np
import pytest

import koopscope as ks
from koopscope.limits import ExpandingMap, ResonanceStudy

UPPER = np.array([0.4690254981 + 0.1002226434j, 0.3756574220 + 0.2641152294j, 0.2666713391 + 0.2740610860j])


@pytest.fixture(scope="module")
def study():
    return ResonanceStudy(ExpandingMap())


def test_the_resonances_are_the_known_ones(study):
    expected = np.r_[1, np.c_[UPPER, UPPER.conj()].ravel()]
    np.testing.assert_allclose(study.reference["resonance"][:7], expected, rtol=0, atol=1e-10)


@pytest.mark.parametrize("bunching", [None, 0, 2])
def test_edmd_by_quadrature_finds_them_whatever_the_density(bunching):
    values = ResonanceStudy(ExpandingMap(), bunching).eigenpairs(96)["eigenvalue"].values
    np.testing.assert_allclose(values[1:7:2], UPPER, rtol=0, atol=1e-8)


def test_the_resonances_sum_to_the_trace_over_fixed_points():
    system = ExpandingMap(degree=2, sine=0.5, cosine=0, sine_wave=1)
    # The trace of the transfer operator is the sum of 1/(f′ − 1) over fixed points, and 0 is the only one.
    assert system.resonances()["resonance"].sum().item() == pytest.approx(1 / (system.slope(0) - 1), abs=0.03)


def test_the_error_falls_exponentially_with_the_dictionary(study):
    result = study.against_size()
    errors = result["size_error"].isel(target=0).sel(wavenumber=[16, 24, 48, 64, 96])
    np.testing.assert_allclose(errors, [3e-3, 2e-4, 9e-7, 5e-8, 6e-11], rtol=0.1)
    assert result["rate"] == pytest.approx(0.23, abs=0.02)


def test_the_sampling_error_has_slope_minus_one_half(study):
    assert study.against_count()["slope"] == pytest.approx(-0.5, abs=0.1)


def test_the_invariant_density_and_correlations_agree_with_iterating_the_map(study):
    x = 2 * np.pi * np.arange(20_000) / 20_000
    density, orbit = study.sampled.invariant(x), [x]
    for _ in range(3):
        orbit.append(study.sampled.system(orbit[-1]))
    g = np.exp(np.cos(np.array(orbit) - 1))
    means = np.mean(g * density, axis=1)
    np.testing.assert_allclose(means, means[0], atol=1e-12)
    covariance = np.mean((g - means[0]) * (g[0] - means[0]) * density, axis=1)
    result = study.correlations()
    np.testing.assert_allclose(result["correlation"][:4], covariance / covariance[0], atol=1e-10)
    assert 0.01 < np.abs(result["correlation"] / result["decay"])[15:].max() < 1


def test_residuals_are_large_and_are_those_of_the_ordinary_fit(study):
    pairs = study.eigenpairs(12)
    np.testing.assert_allclose(pairs["residual"] ** 2, 1 - np.abs(pairs["eigenvalue"]) ** 2, atol=1e-10)
    density, psi_x, psi_y = study.sampled.quadrature(12)
    fitted = ks.Model.from_features(psi_x, psi_y, density).eigenpairs().sortby("residual")
    np.testing.assert_allclose(fitted["residual"][1:7], pairs["residual"][1:7], atol=1e-7)


@pytest.mark.parametrize(
    "system", [ExpandingMap(), ExpandingMap(sine=-0.3, cosine=0, sine_wave=3)], ids=["simple", "double"]
)
def test_left_modes_converge_and_right_modes_do_not(system):
    coarse, fine = (ResonanceStudy(system).modes(wavenumber) for wavenumber in (24, 96))
    assert fine["left_change"] < min(1e-4, coarse["left_change"] / 100)
    assert min(coarse["right_change"], fine["right_change"]) > 0.5


def test_least_squares_keeps_pace_with_the_fourier_series():
    uneven, uniform = (ResonanceStudy(ExpandingMap(), bunching).projection(16) for bunching in (2, 0))
    assert uniform["ratio"] == pytest.approx(1, abs=1e-3) and 1.05 < uneven["ratio"] < 3
    assert uneven["least_squares"].sel(wavenumber=48) < 1e-9
    np.testing.assert_allclose(uneven["polynomial"], uneven["envelope"], rtol=1e-8)


@pytest.mark.parametrize(
    "call, advice",
    [
        (lambda _: ExpandingMap(sine=0.6).resonances(), "not expanding"),
        (lambda _: ExpandingMap(sine=0, cosine=0).resonances(), "nearly linear"),
        (lambda _: ResonanceStudy(ExpandingMap(), bunching=50), "bunching"),
        (lambda study: study.eigenpairs(10**9), "from 1 to 192"),
        (lambda study: study.projection(0), "from 1 to 192"),
        (lambda study: study.modes(2), "at least 4"),
    ],
)
def test_bad_input_names_the_fix(study, call, advice):
    with pytest.raises(ks.DataError, match=advice):
        call(study)
