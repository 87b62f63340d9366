"""The two ways in which the solver's loops are compiled."""

from typing import Any

from numba import njit
from numba.extending import register_jitable

# Sums may be reordered, so that they vectorise; infinities keep their meaning.
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "nsz"},
    "no_cfunc_wrapper": True,
    "_nrt": False,  # nothing is allocated, and counting references takes time to compile
}

kernel = njit(nogil=True, cache=True, **_OPTIONS)
# Compiled and cached only as part of the kernels that call it, which shortens the first start.
inner = register_jitable(**_OPTIONS)
