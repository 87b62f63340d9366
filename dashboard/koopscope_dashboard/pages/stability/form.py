"""The page's part of the sidebar. A slider whose option is 0 stands at the value that was chosen from the data."""

from functools import partial

from koopscope_dashboard.controls import control_for
from koopscope_dashboard.pages.base import Page
from koopscope_dashboard.pages.stability.options import CHOSEN, PLANES
from koopscope_dashboard.pages.stability.study import Study
from koopscope_dashboard.parts import Button, Fold, Ladder, stacked

RUNGS: dict[str, list[float]] = {
    "samples": [625, 1_225, 2_500, 4_900, 10_000, 15_625, 22_500],
    "step": [0.05, 0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20],
    "cost": [0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20],
    "level": [0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9],
    "width": [2, 3, 4, 6, 8, 12, 16],
    "ridge": [1e-8, 1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1],
}
WHERE = ("equilibrium", "plane", "offset", "last_offset")  # each is shown only where the source has a choice
SWITCHES = ("scattered", "show_samples")
FITTED = (*CHOSEN, "cost")


class Form:
    def __init__(self, page: Page) -> None:
        self.options = options = page.options
        self.controls = controls = {
            name: control_for(name, options.param[name], partial(setattr, options, name), visible=name in SWITCHES)
            for name in (*WHERE, *SWITCHES)
        }
        controls |= {name: page.control(Ladder, name) for name in RUNGS}
        self._chosen: dict[str, float] = {}
        tip = "Put the sliders back to the values that suit this source"
        self.reset = Button(
            "Choose all from the data", partial(options.reset, *FITTED), tip, look="plain", margin=(4, 14)
        )
        self.view = stacked(
            *(controls[name] for name in (*WHERE, "samples", "step", "cost", "level", *SWITCHES)),
            Fold("Kernel", controls["width"], controls["ridge"], margin=(6, 14)).view,
            self.reset,
        )
        options.on_change(self._show, *controls)
        self._show()

    def follow(self, study: Study) -> None:
        """Offer what applies to this source, and learn what was chosen for it."""
        basin, request, names, controls = study.basin, study.request, study.basin.frame.names, self.controls
        used = {"step": basin.step, "width": basin.width, "ridge": basin.ridge, "level": basin.level}
        self._chosen = {name: float(f"{value:.3g}") for name, value in used.items()} | {"samples": len(basin.samples)}
        rests = {basin.frame.words(state): str(at) for at, state in enumerate(request.subject.equilibria()[:9], 1)}
        planes = {f"{names[a]} and {names[b]}": key for key, (a, b) in PLANES.items() if b < len(names)}
        plane = next(key for key in PLANES if PLANES[key] == request.plane)
        controls["equilibrium"].show(str(request.equilibrium + 1), options=rests, visible=len(rests) > 1)
        controls["plane"].show(plane, options=planes, visible=len(planes) > 1)
        controls["offset"].visible, controls["last_offset"].visible = len(names) > 2, len(names) > 3
        controls["step"].visible = controls["scattered"].visible = basin.model is not None
        self._show()

    def _show(self) -> None:
        for name, control in self.controls.items():
            value = getattr(self.options, name)
            if name in RUNGS:
                used = value or self._chosen.get(name)
                reading = "× " * (name == "cost") + (f"{used:,g}" if used else "…") + " (chosen)" * (not value)
                control.show(used or RUNGS[name][0], rungs=RUNGS[name], reading=reading)
            elif name not in ("equilibrium", "plane"):  # these show what the source allows
                control.show(value)
        self.reset.disabled = all(getattr(self.options, name) == self.options.param[name].default for name in FITTED)
