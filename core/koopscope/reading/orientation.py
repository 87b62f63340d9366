"""Whether rows or columns are snapshots, where nothing in the file says."""

import numpy as np

FEW_CHANNELS = 20  # an axis shorter than this lists channels, unless the numbers say otherwise
DECISIVE = 0.1
SAMPLE = 200


def likely_orientation(values: np.ndarray, time_last: bool) -> str:
    """The axis along which a linear map predicts the data far better; failing that, the customary one."""
    if values.ndim != 2:
        return "columns" if time_last and values.ndim > 2 else "rows"
    rows, columns = values.shape
    if min(rows, columns) >= 10:
        down, across = _unpredictability(values), _unpredictability(values.T)
        if min(down, across) < DECISIVE * max(down, across):
            return "rows" if down < across else "columns"
    is_columns = columns > rows if min(rows, columns) < FEW_CHANNELS else time_last
    return "columns" if is_columns else "rows"


def _unpredictability(values: np.ndarray) -> float:
    """The share of the change from row to row that a linear map of the leading principal components misses."""
    starts = np.unique(np.linspace(0, len(values) - 2, SAMPLE).astype(int))
    cells = values[:, :: max(values.shape[1] // SAMPLE, 1)]
    x, y = (
        np.nan_to_num(cells[rows].astype(np.result_type(values, float)), posinf=0, neginf=0)
        for rows in (starts, starts + 1)
    )
    if not (largest := np.abs(y - x).max()) > 0:
        return 1.0
    step = (y - x) / largest
    leading, strengths, _ = np.linalg.svd((x - x.mean(axis=0)) / largest, full_matrices=False)
    rank = min(min(values.shape) // 3, 12, np.sum(strengths > 1e-6 * strengths[0]))
    basis = np.c_[leading[:, :rank], np.full(len(x), len(x) ** -0.5)]
    missed = np.linalg.norm(step - basis @ (basis.conj().T @ step)) / np.linalg.norm(step)
    return max(float(missed), 1e-3)  # below this, both ways are exact
