import numpy as np
import param
import pytest
import xarray as xr
from scipy.linalg import cholesky, expm, solve_triangular
from scipy.spatial import Delaunay
from scipy.spatial.distance import cdist

import koopscope as ks
from koopscope.systems import SYSTEMS, DampedDuffing, ReversedVanDerPol, TwoMachines, UnitDisk
from koopscope.systems.base import Settling
from koopscope.zubov.gaps import completed
from koopscope.zubov.operator import Operator

REFERENCES = {"disk": UnitDisk(), "van der Pol": ReversedVanDerPol(), "two machines": TwoMachines()}


def lattice(box, side):
    return np.stack(np.meshgrid(*[np.linspace(*ends, side) for ends in box]), axis=-1).reshape(-1, len(box))


def scattered(box, count, seed=0):
    return np.random.default_rng(seed).uniform(*np.transpose(box), (count, len(box)))


def images(system, x, dt=1.0):
    return system.replace(step=dt).orbits(x, 1)[:, 1]


@pytest.fixture(scope="module", params=REFERENCES)
def reference(request):
    """A system, a fresh grid, and which of its states return, by plain simulation."""
    system = REFERENCES[request.param]
    grid = lattice(system.box, 300)
    returns, rows, states = np.zeros(len(grid), bool), np.arange(len(grid)), grid
    while len(rows):
        states = images(system, states, 2.0)
        distance = np.abs(states).max(axis=1)
        returns[rows[distance < 0.2]] = True
        going = (distance >= 0.2) & (distance < 8)
        rows, states = rows[going], states[going]
    return system, grid, returns


class Ball(ks.systems.Flow):
    """x′ = −x(1 − |x|²), known as a typed flow is: through `orbits`, which is not finite after a blow-up."""

    title = "Ball"
    variables = ("a", "b", "c", "d")
    box = ((-1.3, 1.3),) * 4

    def orbits(self, starts, steps):
        square, fading = (starts**2).sum(axis=1)[:, None], np.exp(-2 * self.dt * np.arange(steps + 1))
        return starts[:, None] * np.sqrt(fading / (1 - square + square * fading))[..., None]


class Squaring(ks.systems.System):
    """A map, whose fixed point (3, 0) attracts the unit disk about it."""

    title = "Squaring"
    variables = ("x", "y")
    box = ((1.5, 4.5), (-1.5, 1.5))

    pull = param.Number(0.5)

    def orbits(self, starts, steps):
        path = [starts - (3, 0)]
        for _ in range(steps):
            path.append(path[-1] * (self.pull + (1 - self.pull) * (path[-1] ** 2).sum(axis=1, keepdims=True)))
        return np.stack(path, axis=1) + np.array([3, 0])


def test_default_settings_find_the_basin(reference):
    system, grid, returns = reference
    x = lattice(system.box, 50)
    for basin in (ks.zubov.fit(system), ks.zubov.fit(x, images(system, x), dt=1.0)):
        assert len(basin.samples) == 2_500 and np.mean(basin.inside(grid) != returns) <= 0.015


def test_the_safe_set_is_large_and_holds_no_lost_state(reference):
    system, grid, returns = reference
    basin = ks.zubov.fit(system, seed=1)  # its trials alone miss slivers beside the basin of two machines
    safe = basin.safe(grid)
    assert not (safe & ~returns).any() and not (safe & ~basin.inside(grid)).any()
    assert safe[returns].mean() >= (0.85 if isinstance(system, TwoMachines) else 0.95)
    assert (1 - basin.safety.risk) ** basin.safety.trials * basin.safety.choices == pytest.approx(0.01)
    assert "0.014% of the box" in basin.safety.guarantee and "not a proof" in basin.safety.guarantee


def test_the_safe_set_from_pairs_alone(reference):
    system, grid, returns = reference
    x = lattice(system.box, 100)
    basin = ks.zubov.fit(x, images(system, x), dt=1.0)
    safe = basin.safe(grid)
    assert not (safe & ~returns).any() and safe[returns].mean() >= (0.85 if isinstance(system, TwoMachines) else 0.95)
    assert basin.safety.trials == 2_000 and "nominal" in basin.safety.guarantee


