"""A system from a plain Python function."""

import ctypes
import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any, ClassVar

import numpy as np

from koopscope.custom.base import Custom, CustomFlow, Range, build, is_reserved
from koopscope.errors import DataError
from koopscope.systems.stepping import Rule

_C_FUNCTION = ctypes.CFUNCTYPE(None, *[ctypes.POINTER(ctypes.c_double)] * 3, ctypes.c_ssize_t)


def from_function(
    function: Callable[..., Any], box: Sequence[Range] | Mapping[str, Range], *, kind: str = "flow", **values: Any
) -> Custom:
    """A system from `function(state)`, which returns the state's derivative or, with kind="map", the next state.

    `box` has a (low, high) for each variable, optionally by name. Keyword arguments of the function that default
    to numbers become parameters, which `values` can set, along with `step`, `noise` and `sampling`.
    """
    if not callable(function):
        raise DataError(f"This needs a function, not {type(function).__name__}. For text, use ks.from_equations.")
    if kind not in ("flow", "map"):
        raise DataError(f"kind must be 'flow' or 'map', not {kind!r}.")
    named = _named(box)
    keywords = list(inspect.signature(function).parameters.values())[1:]
    defaults = {keyword.name: float(keyword.default) for keyword in keywords if isinstance(keyword.default, Real)}
    if taken := [name for name in defaults if is_reserved(name)]:
        raise DataError(f"The name {taken[0]} is taken by a setting that every system has. Rename the argument.")
    bases = (Wrapped, CustomFlow) if kind == "flow" else (Wrapped,)
    return build(bases, named, defaults, {}, function=staticmethod(function))(**values)


def _named(box: Sequence[Range] | Mapping[str, Range]) -> dict[str, Range]:
    with suppress(TypeError, ValueError):
        named = dict(box) if isinstance(box, Mapping) else {f"x{index}": span for index, span in enumerate(box, 1)}
        if named and all(-math.inf < low < high < math.inf for low, high in named.values()):
            return named
    raise DataError("box needs one (low, high) for each variable, such as [(-2, 2), (-2, 2)].")


class Wrapped(Custom):
    title = "Your function"
    function: ClassVar[Callable[..., Any]]
    _cost = 20
    _failure: BaseException | None = None

    def orbits(self, starts: np.ndarray, steps: int) -> np.ndarray:
        """An exception cannot pass through compiled code, so it is kept, and raised afterwards."""
        self._failure = None
        try:
            with np.errstate(all="ignore"):
                return super().orbits(starts, steps)
        finally:
            if self._failure is not None:
                raise self._failure

    def _compiled(self) -> tuple[Rule, np.ndarray]:
        function, size = type(self).function, len(self.variables)
        keywords = {name: getattr(self, name) for name in self.coefficients}

        def at(point: list[float]) -> list[float]:
            result = [math.nan] * size
            try:
                if self._failure is None and math.isfinite(sum(point)):
                    result = np.asarray(function(np.array(point), **keywords), float).ravel().tolist()
                if len(result) != size:
                    raise DataError(f"The function returns {len(result)} values, and box has {size} variables.")
            except OverflowError:
                pass
            except BaseException as error:
                self._failure, result = error, [math.nan] * size
            return result

        def call(states: Any, _: Any, out: Any, lanes: int) -> None:
            for lane in range(lanes):
                for index, value in enumerate(at(states[lane : size * lanes : lanes])):
                    out[index * lanes + lane] = value

        return _C_FUNCTION(call), np.zeros(1)
