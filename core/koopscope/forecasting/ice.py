"""What a forecast of sea-ice concentration says about the ice edge and the extent."""

import numpy as np
from scipy.special import ndtr

from koopscope.data import Snapshots
from koopscope.fields.sea_ice import ICE_EDGE
from koopscope.forecasting.rehearsal import Rehearsal
from koopscope.forecasting.spread import across_leads, sizes_by_lead


def probability_of_ice(mean: np.ndarray, std: np.ndarray) -> np.ndarray:
    """Of at least 15% cover, if the error is Gaussian."""
    return ndtr((mean - ICE_EDGE) / std.clip(min=1e-6))


def extent_of(data: Snapshots, maps: np.ndarray) -> np.ndarray:
    """Million km² of cells with at least 15% ice, the pole hole counted as ice."""
    grid = data.layout.grid
    hole = grid["cell_area"].values[grid["pole_hole"].values & ~grid.values].sum()
    return ((maps >= ICE_EDGE) @ data.layout.per_variable("cell_area") + hole) / 1e6


def extent_std(rehearsal: Rehearsal, tried: np.ndarray, leads: np.ndarray) -> np.ndarray:
    """From the extent's own past errors, on the sampled cells: errors in neighbouring cells do not cancel."""
    areas = rehearsal.past.data.layout.per_variable("cell_area") / 1e6
    sampled = areas[rehearsal.task.cells] * areas.sum() / areas[rehearsal.task.cells].sum()
    errors = (tried >= ICE_EDGE) @ sampled - (rehearsal.outcomes(rehearsal.task) >= ICE_EDGE) @ sampled
    return across_leads(rehearsal, sizes_by_lead(rehearsal, np.abs(errors)[..., None]), leads)[:, 0]
