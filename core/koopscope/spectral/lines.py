"""Eigenvalues that the signal contains: the atoms of its spectral measure, and the weight of each."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter1d, median_filter

from koopscope.progress import checkpoint
from koopscope.spectral.ensemble import Ensemble
from koopscope.spectral.series import Series, periodogram

PADDING = 4
BACKGROUND = 31  # bins in the running median; the taper leaves about half of them independent
FALSE_ALARMS = 0.01  # the chance that Gaussian noise shows a line anywhere
APART = 2.5  # bins; the taper cannot separate closer lines
UNSTEADY = 0.25  # the most power that a line may leave around itself, relative to its own
FAINTEST = 1e-5
MOST_LINES = 100
ROUNDS = 6
PARENTS = 4
SHARP = 2e-3  # from pairs: the residual, relative to the turn in one step


class Line(NamedTuple):
    angle: float  # radians per step; for real data it stands for both signs
    weight: float
    handle: float  # of its eigenfunction: the phase at the start of a series, or the mode's label in a model


def in_series(series: Series) -> tuple[list[Line], np.ndarray]:
    """The lines, and the signal without them.

    A line is a peak far above the running median of the periodogram, which one sinusoid accounts for from the
    first snapshot to the last. Lines are subtracted as they are found, so that weaker neighbours come to light.
    """
    rest, length, measure = series.columns.copy(), series.length, series.measure
    taper = np.sin(np.pi * (np.arange(length) + 0.5) / length) ** 2
    taper, size, reach = taper[:, None] / taper.sum(), PADDING * length, int(APART * PADDING)
    angles = 2 * np.pi * np.fft.fftfreq(size)
    angles[size // 2] = np.pi
    free = (angles if measure.is_real else np.abs(angles)) >= measure.slowest
    runs, threshold = series.rows.shape[1], np.full(size, _threshold(length))

    def power_left() -> np.ndarray:
        return periodogram(rest * taper, size) / runs + 1e-300

    def around(place: int) -> np.ndarray:
        return np.arange(place - reach, place + reach + 1) % size

    found: list[tuple[int, float, float, np.ndarray]] = []
    power = power_left()
    for _ in range(ROUNDS):
        background = np.repeat(median_filter(power[::PADDING], BACKGROUND, mode="wrap"), PADDING)
        tops = power == maximum_filter1d(power, 2 * reach + 1, mode="wrap")
        peaks = np.flatnonzero(tops & free & (power > np.maximum(threshold * background, FAINTEST)))
        if peaks.size == 0:
            break
        for place in peaks[np.argsort(-power[peaks])][: MOST_LINES - len(found)]:
            checkpoint()
            before, at, after = np.log(power[[place - 1, place, (place + 1) % size]])
            angle = angles[place] + np.pi / size * (before - after) / (before - 2 * at + after)
            waves, amplitudes = _sinusoid(rest, taper, angle)
            rest -= waves @ amplitudes
            found.append((place, power[place], angle, amplitudes))
            free[around(place)] = False
        power = power_left()
        # Eigenvalues multiply. Few places need searching for their products, so less proof is needed there.
        parents = np.array([angle for _, _, angle, _ in found[:PARENTS]])
        expected = np.rint(np.add.outer(parents, np.r_[parents, -parents]).ravel() * size / (2 * np.pi)).astype(int)
        threshold[(np.r_[expected, -expected][:, None] + [-1, 0, 1]) % size] = _threshold(len(expected))

    lines = []
    for place, height, angle, amplitudes in found:
        wave = _waves(rest, angle) @ amplitudes
        if power[around(place)].max() > UNSTEADY * height:
            rest += wave
        else:
            phase = np.angle(np.exp(-1j * angle * np.arange(length)) @ wave[:, 0])
            lines.append(Line(angle, np.vdot(wave, wave).real / series.rows.size, phase))
    return lines, rest


def in_ensemble(ensemble: Ensemble) -> list[Line]:
    """Eigenpairs on the unit circle whose held-out residual is so small that they last for many cycles."""
    model = ensemble.unconstrained
    estimate, operator = model.estimate, model.estimate.operator
    if estimate.held_out is None:
        return []
    angles = np.angle(operator.eigenvalues + 0j)
    error = estimate.worse_residuals + np.abs(1 - np.abs(operator.eigenvalues))
    sharp = (error < SHARP * np.abs(angles)) & ((angles if operator.is_real else np.abs(angles)) > 1e-6)
    columns = np.flatnonzero(sharp)[np.argsort(angles[sharp])]
    labels = np.argsort(model.columns(np.arange(model.rank + operator.basis.constant)))[operator.basis.constant :]
    amplitudes, lines = operator.amplitudes(ensemble.loadings), []
    for group in np.split(columns, 1 + np.flatnonzero(np.diff(angles[columns]) > SHARP / 10)) if sharp.any() else []:
        vectors = operator.eigenvectors[:, group]
        strongest = group[np.linalg.norm(vectors.conj().T @ ensemble.loadings, axis=1).argmax()]
        copies = 1 + (operator.is_real and operator.eigenvalues[strongest].imag != 0)
        # As for a mode's energy, the smaller of the part in the expansion and the part explained alone.
        parts = vectors @ amplitudes[group], np.linalg.qr(vectors)[0].conj().T @ ensemble.loadings
        weight = copies * min(np.vdot(part, part).real for part in parts)
        lines.append(Line(angles[strongest], float(weight), labels[strongest]))
    return [line for line in lines if line.weight > FAINTEST]


def _threshold(bins: int) -> float:
    """The ratio t to the median of n exponential variables that one more exceeds with chance Π k / (k + t)."""
    independent = BACKGROUND // 2
    ratios, counts = np.geomspace(5, 500, 200), np.arange(independent // 2 + 1, independent + 1)[:, None]
    return float(ratios[np.argmax(bins * np.prod(counts / (counts + ratios), axis=0) < FALSE_ALARMS)])


def _waves(columns: np.ndarray, angle: float) -> np.ndarray:
    wave = np.exp(1j * angle * np.arange(len(columns)))[:, None]
    return wave.view(float) if np.isrealobj(columns) else wave


def _sinusoid(columns: np.ndarray, taper: np.ndarray, angle: float) -> tuple[np.ndarray, np.ndarray]:
    """Weighted least squares. At the angle π the sine vanishes, and is dropped."""
    waves = _waves(columns, angle)
    adjoint = (waves * taper).conj().T
    return waves, np.linalg.lstsq(adjoint @ waves, adjoint @ columns, 1e-3)[0]
