"""Short steps made long, by repeating a regression of the displacement.

Over a short step Z is almost the identity, and errors of interpolation can push its spectral radius past 1. But
then the displacement is smooth and vanishes at the equilibrium, so the same kernel learns it well.
"""

import math
from dataclasses import replace

import numpy as np

from koopscope.progress import report
from koopscope.zubov.frame import SIZES
from koopscope.zubov.gram import SMALL_RIDGE, Gram
from koopscope.zubov.kernel import Kernel
from koopscope.zubov.steps import Steps

SHORT, WANTED_DECAY = 0.4, 2.0  # e-foldings of the slowest motion in one step
SMOOTH = 1.5  # radians that it may turn in a step whose displacement is to be learned
MOST_REPEATS = 40  # of one regression


def lengthened(steps: Steps, exponent: complex, noise: float) -> Steps:
    """`exponent` is log μ, and `noise` the scatter of the ends."""
    turn = abs(exponent) / steps.decay  # for each e-folding
    while steps.decay < SHORT and turn * steps.decay < SMOOTH:
        steps, noise = _repeated(steps, min(math.ceil(WANTED_DECAY / steps.decay), MOST_REPEATS), noise), 0.0
    return steps


def _repeated(steps: Steps, repeats: int, noise: float) -> Steps:
    moves = steps.ends - steps.starts
    tame = np.abs(moves).max(axis=1) < 1
    kernel = Kernel(steps.starts[tame], SIZES[steps.frame.dimension].width * steps.spacing)
    moves = moves[tame][kernel.order]
    speed = np.median(np.sum(moves**2, axis=1)) / np.median(np.sum(kernel.centres**2, axis=1))
    gram = Gram(kernel, SMALL_RIDGE + 10 * noise**2 / speed)
    coefficients = np.array([gram.solve(column) for column in moves.T])
    ends, effort = steps.ends.copy(), steps.effort.copy()
    for done in range(1, repeats):
        report("Lengthening the steps", done, repeats)
        held = steps.frame.holds(ends)
        before = ends[held]
        ends[held] = before + kernel.combine(coefficients, before).T
        effort[held] += steps.duration * (before**2 + ends[held] ** 2) / 2
    return replace(steps, ends=ends, effort=effort, duration=repeats * steps.duration, decay=repeats * steps.decay)
