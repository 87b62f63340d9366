"""Everything that can be changed on the Limits page."""

from copy import copy
from typing import Any

import param

from koopscope.limits import EFFORTS, FAMILIES, ExpandingMap
from koopscope_dashboard.options import Options

SIZES = [16, 24, 32, 40, 48]
COUNTS = [1_000, 10_000, 100_000, 1_000_000, 10_000_000]
SHARPNESSES = [3, 5, 10, 20, 40]
ALGORITHMS = {
    "3: spectrum, two limits": "3",
    "4: pseudospectrum, two limits": "4",
    "5: spectrum, three limits": "5",
}
QUESTIONS = {"The spectrum": "spectrum", "The pseudospectrum": "pseudospectrum", "The eigenvalues": "eigenvalues"}
TOPICS = {
    "Convergence": "convergence",
    "The map": "map",
    "Modes": "modes",
    "Projection": "projection",
    "Meaning": "meaning",
}


def choice(objects: Any, label: str, doc: str, **default: Any) -> Any:
    return param.Selector(objects=objects, label=label, doc=doc, **default)


class LimitsOptions(Options):
    tab = choice(["traps", "order", "guide", "resonances"], "View", "The open tab.")

    family = choice({kind.title: key for key, kind in FAMILIES.items()}, "System", "Each misleads in its own way.")
    depth = param.Integer(2, bounds=(1, EFFORTS[-1]), label="Depth of the trap", doc="A greater effort reaches it.")
    effort = param.Integer(
        2, bounds=(1, EFFORTS[-1]), label="Effort", doc="More snapshots, more functions and a smaller tolerance."
    )

    algorithm = choice(ALGORITHMS, "Algorithm", "Algorithm 3 knows how many snapshots are enough.", default="5")
    count = choice(COUNTS, "Snapshots M", "Evenly spaced points of the interval.", default=10_000)
    size = choice(SIZES, "Size N", "How many intervals the dictionary tells apart.", default=40)
    sharpness = choice(SHARPNESSES, "Sharpness 1/ε", "The reciprocal of the tolerance.", default=10)

    question = choice(QUESTIONS, "I want to know", "What is to be computed.")
    modulus = param.Boolean(False, label="I know a modulus of continuity", doc="A Lipschitz constant, for example.")
    preserves_measure = param.Boolean(False, label="It preserves the measure", doc="The one that is sampled.")
    resolvent_bound = param.Boolean(False, label="I know a resolvent bound", doc="It turns residuals into distances.")
    invertible = param.Boolean(False, label="It is invertible", doc="This matters only for the eigenvalues.")
    finite = param.Boolean(False, label="It has finitely many states", doc="And each of them can be sampled.")

    topic = choice(TOPICS, "Topic", "What is shown beside the resonances.")
    wavenumber = choice([4, 8, 12, 16, 24, 32, 48, 64, 96], "Largest wavenumber K", "N is 2K + 1.", default=16)
    sampling = choice(
        {"The invariant density": "invariant", "exp(κ cos x)": "bunched"}, "Sampled from", "Where the snapshots lie."
    )
    bunching = param.Number(1.0, bounds=(0, 3), step=0.1, label="Bunching κ", doc="0 is the uniform density.")


for name, parameter in ExpandingMap.declared().items():
    LimitsOptions.param.add_parameter(name, copy(parameter))
