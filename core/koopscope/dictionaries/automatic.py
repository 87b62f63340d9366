"""The dictionary that `fit` uses when it is given none."""

import numpy as np
import scipy.fft

from koopscope.data import Snapshots
from koopscope.dictionaries.base import Dictionary
from koopscope.dictionaries.delays import MOST_FUNCTIONS, Delays
from koopscope.dictionaries.fourier import Fourier
from koopscope.dictionaries.kernel import Kernel
from koopscope.dictionaries.pod import POD
from koopscope.dictionaries.polynomials import Polynomials
from koopscope.dictionaries.radial import RadialBasis
from koopscope.estimation.holdout import usable_pairs

FEW_VARIABLES = 12
FEWEST_RADIAL = 50
SHORTEST_DELAYED = 12  # snapshots in a typical trajectory
PATTERN_GAP = 8
ROOMY_WINDOW = 400
FULL_RANK_UP_TO = 500  # functions; more are cut to their leading directions, to stay live
LEADING_DIRECTIONS = 200
LONGEST_FIELD, MOST_WINDOWED = 8_000, 2**30  # snapshots, and values in all their windows, for a kernel on lazy data
MOST_SAMPLED = 2**22  # values of a lazy record that its period is found from


def choose(data: Snapshots) -> Dictionary:
    """Delays for a few series, a kernel on delays for a field, and functions of the state for pairs."""
    few = data.variables <= FEW_VARIABLES
    if not data.is_series:
        return _for_pairs(data) if few else POD()
    if not few and np.iscomplexobj(data.states):
        return POD()  # a curved kernel is real, so it would list a conjugate with every eigenvalue
    period, rows = main_period(data), data.longest
    if not few:
        delays = int(np.clip(2 * (period or 6), 1, max(min(rows // 5, 100), 1)))
        count = len(data.states)
        if data.geometry.is_streamed and count > LONGEST_FIELD and count * delays * data.variables > MOST_WINDOWED:
            return Delays(delays, rank=LEADING_DIRECTIONS)  # every window would have to meet every centre
        return Kernel(delays=delays, kernel=data.about.kernel or ("linear" if _is_a_few_patterns(data) else "gaussian"))
    # Longer windows separate lines from noise better, so a long record gets more than its periods need.
    roomy = max(min(rows // 12, ROOMY_WINDOW, 600 // data.variables), 12)
    delays = int(np.clip(max(2 * period + 1, roomy), 1, max(min(rows // 3, MOST_FUNCTIONS // 2), 1)))
    if period > 2 * delays:  # no window can hold a cycle, so a long one would be slow for little gain
        delays = min(delays, max(MOST_FUNCTIONS // 2 // data.variables, roomy))
    return Delays(delays, rank=LEADING_DIRECTIONS if delays * data.variables > FULL_RANK_UP_TO else None)


def _for_pairs(data: Snapshots) -> Dictionary:
    size, typical_length = int(np.clip(len(data) // 40, 4, 250)), len(data.states) // data.trajectories
    if len(data.about.angles) == data.variables:
        return Fourier(min(size, 20**data.variables))
    if _is_linear(data):
        return POD(data.variables)
    if typical_length >= SHORTEST_DELAYED:
        return Delays(typical_length // 3)
    # A handful of bumps resolves nothing, while a handful of polynomials holds the state itself.
    return RadialBasis(size) if size >= FEWEST_RADIAL else Polynomials(max(size, data.variables))


def _is_linear(data: Snapshots) -> bool:
    """Whether an affine map accounts for nearly all of each step, so that nothing beats plain DMD."""
    rows = usable_pairs(data, 1).spread(2_000)
    x = np.c_[data.geometry.coordinates(rows), np.ones(len(rows))]
    step = data.geometry.coordinates(rows + 1) - x[:, :-1]
    return bool(np.linalg.norm(step - x @ np.linalg.lstsq(x, step)[0]) <= 0.05 * np.linalg.norm(step))


def _is_a_few_patterns(data: Snapshots) -> bool:
    """Whether a gap sets a few principal components apart. A curved kernel would only bias their decay rates."""
    variances = np.r_[data.geometry.principal_variances[: FEW_VARIABLES + 1], 0][: FEW_VARIABLES + 1]
    return bool(np.any(variances[1:-1] > PATTERN_GAP * variances[2:]))


def main_period(data: Snapshots) -> int:
    """The lag, in steps, of the first strong peak of the autocorrelation; 0 where there is none."""
    longest = int(np.argmax(np.diff(data.breaks)))
    start = data.breaks[longest]
    most = int(np.clip(MOST_SAMPLED // data.variables, 2**12, 2**16)) if data.geometry.is_streamed else 2**16
    series = data.geometry.coordinates(slice(start, min(data.breaks[longest + 1], start + most)))
    power = (np.abs(scipy.fft.fft(series - series.mean(axis=0), 2 * len(series), axis=0)) ** 2).sum(axis=1)
    correlation = scipy.fft.ifft(power).real[: len(series) // 4]
    inner = correlation[1:-1]
    peaks = 1 + np.flatnonzero((inner > correlation[:-2]) & (inner >= correlation[2:]))
    rise = (correlation - np.minimum.accumulate(correlation))[peaks]
    if len(peaks) == 0 or rise.max() < 0.4 * correlation[0]:
        return 0
    return int(peaks[rise >= 0.6 * rise.max()][0])
