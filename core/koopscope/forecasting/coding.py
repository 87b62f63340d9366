"""Methods see real columns only: a complex variable is two of them, and so is an angle, as a point on the circle."""

import numpy as np

from koopscope.data import Snapshots


def encode(data: Snapshots, states: np.ndarray) -> np.ndarray:
    """The first parts keep their columns, and the second parts follow."""
    if np.iscomplexobj(states):
        return np.hstack([states.real, states.imag])
    if not (angles := list(data.about.angles)):
        return states
    columns = np.hstack([states, np.sin(states[:, angles])])
    columns[:, angles] = np.cos(states[:, angles])
    return columns


def decode(data: Snapshots, mean: np.ndarray, std: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(lead, column) back to (lead, variable). Two parts give one spread: the root of their summed variances."""
    (mean, second), (std, second_std) = (np.hsplit(values, [data.variables]) for values in (mean, std))
    if np.iscomplexobj(data.states):
        return mean + 1j * second, np.hypot(std, second_std)
    mean, std, angles = mean.copy(), std.copy(), list(data.about.angles)
    length = np.hypot(mean[:, angles], second).clip(min=1e-9)
    std[:, angles] = (np.hypot(std[:, angles], second_std) / length).clip(max=np.pi / np.sqrt(3))
    mean[:, angles] = np.arctan2(second, mean[:, angles])
    return mean, std
