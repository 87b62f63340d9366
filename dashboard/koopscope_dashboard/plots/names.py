"""What things are called on axes and in titles."""

import numpy as np
import xarray as xr

from koopscope.results.summary import duration
from koopscope_dashboard.wording import group_name


def with_units(name: object, units: object) -> str:
    return f"{name} ({units})" if units else str(name)


def frequency_label(unit: str) -> str:
    return "frequency (Hz)" if unit == "s" else f"frequency (cycles per {unit})"


def period_name(period: float, unit: str) -> str:
    return duration(period, unit) if np.isfinite(period) else "no cycle"


def mode_names(pairs: xr.Dataset) -> dict[int, str]:
    """'seasonal, 12 months', for each label."""
    unit, columns = pairs.attrs["time_unit"], (pairs[name].values.tolist() for name in ("mode", "group", "period"))
    return {
        label: group if group == "mean" else f"{group_name(group, pairs)}, {period_name(period, unit)}"
        for label, group, period in zip(*columns, strict=True)
    }