@pytest.mark.parametrize("dt", [1.0, 0.05])
def test_scattered_pairs_in_any_units_about_any_point(reference, dt):
    system, grid, returns = reference
    x, scale, shift = scattered(system.box, 2_500), np.array([1, 1_000]), np.array([40, -7_000])
    y = images(system, x, dt)
    plain, moved = ks.zubov.fit(x, y, dt), ks.zubov.fit(x * scale + shift, y * scale + shift, dt, equilibrium=shift)
    assert np.mean(moved.inside(grid[::7] * scale + shift) != returns[::7]) <= 0.03
    assert moved(grid[::7] * scale + shift) == pytest.approx(plain(grid[::7]), abs=1e-3)


def test_the_disk_converges_to_its_closed_form():
    grid = lattice(UnitDisk.box, 120)

    def error(basin):
        return np.sqrt(np.mean((basin(grid) - (1 - (grid**2).sum(axis=1)).clip(0) ** (basin.cost[0] / 2)) ** 2))

    assert error(ks.zubov.fit(UnitDisk())) < 0.005
    coarse, fine = (error(ks.zubov.fit(UnitDisk(), cost=2, samples=side**2)) for side in (20, 60))
    assert np.log(coarse / fine) / np.log(3) > 1.2  # a kink allows the rate 3/2


@pytest.mark.parametrize(
    ("name", "cost", "decay"), [("disk", 2, 1), ("van der Pol", 0.2, 0.5), ("two machines", 0.2, 0.25)]
)
def test_the_spectral_radius_is_the_linearisations(name, cost, decay):
    basin = ks.zubov.fit(REFERENCES[name], dt=1.0, cost=cost, samples=35**2)
    assert basin.spectral_radius == pytest.approx(np.exp(-decay), abs=0.02)


@pytest.mark.parametrize(("system", "count"), [(TwoMachines(), 400), (ks.systems.GovernedMachine(), 500)])
def test_the_sparse_operator_matches_dense_algebra(system, count):
    basin = ks.zubov.fit(system, dt=3.0, cost=0.2, samples=count, scattered=True, width=4, ridge=1e-4)
    operator = Operator(completed(basin.samples), basin.width, basin.ridge)
    steps, weights = operator.steps, operator.steps.weights(basin.estimate.cost)

    def kernel(points):
        r = cdist(points, steps.starts) / (4 * steps.spacing)
        return points @ steps.starts.T * (1 - r).clip(0) ** 4 * (4 * r + 1)

    gram = kernel(steps.starts) + 1e-4 * np.eye(len(steps))
    onward = weights[:, None] * kernel(np.nan_to_num(steps.ends))
    states = scattered(system.box, 300)
    dense = 1 - kernel(basin.frame.scale(states)) @ np.linalg.solve(gram - onward, 1 - weights)
    assert basin(states) == pytest.approx(dense.clip(0, 1), abs=1e-4)
    factor = cholesky(gram, lower=True)
    whitened = solve_triangular(factor, solve_triangular(factor, onward.T, lower=True).T, lower=True)
    assert basin.spectral_radius == pytest.approx(np.abs(np.linalg.eigvals(whitened)).max(), abs=0.02)
    exact = np.array([np.linalg.norm(np.linalg.matrix_power(whitened, power), 2) for power in range(7)])
    estimated = operator.power_norms(weights, 6)
    assert np.all(estimated <= exact * (1 + 1e-8)) and estimated.sum() > 0.98 * exact.sum()


def test_each_well_has_its_own_basin_even_beyond_the_box():
    wells = ks.zubov.equilibria(DampedDuffing())
    assert wells == pytest.approx(np.array([[1, 0], [-1, 0]]), abs=1e-6)
    states = scattered(DampedDuffing.box, 2_000)
    ends = DampedDuffing().settled(states, 80)
    for well in wells:
        basin = ks.zubov.fit(DampedDuffing(), equilibrium=well)
        assert np.mean(basin.inside(states) != (np.abs(ends - well).max(axis=1) < 0.01)) < 0.04


