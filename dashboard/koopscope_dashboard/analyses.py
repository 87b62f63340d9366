"""Data and fitted models, cached for all visitors."""

from collections.abc import Callable, Generator, Hashable, Iterator
from typing import Any, TypeVar

import xarray as xr

import koopscope as ks
from koopscope import storage
from koopscope.dictionaries import Dictionary
from koopscope.records import RECORDS
from koopscope_dashboard.recipes import DEFAULT_COUNT, Files, Recipe, Source, Values
from koopscope_dashboard.work import cache
from koopscope_dashboard.work.workers import Workers

Result = TypeVar("Result")

PREVIEW_SIZE, PREVIEW_COUNT = 80, 2_500
KEPT_WINDOWS = 8  # zoomed pictures of one model
HEAVY_SIZE, HEAVY_PRODUCTS = 700, 5e10  # functions, and functions² × pairs: fits of more than a few seconds

_fitters, _readers = Workers(2), Workers(2)


class Analysis:
    """A model, and the results already drawn from it."""

    def __init__(self, recipe: Recipe, model: ks.Model) -> None:
        self.recipe, self.model = recipe, model
        self._results: dict[Hashable, Any] = {}
        self._windows: list[Hashable] = []

    def has(self, key: Hashable) -> bool:
        return key in self._results

    def result(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        with cache.alone((self, key)):
            if key not in self._results:
                self._results[key] = compute()
        return self._results[key]

    def stages(self, key: Hashable, compute: Callable[[], Iterator[Result]]) -> Generator[Result, None, None]:
        """Every stage of a progressive result the first time, and afterwards only the last."""
        with cache.alone((self, key)):
            if key not in self._results:
                last = []
                for stage in compute():
                    last = [stage]
                    yield stage
                self._results[key] = last
                self._windows += [key] * isinstance(key, tuple)
                if len(self._windows) > KEPT_WINDOWS:
                    del self._results[self._windows.pop(0)]
                return
            last = self._results[key]
        yield from last

    def last_stage(self, key: Hashable) -> list[Any]:
        """A list of that stage alone; empty until there is one."""
        return self._results.get(key, [])


def load(source: Source) -> ks.Snapshots:
    return cache.shared(_load, source)


def suggested(source: Source) -> Dictionary:
    return ks.dictionaries.choose(load(source))


def opened(files: Files, choices: Values) -> "ks.reading.Reading | xr.Dataset":
    """What was understood from the files, or the saved result that they hold.

    A damaged file can crash the libraries that read it, so a visitor's are read in a worker.
    """
    return (
        cache.shared(_readers.run, _open, files, choices) if files.are_uploads else cache.shared(_open, files, choices)
    )


def analyse(recipe: Recipe) -> Analysis:
    return cache.shared(_analyse, recipe)


def of_model(recipe: Recipe, compute: Callable[..., Result], *arguments: Hashable) -> Result:
    """For `cache.shared`, which then knows the result by its recipe, and keeps no model alive for it."""
    return compute(analyse(recipe).model, *arguments)


def preview(recipe: Recipe) -> ks.Model | None:
    """A smaller model of the same source, quick enough to follow a slider; None where that would not help."""
    source, dictionary = recipe.source, recipe.dictionary
    count = min(source.pairs or PREVIEW_COUNT, PREVIEW_COUNT)
    if (dictionary.size <= PREVIEW_SIZE and count == source.pairs) or cache.holds(_analyse, recipe):
        return None
    data = load(source._replace(pairs=count))
    if data.is_lazy or data.layout.is_gridded or not (source.is_sampled or count == len(data)):
        return None
    smaller = dictionary.replace(size=min(dictionary.size, PREVIEW_SIZE))
    try:
        return ks.fit(data, smaller, measure_preserving=recipe.measure_preserving)
    except ks.DataError:
        return None  # the whole may suit a dictionary that its beginning does not


def _load(source: Source) -> ks.Snapshots:
    if source.variable:
        return load(source._replace(variable="")).variable(source.variable)
    if (system := source.system) is not None:
        return system.sample(source.pairs or DEFAULT_COUNT, source.seed)
    if source != source.whole:
        data = load(source.whole)
        data = data.between(*source.years) if source.years else data
        return data.head(source.pairs) if source.pairs else data
    if source.files is None:
        return RECORDS[source.key].load()
    reading = opened(source.files, source.values)
    if isinstance(reading, xr.Dataset):
        raise ks.DataError(f"{source.files.label} is a saved result, and holds no data. Name the data itself.")
    if reading.data is None:
        raise ks.DataError(reading.problem)
    return reading.data


def _open(files: Files, choices: Values) -> "ks.reading.Reading | xr.Dataset":
    if len(files.paths) == 1 and storage.is_result(files.paths[0]):
        return ks.load(files.paths[0])
    return ks.reading.inspect(files.argument, **dict(choices))


def _analyse(recipe: Recipe) -> Analysis:
    data = load(recipe.source)
    if recipe.as_published:
        return Analysis(recipe, ks.fields.fit_as_published(data))
    dictionary = recipe.dictionary
    is_heavy = dictionary.size >= HEAVY_SIZE or dictionary.size**2 * len(data) > HEAVY_PRODUCTS
    if is_heavy and not data.is_lazy:  # lazy data goes to Dask, perhaps through this process's client
        return Analysis(recipe, _fitters.run(_fit_and_judge, data, dictionary, recipe.measure_preserving))
    return Analysis(recipe, ks.fit(data, dictionary, measure_preserving=recipe.measure_preserving))


def _fit_and_judge(data: ks.Snapshots, dictionary: Dictionary, measure_preserving: bool) -> ks.Model:
    model = ks.fit(data, dictionary, measure_preserving=measure_preserving)
    model.eigenpairs(floor=not data.is_series)
    return model
