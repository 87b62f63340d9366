"""A control for each guess that reading made."""

from collections.abc import Callable
from functools import partial
from typing import Any

import param

import koopscope as ks
from koopscope_dashboard.parts import Entry, Fold, MultiChoice, Select, Widget, stacked, wrapping
from koopscope_dashboard.recipes import Values, exposed, parse

EVERYDAY = ("variable", "sheet", "start", "end", "remove")


class Corrections:
    """An empty field, or "auto", leaves the choice to be guessed; the field then shows the guess in grey."""

    def __init__(self, correct: Callable[[str, Any], None], complain: Callable[[str], None]) -> None:
        self._correct, self._complain = correct, complain
        self.controls: dict[str, Widget] = {}
        self._offered: dict[str, Any] = {}
        self._usual, self._rare = wrapping(gap="0 10px"), wrapping(gap="0 10px", margin=(0, 10))
        self._fold = Fold("Correct a guess", self._rare, margin=(8, 0))
        self.view = stacked(self._usual, self._fold.view, margin=(6, 0))

    def show(self, reading: "ks.reading.Reading | None", choices: Values) -> None:
        """With no reading, the file could not be read at all, and every choice is offered."""
        declared = exposed(ks.reading.Choices)
        offered = dict.fromkeys(declared, ()) if reading is None else reading.offered
        if offered != self._offered:
            self._offered = offered
            self.controls = {name: self._control(name, declared[name]) for name in declared if name in offered}
            for box, is_usual in ((self._usual, True), (self._rare, False)):
                box.objects = [one for name, one in self.controls.items() if (name in EVERYDAY) == is_usual]
        if reading is None or reading.data is None:
            self._fold.unfold()
        for name, control in self.controls.items():
            given, guess = dict(choices).get(name), reading and reading.used.get(name)
            if isinstance(control, MultiChoice):
                control.show(_listed(str(given or guess or ""), offered[name]))
            elif isinstance(control, Select):
                fallback = "" if offered[name] and not hasattr(declared[name], "objects") else declared[name].default
                options = self._options(name, declared[name], guess if given is None else None)
                control.show(given if given in options.values() else fallback, options=options)
            else:
                shown = f"{guess:g}" if isinstance(guess, float) else str("" if guess is None else guess)
                control.show("" if given is None else str(given), placeholder=f"guessed: {shown}" * bool(shown))

    def _control(self, name: str, parameter: param.Parameter) -> Widget:
        def made(kind: type[Widget], on_change: Callable[[Any], None], basis: str = "150px", **values: Any) -> Widget:
            room = {"margin": (5, 0), "styles": {"flex": f"1 1 {basis}", "min-width": "0"}}
            return kind(str(parameter.label), on_change, parameter.doc, **room, **values)

        if name == "variable" and (names := self._offered[name]):
            return made(MultiChoice, lambda chosen: self._correct(name, ", ".join(chosen)), "100%", options=names)
        if self._offered[name] or isinstance(parameter, param.Selector):
            return made(Select, partial(self._correct, name))
        return made(Entry, partial(self._typed, name, parameter))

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
