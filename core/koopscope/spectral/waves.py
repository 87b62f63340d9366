"""Pure tones along a record. exp(iθt) is a product of two short tables, which is far cheaper than t exponentials."""

import math

import numpy as np


def tone(angle: float, length: int) -> np.ndarray:
    """exp(i·angle·t) for t < `length`."""
    coarse, fine = _tables(np.array([angle]), length)
    return (coarse * fine.T).ravel()[:length]


def sums_against(signals: np.ndarray, angles: np.ndarray) -> np.ndarray:
    """Σₜ signal(t)·exp(i·angle·t) for each real row, as (row, angle)."""
    coarse, fine = _tables(angles, signals.shape[1])
    blocks = np.zeros((len(signals), len(coarse) * len(fine)))
    blocks[:, : signals.shape[1]] = signals
    within = (blocks.reshape(-1, len(fine)) @ fine.view(float)).view(complex)
    return (within.reshape(len(signals), *coarse.shape) * coarse).sum(axis=1)


def _tables(angles: np.ndarray, length: int) -> tuple[np.ndarray, np.ndarray]:
    """The tones at the start of each block of steps, and within a block."""
    block = math.isqrt(length) + 1
    return np.exp(1j * np.arange(0, length, block)[:, None] * angles), np.exp(1j * np.arange(block)[:, None] * angles)
