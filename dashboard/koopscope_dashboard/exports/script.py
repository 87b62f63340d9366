"""A short Python script that reproduces a result. Users' text enters it only through `repr`."""

import re
from importlib.metadata import version
from pathlib import Path

from koopscope.settings import Settings
from koopscope_dashboard.recipes import DEFAULT_COUNT, EQUATIONS, Recipe, Source, changed

WITH_MAPS = "result = ks.findings.with_maps(model, tolerance)"


def write(recipe: Recipe | Source | None, tolerance: float, lines: str) -> str:
    """`lines`, after whichever of `system`, `data`, `model` and `tolerance` they use."""
    body = lines.strip()
    preludes = {"tolerance": f"tolerance = {tolerance!r}"}
    if isinstance(recipe, Recipe):
        preludes["model"] = _model(recipe)
    if source := recipe.source if isinstance(recipe, Recipe) else recipe:
        preludes |= {"data": _data(source), "system": _system(source)}
    for name, prelude in preludes.items():
        if prelude and re.search(rf"(?<![\w.\"']){name}\b(?!=)", body):
            body = f"{prelude}\n{body}"
    imports = "import numpy as np\n\n" * ("np." in body) + "import koopscope as ks"
    return f"# Written by Koopscope {version('koopscope')}.\n{imports}\n\n{body}\nprint(result)\n"


def _system(source: Source) -> str:
    if (system := source.system) is None:
        return ""
    if source.key == EQUATIONS:
        # Typed names need not be Python's, so they are passed as strings.
        values = f", **{changed(system)!r}" * bool(changed(system))
        text = "".join(f"    {line!r}\n" for line in source.equations.splitlines(keepends=True))
        return f"equations = (\n{text})\nsystem = ks.from_equations(equations{values})"
    return f"system = ks.systems.{_call(system)}"


def _data(source: Source) -> str:
    if source.variable:
        return f"{_data(source._replace(variable=''))}.variable({source.variable!r})"
    if source.is_sampled:
        return f"data = system.sample({source.pairs or DEFAULT_COUNT:_}, seed={source.seed})"
    opening, note = f"ks.records.RECORDS[{source.key!r}].load()", ""
    if source.files is not None:
        names = [Path(path).name for path in source.files.paths] if source.files.by_name_only else source.files.paths
        choices = "".join(f", {name}={value!r}" for name, value in source.values)
        opening = f"ks.read({names[0] if len(names) == 1 else list(names)!r}{choices})"
        note = "  # run this in the folder that holds the data" * source.files.by_name_only
    cuts = f".between{source.years}" * bool(source.years) + f".head({source.pairs})" * bool(source.pairs)
    return f"data = {opening}{cuts}{note}"


def _model(recipe: Recipe) -> str:
    if recipe.as_published:
        return "model = ks.fields.fit_as_published(data)"
    unitary = ", measure_preserving=True" * recipe.measure_preserving
    return f"model = ks.fit(data, ks.dictionaries.{_call(recipe.dictionary, 'size')}{unitary})"


def _call(settings: Settings, *always: str) -> str:
    values = {name: getattr(settings, name) for name in always} | changed(settings)
    return f"{type(settings).__name__}({', '.join(f'{name}={value!r}' for name, value in values.items())})"
