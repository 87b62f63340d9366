"""What a visitor can change on the Spectral type page."""

from typing import Any

import param

from koopscope.spectral.kernels import HIGHEST_ORDER
from koopscope.spectral.lines import MOST_LINES
from koopscope.spectral.measure import DEFAULT_WIDTHS
from koopscope_dashboard.options import Options

RANKED = 12


class SpectralOptions(Options):
    tab: Any = param.Selector(
        objects=["measure", "share", "flows", "patterns", "generator"], label="Tab", doc="The open tab."
    )
    variable = param.String("", label="Observable", doc="One variable to analyse, or all of them together.")

    smoothing: Any = param.Selector(
        objects=[1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500, 1_000],
        default=DEFAULT_WIDTHS,
        label="Smoothing",
        doc="The kernel's width, as a multiple of the narrowest that the data supports.",
    )
    order = param.Integer(
        2, bounds=(1, HIGHEST_ORDER), label="Kernel order", doc="Higher orders converge faster, and can dip below zero."
    )
    whole_range = param.Boolean(False, label="All frequencies", doc="Show up to half the sampling rate.")
    line = param.Integer(1, bounds=(1, MOST_LINES), label="Line", doc="The line to paint, strongest first.")

    stride = param.Integer(
        0, bounds=(0, 30), label="Steps between delays", doc="0 chooses them from the signal's bandwidth."
    )
    flow_line = param.Integer(1, bounds=(1, 8), label="Line", doc="The line to paint on each flow, strongest first.")

    kernel: Any = param.Selector(
        objects={"SSA (linear)": "ssa", "NLSA (diffusion)": "nlsa"},
        default="nlsa",
        label="Kernel",
        doc="How two delay windows are compared.",
    )
    delays: Any = param.Selector(
        objects=[1, 2, 5, 10, 20, 50, 100],
        default=50,
        label="Delays",
        doc="Longer windows give purer patterns. A short record gets fewer.",
    )
    pattern = param.Integer(1, bounds=(1, RANKED), label="Pattern", doc="The pattern to show, leading first.")

    mode = param.Integer(1, bounds=(1, RANKED), label="Eigenfunction", doc="The one to show, smoothest first.")
    functions = param.Integer(
        0, bounds=(0, 300), label="Basis functions", doc="0 chooses the size that gives the least residuals."
    )
    regularisation: Any = param.Selector(
        objects=[0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1],
        default=0.001,
        label="Regularisation τ",
        doc="How strongly rough functions are slowed down.",
    )
