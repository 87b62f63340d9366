"""A few dictionaries compared on the same data, by their held-out residuals."""

from dataclasses import dataclass

import numpy as np

from koopscope.data import Snapshots
from koopscope.data.snapshots import require_snapshots
from koopscope.dictionaries import POD, Delays, Dictionary, Kernel, Polynomials, RadialBasis, choose
from koopscope.dictionaries.automatic import FEW_VARIABLES
from koopscope.errors import DataError
from koopscope.model import fit
from koopscope.progress import report
from koopscope.results.eigenpairs import DEFAULT_TOLERANCE

MOST_PAIRS = 20_000
COMPARABLE = 0.9  # of the most variance that any candidate verifies
CLEARLY_BETTER = 0.8


@dataclass(frozen=True)
class Trial:
    dictionary: Dictionary
    description: str
    residual: float  # on held-out pairs, averaged over the modes with their energy as weights
    verified: int
    verified_energy: float


def advise(data: Snapshots, tolerance: float = DEFAULT_TOLERANCE) -> list[Trial]:
    """Candidates on the first 20,000 pairs, the recommended one first.

    A long window lowers even the residuals of noise, so only candidates that verify nearly as much of the variance
    as any are eligible. Of those the lowest residual wins, and the usual choice wins a near tie.
    """
    require_snapshots(data, "advise")
    sample, candidates, trials = data.head(MOST_PAIRS), _candidates(data), []
    for done, dictionary in enumerate(candidates):
        report("Comparing dictionaries", done, len(candidates))
        try:
            model = fit(sample, dictionary)
        except DataError:
            continue  # it does not suit the data
        table = model.eigenpairs(tolerance).to_dataframe().query("verdict != 'trivial'")
        if model.estimate.held_out is not None and table["energy"].sum() > 0:
            residual = np.average(table["residual"].fillna(2).clip(upper=2), weights=table["energy"])
            verified = table[table["verified"]]
            name = model.estimate.operator.basis.description
            trials.append(Trial(dictionary, name, float(residual), len(verified), min(verified["energy"].sum(), 1.0)))
    if not trials:
        raise DataError("The record is too short to hold any pairs out, so dictionaries cannot be compared.")
    needed = COMPARABLE * max(trial.verified_energy for trial in trials)

    def rank(trial: Trial) -> tuple[bool, float]:
        handicap = CLEARLY_BETTER if trial.dictionary is candidates[0] else 1
        return trial.verified_energy < needed, handicap * max(trial.residual, 1e-6)

    return sorted(trials, key=rank)


def _candidates(data: Snapshots) -> list[Dictionary]:
    usual, size = choose(data), int(np.clip(len(data) // 40, 6, 150))
    window, few = usual.window, data.variables <= FEW_VARIABLES
    others: list[Dictionary] = [POD(min(data.variables, size))]
    if window > 1:
        others += [usual.with_window(max(window // 3, 1)), usual.with_window(min(2 * window, max(window, 500)))]
        others += [Kernel(min(size, 60), delays=min(window, 24))] if few else [Delays(window, rank=min(size, 60))]
    elif few:
        others += [RadialBasis(size), Polynomials(min(size, 65)), Kernel(size)]
    else:
        others += [Kernel(size)]
    return list({repr(dictionary): dictionary for dictionary in [usual, *others]}.values())
