"""What the visitor can change on the Stability page."""

from itertools import combinations
from typing import Any

import param

from koopscope_dashboard.options import Options

PLANES = {f"{across + 1}-{up + 1}": (across, up) for across, up in combinations(range(4), 2)}
CHOSEN = ("samples", "step", "width", "ridge", "level")  # at 0, these are chosen from the data
LAUNCH = ("launch_across", "launch_up")
OFFSET: dict[str, Any] = {"bounds": (-1, 1), "step": 0.1}


class StabilityOptions(Options):
    samples = param.Integer(0, bounds=(0, 22_500), label="Samples", doc="States to learn from; 0 chooses.")
    step = param.Number(0, bounds=(0, 20), label="Step", doc="How long each sample is followed; 0 chooses.")
    cost = param.Number(1, bounds=(0.05, 20), label="Cost", doc="A multiple of the chosen cost. More smooths ζ.")
    width = param.Number(0, bounds=(0, 16), label="Width", doc="The kernel's reach in sample spacings; 0 chooses.")
    ridge = param.Number(0, bounds=(0, 1), label="Ridge", doc="More smooths over noise; 0 chooses.")
    level = param.Number(0, bounds=(0, 0.99), label="Level", doc="States with ζ above it are inside; 0 chooses.")
    scattered = param.Boolean(False, label="Scatter the samples", doc="Random states instead of a lattice.")
    show_samples = param.Boolean(True, label="Show the samples", doc="Draw the states that were learned from.")
    equilibrium: Any = param.Selector(
        objects=list("123456789"), label="Equilibrium", doc="Which stable one, counting outward from the origin."
    )
    plane: Any = param.Selector(objects=list(PLANES), label="Plane", doc="The two variables that are drawn.")
    offset = param.Number(0, label="Slice", doc="The next variable: 0 at rest, ±1 at the box's ends.", **OFFSET)
    last_offset = param.Number(0, label="Second slice", doc="The same, for the last of four variables.", **OFFSET)
    launch_across = param.Number(None, label="Start, across", doc="Where the trajectory starts, in the data's units.")
    launch_up = param.Number(None, label="Start, up", doc="Where the trajectory starts, in the data's units.")
    tab: Any = param.Selector(
        objects=["trajectory", "distance", "count", "operator"], label="Tab", doc="The open diagnostic."
    )
    sweep: Any = param.Selector(
        objects=[2_500, 10_000, 22_500], default=22_500, label="Up to", doc="The most samples that a sweep tries."
    )
