"""Which pairs are fitted, and which are held out to check the fit."""

from collections.abc import Iterator

import numpy as np

from koopscope.data import Snapshots
from koopscope.errors import DataError, require_number
from koopscope.estimation.pairs import Pairs, Runs

DEFAULT_SHARE = 0.2
FEWEST_HELD_OUT = 8
FEWEST_FITTED = 2
TRAJECTORIES_AT_ONCE = 2**13
_SCATTER = 2**0.5 - 1  # multiples of an irrational number fall evenly, and match no period of the data


def usable_pairs(data: Snapshots, window: int) -> Pairs:
    """Every pair with `window` − 1 earlier snapshots in its own trajectory."""

    def runs() -> Iterator[Runs]:
        for first in range(0, data.trajectories, TRAJECTORIES_AT_ONCE):
            breaks = data.breaks[first : first + TRAJECTORIES_AT_ONCE + 1]
            yield breaks[:-1] + window - 1, (np.diff(breaks) - window).clip(min=0)

    pairs = Pairs(runs, data.weights)
    if pairs.count < FEWEST_FITTED:
        fix = f"Use at most {max(data.longest // 2, 1):,} delays, or" if window > 1 else "Please"
        raise DataError(
            f"The longest series has {data.longest:,} snapshots, and {window + FEWEST_FITTED:,} are needed. "
            f"{fix} give a longer series."
        )
    return pairs


def split(data: Snapshots, window: int, share: float) -> tuple[Pairs, Pairs | None]:
    """Fitted and held-out pairs; the second is None where the record is too short to hold any out."""
    require_number("holdout, the share of pairs kept for checking,", share, 0, 0.5)
    return divide(usable_pairs(data, window), data.longest, window, share)


def divide(pairs: Pairs, longest: int, window: int, share: float) -> tuple[Pairs, Pairs | None]:
    """The same for any pairs, from trajectories of up to `longest` rows."""
    # Pairs that span a small part of one window are little more than one observation.
    if share * pairs.count < max(FEWEST_HELD_OUT, window / 4):
        return pairs, None
    if share * pairs.count >= 2 * (longest - window):
        fitted, held = _by_trajectory(pairs, share)
        if 0.5 < held.count / (share * pairs.count) < 1.5:
            return fitted, held
    return _by_block(pairs, window, share)


def latest(pairs: Pairs, count: int) -> Pairs:
    return _within(pairs, np.array([max(pairs.count - count, 0)]), np.array([pairs.count]))


def _by_trajectory(pairs: Pairs, share: float) -> tuple[Pairs, Pairs]:
    def side(held: bool) -> Pairs:
        def runs() -> Iterator[Runs]:
            for piece, (starts, steps) in enumerate(pairs.runs()):
                number = piece * TRAJECTORIES_AT_ONCE + np.arange(1, len(starts) + 1)
                chosen = (number * _SCATTER % 1 < share) == held
                yield starts[chosen], steps[chosen]

        return Pairs(runs, pairs.weights)

    return side(False), side(True)


def _by_block(pairs: Pairs, window: int, share: float) -> tuple[Pairs, Pairs]:
    """Blocks spread evenly through the record, each with an unused margin on both sides."""
    blocks = int(np.clip(share * pairs.count // max(4 * window, 24), 2, 10))
    length = int(share * pairs.count / blocks)
    margin = min(window, length // 4)
    opens = ((np.arange(blocks) + 0.5) * pairs.count / blocks - length / 2).astype(int)
    fitted = _within(pairs, np.r_[0, opens + length + margin], np.r_[opens - margin, pairs.count])
    return fitted, _within(pairs, opens, opens + length)


def _within(pairs: Pairs, opens: np.ndarray, closes: np.ndarray) -> Pairs:
    """The pairs whose place in the sequence lies in one of the intervals."""
    starts, steps = pairs.listed()
    before = np.cumsum(steps) - steps
    first = (opens[:, None] - before).clip(0, steps)
    last = (closes[:, None] - before).clip(0, steps)
    return Pairs.of(((starts + first)[last > first], (last - first)[last > first]), pairs.weights)