def test_a_flow_in_four_variables_known_only_by_its_orbits():
    states = scattered(Ball.box, 4_000)
    basin = ks.zubov.fit(Ball())
    assert np.mean(basin.inside(states) != ((states**2).sum(axis=1) < 1)) < 0.03


def test_a_map_with_its_equilibrium_found_numerically():
    basin, states = ks.zubov.fit(Squaring(), samples=900), scattered(Squaring.box, 2_000)
    truth = ((states - (3, 0)) ** 2).sum(axis=1) < 1
    assert basin.equilibrium == pytest.approx([3, 0], abs=1e-6) and np.array_equal(basin.returns(states), truth)
    assert np.mean(basin.inside(states) != truth) < 0.02


def test_a_basin_may_fill_the_box():
    x = lattice([(-1, 1), (-1, 1)], 20)
    for basin in (ks.zubov.fit(x, x / 2), ks.zubov.fit(UnitDisk(), box=[(-0.5, 0.5)] * 2, samples=400)):
        assert basin.inside(x / 2).all() and basin.safe(x / 3).all()


def test_noisy_trajectories_of_which_some_run_away():
    system, rng = ReversedVanDerPol(step=0.05), np.random.default_rng(0)
    orbits = system.orbits(scattered(system.box, 400), 200)
    series = [orbit[: np.argmin(np.r_[np.abs(orbit).max(axis=1) < 50, False])] for orbit in orbits]
    data = ks.Snapshots.from_series([10 + one + rng.normal(0, 0.01, one.shape) for one in series if len(one) > 1], 0.05)
    basin, states = ks.zubov.fit(data, samples=2_500), scattered(system.box, 3_000, seed=1)
    returns = np.abs(system.settled(states, 40)).max(axis=1) < 0.01
    assert basin.equilibrium == pytest.approx([10, 10], abs=0.03)
    assert np.mean(basin.inside(10 + states) != returns) < 0.08 and not (basin.safe(10 + states) & ~returns).any()


def test_one_spiral_claims_nothing_far_from_itself():
    spiral = ReversedVanDerPol(step=0.02).orbits(np.array([[1.5, 0.0]]), 1_500)[0]
    basin = ks.zubov.fit(ks.Snapshots.from_series(spiral, dt=0.02), box=[(-2, 2), (-2, 2)])
    assert basin.inside(spiral[100:]).all() and not basin.inside([[-1.8, 1.8], [-1.9, 0], [0, -1.9], [9, 9]]).any()
    states = lattice(basin.box, 60)
    safe = states[basin.safe(states)]
    assert len(safe) > 0 and np.all(Delaunay(spiral).find_simplex(safe) >= 0)


def test_states_of_any_shape_and_none_beyond_the_box():
    basin = ks.zubov.fit(UnitDisk(), samples=400)
    assert basin([0, 0]) == pytest.approx(1) and basin(np.zeros((3, 5, 2))).shape == (3, 5)
    for ask in (basin, basin.inside, basin.safe, basin.returns):
        assert not ask([[50, 0], [np.nan, 0], [np.inf, 1e308]]).any() and ask(np.empty((0, 2))).shape == (0,)
    with pytest.raises(ks.DataError, match="last axis"):
        basin([1, 2, 3])
    for call, words in (
        (lambda: basin.inside([0, 0], "high"), "level"),
        (lambda: ks.zubov.launch(basin, [[0, 0]] * 2), "2 numbers"),
        (lambda: ks.zubov.against_distance(UnitDisk()), "ks.zubov.fit"),
        (lambda: ks.zubov.against_count(basin, []), "counts"),
        (lambda: ks.zubov.Slice(basin), "basin.frame"),
        (lambda: ks.zubov.Slice(basin.frame, 1), "two different variables"),
    ):
        with pytest.raises(ks.DataError, match=words):
            call()


