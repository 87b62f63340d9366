import math
import re

import numpy as np
import pytest

import koopscope as ks

LORENZ = """
dx/dt = sigma (y − x)   # typed as on paper
y’ = x*(rho - z) - y
z' = x y - beta*z
sigma = 10; rho = 28 in [1, 50]; beta = 8/3
x in [-20, 20]; y in [-25, 25]; z in [0, 50]
"""


def step_of(expression, x=0.7, y=-1.3):
    return ks.from_equations(f"x -> {expression}; y -> y").orbits(np.array([[x, y]]), 1)[0, 1, 0]


@pytest.mark.parametrize(
    ("typed", "python"),
    [
        ("-x^2 + 2^-y^2", "-x**2 + 2**-y**2"),
        ("2^3^2 - x/y/2 - x - y", "2**3**2 - x/y/2 - x - y"),
        ("2x(1 - x)y³ + x²", "2*x*(1 - x)*y**3 + x**2"),
        ("1e-1 x + 2e + .5pi", "0.1*x + 2*e + 0.5*pi"),
        ("mod(y, 1) + min(x, y) * max(x, y) + atan2(y, x)", "y % 1 + min(x, y) * max(x, y) + atan2(y, x)"),
        ("sin(x) + 2cos(x) + 3tan(x) + 4exp(x) + 5log(x) + 6sqrt(x)", None),
        ("abs(y) + 2tanh(y) + 3sinh(y) + 4cosh(y) + 5atan(y) + 6floor(y)", None),
        ("sign(y) ** 3", "-1"),
    ],
)
def test_arithmetic_agrees_with_pythons(typed, python):
    python = python or re.sub(r"(\d)([a-z])", r"\1*\2", typed)
    assert step_of(typed) == pytest.approx(eval(python, vars(math) | {"x": 0.7, "y": -1.3}), rel=1e-14)


def test_typed_lorenz_follows_the_built_in_one_and_finds_its_attractor():
    built_in = ks.systems.Lorenz()
    typed, starts = ks.from_equations(LORENZ, step=built_in.dt), built_in.sample(50).states[::10].copy()
    assert np.allclose(typed.orbits(starts, 3), built_in.orbits(starts, 3), atol=2e-3)
    data = typed.sample(5_000)
    assert data.trajectories == 1 and data.about.simulated and data.states[:, 2].mean() == pytest.approx(23.5, abs=1)
    assert typed.param["rho"].get_soft_bounds() == (1, 50) and not typed.replace(rho=0.5).sample(100).is_series


def test_a_fast_oscillator_gets_the_substeps_it_needs():
    data = ks.from_equations("x' = -w y; y' = w x; w = 25").sample(500)
    assert ks.fit(data).eigenpairs()["frequency"].max() == pytest.approx(25 / (2 * np.pi), rel=1e-5)


def test_starts_that_a_coarse_step_loses_still_count_in_choosing_the_substeps():
    starts = np.linspace(-1.7, 1.7, 8)[:, None]
    ends = ks.from_equations("x' = -500 x^3").orbits(starts, 1)[:, 1]
    assert np.allclose(ends, starts / np.sqrt(1 + 100 * starts**2), rtol=0, atol=1e-5)


def test_a_whole_turn_is_an_angle_only_if_the_equations_are_periodic():
    assert ks.from_equations("a' = v; v' = -sin(a); a in [-pi, pi]").angles == (0,)
    assert ks.from_equations("a' = v; v' = -a; a in [-pi, pi]").angles == ()


def test_a_plain_function_makes_the_same_system():
    def duffing(state, damping=0.3):
        x, y = state
        return y, -damping * y + x - x**3

    typed = ks.from_equations("x' = y; y' = -damping*y + x - x^3; damping = 0.5", sampling="box")
    plain = ks.from_function(duffing, {"x": (-2, 2), "y": (-2, 2)}, damping=0.5, sampling="box")
    assert np.allclose(plain.sample(50).states, typed.sample(50).states, rtol=0, atol=1e-13)
    logistic = ks.from_function(lambda x, r=3.9: r * x * (1 - x), [(0, 1)], kind="map").sample(200)
    assert logistic.trajectories == 1 and np.allclose(logistic.y, 3.9 * logistic.x * (1 - logistic.x))


def test_a_functions_own_error_reaches_its_author():
    with pytest.raises(KeyError):
        ks.from_function(lambda state: {}["oops"], [(0, 1)]).sample(10)
    with pytest.raises(ks.DataError, match="returns 2 values"):
        ks.from_function(lambda state: (1, 2), [(0, 1)], kind="map").sample(10)
    for function, box in (("x' = 1", [(0, 1)]), (abs, 1), (abs, [("a", 1)])):
        with pytest.raises(ks.DataError, match=r"from_equations|low, high"):
            ks.from_function(function, box)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x' = y\ny' = -x + * 2", "Line 2, column 11: A number"),
        ("x' = (1 - x", "column 12: A closing bracket"),
        ("x' = a*x", "column 6: a is not defined"),
        ("x' = sin(t)", "cannot depend on the time"),
        ("x' = open(x)", "no function open"),
        ("x' = __import__('os')", "column 17"),
        ("x' = x.real", "“.” cannot be used"),
        ("x'' = -x", "first derivatives"),
        ("x' = 1/2x", "two ways"),
        ("x' = 1; y -> y", "mix the two"),
        ("x' = 1; x' = 2", "twice"),
        ("x' = step; step = 1", "is taken"),
        ("x' = a; a = 1/0", "not a finite number"),
        ("x' = 1; x in [2, 1]", "low end"),
        ("x = 2*y", "plain number"),
        ("", "no equation"),
        ("x' = " + "(" * 99 + "x" + ")" * 99, "nested more than 32"),
        ("x' = " + "-" * 3_000 + "x", "nested more than 32"),
        ("x' = x" + " + x" * 1_000, "limit is 4,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_pointed_out_where_it_stands(text, words):
    with pytest.raises(ks.DataError, match=re.escape(words)):
        ks.from_equations(text)


def test_equations_that_cannot_be_followed_are_refused():
    with pytest.raises(ks.DataError, match="too stiff"):
        ks.from_equations("x' = -1e9 x").sample(100)


def test_random_text_gives_a_system_or_a_message():
    rng, words = (
        np.random.default_rng(0),
        ["x", "y", "'", "=", "->", "(", ")", "2", "sin", "^", "-", ";", "in", "[", ","],
    )
    outcomes = set()
    for _ in range(1_500):
        try:
            outcomes.add(ks.from_equations("x' = " + " ".join(rng.choice(words, rng.integers(1, 7)))).title)
        except ks.DataError:
            outcomes.add("refused")
    assert outcomes == {"Your equations", "refused"}
