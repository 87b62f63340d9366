"""The seasonal local model: one small Koopman operator for each phase and lead, shared by all the cells.

The season is a known rotation, so it need not be learned. What is learned is the ridge regression of a cell's
departure from its trend on the products of `LocalDictionary`'s gates and signals. Neighbouring phases are pooled,
and old cycles fade. Each example's share of the normal equations is computed once, and serves every later start.
"""

import threading

import numpy as np
from scipy import sparse

from koopscope.errors import DataError
from koopscope.forecasting.baselines import pod_regression
from koopscope.forecasting.history import History, history_of
from koopscope.forecasting.local_dictionary import NEAR_LEADS, LocalDictionary
from koopscope.forecasting.past import Past
from koopscope.forecasting.smoothing import lattices
from koopscope.forecasting.task import Prediction, Task
from koopscope.parallel import parallel_map

SCALES = (1 / 64, 1 / 20, 1 / 7)  # of the field's side
SETTLING_CYCLES = 4  # anomalies mean little before this
MEMORY = 0.8  # an example's weight, for each cycle of its age
# For near leads and for far: the weights of other phases, by their distance in twelfths of a cycle, and the ridge.
NEAR, FAR = ((1, 0.6, 0.3, 0), 0.01), ((1, 0.9, 0.7, 0.5, 0.3, 0.2, 0.1), 0.05)
GLOBAL_SHARE = 0.4  # at long leads
FAR_CELLS = 1_000  # enough for the smaller dictionary of the far leads
CELLS_AT_ONCE, ROWS_AT_ONCE = 512, 6


def seasonal_local(task: Task) -> Prediction:
    past = task.past
    if not (past.is_field and past.data.layout.is_gridded and past.values.shape[1] == past.data.variables):
        raise DataError("It is for real fields on a grid.")
    if past.period == 1 or past.ages[-1] + 1 < len(past.values) or task.known < (SETTLING_CYCLES + 1) * past.period:
        raise DataError(f"It needs a seasonal cycle, seen {SETTLING_CYCLES + 1} times over without a break.")
    with past.memo.setdefault("seasonal lock", threading.Lock()):  # so that no example is worked out twice
        if _Model not in past.memo:
            past.memo[_Model] = _Model(past)
        return Prediction(past.memo[_Model].predict(task))


def seasonal_global(task: Task) -> Prediction:
    """The same, blended with POD regression, for fields whose distant parts are linked, as the oceans' are."""
    local, share = seasonal_local(task).mean, (GLOBAL_SHARE * task.leads / (task.leads + 1))[:, None]
    return Prediction(local + share.astype(local.dtype) * (pod_regression(task).mean - local))


class _Model:
    def __init__(self, past: Past) -> None:
        self.period, self.sample = past.period, past.sample
        self.origin, self.span = float(past.settled.min()), float(np.ptp(past.settled)) or 1.0
        self.values = ((past.values - self.origin) / self.span).astype(np.float32, copy=False)
        self.bounds = ((float(past.low[0]) - self.origin) / self.span, (float(past.high[0]) - self.origin) / self.span)
        changes = (past.settled[past.period :] - past.settled[: -past.period]) / self.span
        self.typical = max(float(np.sqrt(np.mean(changes**2) / 2)), 1e-6)
        self.lattices = lattices(past.data.layout.grid.values, SCALES)
        by_cell = np.ascontiguousarray(self.values.T)
        self.nodes = [
            self._history((tents.T @ by_cell).T / tents.sum(axis=0).clip(min=1e-9)).map(lambda part: part.T.copy())
            for tents in self.lattices
        ]
        self.near = self._dictionary(past.sample)
        self.far = self._dictionary(past.sample[:: len(past.sample) // FAR_CELLS or 1])
        self._shares: dict[int, np.ndarray] = {}

    def predict(self, task: Task) -> np.ndarray:
        operators = parallel_map(lambda lead: self._operators(task.starts, lead), task.leads.tolist())

        def forecast(dictionary: LocalDictionary) -> np.ndarray:
            forecasts = []
            for lead, operator in zip(task.leads.tolist(), operators, strict=True):
                trend, gates, signals = dictionary(task.starts, lead)
                forecasts.append(trend + (gates * (operator.reshape(*gates.shape[:2], -1) @ signals)).sum(axis=1))
            return self.origin + self.span * np.stack(forecasts, axis=1).astype(task.values.dtype)

        count, first = self.values.shape[1], task.known - self.period - 1
        if not task.every_cell or len(self.sample) == count:
            return forecast(self.near)
        pieces = np.array_split(np.arange(count), count // CELLS_AT_ONCE)
        return np.concatenate(parallel_map(lambda cells: forecast(self._dictionary(cells, first)), pieces), axis=2)

    def _history(self, values: np.ndarray) -> History:
        return history_of(np.ascontiguousarray(values), self.period, self.bounds, self.typical / 10)

    def _dictionary(self, cells: np.ndarray, first: int = 0) -> LocalDictionary:
        def about(tents: sparse.csr_array, nodes: History) -> History:
            return nodes.map(lambda part: (tents @ part[:, first:]).T.copy())

        own = self._history(self.values.take(cells, axis=1)).map(lambda part: part[first:])
        fine, medium, broad = map(about, (tents[cells] for tents in self.lattices), self.nodes)
        return LocalDictionary(own, fine, medium, broad, first, self.period, self.bounds, self.typical)

    def _operators(self, starts: np.ndarray, lead: int) -> np.ndarray:
        """(start, function): the solution of each start's normal equations."""
        dictionary, (pooling, ridge) = (self.near, NEAR) if lead <= NEAR_LEADS else (self.far, FAR)
        rows = np.arange(SETTLING_CYCLES * self.period, max(len(self.values) - lead, SETTLING_CYCLES * self.period + 1))
        if lead not in self._shares:
            batches = np.array_split(rows, -(-len(rows) // ROWS_AT_ONCE))
            self._shares[lead] = np.concatenate([_shares(dictionary, batch, lead) for batch in batches])
        age = starts[:, None] - rows
        apart = 12 * np.minimum(age % self.period, -age % self.period) / self.period
        weights = np.interp(apart, range(len(pooling)), pooling) * (age >= lead)
        weights *= MEMORY ** (age.clip(min=0) / self.period)
        sums = np.tensordot(weights.astype(np.float32), self._shares[lead], 1).astype(float)
        gram, size = sums[:, :-1, :-1], sums.shape[1] - 1
        diagonal = np.einsum("sii->si", gram)
        examples = weights.sum(axis=1, keepdims=True).clip(min=1e-9) * dictionary.own.value.shape[1]
        diagonal += (ridge + size / examples) * (diagonal + diagonal.mean(axis=1, keepdims=True)) / 2 + 1e-30
        return np.linalg.solve(gram, sums[:, :-1, -1:])[..., 0].astype(np.float32)


def _shares(dictionary: LocalDictionary, rows: np.ndarray, lead: int) -> np.ndarray:
    """For each row, the Gram matrix over the cells of the functions and, last, of the target."""
    trend, gates, signals = dictionary(rows, lead)
    width = signals.shape[1]
    table = np.empty((len(rows), gates.shape[1] * width + 1, trend.shape[1]), np.float32)
    for gate in range(gates.shape[1]):
        np.multiply(gates[:, gate, None], signals, out=table[:, gate * width : (gate + 1) * width])
    table[:, -1] = dictionary.own.value.take(rows + lead, axis=0, mode="clip") - trend
    return table @ table.transpose(0, 2, 1)
