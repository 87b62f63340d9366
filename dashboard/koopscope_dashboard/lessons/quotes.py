"""Numbers from the live result, as a lesson asks for them: {{ max residual where verdict is unverified }}."""

import re
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

import koopscope as ks

PLACEHOLDER = re.compile(r"\{\{(.*?)\}\}", re.DOTALL)
PICKS: dict[str, Any] = {
    "first": lambda values: values[0],
    "last": lambda values: values[-1],
    "min": np.min,
    "max": np.max,
    "median": np.median,
    "sum": np.sum,
    "count": len,
}
_FORM = re.compile(
    rf"(?:(?P<pick>{'|'.join(PICKS)}) )?(?P<name>\w+)(?: where (?P<where>\w+)(?: is (?P<value>[\w .-]+?))?)?"
    r"(?P<percent> as percent)?"
)


class Quote(NamedTuple):
    pick: str | None
    name: str
    where: str | None
    value: str | None
    percent: str | None

    @classmethod
    def parse(cls, text: str) -> "Quote":
        if not (match := _FORM.fullmatch(" ".join(text.split()))):
            raise ks.DataError(
                f"{{{{{text}}}}} cannot be read. Write {{{{ PICK NAME where NAME is VALUE }}}}, with PICK one of "
                f"{', '.join(PICKS)}; all but the first NAME may be left out."
            )
        return cls(**match.groupdict())

    def words(self, numbers: xr.Dataset) -> str:
        try:
            return self._words(numbers)
        except ks.DataError:
            raise
        except (TypeError, ValueError) as error:
            raise ks.DataError(f"{self.name} does not hold numbers that can be quoted in this way.") from error

    def _words(self, numbers: xr.Dataset) -> str:
        if self.name in numbers.attrs and self.name not in numbers.variables:
            return self._spelt(numbers.attrs[self.name])
        values = _variable(numbers, self.name)
        kept = values.notnull()
        if self.where:
            test = _variable(numbers, self.where)
            kept = kept & (test.astype(bool) if self.value is None else _equals(test, self.value))
        values, kept = xr.broadcast(values, kept)
        chosen = values.values[kept.values]
        if self.pick is None and chosen.size > 1:
            raise ks.DataError(f"{self.name} has many values. Put one of these before it: {', '.join(PICKS)}.")
        return self._spelt(PICKS[self.pick or "first"](chosen)) if chosen.size or self.pick == "count" else "none"

    def _spelt(self, value: Any) -> str:
        if self.percent:
            return f"{value:.1%}"
        if isinstance(value, float | complex | np.inexact):
            return (
                f"{value:.3g}".replace("j", "i").replace("-", "−")
                if not 1e3 <= np.abs(value) < 1e7
                else f"{value:,.0f}"
            )
        return f"{value:,}" if isinstance(value, int | np.integer) else str(value)


def _variable(numbers: xr.Dataset, name: str) -> xr.DataArray:
    if name not in numbers.variables:
        known = ", ".join(map(str, [*numbers.variables, *numbers.attrs]))
        raise ks.DataError(f"This page's result has no {name}. It has: {known}.")
    return numbers[name]


def _equals(test: xr.DataArray, text: str) -> xr.DataArray:
    try:
        return test == float(text) if test.dtype.kind in "iuf" else test.astype(str) == text
    except ValueError as error:
        raise ks.DataError(f"{test.name} holds numbers, and {text} is not one.") from error
