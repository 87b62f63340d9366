"""How far above the true h a computed value may lie."""

import math
from typing import NamedTuple

from koopscope.pseudospectrum.compiled import inner

# About half of the promised 1% + 0.001: the subspaces and the fill between solved pixels each get a share.
RELATIVE = 0.006
ABSOLUTE = 0.0004
# In a zoomed window h varies little, so errors must also be small beside the window, or its tiles would show.
SHARE_OF_WINDOW = 0.003
FINEST = 1e-6


class Accuracy(NamedTuple):
    """An error of min(relative·h + absolute, most) in h, plus `rounding`, relative to 1 + h², in h²."""

    relative: float
    absolute: float
    most: float
    rounding: float

    def times(self, factor: float) -> "Accuracy":
        return Accuracy(factor * self.relative, factor * self.absolute, factor * self.most, self.rounding)


def final_accuracy(rounding: float, window: float = math.inf) -> Accuracy:
    """For a picture whose longer side is `window`, or for points that form none."""
    return Accuracy(RELATIVE, ABSOLUTE, max(SHARE_OF_WINDOW * window, FINEST), rounding)


@inner
def slack(accuracy: Accuracy, square: float) -> float:
    """The error allowed in h² where h² = `square`."""
    h = math.sqrt(max(square, 0.0))
    error = min(accuracy.relative * h + accuracy.absolute, accuracy.most)
    return error * max(2 * h - error, error) + accuracy.rounding * (1 + h * h)
