"""Numbers such as −9999 that stand for a missing value, where a file does not declare them."""

import numpy as np

from koopscope.data.blocks import each_block
from koopscope.reading.account import Account
from koopscope.reading.choices import NONE

NINES = (99.9, 99.99, 999, 999.9, 999.99, 999.999, 9999, 9999.9, 9999.99, 99999, 99999.9, 999999, 9999999)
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
    while guess and given is None:
        *ends, is_finite = _range(values.ravel("K"))
        if (code := _outlying_code(values.ravel("K"), ends)) is None:
            account.finite = values if is_finite else None
            break
        values = _blanked(values, code, account)
        account.used["missing"] = " ".join(dict.fromkeys([*account.used["missing"].split(), f"{code:.8g}"]))
    return values


def outline(values: np.ndarray) -> list[float]:
    """The few values on which a guess depends: the extremes, and those that lie behind any that may be codes."""
    flat = values.ravel("K")
    ends = list(_range(flat)[:2])
    codes = [end for end in ends if _is_customary(end)]
    return ends + outline(flat[~np.isin(flat, codes)]) if codes else ends


def _is_customary(value: float) -> bool:
    return bool((np.abs(CUSTOMARY - value) <= 1e-7 * np.abs(CUSTOMARY)).any())


def _blanked(values: np.ndarray, code: float, account: Account) -> np.ndarray:
    values = np.require(values, np.result_type(values, np.float32), "W")
    found = _is(values, code)
    values[found], account.finite = np.nan, None
    account.tally("Gaps", f"Values of {code:.8g}, taken as missing", np.count_nonzero(found))
    return values


def _is(values: np.ndarray, code: float) -> np.ndarray:
    """A code may have passed through single precision."""
    with np.errstate(over="ignore"):
        return (values == code) | (values == np.float32(code))


def _outlying_code(flat: np.ndarray, ends: list[float]) -> float | None:
    """A customary code that is the least or greatest value, and stands well clear of all that are not codes."""
    for extreme in filter(_is_customary, ends):
        code = float(CUSTOMARY[np.abs(CUSTOMARY - extreme).argmin()])
        found = _is(flat, code)
        rest = flat[~found]
        low, high, _ = _range(rest)
        # Other codes may lie between this one and the data.
        while len(inner := [end for end in (low, high) if abs(end) > 99 and _is(CUSTOMARY, end).any()]):
            rest = rest[rest != rest.dtype.type(inner[0])]
            low, high, _ = _range(rest)
        is_clear = max(low - code, code - high) > max(high - low, 0.5 * abs(code)) or code < -99 < 0 <= low
        if found.any() and (is_clear or (np.isnan(low) and code < -99)):
            return code
    return None


def _range(flat: np.ndarray) -> tuple[float, float, bool]:
    """The least and greatest of the values present, and whether every value is finite."""

    def ends(rows: slice) -> tuple[float, float, float]:
        block = flat[rows]
        least = block.min()  # which is NaN if any value is
        return least, np.fmin.reduce(block) if np.isnan(least) else least, np.fmax.reduce(block)

    found = np.array(each_block(ends, flat) or [(np.nan,) * 3], float).ravel()
    return float(np.fmin.reduce(found)), float(np.fmax.reduce(found)), bool(np.isfinite(found).all())