def test_the_nearest_recorded_trajectory_of_lazy_data():
    spiral = ReversedVanDerPol(step=0.02).orbits(np.array([[1.5, 0.0]]), 1_500)[0]
    data = ks.Snapshots.from_series(xr.DataArray(spiral, dims=("time", "variable")).chunk(time=800), dt=0.02)
    found = ks.zubov.nearest_recorded(ks.zubov.fit(data, samples=400), data, spiral[70])
    assert data.is_lazy and found.attrs["fate"] == "returns" and np.array_equal(found["state"], spiral[70:])


def test_diagnostics_fall_with_samples_and_vanish_at_rest():
    basin = ks.zubov.fit(UnitDisk(), samples=900)
    counts, rings = ks.zubov.against_count(basin, [400, 1_600], powers=4), ks.zubov.against_distance(basin)
    assert np.all(counts[["rms_error", "misclassified"]].diff("samples").to_dataarray() < 0)
    assert np.all(counts["partial_sum"].sel(power=0).round(9) == 1) and np.all(counts["partial_sum"].diff("power") > 0)
    assert rings["rms_error"][0] < rings["rms_error"].max() / 10
    assert rings["rms_error"].idxmax() == pytest.approx(1 / 1.5, abs=0.12)


X = lattice([(-1, 1), (-1, 1)], 30)


def linear(*rows):
    return X @ expm(np.array(rows, float)).T


SPIRAL = linear([-0.6, 1], [-1, -0.6])


@pytest.mark.parametrize(
    ("arguments", "keywords", "words"),
    [
        ((X, linear([0.2, 1], [-1, 0.2])), {}, "is unstable"),
        ((X, linear([0.2, 0], [0, -1])), {}, "is unstable"),
        ((X, linear([0, 1], [-1, 0])), {}, "no damping"),
        ((X, SPIRAL), {"equilibrium": (0.3, 0)}, "not an equilibrium"),
        ((X + 5, SPIRAL + 5), {}, "No sample is near"),
        ((X, np.random.default_rng(0).permutation(X)), {}, "do not settle"),
        ((X, X * np.nan), {}, "do not settle"),
        ((X[::20], SPIRAL[::20]), {}, "too few"),
        ((np.tile(X[::100], (50, 1)), np.tile(SPIRAL[::100], (50, 1))), {}, "distinct samples"),
        ((X * (1, 0), SPIRAL), {}, "no extent"),
        ((X[:, :1], SPIRAL[:, :1]), {}, "two to four"),
        ((X, SPIRAL[1:]), {}, "shape"),
        ((X, SPIRAL * 1j), {}, "real numbers"),
        ((X, SPIRAL), {"dt": -1}, "positive"),
        ((X, SPIRAL), {"cost": (1, 0)}, "positive"),
        ((DampedDuffing(),), {"equilibrium": (0, 0)}, "is unstable"),
        ((DampedDuffing(),), {"equilibrium": (0.5, 0)}, "not an equilibrium"),
        ((ks.systems.Duffing(),), {}, "no damping"),
        ((ks.systems.Torus(),), {}, "Nothing in the box comes to rest"),
        ((UnitDisk(),), {"samples": 50}, "too few"),
        ((UnitDisk(),), {"samples": 10**6}, "limit is 40,000"),
        ((UnitDisk(),), {"samples": 40_000, "width": 40}, "narrower kernel"),
        ((TwoMachines(),), {"samples": 400, "dt": 0.1, "scattered": True}, "spectral radius"),
    ],
)
def test_what_cannot_give_a_basin_is_refused_in_plain_words(arguments, keywords, words):
    with pytest.raises(ks.DataError, match=words):
        ks.zubov.fit(*arguments, **keywords)


@pytest.mark.parametrize("kind", [kind for kind in SYSTEMS.values() if issubclass(kind, Settling)])
def test_ordinary_samples_come_to_rest_at_every_extreme_of_the_parameters(kind):
    for values in lattice([kind.param[name].bounds for name in kind.coefficients] + [(0, 0)], 2):
        system = kind(**dict(zip(kind.coefficients, values, strict=False)))
        corners = lattice([(-half, half) for half in kind.calm], 3)
        assert np.abs(system.settled(corners, 400)).max() < 1e-3
