"""Numbers and names as the pages write them."""

import pandas as pd
import xarray as xr


def number(value: float, digits: int = 3) -> str:
    if pd.isna(value) or abs(value) == float("inf"):
        return "–"
    rounded = float(f"{value:.{digits}g}")
    return (
        (f"{rounded:,.0f}" if 100 <= abs(rounded) < 1e6 else f"{rounded:g}")
        .replace("-", "−")
        .replace("e−0", "e−")
        .replace("e+0", "e")
    )


def complex_text(z: complex) -> str:
    return f"{z.real:.3f} {'−' if z.imag < 0 else '+'} {abs(z.imag):.3f}i".replace("-", "−")


def group_name(group: str, pairs: xr.Dataset) -> str:
    """Only a monthly record has seasons."""
    return "harmonic" if group == "seasonal" and pairs.attrs["time_unit"] != "month" else group
