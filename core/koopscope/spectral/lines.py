"""Eigenvalues that the signal contains: the atoms of its spectral measure, and the weight of each."""

from typing import NamedTuple

import numpy as np
from scipy.fft import next_fast_len

from koopscope.progress import checkpoint
from koopscope.spectral.ensemble import Ensemble
from koopscope.spectral.series import Series, periodogram
from koopscope.spectral.waves import tone

PADDING = 4
BACKGROUND = 31  # bins in the running median; the taper leaves about half of them independent
FALSE_ALARMS = 0.01  # the chance that Gaussian noise shows a line anywhere
REACH = int(2.5 * PADDING)  # the taper cannot separate lines closer than 2.5 bins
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
    """The lines, and the signal without them as (column, time).

    A line is a peak far above the running median of the periodogram, which one sinusoid accounts for from the
    first snapshot to the last. Lines are subtracted as they are found, so that weaker neighbours come to light.
    """
    rest, length, measure = series.columns.T.copy(), series.length, series.measure
    taper, runs = np.sin(np.pi * (np.arange(length) + 0.5) / length) ** 2 * (2 / length), series.rows.shape[1]
    size = PADDING * next_fast_len(length)
    places = np.arange(size, dtype=np.int32)
    slow = np.ceil(measure.slowest * size / (2 * np.pi) - 1e-9)
    free = (places >= slow) & (places <= (size // 2 if measure.is_real else size - slow))
    threshold = np.full(size, _threshold(length), np.float32)

    def power_left() -> np.ndarray:
        """In single precision, whose rounding is nine orders below the faintest line."""
        return periodogram((rest * (taper / runs**0.5)).astype(np.float32 if measure.is_real else np.complex64), size)

    found: list[tuple[int, float, float, np.ndarray]] = []
    power = power_left()
    for _ in range(ROUNDS):
        peaks = _peaks(power, free, threshold)[: MOST_LINES - len(found)]
        if peaks.size == 0:
            break
        for place in peaks:
            checkpoint()
            before, at, after = np.log(power[_around(place, 1, size)].astype(float) + 1e-300)
            turn = place - size * (place > size // 2) + (before - after) / (before - 2 * at + after) / 2
            waves = _waves(rest, angle := 2 * np.pi * turn / size)
            amplitudes = _fitted(waves, taper, rest)
            rest -= amplitudes @ waves
            found.append((place, power[place], angle, amplitudes))
            free[_around(place, REACH, size)] = False
        power = power_left()
        # Eigenvalues multiply. Few places need searching for their products, so less proof is needed there.
        parents = np.array([angle for _, _, angle, _ in found[:PARENTS]])
        expected = np.rint(np.add.outer(parents, np.r_[parents, -parents]).ravel() * size / (2 * np.pi)).astype(int)
        threshold[_around(np.r_[expected, -expected], 1, size)] = _threshold(len(expected))

    lines = []
    for place, height, angle, amplitudes in found:
        wave = amplitudes @ _waves(rest, angle)
        if power[_around(place, REACH, size)].max() > UNSTEADY * height:
            rest += wave
        else:
            phase = np.angle(amplitudes[0] @ ([1, -1j] if measure.is_real else [1]))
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


def _peaks(power: np.ndarray, free: np.ndarray, threshold: np.ndarray) -> np.ndarray:
    """The free places, highest first, that top their neighbours and pass the running median by the threshold."""
    places, size = np.flatnonzero(free & (power > FAINTEST)), len(power)
    places = places[(power[places] > power[places - 1]) & (power[places] >= power[(places + 1) % size])]
    places = places[power[places] >= power[_around(places, REACH, size)].max(axis=1)]
    bins = PADDING * _around(places // PADDING, BACKGROUND // 2, size // PADDING)
    places = places[power[places] > threshold[places] * np.sort(power[bins])[:, BACKGROUND // 2]]
    return places[np.argsort(-power[places])]


def _around(places: np.ndarray | int, reach: int, size: int) -> np.ndarray:
    return np.add.outer(places, np.arange(-reach, reach + 1)) % size


def _threshold(bins: int) -> float:
    """The ratio t to the median of n exponential variables that one more exceeds with chance Π k / (k + t)."""
    independent = BACKGROUND // 2
    ratios, counts = np.geomspace(5, 500, 200), np.arange(independent // 2 + 1, independent + 1)[:, None]
    return float(ratios[np.argmax(bins * np.prod(counts / (counts + ratios), axis=0) < FALSE_ALARMS)])


def _waves(signals: np.ndarray, angle: float) -> np.ndarray:
    """As rows: the cosine and the sine for real signals, and otherwise the complex tone."""
    wave = tone(angle, signals.shape[1])
    return np.array([wave.real, wave.imag]) if np.isrealobj(signals) else wave[None]


def _fitted(waves: np.ndarray, taper: np.ndarray, signals: np.ndarray) -> np.ndarray:
    """Each signal's amplitudes, by weighted least squares. At the angle π the sine vanishes, and is dropped."""
    weighted = (waves * taper).conj()
    return np.linalg.lstsq(weighted @ waves.T, weighted @ signals.T, 1e-3)[0].T
