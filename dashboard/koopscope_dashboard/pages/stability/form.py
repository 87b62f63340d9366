"""The page's part of the sidebar. A slider whose option is 0 stands at the value that was chosen from the data."""

from functools import partial

import panel as pn
import panel_material_ui as pmui

from koopscope_dashboard.controls import FIT, Ladder, control_for
from koopscope_dashboard.options import folded
from koopscope_dashboard.pages.stability.options import CHOSEN, PLANES, StabilityOptions
from koopscope_dashboard.pages.stability.study import Study

RUNGS: dict[str, list[float]] = {
    "samples": [625, 1_225, 2_500, 4_900, 10_000, 15_625, 22_500],
    "step": [0.05, 0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20],
    "cost": [0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20],
    "level": [0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9],
    "width": [2, 3, 4, 6, 8, 12, 16],
    "ridge": [1e-8, 1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1],
}
PLAIN = ("equilibrium", "plane", "offset", "last_offset", "scattered", "show_samples")


class Form:
    def __init__(self, options: StabilityOptions) -> None:
        self.options, declared = options, options.param
        self.ladders = {
            name: Ladder(str(declared[name].label), rungs, partial(setattr, options, name), declared[name].doc or "")
            for name, rungs in RUNGS.items()
        }
        self.plain = {name: control_for(name, declared[name], partial(setattr, options, name)) for name in PLAIN}
        self._chosen: dict[str, float] = {}
        self._defaults = dict.fromkeys(CHOSEN, 0) | {"cost": 1}
        self.reset = pmui.Button(label="Choose all from the data", variant="text", size="small", **FIT)
        self.reset.on_click(lambda _: self._choose_all())
        widgets = {name: control.widget for name, control in (self.ladders | self.plain).items()}
        for name in PLAIN[:4]:
            widgets[name].visible = False
        self.view = pn.Column(
            *(widgets[name] for name in (*PLAIN[:4], "samples", "step", "cost", "level")),
            *(widgets[name] for name in PLAIN[4:]),
            folded("Kernel", widgets["width"], widgets["ridge"], margin=(4, 14)),
            self.reset,
            sizing_mode="stretch_width",
            margin=0,
        )
        options.on_change(self._show, *RUNGS, *PLAIN)
        self._show()

    def follow(self, study: Study) -> None:
        """Offer what applies to this source, and learn what was chosen for it."""
        basin, request, names = study.basin, study.request, study.basin.frame.names
        used = {"step": basin.step, "width": basin.width, "ridge": basin.ridge, "level": basin.level}
        self._chosen = {name: float(f"{value:.3g}") for name, value in used.items()} | {"samples": len(basin.samples)}
        places = {
            str(number): basin.frame.words(state) for number, state in enumerate(request.subject.equilibria()[:9], 1)
        }
        self._offer("equilibrium", places, str(request.equilibrium + 1))
        planes = {key: f"{names[a]} and {names[b]}" for key, (a, b) in PLANES.items() if b < len(names)}
        self._offer("plane", planes, next(key for key in planes if PLANES[key] == request.plane))
        for name in ("offset", "last_offset"):
            self.plain[name].widget.visible = name in ("offset", "last_offset")[: len(names) - 2]
        self.ladders["step"].widget.visible = self.plain["scattered"].widget.visible = basin.model is not None
        self._show()

    def _choose_all(self) -> None:
        self.options.param.update(**self._defaults)

    def _offer(self, name: str, labels: dict[str, str], key: str) -> None:
        """The widget renews its own label only when its value changes."""
        choices = {label: value for value, label in labels.items()}
        self.plain[name].show(key, options=choices, value_label=labels[key], visible=len(labels) > 1)

    @pn.io.hold()
    def _show(self) -> None:
        for name, ladder in self.ladders.items():
            value = getattr(self.options, name)
            if name in self._chosen and not value:  # earlier choices would pile up as rungs
                ladder.rungs = list(RUNGS[name])
            ladder.show(value or self._chosen.get(name, RUNGS[name][0]))
            shown = f"{value or self._chosen.get(name, 0):,g}" if value or name in self._chosen else "…"
            ladder.widget.label = f"{ladder.label}: {'× ' * (name == 'cost')}{shown}{'' if value else ' (chosen)'}"
        for name, control in self.plain.items():
            value = getattr(self.options, name)
            if name not in ("equilibrium", "plane") or value in control.widget.values:
                control.show(value)
        self.reset.disabled = all(getattr(self.options, name) == value for name, value in self._defaults.items())
