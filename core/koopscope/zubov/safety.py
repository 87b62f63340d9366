"""The safe set: where a score is higher than at every failure among states that the fit never saw.

Of N independent trials, take the largest score among those that fail. If failures above some level had probability
more than ε, all N trials would miss them with probability below (1 − ε)ᴺ. So with confidence C, failures above the
largest have probability at most ε = 1 − (1 − C)^(1/N), which is Wilks's tolerance limit. Choosing among k scores
divides 1 − C by k. Any smaller set inherits the bound, so the search and the margins here are not counted in it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_UP, Context

import numpy as np
from scipy.spatial import KDTree

from koopscope.zubov.estimate import SHARP_LEVEL, Estimate
from koopscope.zubov.gaps import gap, voids
from koopscope.zubov.simulation import Simulation
from koopscope.zubov.steps import Steps

Score = Callable[[np.ndarray], np.ndarray]  # of scaled points

CONFIDENCE = 0.99
TRIALS = 40_000
TAIL = 12  # the level is raised again by the spread of this many of the worst failures
SEARCHES = ((1_000, 1.0), (100, 0.4))  # about how many of the worst failures, and how far, in spacings of the trials
CANDIDATES, SUSPECTS = 12_000, 2_000  # states that each search scores, and simulates
CLEARANCE = 1.7  # times the distance from the nearest sample that 99% of the box is within


@dataclass(frozen=True, eq=False)
class Safety:
    conditions: tuple[Score, ...]  # each is positive in the safe set
    trials: int
    choices: int  # sets that were calibrated, of which one was kept
    simulated: bool
    confidence: float = CONFIDENCE

    @property
    def risk(self) -> float:
        """ε, which bounds the probability that a state is called safe and also fails."""
        return 1 - ((1 - self.confidence) / self.choices) ** (1 / self.trials)

    @property
    def guarantee(self) -> str:
        share = f"{Context(2, ROUND_UP).create_decimal(100 * self.risk):f}%"
        if self.simulated:
            return (
                f"With {self.confidence:.0%} confidence, states that are called safe and yet do not return fill at "
                f"most {share} of the box ({self.trials:,} fresh random states; not a proof)."
            )
        return (
            f"With a nominal {self.confidence:.0%} confidence, at most {share} of states like the samples are called "
            f"safe and yet step out of the estimated basin ({self.trials:,} held-out samples). This tests one step, "
            "not the return, and is not a proof."
        )

    def margin(self, points: np.ndarray) -> np.ndarray:
        """Positive in the safe set."""
        return np.min([condition(points) for condition in self.conditions], axis=0)


def by_simulation(estimate: Estimate, simulation: Simulation) -> Safety:
    """A state fails if its trajectory does not return. Those that are far from being inside need no simulating.

    The sharp ζ sees between the samples, but where it jumps, the distance from lost samples is the better score.
    """
    points = simulation.frame.draw(TRIALS, simulation.seed, 5)
    points = points[(estimate(points) > estimate.level) | (estimate.sharp(points) > SHARP_LEVEL / 2)]
    failures = points[~simulation.returns(points)]
    choices = []
    for score, floor in ((estimate.sharp, SHARP_LEVEL), (_distance_from_lost(estimate), _reach(estimate) / 2)):
        worst = np.sort(np.r_[np.full(TAIL, floor), _searched(score, floor, failures, simulation)])[-TAIL:]
        choices.append(_above(score, 2 * worst[-1] - worst[0]))
    larger = max(choices, key=lambda margin: np.sum(margin(points) > 0))
    return Safety((larger, _above(estimate, estimate.level)), TRIALS, len(choices), simulated=True)


def by_holdout(estimate: Estimate, samples: Steps, without: Estimate, held_out: Steps) -> Safety:
    """A state fails if its step ends outside the basin of the fit `without` the held-out samples.

    Few of those are near the boundary, so the set also keeps clear of every lost sample, by more than the samples
    could hide between them, and stays within the region that the samples fill.
    """
    clear, wholly_clear = (_above(_distance_from_lost(fit), _reach(estimate)) for fit in (without, estimate))
    failed = (without.sharp(held_out.ends) <= SHARP_LEVEL) & (clear(held_out.starts) > 0)
    calibrated = _above(without.sharp, without.sharp(held_out.starts[failed]).max(initial=SHARP_LEVEL))
    surrounded = _above(_distance_from(voids(samples), 2 * gap(samples)), gap(samples) + samples.spacing)
    conditions = clear, calibrated, wholly_clear, surrounded, _above(estimate, estimate.level)
    return Safety(conditions, len(held_out), choices=1, simulated=False)


def _searched(score: Score, floor: float, failures: np.ndarray, simulation: Simulation) -> np.ndarray:
    """The scores of the failures, and of worse ones near them. Those lie in slivers that uniform trials often miss."""
    frame, rng, scores = simulation.frame, np.random.default_rng((simulation.seed, 8)), score(failures)
    for count, reach in SEARCHES if len(failures) else ():
        near = rng.choice(failures[np.argsort(scores)[-count:]], CANDIDATES)
        near += rng.normal(0, reach * frame.spacing(TRIALS), near.shape)
        suspects = near[frame.holds(near) & (score(near) > max(np.sort(scores)[-TAIL:][0], floor))][:SUSPECTS]
        found = suspects[~simulation.returns(suspects)]
        failures, scores = np.r_[failures, found], np.r_[scores, score(found)]
    return scores


def _above(score: Score, level: float) -> Score:
    return lambda points: score(points) - level


def _reach(estimate: Estimate) -> float:
    """How far a lost state at the boundary may be from the nearest lost sample: 1.1 spacings on a square lattice."""
    distances = KDTree(estimate.kernel.centres).query(estimate.frame.draw(4_000, 0, 7))[0]
    return CLEARANCE * float(np.quantile(distances, 0.99))


def _distance_from_lost(estimate: Estimate) -> Score:
    centres = estimate.kernel.centres
    return _distance_from(centres[estimate.sharp(centres) <= SHARP_LEVEL], 4 * _reach(estimate))


def _distance_from(places: np.ndarray, far: float) -> Score:
    """Up to `far`, which keeps the search short."""
    tree = KDTree(places)
    return lambda points: tree.query(np.nan_to_num(points).clip(-9, 9), distance_upper_bound=far)[0].clip(max=far)
