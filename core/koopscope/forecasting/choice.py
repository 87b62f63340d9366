"""Which method a backtest favours, and a sentence that says why."""

import numpy as np
import xarray as xr

from koopscope.forecasting.methods import METHODS
from koopscope.results.summary import duration

CLEAR_GAIN = 0.75  # an error below this share of climatology's needs no further proof
STANDARD_ERRORS = 3


def overall(errors: xr.DataArray) -> xr.DataArray:
    """The mean over leads, in which each doubling of the lead counts about equally."""
    return errors.reduce(lambda values, axis: _over_leads(np.moveaxis(values, axis, -1), errors["lead"].values), "lead")


def _over_leads(errors: np.ndarray, leads: np.ndarray) -> np.ndarray:
    weights = np.diff(leads, prepend=0) / leads
    return np.nansum(errors * weights, axis=-1) / (~np.isnan(errors) @ weights)


def winner(skill: xr.Dataset) -> str:
    """The method of least error. Among so many, one always leads by luck, so a slight lead must be significant."""
    keys, leads, squares = skill["forecaster"].values.tolist(), skill["lead"].values, skill["squared_error"].values
    scores = _over_leads(skill["error"].values, leads).round(9)
    best = int(np.nanargmin(scores))
    gains = _over_leads(squares[keys.index("climatology")] - squares[best], leads)
    is_significant = gains.mean() > STANDARD_ERRORS * gains.std(ddof=1) / np.sqrt(len(gains))
    return keys[best] if scores[best] < CLEAR_GAIN or is_significant else "climatology"


def best_baseline(scores: xr.DataArray, other_than: str) -> str:
    by_key = dict(zip(scores["forecaster"].values.tolist(), scores.values, strict=True))
    return min((key for key in by_key if METHODS[key].is_baseline and key != other_than), key=by_key.__getitem__)


def name_of(key: str) -> str:
    """A method's title, as it stands inside a sentence."""
    title = METHODS[key].title
    if title.startswith(("DMD", "POD", "Koopman")):
        return title
    return "the " * title.endswith(("model", "forecast", "analog")) + title.lower()


def summary(skill: xr.Dataset, key: str, is_forced: bool, steps: int) -> str:
    scores, title = overall(skill["error"]), name_of(key)
    tests = f"{skill.sizes['start']:,} earlier starts"
    if is_forced:
        words = f"As asked, this uses {title}, tested from {tests}."
    elif key == "climatology":
        words = f"This uses climatology, because no other method beat it clearly from {tests}."
    else:
        words = f"This uses {title}, the best of {skill.sizes['forecaster']} methods tested from {tests}."
    rival = best_baseline(scores, key)
    words += (
        f" Its squared error was {scores.sel(forecaster=key).item():.3g} of climatology's, against"
        f" {scores.sel(forecaster=rival).item():.3g} for the best {'other ' * METHODS[key].is_baseline}baseline,"
        f" {name_of(rival)}."
    )
    if (tested := int(skill["lead"][-1])) < steps:
        words += (
            f" Beyond {duration(tested * skill.dt, skill.time_unit)} it is untested, and its spread is extrapolated."
        )
    return words
