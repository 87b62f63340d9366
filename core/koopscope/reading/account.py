"""The record of one reading: what could be chosen, what was, and what was done to the data."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from koopscope.errors import DataError
from koopscope.reading.choices import Choices

TOPICS = ("Format", "Variables", "Time axis", "Step", "Trials", "Grid", "Masks", "Gaps", "Changes", "Left out")
NOTED_TOPICS = ("Masks", "Gaps", "Changes")  # these stay with the data, as its notes
MOST_SENTENCES = 6  # of a topic; a thousand files might each have their own
FIXED = {
    name: tuple(option for option in getattr(choice, "objects", ()) if option != "auto")
    for name, choice in Choices.declared().items()
}


class Account:
    def __init__(self, choices: Choices) -> None:
        self.choices = choices
        self.offered: dict[str, tuple[str, ...]] = {}
        self.used: dict[str, Any] = {}
        self.finite: np.ndarray | None = None  # the last array searched for codes, if it proved to lack no value
        self._counts: dict[tuple[str, str], int] = {}

    def ask(self, name: str, alternatives: Iterable[str] = ()) -> Any:
        """Offer a choice. Returns what was given for it, or None."""
        self.offered[name] = tuple(alternatives) or FIXED[name]
        self.used.setdefault(name, getattr(self.choices, name))
        return self.choices.given(name)

    def decide(self, name: str, guess: Any, alternatives: Iterable[str] = ()) -> Any:
        given = self.ask(name, alternatives)
        self.used[name] = guess if given is None else given
        return self.used[name]

    def pick(self, name: str, guess: str, alternatives: Sequence[str]) -> str:
        """One of `alternatives`, however the choice was capitalised."""
        self.used[name] = _match(self.decide(name, guess, alternatives), alternatives, name.removesuffix("_column"))
        return self.used[name]

    def variables(self, guess: Sequence[str], names: Sequence[str]) -> list[str]:
        """The chosen variables. An empty guess means that the user has to choose."""
        given, chosen = self.ask("variable", names), list(guess)
        if given is not None:
            chosen, known, parts = [], set(names), given.split(",")
            while parts:
                # A name may hold commas of its own, so the longest run of parts that is a name wins.
                runs = range(min(len(parts), 8), 1, -1)
                length = next((count for count in runs if ",".join(parts[:count]).strip() in known), 1)
                name, parts = ",".join(parts[:length]).strip(), parts[length:]
                chosen.append(name if name in known else _match(name, names, "variable"))
        if not chosen:
            raise DataError(f"Choose a variable: {listed(names)}.")
        chosen = list(dict.fromkeys(chosen))
        self.used["variable"] = ", ".join(chosen)
        taken = set(chosen)
        if others := [name for name in names if name not in taken]:
            self.say("Left out", f"Other variables that can be chosen: {listed(others)}.")
        return chosen

    def say(self, topic: str, sentence: str) -> None:
        self._counts.setdefault((topic, sentence), 0)

    def tally(self, topic: str, what: str, count: int | Any) -> None:
        """Count something over all files, for a sentence such as "Empty rows skipped: 3."."""
        if count:
            self._counts[topic, what] = self._counts.get((topic, what), 0) + int(count)

    def sentences(self, topics: Sequence[str] = TOPICS) -> tuple[tuple[str, str], ...]:
        said = [(topic, f"{words}: {count:,}." if count else words) for (topic, words), count in self._counts.items()]
        return tuple(pair for topic in topics for pair in [pair for pair in said if pair[0] == topic][:MOST_SENTENCES])


def listed(names: Sequence[Any], most: int = 12) -> str:
    shown = ", ".join(str(name)[:60] for name in names[:most])
    return shown + f" and {len(names) - most:,} more" * (len(names) > most)


def name_and_unit(label: str) -> tuple[str, str]:
    """ "Time (s)" is ("Time", "s")."""
    found = re.fullmatch(r"(.+?) ?[(\[（]([^()\[\]]*)[)\]）]", label[:200])
    return (found[1], found[2]) if found else (label, "")


def _match(wanted: str, names: Sequence[str], noun: str) -> str:
    for plain in (str, str.casefold, lambda name: name_and_unit(name)[0].casefold()):
        if len(matches := [name for name in dict.fromkeys(names) if plain(name) == plain(wanted)]) == 1:
            return matches[0]
    raise DataError(f"There is no {noun} {wanted!r}. Choose from: {listed(names)}.")
