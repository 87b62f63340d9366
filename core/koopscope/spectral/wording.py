"""What an analysis says, in plain words, and no more than finite data shows."""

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
    return "under 1%" if 0 < share < 0.005 else f"{share:.0%}"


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
    listed = f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else parts[0]
    sentences = [f"{OPENINGS[kind]}: {listed}.", _periods(lines) * (kind not in ("continuous", "undecided"))]
    if length is None and kind in ("continuous", "mixed"):
        sentences.append("Pairs show one step only, so noise or a poor dictionary looks continuous too.")
    elif length is not None and kind == "mixed":
        sentences.append(
            f"A record longer than these {duration(length * lines.attrs['dt'], unit)} could yet show a line to drift."
        )
    return " ".join(filter(None, sentences))


def _periods(lines: xr.Dataset) -> str:
    if not lines.sizes["line"]:
        return ""
    unit, periods = lines.attrs["time_unit"], 1 / abs(lines["basic_frequency"].values)
    if not lines.attrs["combined"]:
        return f"The strongest line has a period of {duration(lines['period'].values[0], unit)}."
    if len(periods) == 1:
        return f"{'They repeat' if lines.sizes['line'] > 1 else 'It repeats'} every {duration(periods[0], unit)}."
    return f"The lines combine two periods, {periods[0]:.3g} and {duration(periods[1], unit)}."
