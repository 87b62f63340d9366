"""How many limits a problem needs, given what is known: Colbrook, Mezić and Stepanenko's classification.

Upper bounds hold for continuous maps of a compact space with a bounded Koopman operator. Each lower bound is proved
on one state space, and says that no method does better for every system of the class.
"""

from typing import NamedTuple

import xarray as xr

from koopscope.errors import DataError

QUESTIONS = ("spectrum", "pseudospectrum", "eigenvalues")
SNAPSHOTS, SIZE, TOLERANCE = "snapshots M → ∞", "dictionary size N → ∞", "tolerance ε → 0"

NO_BOUND = "No finite run bounds the error. Once the earlier limits have been taken, "
NO_BOUND_FROM_WITHIN = f"{NO_BOUND}the answer approaches the truth from within."
NO_BOUND_FROM_WITHOUT = f"{NO_BOUND}the answer contains the truth, by a margin that cannot be known."
NEVER_COMPLETE = "No method can also bound what is missing, even for Lipschitz maps of a disk (Theorem 2.6)."
ONE_FAILS = "One limit cannot suffice, even for invertible, area-preserving maps of a disk (Theorem 2.6)."
ONE_FAILS_FOR_EIGENVALUES = (
    "One limit cannot suffice, even for smooth, invertible, area-preserving maps of a torus with a known Lipschitz "
    "constant (Theorem 2.12)."
)


class Advice(NamedTuple):
    order: tuple[str, ...]  # the limits, innermost first; empty where the theorems give no algorithm
    level: str  # in the hierarchy of the Solvability Complexity Index
    algorithm: str
    bounded: bool  # whether a finite run comes with an error bound
    guarantee: str
    obstacle: str  # why no method does better
    family: str | None  # the key in FAMILIES that shows the obstacle

    @property
    def limits(self) -> int | None:
        return len(self.order) or None

    def to_dataset(self) -> xr.Dataset:
        words = {name: getattr(self, name) for name in ("level", "algorithm", "bounded", "guarantee", "obstacle")}
        return xr.Dataset(words | {"order": ("limit", list(self.order))})


def advise(
    question: str = "spectrum",
    *,
    modulus: bool = False,
    preserves_measure: bool = False,
    resolvent_bound: bool = False,
    invertible: bool = False,
    finite: bool = False,
) -> Advice:
    """What can be promised about the approximate point "spectrum", its "pseudospectrum", or the "eigenvalues".

    Say whether a `modulus` of continuity or a `resolvent_bound` is known, and whether the map is known to preserve
    the sampled measure, to be invertible, or to have finitely many states.
    """
    if question not in QUESTIONS:
        raise DataError(f"The question must be one of {', '.join(QUESTIONS)}, not {question!r}.")
    if finite:
        guarantee = "The error is bounded both ways: nothing false is claimed, and nothing is missed."
        obstacle = "There is no obstacle: with every state sampled, the Koopman operator is a known matrix."
        return Advice(("precision → ∞",), "Δ₁", "Linear algebra on the whole matrix", True, guarantee, obstacle, None)
    if question == "eigenvalues":
        return _eigenvalues(modulus and preserves_measure and invertible)
    if question == "pseudospectrum":
        return _one_sided(modulus, "Algorithm 2", "Algorithm 4", "Every point returned lies in the pseudospectrum")
    if preserves_measure or resolvent_bound:
        claim = "Every point returned has a bound on its distance from the spectrum"
        remark = "" if preserves_measure else " (which the paper states for a resolvent bound, but does not prove)"
        return _one_sided(modulus, "Algorithm 1", f"Algorithm 4, then Algorithm 1's search for minima{remark}", claim)
    if modulus:
        obstacle = "One limit cannot suffice, even for smooth, invertible maps of an interval (Theorem 2.9)."
        return Advice((SIZE, TOLERANCE), "Π₂", "Algorithm 3", False, NO_BOUND_FROM_WITHOUT, obstacle, "interval")
    obstacle = (
        "Two limits cannot suffice for maps of the integers (Theorem 2.15). On a compact space, the theorems rule out "
        "only a single limit."
    )
    return Advice((SNAPSHOTS, SIZE, TOLERANCE), "Π₃", "Algorithm 5", False, NO_BOUND_FROM_WITHOUT, obstacle, "integers")


def _one_sided(modulus: bool, with_modulus: str, without: str, claim: str) -> Advice:
    if not modulus:
        return Advice((SNAPSHOTS, SIZE), "Σ₂", without, False, NO_BOUND_FROM_WITHIN, ONE_FAILS, "disk")
    order = (f"{SIZE}, with M chosen from N",)
    return Advice(order, "Σ₁", with_modulus, True, f"{claim}, but parts may be missing.", NEVER_COMPLETE, "disk")


def _eigenvalues(covered: bool) -> Advice:
    if covered:
        order, algorithm = ("lags L → ∞", SIZE), "Algorithms 6 and 7"
        return Advice(order, "Σ₂", algorithm, False, NO_BOUND_FROM_WITHIN, ONE_FAILS_FOR_EIGENVALUES, "skew")
    guarantee = (
        "The theorems give an algorithm only for invertible maps that preserve the measure and have a known modulus "
        "of continuity."
    )
    return Advice((), "", "", False, guarantee, ONE_FAILS_FOR_EIGENVALUES, "skew")
