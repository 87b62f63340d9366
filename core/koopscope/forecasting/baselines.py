"""Plain forecasts, which any other has to beat."""

import numpy as np

from koopscope.diffusion.neighbours import nearest
from koopscope.forecasting.embedding import embedding_of
from koopscope.forecasting.lines import fit_lines
from koopscope.forecasting.season import phase_members
from koopscope.forecasting.task import Prediction, Task

POD_RANK = 20


def climatology(task: Task) -> Prediction:
    """The mean of the target's phase of the season, or of everything where there is no season."""
    return Prediction(task.lines.pick(task.lines.mean, task.target_ticks))


def persistence(task: Task) -> Prediction:
    """The last value seen in the target's phase."""
    back = np.minimum(-task.leads % task.past.period, task.past.ages[task.starts, None])
    return Prediction(task.values[task.starts[:, None] - back])


def trend(task: Task) -> Prediction:
    """A straight line through each cell and phase."""
    return Prediction(task.lines.at(task.target_ticks))


def damped_persistence(task: Task) -> Prediction:
    """The trend, plus today's departure from it times its regression coefficient for the lead.

    A field has one coefficient for each starting phase, and a series one for each variable.
    """
    past, known = task.past, task.known
    fitted = fit_lines(past, past.sample_values, task.starts[:1]).at(past.ticks[None, :known])[0]
    departures = (past.sample_values[:known] - fitted) * past.scale[past.sample].astype(fitted.dtype)
    coefficients = []
    for lead in task.leads:
        rows = task.examples(lead)
        now, later = departures[rows], departures[rows + lead]
        if past.is_field:
            members = phase_members(past.phases[rows], past.period)[past.phases[task.starts]]
            product, square = (members @ np.vecdot(now, other)[:, None] for other in (later, now))
        else:
            product, square = (np.einsum("rv,rv->v", now, other)[None] for other in (later, now))
        coefficients.append((product / square.clip(min=1e-30)).clip(-1, 1).astype(fitted.dtype))
    today = task.values[task.starts, None] - task.lines.at(past.ticks[task.starts, None])
    return Prediction(task.lines.at(task.target_ticks) + np.stack(coefficients, axis=1) * today)


def nearest_analog(task: Task) -> Prediction:
    """What followed the most similar anomaly on record (Lorenz, 1969)."""
    embedding = embedding_of(task)
    analogs = embedding.rows[nearest(embedding.starts, embedding.points, 1)[1]]
    return Prediction(task.restore(task.anomalies[analogs + task.leads]))


def pod_regression(task: Task) -> Prediction:
    """A linear regression for each lead, among the anomaly's leading principal components."""
    components = task.anomalies[:, : max(min(POD_RANK, task.known // 8), 1)] if task.past.is_field else task.anomalies
    forecasts = []
    for lead in task.leads:
        rows = task.examples(lead)
        now, later = components[rows], components[rows + lead]
        forecasts.append(components[task.starts] @ np.linalg.lstsq(now.T @ now, now.T @ later, rcond=1e-12)[0])
    return Prediction(task.restore(np.stack(forecasts, axis=1)))
