"""Pairs without a model: their equilibria, and the steps that the estimator can learn from."""

from dataclasses import replace

import numpy as np

from koopscope.errors import DataError
from koopscope.lazy import lazy
from koopscope.zubov.frame import SIZES, Frame, require_samples
from koopscope.zubov.gaps import gap
from koopscope.zubov.lengthening import lengthened
from koopscope.zubov.local_fit import local_fit
from koopscope.zubov.pairs import Pairs
from koopscope.zubov.rest import distinct
from koopscope.zubov.spread import spread
from koopscope.zubov.steps import BLOWN_UP, Steps


def rest_states(pairs: Pairs) -> list[np.ndarray]:
    """The fixed points of local fits about the samples that move least."""
    steps, frame = _observed(pairs, pairs.frame), pairs.frame
    moved = np.linalg.norm(np.where(steps.kept[:, None], steps.ends - steps.starts, 9), axis=1)
    found = []
    for point in distinct(steps.starts[np.argsort(moved)[:100]], 0.2)[:12]:
        try:
            for _ in range(3):
                point = point + local_fit(steps.starts - point, steps.ends - point)[0].fixed_point.clip(-0.2, 0.2)
        except DataError:
            continue
        found.append(point)
    return [frame.unscale(point) for point in distinct(np.array(found), 0.1)]


class Recording:
    """The cost of a pair comes from its two ends, which changes ζ but not where it is positive."""

    def __init__(self, pairs: Pairs, frame: Frame, seed: int = 0, most: int | None = None) -> None:
        self.frame, self.seed, self.time_unit = frame, seed, pairs.time_unit
        self._observed = steps = _observed(pairs, frame, most)
        name = frame.words(frame.equilibrium)
        if np.linalg.norm(steps.starts, axis=1).min() > gap(steps):
            raise DataError(
                f"No sample is near {name}, so nothing shows that it is an equilibrium. "
                "Pass one as `equilibrium`, or record states closer to it."
            )
        try:
            self._near, self.noise = local_fit(steps.starts, steps.ends)
        except DataError as error:
            raise DataError(f"The samples do not settle at {name}: {error}") from None
        self._near.require_stable(frame)

    @lazy
    def samples(self) -> Steps:
        return lengthened(replace(self._observed, decay=self._near.decay), self._near.exponents[0], self.noise)

    def split(self) -> tuple[Steps, Steps]:
        """Four fifths of the samples in random order, and the fifth that is held out."""
        order = np.random.default_rng((self.seed, 4)).permutation(len(self.samples))
        return self.samples.take(order[len(order) // 5 :]), self.samples.take(order[: len(order) // 5])


def _observed(pairs: Pairs, frame: Frame, most: int | None = None) -> Steps:
    limit = SIZES[frame.dimension].most
    most = limit if most is None else min(most, limit)
    require_samples(most, frame.dimension)
    starts, ends = frame.scale(pairs.x), frame.scale(pairs.y)
    ends[~(np.abs(ends) < BLOWN_UP)] = np.nan
    steps = Steps(frame, starts, ends, pairs.dt * (starts**2 + ends**2) / 2, pairs.dt)
    return spread(steps.take(frame.holds(starts)), most)
