"""What a table of eigenpairs says, in plain words."""

import numpy as np
import xarray as xr

from koopscope.estimation.noise_floor import CLEARANCE

SYMBOLS = ("s", "ms", "D/U")  # units that take no plural


def duration(value: float, unit: str, digits: int = 3) -> str:
    """'0.83 s', '12 months'."""
    rounded = float(f"{value:.{digits}g}")
    number = f"{rounded:,.0f}" if 1_000 <= abs(rounded) < 1e7 else f"{rounded:g}"
    return f"{number} {unit if number == '1' else plural(unit)}"


def plural(unit: str) -> str:
    return unit if unit in SYMBOLS or unit.endswith("s") else f"{unit}s"


def headline(pairs: xr.Dataset, circle: xr.DataArray | None = None) -> str:
    """`circle` is h around the unit circle; with it, the headline also says where the spectrum is continuous."""
    sentences = [_count(pairs), _family(pairs)]
    if circle is not None and pairs.attrs["held_out_pairs"]:
        sentences.append(_continuity(pairs, circle))
    return " ".join(filter(None, sentences))


def reason(mode: xr.Dataset) -> str:
    """Why one mode has its verdict, as a clause."""
    verdict, tolerance = mode["verdict"].item(), mode.attrs["tolerance"]
    residual, fitted, floor = (float(mode[name]) for name in ("residual", "fitted_residual", "noise_floor"))
    if verdict == "trivial":
        return "it is the constant function"
    if verdict == "undecided" and not mode.attrs["held_out_pairs"]:
        return "no pairs were held out to check it"
    if verdict == "undecided":
        return "the noise floor has not been measured" if np.isnan(floor) else "the record holds too few of its cycles"
    for subject, value in (("its residual", residual), ("its residual on the fitted pairs", fitted)):
        if value > tolerance:
            return f"{subject}, {value:.2g}, is above the tolerance {tolerance:g}"
        if value >= CLEARANCE * floor:
            return f"{subject}, {value:.2g}, is not under half of the {floor:.2g} that noise reaches"
    return f"its residual, {residual:.2g}, is under half of the {floor:.2g} that noise reaches"


def _count(pairs: xr.Dataset) -> str:
    verdict = pairs["verdict"].values
    total, count = int(np.sum(verdict != "trivial")), int(pairs["verified"].sum())
    if not pairs.attrs["held_out_pairs"]:
        return "No pairs were held out, so every eigenvalue is undecided."
    if not pairs.attrs["surrogates"] and (pending := int(np.sum(verdict == "undecided"))):
        return f"{pending:,} of {total:,} eigenvalues are within the tolerance and await the noise floor."
    if count == 0:
        too_slow = " The record is too short to decide the slowest." * ("undecided" in verdict)
        return f"None of the {total:,} eigenvalues is verified at tolerance {pairs.attrs['tolerance']:g}.{too_slow}"
    strongest, unit = pairs.isel(mode=0), pairs.attrs["time_unit"]
    period = float(strongest["period"])
    nature = f"has a period of {duration(period, unit)}" if np.isfinite(period) else "does not oscillate"
    if count == 1:
        return f"1 of {total:,} eigenvalue{'s' * (total > 1)} is verified; it {nature}."
    return f"{count:,} of {total:,} eigenvalues are verified; the strongest {nature}."


def _family(pairs: xr.Dataset) -> str:
    orders = pairs["harmonic"].values
    if not orders.any():
        return ""
    fundamental, overtones = pairs.isel(mode=np.argmax(orders == 1)), len(np.unique(orders[orders > 1]))
    period = duration(float(fundamental["period"]), pairs.attrs["time_unit"], 3 if fundamental["verified"] else 2)
    is_named = fundamental["verified"] and fundamental["energy"] == pairs["energy"][0]
    subject = "It" if is_named else f"A period of {period}"
    sentence = f"{subject} is the fundamental of {overtones} higher harmonic{'s' * (overtones > 1)}"
    if fundamental["verified"] or not pairs.attrs["held_out_pairs"]:
        return f"{sentence}."
    return f"{sentence}; it is {fundamental['verdict'].item()}, as {reason(fundamental)}."


def _continuity(pairs: xr.Dataset, circle: xr.DataArray) -> str:
    """Low h counts as continuous spectrum only where no sharp eigenvalue is near enough to explain it."""
    tolerance = pairs.attrs["tolerance"]
    sharp = (pairs["verified"] | (pairs["verdict"] == "trivial")) & (pairs["residual"] < tolerance / 5)
    points = np.exp(1j * circle["angle"].values)
    distance = np.abs(points[:, None] - pairs["eigenvalue"].values[sharp.values]).min(axis=1, initial=np.inf)
    low = circle.values <= tolerance
    if np.mean(low & (distance > 2 * circle.values)) * 2 * np.pi < max(4 * tolerance, 0.4):
        return ""
    extent = "all round" if low.all() else f"along {low.mean():.0%} of"
    finding = f"The residual stays within the tolerance {extent} the unit circle"
    if (pairs["verified"] & pairs["oscillating"]).any():  # the combinations of two lines would fill the circle too
        return f"{finding}, so the rest may be noise, chaos or further lines."
    return f"{finding}, so the spectrum looks continuous."
