"""A control for each guess that reading made."""

from collections.abc import Callable
from functools import partial
from typing import Any

import panel as pn
import panel_material_ui as pmui
import param

import koopscope as ks
from koopscope_dashboard.controls import Control
from koopscope_dashboard.options import folded
from koopscope_dashboard.recipes import Values, exposed, parse

EVERYDAY = ("variable", "sheet", "start", "end", "remove")
LOOK: dict[str, Any] = {
    "size": "small",
    "width": None,
    "margin": (8, 0, 4, 0),
    "styles": {"flex": "1 1 150px", "min-width": "0"},
}


class Corrections:
    """An empty field, or "auto", leaves the choice to be guessed; the field then shows the guess in grey."""

    def __init__(self, correct: Callable[[str, Any], None], complain: Callable[[str], None]) -> None:
        self._correct, self._complain = correct, complain
        self.controls: dict[str, Control] = {}
        self._offered: dict[str, Any] = {}
        self._usual, self._rare = (pn.FlexBox(gap="0 10px", sizing_mode="stretch_width", margin=0) for _ in range(2))
        self._fold = folded("Correct a guess", self._rare, margin=(8, 0))
        self.view = pn.Column(self._usual, self._fold, sizing_mode="stretch_width", margin=(6, 0))

    def show(self, reading: "ks.reading.Reading | None", choices: Values) -> None:
        """With no reading, the file could not be read at all, and every choice is offered."""
        declared = exposed(ks.reading.Choices)
        offered = dict.fromkeys(declared, ()) if reading is None else reading.offered
        if offered != self._offered:
            self._offered = offered
            self.controls = {name: self._control(name, declared[name]) for name in declared if name in offered}
            for box, is_usual in ((self._usual, True), (self._rare, False)):
                box.objects = [one.widget for name, one in self.controls.items() if (name in EVERYDAY) == is_usual]
        if reading is None or reading.data is None:
            self._fold.collapsed = False
        for name, control in self.controls.items():
            given, guess = dict(choices).get(name), reading and reading.used.get(name)
            if isinstance(control.widget, pmui.MultiChoice):
                control.show(_listed(str(given or guess or ""), offered[name]))
            elif isinstance(control.widget, pmui.Select):
                fallback = "" if offered[name] and not hasattr(declared[name], "objects") else declared[name].default
                options = self._options(name, declared[name], guess if given is None else None)
                control.show(given if given in options.values() else fallback, options=options)
            else:
                shown = f"{guess:g}" if isinstance(guess, float) else str("" if guess is None else guess)
                control.show(
                    "" if given is None else str(given),
                    helper_text=f"guessed: {shown}" * (given is None and bool(shown)),
                )

    def _control(self, name: str, parameter: param.Parameter) -> Control:
        look = LOOK | {"label": parameter.label, "description": parameter.doc}
        if name == "variable" and self._offered[name]:
            look |= {"styles": {"flex": "1 1 100%", "min-width": "0"}, "sx": {"& .MuiChip-root": {"height": "24px"}}}
            del look["size"]  # here it would mean a number of rows
            chooser = pmui.MultiChoice(options=list(self._offered[name]), **look)
            return Control(chooser, lambda names: self._correct(name, ", ".join(names)))
        if self._offered[name] or isinstance(parameter, param.Selector):
            return Control(pmui.Select(**look), partial(self._correct, name))
        return Control(pmui.TextInput(**look), partial(self._typed, name, parameter))

    def _options(self, name: str, parameter: param.Parameter, guess: Any) -> dict[str, Any]:
        automatic = f"auto ({guess})" if guess not in (None, "", "auto") else "auto"
        if isinstance(parameter, param.Selector):
            return {automatic if one == "auto" else one.replace("-", " "): one for one in parameter.objects}
        return {automatic: ""} | {str(one): str(one) for one in self._offered[name]}

    def _typed(self, name: str, parameter: param.Parameter, text: str) -> None:
        try:
            self._correct(name, parse(str(parameter.label), parameter, text.strip()))
        except ks.DataError as error:
            self._complain(str(error))


def _listed(text: str, offered: tuple[str, ...]) -> list[str]:
    """The offered names in a list joined by commas. A name may hold commas of its own."""
    padded = f", {text.casefold()}, "
    return [name for name in offered if f", {name.casefold()}, " in padded]
