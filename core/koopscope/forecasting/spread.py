"""A spread calibrated on a method's own past errors, so that mean ± 1.645 std held 90% of them."""

import numpy as np
from scipy import ndimage

from koopscope.forecasting.rehearsal import Rehearsal
from koopscope.forecasting.task import Prediction, Task

COVERAGE, BAND = 0.9, 1.6448536269514722  # a Gaussian holds that share within this many deviations
LEVELS = np.array([0, 0.02, 0.08, 0.2, 0.4, 0.6, 0.8, 0.92, 0.98, 1])  # of the data's range; errors shrink at its ends
VARIABILITIES = np.array([0, 0.1, 0.25, 0.5, 0.8, 1.2, 1.7, 2.4])  # of the typical cell's
FLOOR = 0.1  # even a cell that has never varied may
FEWEST_IN_CLASS = 150
TRUSTED_ERRORS = 50  # with this many, their quantile counts as much as their root mean square


def calibrated_std(rehearsal: Rehearsal, tried: Prediction, task: Task, forecast: Prediction) -> np.ndarray:
    """(lead, cell) for the single start of `task`, from the forecasts `tried` in the rehearsal.

    Errors are divided by a first guess at their size, and the quantile of those ratios corrects the guess. Each
    variable of a series has its own. A field's cells are pooled in classes of like level and variability.
    """
    past, trial = task.past, rehearsal.task
    typical = max(float(np.sqrt(np.mean((trial.lines.deviation[-1] / past.units[trial.cells]) ** 2))), 1e-30)
    guesses, guess = _guess(trial, tried, typical), _guess(task, forecast, typical)[0]
    ratios = np.abs(tried.mean - rehearsal.outcomes(trial)) / guesses
    if not past.is_field:
        return guess * across_leads(rehearsal, sizes_by_lead(rehearsal, ratios), task.leads)
    level, variability = (np.rint(place).astype(np.int8) for place in _places(trial, tried.mean, guesses, typical))
    classes = level * len(VARIABILITIES) + variability
    tables = [
        _class_sizes(ratios[reached, lead].ravel(), classes[reached, lead].ravel())
        for lead, reached in enumerate(rehearsal.reached.T)
    ]
    tables_by_lead = across_leads(rehearsal, np.array(tables), task.leads).reshape(-1, len(LEVELS), len(VARIABILITIES))
    places = np.stack(_places(task, forecast.mean[0], guess, typical), axis=1)
    factors = [
        ndimage.map_coordinates(*each, order=1, mode="nearest") for each in zip(tables_by_lead, places, strict=True)
    ]
    return (guess * np.array(factors)).astype(forecast.mean.dtype)


def sizes_by_lead(rehearsal: Rehearsal, errors: np.ndarray) -> np.ndarray:
    """Absolute errors over (start, lead, column) as a standard deviation over (lead, column)."""
    sizes = []
    for lead, reached in enumerate(rehearsal.reached.T):
        sample = errors[reached, lead]
        count, trust = len(sample), len(sample) / (len(sample) + TRUSTED_ERRORS)
        quantile = np.quantile(sample, min(COVERAGE * (1 + 1 / count), 1), axis=0) / BAND
        sizes.append(trust * quantile + (1 - trust) * np.sqrt((sample**2).mean(axis=0) * (1 + 2 / count)))
    return np.array(sizes)


def across_leads(rehearsal: Rehearsal, sizes: np.ndarray, leads: np.ndarray) -> np.ndarray:
    """Between the leads tested, sizes are interpolated. Beyond them, they keep growing as the power of the lead."""
    tested = rehearsal.task.leads
    inside = np.array([np.interp(leads, tested, column) for column in sizes.T]).T
    middle = np.searchsorted(tested, tested[-1] / 2)
    growth = np.log((sizes[-1].mean() + 1e-300) / (sizes[middle].mean() + 1e-300))
    power = np.clip(growth / np.log(tested[-1] / tested[middle]), 0, 1.5) if tested[middle] < tested[-1] else 0.5
    return inside * np.maximum(leads / tested[-1], 1)[:, None] ** power


def _guess(task: Task, prediction: Prediction, typical: float) -> np.ndarray:
    """The method's own spread, or else how much each cell has varied in the target's phase."""
    past = task.past
    units = past.units[task.cells].astype(prediction.mean.dtype)
    if prediction.spread is not None:
        return prediction.spread + 1e-9 * units
    if past.period == 1 and not past.is_field:
        return np.broadcast_to(units, prediction.mean.shape)
    usual = task.lines.pick(task.lines.deviation, task.target_ticks)
    return usual + typical * (FLOOR if past.is_field else 1) * units


def _places(task: Task, mean: np.ndarray, guess: np.ndarray, typical: float) -> tuple[np.ndarray, np.ndarray]:
    """Fractional indices into `LEVELS` and `VARIABILITIES`."""
    past = task.past
    levels = past.settled.min() + LEVELS * (np.ptp(past.settled) or 1)
    variabilities = typical * (VARIABILITIES + FLOOR)
    return (
        np.interp(mean, levels, np.arange(len(LEVELS))),
        np.interp(guess / past.units[task.cells], variabilities, np.arange(len(VARIABILITIES))),
    )


def _class_sizes(ratios: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """A class with too few errors takes the size of the nearest that has enough."""
    counts = np.bincount(classes, minlength=len(LEVELS) * len(VARIABILITIES))
    groups = np.split(ratios[np.argsort(classes, kind="stable")], np.cumsum(counts)[:-1])
    enough = counts >= min(FEWEST_IN_CLASS, counts.max())
    sizes = np.zeros(len(counts))
    for index in np.flatnonzero(enough):
        place = int(COVERAGE * counts[index])
        sizes[index] = np.partition(groups[index], place)[place] / BAND
    nearest = ndimage.distance_transform_edt(
        ~enough.reshape(len(LEVELS), -1), return_distances=False, return_indices=True
    )
    return sizes.reshape(len(LEVELS), -1)[tuple(nearest)].ravel()
