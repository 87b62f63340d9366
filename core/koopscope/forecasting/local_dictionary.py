"""The seasonal model's dictionary: functions of one cell's own history and of its neighbourhood's."""

from typing import NamedTuple

import numpy as np

from koopscope.forecasting.history import History

NEAR_LEADS = 3  # beyond these, the present tells less, and fewer functions do as well


class LocalDictionary(NamedTuple):
    """The histories of some cells, and of the field about them at three scales, from row `first` on.

    Values run over [0, 1] in the past seen, may not leave `bounds`, and stray from year to year by `typical`.
    """

    own: History
    fine: History
    medium: History
    broad: History
    first: int
    period: int
    bounds: tuple[float, float]
    typical: float

    def __call__(self, rows: np.ndarray, lead: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The trend's forecast (row, cell), and the gates and signals (row, function, cell) that are multiplied."""
        own, fine, medium, broad = self[:4]
        now, ahead = rows - self.first, -(-lead // self.period)
        last = now + lead - ahead * self.period  # the target's phase, when it was last seen
        trend, fine_trend = ((part.level[last] + ahead * part.slope[last]).clip(*self.bounds) for part in (own, fine))
        usual, level = own.variability[last], trend.clip(0, 1)
        gates = [np.ones_like(trend), usual / (usual + self.typical)]
        signals = [own.value[last] - trend, fine.value[last] - fine_trend, own.mean[last] - trend, usual]
        carried = [own.lasting[now], medium.lasting[now], medium.standard[now], broad.standard[now]]
        if lead <= NEAR_LEADS:
            today, level = own.value[now].clip(0, 1), (trend + own.anomaly[now] / 2).clip(0, 1)
            gates.append(4 * today * (1 - today))
            signals += [own.anomaly[now], fine.anomaly[now], medium.anomaly[now], today - trend]
            carried += [own.standard[now], fine.standard[now], medium.standard[now - 1]]
        # An anomaly is carried in units of its own variability, so it moves with the margin from month to month.
        signals += [anomaly * usual for anomaly in carried]
        return trend, np.stack([*gates, level, 4 * level * (1 - level)], axis=1), np.stack(signals, axis=1)
