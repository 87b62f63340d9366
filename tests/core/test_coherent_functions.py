import numpy as np
import pytest

import koopscope as ks
from koopscope.spectral import generator, patterns
from obvious import nearest


@pytest.mark.parametrize("ratio", [2**0.5, 0.618])
def test_the_generator_recovers_both_frequencies_of_the_torus(ratio):
    found = generator(ks.systems.Torus(ratio=ratio).sample(8_000))
    for name in ("frequency", "eigenfrequency"):
        assert np.allclose(np.sort(2 * np.pi * found[name][:2]), sorted([1, ratio]), rtol=0.005, atol=0)
    # The Dirichlet energy of exp(i(jθ₁ + kθ₂)) is j² + k².
    assert np.allclose(found["energy"][:4], [1, 1, 2, 2], rtol=0.2)
    assert np.all(np.diff(found["energy"]) >= 0)


def test_on_lorenz_the_smoothest_function_turns_with_the_wings_and_is_no_eigenfunction():
    data = ks.systems.Lorenz().sample(10_000)
    smoothest = generator(data).isel(mode=0)
    peak = ks.spectral.observe(data, "z").measure.smoothed(0.01).idxmax()
    assert smoothest["frequency"] == pytest.approx(peak.item(), rel=0.06)
    assert smoothest["residual"] > 0.1


def test_ssa_finds_the_signals_frequencies_and_nlsa_their_combinations():
    data = ks.systems.Torus().sample(6_000)
    linear, curved = patterns(data, "ssa"), patterns(data, "nlsa", count=8)
    assert np.allclose(np.sort(2 * np.pi * linear["frequency"]), [1, 1, 2**0.5, 2**0.5], atol=2e-3)
    assert linear["eigenvalue"].sum() == pytest.approx(1) and linear["purity"].min() > 0.99
    assert nearest(2 * np.pi * curved["frequency"], [1, 2**0.5, 2**0.5 - 1, 2**0.5 + 1]).max() < 2e-3
    values = curved["function"].values
    assert np.allclose(values @ values.T / values.shape[1], np.eye(8), atol=1e-8)


def test_longer_windows_give_purer_patterns():
    time = np.arange(3_000)
    data = ks.Snapshots.from_series(np.sin(0.3 * time) + np.random.default_rng(0).standard_normal(3_000))
    purities = [patterns(data, "ssa", delays, count=1)["purity"].item() for delays in (1, 10, 100)]
    assert purities == sorted(purities) and purities[0] < 0.4 and purities[-1] > 0.9


def test_measurement_noise_on_the_torus_is_small_beside_a_turn():
    noisy, clean = (ks.systems.Torus(noise=level).sample(2_000).states for level in (0.05, 0))
    assert np.angle(np.exp(1j * (noisy - clean))).std() == pytest.approx(0.05 * np.pi / 3**0.5, rel=0.1)
