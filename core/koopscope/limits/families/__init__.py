"""Systems with known spectra, built to mislead."""

from koopscope.limits.families.base import EFFORTS, Family, Trap
from koopscope.limits.families.disk import TwistedDisk
from koopscope.limits.families.integers import IntegerShift
from koopscope.limits.families.interval import IntervalMap
from koopscope.limits.families.mixing import CatMap, DoublingMap
from koopscope.limits.families.skew import SkewProduct

FAMILIES: dict[str, type[Family]] = {
    "disk": TwistedDisk,
    "interval": IntervalMap,
    "skew": SkewProduct,
    "integers": IntegerShift,
    "cat": CatMap,
    "doubling": DoublingMap,
}

__all__ = [
    "EFFORTS",
    "FAMILIES",
    "CatMap",
    "DoublingMap",
    "Family",
    "IntegerShift",
    "IntervalMap",
    "SkewProduct",
    "Trap",
    "TwistedDisk",
]
