"""Hashable requests, and the results that all visitors share."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import xarray as xr

import koopscope as ks
from koopscope.zubov import Basin, Slice
from koopscope.zubov.frame import SIZES
from koopscope.zubov.simulation import Simulation, frame_of
from koopscope_dashboard import analyses
from koopscope_dashboard.pages.stability.options import PLANES, StabilityOptions
from koopscope_dashboard.recipes import Source, Values
from koopscope_dashboard.store import Store
from koopscope_dashboard.work.cache import shared


@dataclass(frozen=True)
class Subject:
    """A source, with its system if it has one. The source alone says which it is."""

    source: Source
    title: str
    variables: int
    system: ks.systems.System | None = field(compare=False)

    @classmethod
    def of(cls, store: Store) -> "Subject | None":
        """None while the source loads."""
        recipe, data, system = store.recipe, store.opened, store.system
        if recipe is None or data is None:
            return None
        return cls(
            recipe.source._replace(pairs=None) if system else recipe.source, data.about.title, data.variables, system
        )

    def load(self) -> ks.systems.System | ks.Snapshots:
        return self.system or analyses.load(self.source)

    def equilibria(self) -> np.ndarray:
        return shared(_equilibria, self)

    def comes_to_rest(self) -> bool:
        try:
            return len(self.equilibria()) > 0
        except ks.DataError:
            return False


class Request(NamedTuple):
    subject: Subject
    equilibrium: int
    keywords: Values  # of `ks.zubov.fit`
    plane: tuple[int, int]
    offsets: tuple[float, ...]

    @classmethod
    def of(cls, subject: Subject, equilibria: int, options: StabilityOptions) -> "Request":
        """Without the options that do not apply to this subject."""
        is_model, plane = subject.system is not None, PLANES[options.plane]
        keywords = {
            "dt": is_model and options.step,
            "samples": min(options.samples, SIZES[subject.variables].most),
            "scattered": is_model and options.scattered,
            "seed": subject.source.seed,
            "cost_factor": options.cost != 1 and options.cost,
            "width": options.width,
            "ridge": options.ridge,
        }
        return cls(
            subject,
            int(options.equilibrium) - 1 if int(options.equilibrium) <= equilibria else 0,
            tuple((name, value) for name, value in keywords.items() if value),
            plane if max(plane) < subject.variables else (0, 1),
            (options.offset, options.last_offset)[: subject.variables - 2],
        )


class Study(NamedTuple):
    """What is known so far. `picture` gains "returns" and "safe_margin" as they are found."""

    request: Request
    basin: Basin
    view: Slice
    picture: xr.Dataset
    flow: list[np.ndarray]

    @classmethod
    def begin(cls, request: Request) -> "Study":
        subject = request.subject
        basin = shared(_basin, subject, request.equilibrium, request.keywords)
        view = Slice(basin.frame, request.plane, request.offsets)
        flow = view.streaks(basin.model) if basin.model else view.tracks(analyses.load(subject.source))
        return cls(request, basin, view, view.picture(basin, safe=False), flow)

    @classmethod
    def with_truth(cls, request: Request) -> "Study":
        study = shared(cls.begin, request)
        if study.basin.model is None:
            return study
        returns = shared(_truth, request.subject, request.equilibrium, request.plane, request.offsets)
        return study._replace(picture=study.picture.assign(returns=returns))

    @classmethod
    def with_safety(cls, request: Request) -> "Study":
        study = shared(cls.with_truth, request)
        return study._replace(picture=study.picture.assign(safe_margin=study.view.safe_margin(study.basin)))

    def trajectory(self, start: np.ndarray) -> xr.Dataset:
        """From a place in the plane or, unless that is in the box, from a safe one far from rest."""
        frame, state = self.basin.frame, self.view.state(start)
        if not frame.holds(frame.scale(state)):
            zeta, safe = self.picture["zeta"], self.picture["safe_margin"] > 0
            typical = np.quantile(zeta.values[safe.values], 0.15) if safe.any() else 1
            place = zeta[(abs(zeta - typical) + ~safe).argmin(...)]
            state = np.array(frame.rounded(self.view.state(np.array([place["across"], place["up"]]))))
        if self.basin.model:
            return ks.zubov.launch(self.basin, state)
        return ks.zubov.nearest_recorded(self.basin, analyses.load(self.request.subject.source), state)


def _equilibria(subject: Subject) -> np.ndarray:
    return ks.zubov.equilibria(subject.load())


def _basin(subject: Subject, equilibrium: int, keywords: Values) -> Basin:
    return ks.zubov.fit(subject.load(), equilibrium=subject.equilibria()[equilibrium], **dict(keywords))


def _truth(subject: Subject, equilibrium: int, plane: tuple[int, int], offsets: tuple[float, ...]) -> xr.DataArray:
    assert subject.system is not None
    frame = frame_of(subject.system, None).about(subject.equilibria()[equilibrium])
    return Slice(frame, plane, offsets).truth(Simulation(subject.system, frame))
