"""What a forecast of sea-ice concentration says about the ice edge and the extent."""

import numpy as np
from scipy.special import ndtr

from koopscope.fields.sea_ice import ICE_EDGE, extent_of
from koopscope.forecasting.rehearsal import Rehearsal
from koopscope.forecasting.spread import across_leads, sizes_by_lead


def probability_of_ice(mean: np.ndarray, std: np.ndarray) -> np.ndarray:
    """Of at least 15% cover, if the error is Gaussian."""
    return ndtr((mean - ICE_EDGE) / std.clip(min=1e-6))


def extent_forecast(
    rehearsal: Rehearsal, tried: np.ndarray, maps: np.ndarray, leads: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The extent and its standard deviation at each lead, from the extent's own errors on the sampled cells.

    Errors in neighbouring cells do not cancel, and a mean map blurs the edge outward, which biases its extent.
    """
    data, task = rehearsal.past.data, rehearsal.task
    areas = data.layout.per_variable("cell_area") / 1e6
    sampled = areas[task.cells] * areas.sum() / areas[task.cells].sum()
    errors = (tried >= ICE_EDGE) @ sampled - (rehearsal.outcomes(task) >= ICE_EDGE) @ sampled
    bias = errors.mean(axis=0, where=rehearsal.reached)
    std = across_leads(rehearsal, sizes_by_lead(rehearsal, np.abs(errors - bias)[..., None]), leads)[:, 0]
    return (extent_of(data, maps) - np.interp(leads, task.leads, bias)).clip(min=0), std
