"""What the present numbers say."""

import numpy as np
import xarray as xr

from koopscope.results.summary import duration
from koopscope_dashboard.pages.stability.study import Study


def headline(study: Study, level: float) -> str:
    picture, basin = study.picture, study.basin
    inside, area = picture["zeta"].values > level, "this slice" if study.view.others else "the box"
    words = (
        f"States in {inside.mean():.1%} of {area} are predicted to return to {basin.frame.words(basin.equilibrium)}."
    )
    if "returns" in picture:
        returns = picture["returns"].values
        words += f" Simulation finds {returns.mean():.1%}; {np.mean(inside != returns):.2%} is misclassified."
    if "safe_margin" in picture:
        safe = picture["safe_margin"].values > 0
        if "returns" in picture and returns.any():
            wrong = np.mean(safe & ~returns)
            words += f" The safe set covers {safe[returns].mean():.0%} of the true basin"
            words += f", and strays outside it on {100 * wrong:.2g}% of {area}." if wrong else "."
        else:
            words += f" The safe set is {safe.mean():.1%} of {area}."
    return words


def method(study: Study) -> str:
    basin = study.basin
    words = (
        f"Zubov's function ζ, learned from {len(basin.samples):,} samples, each followed for "
        f"{duration(basin.step, basin.source.time_unit)}. "
        f"The learned operator Z has spectral radius {basin.spectral_radius:.2f}."
    )
    if basin.model is None:
        words += " States that leave the box, or are far from every sample, count as lost."
    return words + (f" This slice holds {study.view.held}." if study.view.others else "")


def verdict(trajectory: xr.Dataset, level: float, study: Study) -> tuple[str, str]:
    """The words, and their lead."""
    zeta, fate = float(trajectory["zeta"][0]), trajectory.attrs["fate"]
    start, inside = study.basin.frame.words(trajectory["state"].values[0]), zeta > level
    place = ("inside, and safe" if trajectory.attrs["safe"] else "inside, but not safe") if inside else "outside"
    outcome = {"returns": "returns to rest", "lost": "does not return", "open": "ends too soon to tell"}[fate]
    subject = "The simulated trajectory" if study.basin.model else "Its recorded trajectory"
    nearest = "" if study.basin.model else "the nearest recorded state, "
    held = "The prediction held." if inside == (fate == "returns") else "The prediction failed."
    lead = "Not tested." if fate == "open" else held
    return f"At {nearest}{start}, ζ is {zeta:.3f}: {place}. {subject} {outcome}.", lead
