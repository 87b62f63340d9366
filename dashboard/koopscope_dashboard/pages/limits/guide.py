"""Say what is known about a system, and read what the theorems promise."""

from functools import partial
from itertools import product

from koopscope.limits import FAMILIES, Advice, advise
from koopscope_dashboard.pages.base import columns, stretching
from koopscope_dashboard.pages.limits.options import LimitsOptions
from koopscope_dashboard.pages.limits.view import Host, View
from koopscope_dashboard.parts import Button, Text, stacked
from koopscope_dashboard.plots import style
from koopscope_dashboard.work.jobs import Work

FACTS = ("modulus", "preserves_measure", "resolvent_bound", "invertible", "finite")
LIMITS = {None: "No algorithm is given", 1: "One limit", 2: "Two limits", 3: "Three limits"}
CONTROL = {  # what the columns of the table stand for, with the answer "no" first
    "spectrum": ("no control of the resolvent", "measure preserved, or resolvent bounded"),
    "pseudospectrum": ("measure not known to be preserved", "measure preserved"),
    "eigenvalues": ("not known to be unitary", "invertible, with the measure preserved"),
}
METHOD = (
    "The theorems are Colbrook, Mezić and Stepanenko's, for continuous maps of a compact space with a bounded Koopman "
    "operator; “spectrum” is the approximate point spectrum. A count of limits is for the whole class: one system "
    "may be easier. Where one limit cannot suffice, random methods converge with probability at most 1/2 in the worst "
    "case."
)


class Case:
    """One cell of the table."""

    def __init__(self) -> None:
        self.known, self.verdict, self.algorithm = Text("small"), Text("headline"), Text("caption")
        self.view = stretching(self.known, self.verdict, self.algorithm, basis=300)

    def show(self, known: str, advice: Advice, chosen: bool) -> None:
        self.known.say(known)
        bound = ", with an error bound" if advice.bounded else ", no error bound" * bool(advice.limits)
        self.verdict.say(f"({advice.level})" if advice.level else "", lead=LIMITS[advice.limits] + bound)
        self.algorithm.say(advice.algorithm or "At least two limits are needed")
        colour = style.ORANGE if chosen else f"{style.GREY}55"
        frame = {"border": f"2px solid {colour}", "border-radius": "6px", "padding": "10px 14px"}
        self.view.styles = self.view.styles | frame | {"background": f"{style.ORANGE}1f" if chosen else "none"}


class Guide(View):
    title = "Guide"
    follows = listed = ("question", *FACTS)

    def __init__(self, page: Host) -> None:
        super().__init__(page)
        self.cases = {key: Case() for key in product((False, True), repeat=2)}
        self.notes = {lead: Text("caption", margin=(5, 0)) for lead in ("Order.", "Promise.", "Why no better.")}
        self.example = Button("", self._open_trap, "Open the system that shows why", margin=(6, 0, 14, 0))
        cases = [case.view for case in self.cases.values()]
        table = columns(*cases[:2]), columns(*cases[2:])
        self.view = stacked(*table, *self.notes.values(), self.example)
        self._family: str | None = None

    def work(self, options: LimitsOptions) -> Work:
        yield partial(self._show, options.question, {name: True for name in FACTS if getattr(options, name)})

    def _show(self, question: str, facts: dict[str, bool]) -> None:
        advice, known = advise(question, **facts), facts.keys()
        controlled = {
            "spectrum": bool(known & {"preserves_measure", "resolvent_bound"}),
            "pseudospectrum": "preserves_measure" in known,
            "eigenvalues": known >= {"preserves_measure", "invertible"},
        }[question]
        for (modulus, control), case in self.cases.items():
            case.show(
                f"Modulus of continuity {'known' if modulus else 'unknown'}; {CONTROL[question][control]}",
                advise(question, modulus=modulus, preserves_measure=control, invertible=control),
                (modulus, control) == ("modulus" in known, controlled) and "finite" not in known,
            )
        order = "; then ".join(advice.order)
        for (lead, note), words in zip(self.notes.items(), (order, advice.guarantee, advice.obstacle), strict=True):
            note.say(words, lead=lead * bool(words))
        self._family, self.example.visible = advice.family, advice.family is not None
        if advice.family:
            self.example.label = f"See the trap: {FAMILIES[advice.family].title.lower()}"
        bound = "comes with an error bound" if advice.bounded else "cannot come with an error bound"
        words = f"With what is switched on, an answer for the {question} {bound}."
        arguments = ", ".join([repr(question), *(f"{name}=True" for name in facts)])
        self.publish(
            f"{LIMITS[advice.limits]}.",
            f"{words} What applies: {advice.algorithm}." if advice.limits else f"{words} It takes two limits or more.",
            METHOD,
            advice.to_dataset(),
            f"result = ks.limits.advise({arguments}).to_dataset()",
        )

    def _open_trap(self) -> None:
        self.options.param.update(family=self._family, tab="traps")
