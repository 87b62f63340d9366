"""What can and cannot be learned from snapshots: adversarial systems, towers of limits, and resonances."""

from koopscope.limits.families import (
    EFFORTS,
    FAMILIES,
    CatMap,
    DoublingMap,
    Family,
    IntegerShift,
    IntervalMap,
    SkewProduct,
    Trap,
    TwistedDisk,
)
from koopscope.limits.guide import Advice, advise
from koopscope.limits.regions import Region
from koopscope.limits.resonance.expanding import ExpandingMap
from koopscope.limits.resonance.study import ResonanceStudy
from koopscope.limits.towers import (
    points_of,
    pseudospectrum_in_two_limits,
    residual_history,
    settled,
    spectrum_in_three_limits,
    spectrum_in_two_limits,
)

__all__ = [
    "EFFORTS",
    "FAMILIES",
    "Advice",
    "CatMap",
    "DoublingMap",
    "ExpandingMap",
    "Family",
    "IntegerShift",
    "IntervalMap",
    "Region",
    "ResonanceStudy",
    "SkewProduct",
    "Trap",
    "TwistedDisk",
    "advise",
    "points_of",
    "pseudospectrum_in_two_limits",
    "residual_history",
    "settled",
    "spectrum_in_three_limits",
    "spectrum_in_two_limits",
]
