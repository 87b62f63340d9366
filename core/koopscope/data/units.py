"""Units of time: their lengths, and the ways in which they are spelt."""

from koopscope.errors import DataError

SECONDS = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1, "minute": 60, "hour": 3_600, "day": 86_400, "week": 604_800}
SECONDS |= {"month": 2_629_746, "year": 31_556_952}  # Gregorian means
SPELLINGS = {"us": "µs", "μs": "µs", "millisecond": "ms", "second": "s", "sec": "s", "min": "minute", "h": "hour"}
SPELLINGS |= {"hr": "hour", "d": "day", "yr": "year"}


def plain_unit(unit: str) -> str:
    """ "Seconds" is "s". An unknown unit is left as it is."""
    for spelling in (unit.lower(), unit.lower().removesuffix("s")):
        if spelling in SECONDS or spelling in SPELLINGS:
            return SPELLINGS.get(spelling, spelling)
    return unit


def clock_unit(seconds: float) -> str:
    """The unit that suits a step of this length."""
    return next((unit for unit in ("day", "hour", "minute") if seconds >= 0.9 * SECONDS[unit]), "s")


def converted(length: float, unit: str, wanted: str) -> float:
    if (wanted := plain_unit(wanted)) not in SECONDS:
        raise DataError(f"{wanted!r} is not a unit of time. Choose from: {', '.join(SECONDS)}.")
    return length * (SECONDS[unit] / SECONDS[wanted])
