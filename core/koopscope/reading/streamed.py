"""Variables too large to load. They are unpacked chunk by chunk, whenever a chunk is read."""

import zipfile
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from koopscope import memory
from koopscope.data.geometry import is_lazy
from koopscope.data.labelled import in_memory
from koopscope.reading import limits
from koopscope.reading.account import Account
from koopscope.reading.choices import NONE, Choices
from koopscope.reading.codes import given_codes, outline, without_codes
from koopscope.reading.files import File
from koopscope.reading.packing import MASKED, physical, repacked

UNGUESSED = "may_hold_codes"  # an attribute, until the missing-value codes have been looked for
PREVIEW_VALUES = 2**22
MOST_NAMED = 32  # variables that each have their own codes


def is_too_large(file: File, size: int, steps: int) -> bool:
    """Whether `size` bytes of this file, and as much of each that is read with it, are left on disk."""
    most = min(limits.LAZY_ABOVE, max(memory.budget() / limits.COPIES, limits.FREE_EXPANSION))
    is_large = size * file.among > most or steps * file.among > limits.LAZY_ABOVE_STEPS
    return is_large and not zipfile.is_zipfile(file.path)


def unpacked_lazily(variable: xr.Variable, file: File | None, time: str | None, account: Account) -> xr.DataArray:
    from koopscope.large.stored import as_dask

    raw: Any = as_dask(variable, file.path, time) if file and not is_lazy(variable) else variable.chunk().data
    unpack = partial(_unpacked, attrs=variable.attrs, encoding=None if file else variable.encoding)
    sample, is_masked = unpack(np.zeros((1,) * raw.ndim, raw.dtype))
    if is_masked:
        account.say("Masks", MASKED)
    values = _blanked(raw.map_blocks(lambda block: unpack(block)[0], meta=sample[:0]), given_codes(account) or [])
    is_open = not is_masked and given_codes(account) is None and sample.dtype.kind == "f"
    return xr.DataArray(values, dims=variable.dims, attrs={UNGUESSED: True} if is_open else {})


def without_guessed_codes(series: xr.DataArray, account: Account) -> xr.DataArray:
    """The guess needs the extremes of the whole record. That pass waits until the file's reader has let go of it."""
    if UNGUESSED not in series.attrs:
        return series
    from koopscope.large.states import LazyStates

    def cleaned(values: Any) -> Any:
        states, draft = LazyStates(values), Account(Choices())
        ends = states.total(
            "Looking for missing values", lambda block, _: outline(block), states.tiles(), lambda _: None
        )
        without_codes(np.array(ends, values.dtype), draft)
        for code in (codes := draft.used["missing"].split()):
            account.used["missing"] = " ".join(dict.fromkeys([*account.used["missing"].split(), code]))
            account.say("Gaps", f"Values of {code} were taken as missing.")
        return _blanked(values, codes)

    if "variable" in series.coords and 1 < series.sizes["variable"] <= MOST_NAMED:
        parts = [cleaned(series.isel(variable=index).data) for index in range(series.sizes["variable"])]
        series = series.copy(deep=False, data=np.stack(parts, series.get_axis_num("variable")))
    else:
        series = series.copy(deep=False, data=cleaned(series.data))
    del series.attrs[UNGUESSED]
    return series


def preview(series: xr.DataArray, account: Account) -> xr.DataArray:
    """The leading snapshots, in memory."""
    leading = series[: max(min(PREVIEW_VALUES // series[0].size, 100_000), 2)]
    if len(leading) < len(series):
        account.say("Format", f"The preview shows only the first {len(leading):,} times.")
    return in_memory(leading, "The preview")


def _unpacked(raw: np.ndarray, attrs: dict, encoding: dict | None) -> tuple[np.ndarray, bool]:
    """A chunk may be a view of the caller's own array, so it is copied before anything is blanked."""
    if encoding is not None:
        raw, attrs = repacked(raw, attrs, encoding)
    values, is_masked = physical(raw, attrs, overwrite=encoding is not None)
    return values.astype(np.result_type(values, np.float32), copy=False), is_masked


def _blanked(values: Any, codes: list[str]) -> Any:
    if not codes:
        return values
    missing = " ".join([*codes, NONE])
    return values.map_blocks(
        lambda block: without_codes(block.copy(), Account(Choices(missing=missing))), dtype=values.dtype
    )
