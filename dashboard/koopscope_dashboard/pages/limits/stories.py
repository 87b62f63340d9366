"""What an attempt on each adversarial system shows, in words."""

from collections.abc import Callable
from typing import Any, NamedTuple

import xarray as xr

Headline = tuple[str, str]


class Story(NamedTuple):
    headline: Callable[[Any, xr.Dataset], Headline]
    method: str


def _disk(family: Any, answer: xr.Dataset) -> Headline:
    snapshots, radius = f"{answer.attrs['snapshots']:,} snapshots", f"1/{2**family.depth}"
    if answer["wrong"]:
        return "Fooled.", (
            f"All {snapshots} miss the twist within radius {radius}, so they are those of a plain half-turn. "
            f"The verified answer rightly finds ±1, but the true spectrum is the whole circle, up to "
            f"{answer['missed']:.2f} away. Raise the effort past the depth."
        )
    return "Found.", (
        f"Some of the {snapshots} reach the twist within radius {radius}, and the verified answer is within "
        f"{answer['error']:.2f} of the whole circle. A deeper twist would fool this attempt too, so no run can say "
        "that it is complete."
    )


def _interval(family: Any, answer: xr.Dataset) -> Headline:
    passing = f"Residuals below {answer.attrs['tolerance']:.2g} reach {answer['false']:.2f} beyond the true annulus"
    if answer["effort"] <= family.depth:
        return "Fooled.", (
            f"On all {answer.attrs['size']} intervals used, this map equals its decoy, whose spectrum is a much wider "
            f"annulus. {passing}. EDMD finds only 0, which is in neither."
        )
    if answer["wrong"]:
        return "Still fooled.", (
            f"The attempt sees the slope change, but more functions can only lower a residual. {passing}, and only a "
            "smaller tolerance removes them: that is the second limit."
        )
    return "Found.", (
        f"{passing}, and miss at most {answer['missed']:.2f} of it. It took a small tolerance as well as "
        f"{answer.attrs['size']} functions, and a deeper trap needs a smaller one."
    )


def _skew(family: Any, answer: xr.Dataset) -> Headline:
    kept = (
        f"Over {answer.attrs['lags']:,} lags, the steadiest strip's wave keeps {answer['share'].item():.0%} of itself"
    )
    if answer["wrong"]:
        return "Fooled.", (
            f"{kept}, too little to show an eigenvalue, so the answer is “none but 1”. In truth a narrow "
            "plateau makes them dense in the circle. EDMD lines the circle whether they exist or not."
        )
    return "Found.", (
        f"{kept}, so the strip holds an eigenfunction. Its powers give {answer.sizes['point']} of the "
        "eigenvalues, which are dense in the circle. EDMD would line the circle even without them."
    )


def _integers(family: Any, answer: xr.Dataset) -> Headline:
    seen = f"Among the first {answer.attrs['snapshots']} integers the queue"
    if answer["wrong"]:
        return "Fooled.", (
            f"{seen} seems to end, and residuals are small across the disk: the verified answer strays "
            f"{answer['false']:.2f} from the true circle. It is false, since the inner products themselves are still "
            "wrong."
        )
    return "Found.", (
        f"{seen} resumes, and one snapshot empties the disk: the answer is within {answer['error']:.2f} of the circle. "
        "No number of snapshots shows that a queue has ended, or that it never will."
    )


def _mixing(family: Any, answer: xr.Dataset) -> Headline:
    return "EDMD is never right.", (
        f"With exact inner products and wavenumbers up to {answer.attrs['wavenumber']:,}, it finds only 0 and 1, and "
        f"is {answer['edmd_error']:.2f} from the true circle. The verified answer is within {answer['error']:.2f}, and "
        "gains only with the logarithm of the wavenumber."
    )


MIXING = (
    "Each step sends a wave to a faster one, and in the end out of the dictionary. The dictionary is the constant and "
    "one such chain of waves, since the longest chain decides the residual."
)
STORIES = {
    "disk": Story(
        _disk,
        "A half-turn of the disk, with an extra twist near its centre; the dictionary is rings times waves. This is "
        "one stage of the proof. The full adversary then disguises a half-turn to match every snapshot taken, and "
        "twists deeper, for ever, so that no single limit converges.",
    ),
    "interval": Story(
        _interval,
        "Each interval of [0, 1] is mapped onto the next, and the spectrum depends only on the slope at the very "
        "ends. The dictionary is the intervals' indicator functions, with exact inner products. The slope changes "
        "once here; the proof's adversary changes it for ever.",
    ),
    "skew": Story(
        _skew,
        "(x, y) → (x, y + f(x)) on the torus. Its spectrum is the circle either way, so here the truth is the closure "
        "of the eigenvalues, and “verified” is the RAGE average with Algorithm 7's threshold. This is one stage of "
        "the proof, with steeper shoulders than it allows; its adversary tilts each plateau once it is found, and "
        "adds another.",
    ),
    "integers": Story(
        _integers,
        "The dictionary is the indicator functions of the integers sampled, and the truth is the approximate point "
        "spectrum. This is one queue with one gap. The proof runs infinitely many side by side, and whether only "
        "finitely many of them end is a question that takes three limits.",
    ),
    "cat": Story(_mixing, f"(x, y) → (2x + y, x + y) on the torus. {MIXING}"),
    "doubling": Story(
        _mixing,
        f"x → 2x on the circle. {MIXING} The truth drawn is the approximate point spectrum; the whole spectrum is "
        "the disk.",
    ),
}
