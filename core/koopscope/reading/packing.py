"""Stored numbers to physical values, by the CF conventions: fill values, flags, valid ranges and scaling."""

from typing import Any

import numpy as np

from koopscope.data.blocks import each_block
from koopscope.reading.account import Account
from koopscope.reading.codes import without_codes

KEPT_ATTRIBUTES = ("units", "long_name", "standard_name")
MASKED = "Fill values, flags and values outside the valid range count as missing."
_SCALING = (("scale_factor", 1.0), ("add_offset", 0.0))
_RANGES = ("valid_range", "valid_min", "valid_max")


def unpacked(raw: np.ndarray, attrs: dict[Any, Any], account: Account) -> np.ndarray:
    """Physical values, with NaN for whatever is not a measurement. `raw` may be overwritten."""
    values, is_masked = physical(raw, attrs)
    if is_masked:
        account.say("Masks", MASKED)
    return without_codes(values, account, guess=not is_masked)


def physical(raw: np.ndarray, attrs: dict[Any, Any], overwrite: bool = True) -> tuple[np.ndarray, bool]:
    """The values as the attributes declare them, and whether those declare any to be missing."""
    stored = raw.dtype
    if str(attrs.get("_Unsigned")).lower() == "true" and stored.kind == "i":
        raw = raw.view(stored.str.replace("i", "u"))

    def numbers(name: str) -> np.ndarray:
        found = np.atleast_1d(attrs.get(name, []))
        if found.dtype.kind == "i" and raw.dtype != stored:
            return found.astype(raw.dtype)
        return found[~np.isnan(found)] if found.dtype.kind in "iuf" else np.empty(0)

    codes = np.unique([code for name in ("_FillValue", "missing_value", "flag_values") for code in numbers(name)])
    # A single-precision 0.01 is read as the decimal that was meant, so that 15 × 0.01 is not below 0.15.
    scale, offset = ([*map(float, map(str, numbers(name))), plain][0] for name, plain in _SCALING)
    values = raw
    if (scale, offset) != (1, 0):
        values = np.empty(raw.shape, float if raw.dtype == float or (offset and raw.itemsize > 2) else np.float32)
        np.multiply(raw, scale, out=values, dtype=float, casting="unsafe")
        values += offset
    tests: list[tuple] = [(np.equal, raw, raw.dtype.type(code) if raw.dtype.kind == "f" else code) for code in codes]
    valid = numbers("valid_range")
    for limit, beyond in (
        ((*numbers("valid_min"), *valid[:1]), np.less),
        ((*numbers("valid_max"), *valid[1:]), np.greater),
    ):
        if limit:  # some producers give the range of a packed variable in physical units
            tests.append((beyond, values if limit[0].dtype.kind == "f" and stored.kind in "iu" else raw, limit[0]))
    if not tests:
        return values, False
    masked = values.astype(np.result_type(values, np.float32), copy=values is raw and not overwrite)

    def blank(rows: slice) -> None:
        for test, subject, limit in tests:
            np.copyto(masked[rows], np.nan, where=test(subject[rows], limit))

    each_block(blank, masked)
    return masked, True


def repacked(values: np.ndarray, attrs: dict[Any, Any], encoding: dict[Any, Any]) -> tuple[np.ndarray, dict[Any, Any]]:
    """A copy of what xarray has decoded, as it was stored: xarray scales flags as if they were measurements."""
    scaling = {name: encoding.get(name, plain) for name, plain in _SCALING}
    has_flags = "flag_values" in attrs or any(np.asarray(attrs.get(name, 0.0)).dtype.kind in "iu" for name in _RANGES)
    if has_flags and "scale_factor" in encoding and np.dtype(encoding.get("dtype", float)).kind in "iu":
        return np.rint((values - scaling["add_offset"]) / scaling["scale_factor"]), attrs | scaling
    return values.copy(), attrs
