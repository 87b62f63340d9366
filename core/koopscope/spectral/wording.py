"""What an analysis says, in plain words, and no more than finite data shows."""

import numpy as np
import xarray as xr

from koopscope.results.summary import duration

NOTABLE = 0.02
OPENINGS = {
    "periodic": "The signal looks periodic",
    "quasiperiodic": "The signal looks quasiperiodic",
    "mixed": "The signal looks mixed",
    "continuous": "The spectrum looks continuous, as for chaos or noise",
    "undecided": "This data does not decide the spectral type",
}


def percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.005 else "over 99%" if 0.995 <= share < 0.999 else f"{share:.0%}"


def finding(kind: str, shares: dict[str, float], lines: xr.Dataset, length: int | None) -> str:
    """`length` counts a series' snapshots, and is None for pairs."""
    count, unit = lines.sizes["line"], lines.attrs["time_unit"]
    carriers = f"{count} steady line{'s' * (count > 1)} (eigenvalues)" if count > 1 else "one steady line"
    parts = [f"{percent(shares['lines'])} of the variance is in {carriers}" if count else "no steady line stands out"]
    whole = "" if count else " of the variance"
    if kind != "undecided" and shares["continuous"] >= 0.005:
        parts.append(f"{percent(shares['continuous'])}{whole} is continuous")
        whole = ""
    if shares["slow"] >= NOTABLE:
        parts.append(f"{percent(shares['slow'])}{whole} is too slow to judge")
    opening = OPENINGS[kind]
    if shares["slow"] > 0.5 and kind != "undecided":
        opening = f"Slow changes apart, {opening[0].lower()}{opening[1:]}"
    sentences = [f"{opening}: {_listed(parts)}.", _periods(lines) * (kind not in ("continuous", "undecided"))]
    if length is None and kind in ("continuous", "mixed"):
        sentences.append("Pairs show one step only, so noise or a poor dictionary looks continuous too.")
    elif length is not None and kind == "mixed":
        span = duration(length * lines.attrs["dt"], unit)
        sentences.append(f"A record longer than these {span} could yet show a line to drift.")
    return " ".join(filter(None, sentences))


def _listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def _periods(lines: xr.Dataset) -> str:
    if not lines.sizes["line"]:
        return ""
    unit, periods = lines.attrs["time_unit"], 1 / abs(lines["basic_frequency"].values)
    if not lines.attrs["combined"]:
        return f"The strongest line has a period of {duration(lines['period'].values[0], unit)}."
    if len(periods) == 1:
        subject = "The lines repeat" if lines.sizes["line"] > 1 else "The line repeats"
        return f"{subject} every {duration(periods[0], unit)}."
    return f"The lines combine two periods, {periods[0]:.3g} and {duration(periods[1], unit)}."


def combination(orders: np.ndarray) -> str:
    """'2f₁ − f₂', or a dash for a line that is no combination of the basic frequencies."""
    terms = sorted(zip(orders, ("f₁", "f₂"), strict=False), key=lambda term: term[0] < 0)
    text = "".join(f" {'+' if k > 0 else '−'} {abs(k) if abs(k) > 1 else ''}{name}" for k, name in terms if k)
    return text.removeprefix(" +").strip() or "–"


def of_averages(averages: xr.DataArray, shares: dict[str, float]) -> str:
    """Where the RAGE average ends, and which of its limits it has visibly not reached."""
    values, lags, count = averages.values, averages["lag"].values, int(averages["delays"][-1])
    last, earlier = values[-1, -1], values[-1, np.searchsorted(lags, lags[-1] / 3)]
    doubts = [
        "is still falling with the lag" * bool(earlier - last > 0.02),
        "is still rising with the delays" * bool(len(values) > 1 and values[-2, -1] + 0.02 < last < 0.999),
        "counts slow drifts as eigenvalues" * (shares["slow"] > 0.1),
    ]
    doubt = _listed([doubt for doubt in doubts if doubt])
    return (
        f"With {count} delay{'s' * (count > 1)} the RAGE average ends at {percent(last)}, against "
        f"{percent(shares['lines'])} in extracted lines. It {doubt or 'has levelled off in both limits'}."
    )


def of_test(test: xr.Dataset, shares: dict[str, float]) -> str:
    level = f"In the steadiest band of frequencies the average ends at {test['level'].values[-1]:.2f}"
    if not test["settled"]:
        return f"Not settled. {level}, between the thresholds of 1/4 for no and 1/2 for yes."
    answer = bool(test["answer"])
    doubt = "Longer data could still reverse that."
    if shares["slow"] > 0.5 and not answer:
        doubt = "Most of the variance is too slow to test, though."
    elif answer != (shares["lines"] > 0):
        doubt = "No line stands out, though, so trust it little." if answer else "It can miss faint or crowded lines."
    return f"{'Yes' if answer else 'No'}, so far. {level}, {'above 1/2' if answer else 'below 1/4'}. {doubt}"
