import numpy as np
import pytest
from scipy.integrate import solve_ivp

import koopscope as ks
from koopscope.systems import SYSTEMS


@pytest.mark.parametrize(
    ("system", "velocity"),
    [
        (ks.systems.Duffing(damping=0.3), lambda x, y: [y, -0.3 * y + x - x**3]),
        (ks.systems.Pendulum(damping=0.1, energy=1), lambda a, w: [w, -0.1 * w - np.sin(a)]),
        (ks.systems.Lorenz(), lambda x, y, z: [10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z]),
        (ks.systems.Rossler(), lambda x, y, z: [-y - z, x + 0.1 * y, 0.1 + z * (x - 14)]),
    ],
)
def test_flows_match_an_independent_integrator(system, velocity):
    data = system.sample(20)
    for x, y in zip(data.x, data.y, strict=True):
        exact = solve_ivp(lambda _, state: velocity(*state), (0, data.dt), x, rtol=1e-11, atol=1e-12).y[:, -1]
        assert y == pytest.approx(exact, abs=2e-5)


@pytest.mark.parametrize("kind", SYSTEMS.values())
def test_samples_are_seeded_labelled_and_as_long_as_asked(kind):
    data = kind().sample(103, seed=1)
    assert len(data) == 103 and "simulated" in data.about.title
    assert np.array_equal(data.states, kind().sample(103, seed=1).states)
    assert not np.array_equal(data.states, kind().sample(103, seed=2).states)


def test_only_the_invariant_set_of_undamped_duffing_claims_its_measure():
    data = ks.systems.Duffing().sample(5_000)
    before, after = (y**2 / 2 - x**2 / 2 + x**4 / 4 for x, y in (data.x.T, data.y.T))
    assert 1.99 < before.max() <= 2 + 1e-6 and after == pytest.approx(before, abs=1e-6)
    assert data.about.preserves_measure
    assert not ks.systems.Duffing(region="box").preserves_measure
    assert not ks.systems.Duffing(damping=0.3).preserves_measure


def test_noise_is_a_share_of_each_variables_spread():
    clean, noisy = (ks.systems.Lorenz(noise=level).sample(5_000).states for level in (0, 0.1))
    assert (noisy - clean).std(axis=0) / clean.std(axis=0) == pytest.approx(0.1, rel=0.05)


@pytest.mark.parametrize(
    "make",
    [
        ks.systems.Duffing,
        lambda: ks.from_equations("x' = y; y' = sin(x) / 2 - x^3 + y^2 - abs(y)^1.5"),
        lambda: ks.from_equations("x -> y; y -> -x y + 0.3"),
        lambda: ks.from_function(lambda state: state[::-1] * [1, 0.5], [(0, 1)] * 2, kind="map"),
    ],
    ids=["built in", "typed flow", "typed map", "function"],
)
def test_orbits_side_by_side_are_the_orbits_one_by_one(make):
    system, starts = make(), np.random.default_rng(0).random((101, 2))
    assert np.array_equal(system.orbits(starts, 3), [system.orbits(start[None], 3)[0] for start in starts])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda system: system.sample(10, seed=1.5), "seed must be a whole number"),
        (lambda system: system.sample("10"), "count must be a whole number"),
        (lambda system: system.orbits(np.ones((5, 2)), 1), "rows of 3 variables"),
        (lambda system: system.orbits(np.ones((5, 3)), -1), "steps must be a whole number"),
    ],
)
def test_refusals_name_the_fix(call, words):
    with pytest.raises(ks.DataError, match=words):
        call(ks.systems.Lorenz())
