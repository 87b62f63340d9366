import json
from pathlib import Path
from urllib.parse import urlencode

import koopscope as ks
from koopscope import storage
from koopscope_dashboard import analyses
from koopscope_dashboard.commands import printing
from koopscope_dashboard.commands.arguments import Arguments, Flag
from koopscope_dashboard.commands.common import Common, progress_bar
from koopscope_dashboard.exports.script import WITH_MAPS
from koopscope_dashboard.exports.takeaway import Takeaway
from koopscope_dashboard.recipes import Recipe, kind_of, values_of

FIGURES = (".svg", ".png", ".pdf")


def analyse(
    *source: str,
    common: Common = Common(),
    dictionary: str | None = None,
    advise: Flag = False,
    measure_preserving: Flag = False,
    tolerance: float = 0.1,
    **settings: str,
) -> None:
    """Print the eigenvalues of a file, a system or a record, with their verdicts.

    Parameters
    ----------
    source
        Files, a folder, equations in quotes, a saved result, or a name from `koopscope list`.
    dictionary
        By default, one is chosen to suit the data.
    advise
        Compare a few dictionaries, and use the best.
    measure_preserving
        Force the fitted matrix to be unitary.
    tolerance
        The largest residual that can be verified.
    settings
        Any other option of `koopscope list`, such as --damping 0.3, --size 500 or --remove trend.
    """
    if len(source) == 1 and not source[0].count("=") and storage.is_result(source[0]):
        if common.out or common.variable or settings or dictionary:
            raise ks.DataError("A saved result can only be shown. Analyse its data again to change or export it.")
        printing.print_saved(ks.load(source[0]), common.json)
        return
    if advise and dictionary:
        raise ks.DataError("--advise chooses the dictionary. Leave out one of the two.")
    arguments = Arguments(settings)
    chosen = common.source(source, arguments)
    with progress_bar():
        data = analyses.load(chosen)
        trials = ks.advise(data, tolerance) if advise else []
        functions = trials[0].dictionary if trials else arguments.dictionary(dictionary, data)
        arguments.finish()
        model = ks.fit(data, functions, measure_preserving=measure_preserving)
        model.eigenpairs(tolerance)  # measures the noise floor
        recipe = Recipe(chosen, kind_of(functions), values_of(functions), measure_preserving=measure_preserving)
        for path in common.out:  # before printing, which a closed pipe would end
            _write(model, recipe, tolerance, path, common.overwrite)

    if common.json:
        print(json.dumps(printing.as_json(model, tolerance), allow_nan=False))
    else:
        printing.print_trials(trials)
        printing.print_model(model, tolerance)


def _write(model: ks.Model, recipe: Recipe, tolerance: float, path: Path, overwrite: bool) -> None:
    suffix, drawn = path.suffix.lower(), []
    if suffix in (*FIGURES, ".html"):
        from koopscope_dashboard import figures

        drawn = [figures.spectrum(model, tolerance)]
        if suffix == ".html" and model.eigenpairs()["verified"].any() and 0 < model.data.layout.grid.ndim <= 2:
            drawn += [figures.mode(model)] * (model.data.variables > 1)
    if suffix in FIGURES:
        with storage.writing(path, overwrite) as draft:
            drawn[0].savefig(draft)
        return
    Takeaway(
        ks.findings.with_maps(model, tolerance),
        recipe,
        tolerance,
        WITH_MAPS,
        urlencode(recipe.entries() | {"tolerance": tolerance}),
        model.data.about.title,
        model.summary(tolerance),
        f"{model.description}.",
        model.data.about,
        [figure._repr_svg_() for figure in drawn],
    ).write(path, overwrite)
