"""Numbers such as −9999 that stand for a missing value, where a file does not declare them."""

import numpy as np

from koopscope.data.geometry import chunks
from koopscope.parallel import parallel_map, worker_count
from koopscope.reading.account import Account
from koopscope.reading.choices import NONE

NINES = (99.9, 99.99, 999, 999.9, 999.99, 999.999, 9999, 9999.9, 9999.99, 99999, 99999.9, 999999, 9999999)
LARGE = 2**23  # values, which are worth scanning on every core
HUGE = (1e20, 1e30, 1e34, 1e35, 1e36, 9.96921e36, 1e38, 3.4028235e38)
CUSTOMARY = np.array([-99, -9.99, -32767, -32768, *(sign * code for code in (*NINES, *HUGE) for sign in (1, -1))])


def given_codes(account: Account) -> list[str] | None:
    """The user's codes, or None where they are left to be guessed."""
    given = account.ask("missing")
    return None if given is None else [code.strip(",;") for code in given.split() if code != NONE]


def without_codes(values: np.ndarray, account: Account, guess: bool = True) -> np.ndarray:
    """`values` with NaN for each code. A writable float array is changed in place."""
    given = given_codes(account)
    if values.dtype.kind not in "iuf" or values.size == 0:
        return values
    for word in given or ():
        try:
            values = _blanked(values, float(word.replace(",", ".")), account)
        except ValueError:
            continue  # a word, which the table's reader has dealt with
    while guess and given is None and (code := _outlying_code(values)) is not None:
        values = _blanked(values, code, account)
        account.used["missing"] = " ".join(dict.fromkeys([*account.used["missing"].split(), f"{code:.8g}"]))
    return values


def outline(values: np.ndarray) -> list[float]:
    """The few values on which a guess depends: the extremes, and those that lie behind any that may be codes."""
    flat = values.ravel("K")
    ends = list(_range(flat))
    codes = [end for end in ends if _is_customary(end)]
    return ends + outline(flat[~np.isin(flat, codes)]) if codes else ends


def _is_customary(value: float) -> bool:
    return bool((np.abs(CUSTOMARY - value) <= 1e-7 * np.abs(CUSTOMARY)).any())


def _blanked(values: np.ndarray, code: float, account: Account) -> np.ndarray:
    values = np.require(values, np.result_type(values, np.float32), "W")
    found = _is(values, code)
    values[found] = np.nan
    account.tally("Gaps", f"Values of {code:.8g}, taken as missing", np.count_nonzero(found))
    return values


def _is(values: np.ndarray, code: float) -> np.ndarray:
    """A code may have passed through single precision."""
    with np.errstate(over="ignore"):
        return (values == code) | (values == np.float32(code))


def _outlying_code(values: np.ndarray) -> float | None:
    """A customary code that is the least or greatest value, and stands well clear of all that are not codes."""
    flat = values.ravel("K")
    for extreme in _range(flat):
        if not _is_customary(extreme):
            continue
        code = float(CUSTOMARY[np.abs(CUSTOMARY - extreme).argmin()])
        found = _is(flat, code)
        rest = flat[~found]
        low, high = _range(rest)
        # Other codes may lie between this one and the data.
        while len(inner := [end for end in (low, high) if abs(end) > 99 and _is(CUSTOMARY, end).any()]):
            rest = rest[rest != rest.dtype.type(inner[0])]
            low, high = _range(rest)
        is_clear = max(low - code, code - high) > max(high - low, 0.5 * abs(code)) or code < -99 < 0 <= low
        if found.any() and (is_clear or (np.isnan(low) and code < -99)):
            return code
    return None


def _range(flat: np.ndarray) -> tuple[float, float]:
    def ends(part: np.ndarray) -> list[float]:
        return [extreme.reduce(block, None) for block in chunks(part[:, None]) for extreme in (np.fmin, np.fmax)]

    shares = parallel_map(ends, np.array_split(flat, worker_count())) if len(flat) > LARGE else [ends(flat)]
    found = np.concatenate([*shares, [np.nan]])
    return float(np.fmin.reduce(found)), float(np.fmax.reduce(found))
