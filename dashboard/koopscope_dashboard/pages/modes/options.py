"""Where the visitor is looking on the Modes page."""

from typing import Any

import param

from koopscope_dashboard.options import Options


class ModesOptions(Options):
    mode = param.Integer(None, bounds=(0, None), doc="The label of the mapped mode; by default the strongest.")
    show: Any = param.Selector(
        objects=["amplitude", "phase", "play"], doc="How far each cell swings, when it peaks, or the cycle in motion."
    )
    twin: Any = param.Selector(
        objects=["auto", "yes", "no"], label="With its twin", doc="Add the other modes that share this frequency."
    )
    section: Any = param.Selector(objects=["rebuild", "hidden", "seas", "decades", "reemergence"], doc="The open tab.")
    added = param.String(
        regex=r"^(none|[0-9 ]{0,2000})$", label="Modes to add up", doc="The rebuilt field is their sum."
    )
    time = param.Integer(None, bounds=(0, None), doc="The snapshot to rebuild.")
    x = param.Number(None, doc="The chosen cell's position across the map.")
    y = param.Number(None, doc="The chosen cell's position up the map.")
