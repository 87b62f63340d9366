"""The seasonal cycle, in steps."""

import numpy as np
from scipy import sparse

from koopscope.data import Snapshots
from koopscope.data.units import SECONDS, plain_unit

FEWEST_CYCLES, LONGEST_CYCLE = 4, 400
LONGEST_SOUGHT = 60  # steps, in a field whose calendar suggests nothing
LONGEST_WHOLE, SMOOTH_HARMONICS = 24, 4  # a longer cycle's phases are too many to estimate one by one
CYCLES = {unit: [days * SECONDS["day"] / length for days in (1, 7, 365.25)] for unit, length in SECONDS.items()}


def season_of(data: Snapshots, sample: np.ndarray, ticks: np.ndarray, is_field: bool) -> tuple[int, int]:
    """The period, and how many of its harmonics make the climatology that anomalies depart from.

    The period is the day, week or year that the data follows; failing those, a field's own; otherwise 1. A field's
    own may be a step's fraction out, so its cycle is left in the anomalies.
    """
    centred, time = sample - sample.mean(axis=0, dtype=float), ticks - ticks.mean()
    detrended = centred - np.outer(time, time @ centred / (time @ time))
    calendar = [round(length / data.dt) for length in CYCLES.get(plain_unit(data.time_unit), [])]
    period = _strongest(detrended, ticks, calendar, least_share=0.02)
    if period == 1 and is_field:
        return _strongest(detrended, ticks, list(range(2, LONGEST_SOUGHT + 1)), least_share=0.3), 0
    return period, period // 2 if period <= LONGEST_WHOLE else SMOOTH_HARMONICS


def phase_members(phases: np.ndarray, period: int) -> sparse.csr_array:
    """The matrix that sums rows by phase."""
    return sparse.csr_array((np.ones(len(phases)), (phases, np.arange(len(phases)))), (period, len(phases)))


def _strongest(values: np.ndarray, ticks: np.ndarray, periods: list[int], least_share: float) -> int:
    """The shortest period whose phase means explain nearly as much as any, and thrice what chance would."""
    shares, total = {}, max((values**2).sum(), 1e-300)
    for period in periods:
        if 2 <= period <= min(len(values) / FEWEST_CYCLES, LONGEST_CYCLE):
            members = phase_members(ticks % period, period)
            share = (((members @ values) ** 2).sum(axis=1) / members.sum(axis=1).clip(min=1)).sum() / total
            chance = (1 - share) * (period - 1) / (len(values) - period)
            if share > 3 * chance and share - chance > least_share:
                shares[period] = share - chance
    return min((period for period, share in shares.items() if share >= 0.97 * max(shares.values())), default=1)
