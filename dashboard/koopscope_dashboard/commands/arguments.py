"""From the words of a command line to a source and a dictionary."""

import glob
from pathlib import Path
from typing import Annotated, Any

import param
from cyclopts import Parameter

import koopscope as ks
from koopscope.dictionaries import DICTIONARIES, Dictionary
from koopscope_dashboard.recipes import BUILT_IN, EQUATIONS, FILE, Files, Source, exposed, parse

Flag = Annotated[bool, Parameter(negative="", show_default=False)]


class Arguments:
    """Each part takes the options that it declares, and `finish` objects to any that are left."""

    def __init__(self, settings: dict[str, str]) -> None:
        self._left = {name.replace("-", "_"): text for name, text in settings.items()}
        self._known: list[str] = []

    def source(
        self, words: tuple[str, ...], variable: str | None = None, count: int | None = None, seed: int = 0
    ) -> Source:
        if not words:
            raise ks.DataError("Name a SOURCE: a file, equations, or one of those that `koopscope list` gives.")
        first = words[0]
        if len(words) == 1 and first.lower() in BUILT_IN:
            source = Source(first.lower(), pairs=count, seed=seed)
        elif len(words) == 1 and ("=" in first or "->" in first) and not _is_place(first):
            source = Source(EQUATIONS, pairs=count, seed=seed, equations=first)
        else:
            if absent := [word for word in words if not _is_place(word)]:
                built_in = f" Choose from: {', '.join(BUILT_IN)}." * (not Path(absent[0]).suffix)
                raise ks.DataError(f"There is no file, system or record called {absent[0]!r}.{built_in}")
            self._left |= {"variable": variable} if variable else {}
            return Source(FILE, self._take(exposed(ks.reading.Choices)), count, files=Files(words))
        system, source = source.system, source._replace(variable=variable or "")
        return source if system is None else source._replace(values=self._take(exposed(type(system))))

    def dictionary(self, kind: str | None, data: ks.Snapshots) -> Dictionary:
        if kind is not None and kind.lower() not in DICTIONARIES:
            raise ks.DataError(f"There is no dictionary {kind!r}. Choose from: {', '.join(DICTIONARIES)}.")
        chosen = DICTIONARIES[kind.lower()]() if kind else ks.dictionaries.choose(data)
        return chosen.replace(**dict(self._take(exposed(type(chosen)))))

    def finish(self) -> None:
        if self._left:
            known = f" There are: {', '.join(map(option, self._known))}." * bool(self._known)
            raise ks.DataError(f"There is no option {option(next(iter(self._left)))} here.{known}")

    def _take(self, parameters: dict[str, param.Parameter]) -> tuple[tuple[str, Any], ...]:
        self._known += parameters
        given = sorted(set(parameters) & set(self._left))
        return tuple((name, parse(name, parameters[name], self._left.pop(name))) for name in given)


def option(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _is_place(word: str) -> bool:
    return len(word) < 4_000 and bool(glob.glob(glob.escape(word)) or glob.glob(word))  # noqa: PTH207
