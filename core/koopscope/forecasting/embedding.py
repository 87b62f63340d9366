"""The space in which analogs are sought: the anomaly with as many delays as it takes to stand for the state."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from koopscope import diffusion
from koopscope.dictionaries.windows import windows
from koopscope.diffusion.neighbours import nearest
from koopscope.forecasting.task import Task, principal_axes
from koopscope.lazy import lazy

DELAYS = (1, 2, 4, 8, 16, 32, 64)
DIMENSIONS = 8
FIELD_COMPONENTS = 12
FEWEST_EXAMPLES, MOST_EXAMPLES = 20, 20_000
TRIAL_EXAMPLES, TRIAL_STARTS, TRIAL_ANALOGS = 4_000, 600, 12
EXAMPLES_PER_FUNCTION, MOST_FUNCTIONS = 8, 330

_embeddings: WeakKeyDictionary[Task, "Embedding"] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Embedding:
    channels: np.ndarray  # every row's anomaly, or a field's leading components of it
    delays: int
    axes: np.ndarray  # the leading directions of the delay vectors
    rows: np.ndarray  # the examples
    start_rows: np.ndarray

    def place(self, rows: np.ndarray) -> np.ndarray:
        return windows(self.channels.__getitem__, rows, self.delays) @ self.axes

    @lazy
    def points(self) -> np.ndarray:
        return self.place(self.rows)

    @lazy
    def starts(self) -> np.ndarray:
        return self.place(self.start_rows)

    @lazy
    def basis(self) -> diffusion.DiffusionBasis:
        return diffusion.fit(self.points, int(np.clip(len(self.rows) // EXAMPLES_PER_FUNCTION, 4, MOST_FUNCTIONS)))


def embedding_of(task: Task) -> Embedding:
    """The fewest delays with which a few nearest analogs forecast about as well as with any."""
    if task not in _embeddings:
        channels = task.anomalies[:, :FIELD_COMPONENTS] if task.past.is_field else task.anomalies
        choices = [delays for delays in DELAYS if delays <= task.past.window and delays * channels.shape[1] <= 256]
        rows = task.examples(task.leads[-1], choices[-1], FEWEST_EXAMPLES)[-MOST_EXAMPLES:]
        trials = [_embed(task, channels, delays, rows[-TRIAL_EXAMPLES:]) for delays in choices]
        errors = np.array([_analog_error(trial, task.leads) for trial in trials])
        best = trials[np.argmax(errors <= 1.05 * errors.min())]
        rows = task.examples(task.leads[-1], best.delays)[-MOST_EXAMPLES:]
        _embeddings[task] = Embedding(channels, best.delays, best.axes, rows, task.starts)
    return _embeddings[task]


def _embed(task: Task, channels: np.ndarray, delays: int, rows: np.ndarray) -> Embedding:
    axes = principal_axes(windows(channels.__getitem__, rows, delays))[1][:, :DIMENSIONS]
    return Embedding(channels, delays, axes, rows, task.starts)


def _analog_error(embedding: Embedding, leads: np.ndarray) -> float:
    """Of the last quarter of the examples, forecast from the others. Near leads count as much as far ones."""
    split = 3 * len(embedding.rows) // 4
    tried = slice(split, None, (len(embedding.rows) - split) // TRIAL_STARTS + 1)
    some = np.unique(np.geomspace(1, leads[-1], 5).round().astype(int))
    analogs = embedding.rows[nearest(embedding.points[tried], embedding.points[:split], TRIAL_ANALOGS)[1]]
    forecasts = embedding.channels[analogs[..., None] + some].mean(axis=1)
    return float(((forecasts - embedding.channels[embedding.rows[tried, None] + some]) ** 2).mean())
