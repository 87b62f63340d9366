"""A plane through the box, on which a basin can be drawn. In two variables it is the whole box."""

from collections.abc import Sequence

import numpy as np
import xarray as xr
from scipy import ndimage

from koopscope.data import Snapshots
from koopscope.errors import DataError
from koopscope.zubov.basin import Basin
from koopscope.zubov.frame import Frame, numbers
from koopscope.zubov.simulation import Simulation

COARSE, REFINEMENTS = 73, 2
PIXELS = (COARSE - 1) * 2**REFINEMENTS + 1


class Slice:
    """The plane of two variables, given by number, with each other variable held at an offset.

    An offset of 0 is the equilibrium's value, and −1 and 1 are the ends of the box.
    """

    def __init__(self, frame: Frame, plane: Sequence[int] = (0, 1), offsets: Sequence[float] = (0, 0)) -> None:
        if not isinstance(frame, Frame):
            raise DataError(f"A slice needs a basin's frame, not {type(frame).__name__}. Pass basin.frame.")
        pair = numbers(plane, "The plane")
        self.frame, self.others = frame, [axis for axis in range(frame.dimension) if axis not in pair]
        if pair.shape != (2,) or len(self.others) != frame.dimension - 2:
            raise DataError(f"The plane must be two different variables, numbered from 0 to {frame.dimension - 1}.")
        self.plane: list[int] = pair.astype(int).tolist()
        self.anchor = np.zeros(frame.dimension)
        for axis, offset in zip(self.others, numbers(offsets, "The offsets").flat, strict=False):
            self.anchor[axis] = abs(offset) * frame.sides[int(offset > 0), axis]

    @property
    def held(self) -> str:
        """The other variables and their values, in words."""
        values = self.frame.figures(self.frame.unscale(self.anchor))
        return ", ".join(f"{self.frame.names[axis]} = {values[axis]}" for axis in self.others)

    def lift(self, flat: np.ndarray) -> np.ndarray:
        """Scaled points from their two coordinates in the plane."""
        points = np.tile(self.anchor, (len(flat), 1))
        points[:, self.plane] = flat
        return points

    def state(self, place: np.ndarray) -> np.ndarray:
        """The whole state at a place in the plane, both in the user's units."""
        state = self.frame.unscale(self.anchor)
        state[self.plane] = place
        return state

    def project(self, points: np.ndarray) -> np.ndarray:
        """Scaled points as the two variables of the plane, in the user's units."""
        return self.frame.unscale(points)[..., self.plane]

    def picture(self, basin: Basin, safe: bool = True) -> xr.Dataset:
        """ζ, and `safe_margin`, which is positive in the safe set."""
        picture = xr.Dataset({"zeta": self._labelled(basin.estimate(self._nodes(PIXELS)), "Zubov function")})
        if safe:
            picture["safe_margin"] = self.safe_margin(basin)
        return picture.assign_attrs(level=basin.level, spectral_radius=basin.spectral_radius, held=self.held)

    def safe_margin(self, basin: Basin) -> xr.DataArray:
        return self._labelled(basin.safety.margin(self._nodes(PIXELS)), "positive in the safe set")

    def truth(self, model: Simulation) -> xr.DataArray:
        """Which states return. A coarse grid is simulated, and then finer ones wherever its answer changes."""
        returns = model.returns(self._nodes(COARSE)).reshape(COARSE, COARSE)
        for _ in range(REFINEMENTS):
            side = 2 * len(returns) - 1
            blend = ndimage.zoom(returns.astype(float), side / len(returns), order=1, mode="nearest")
            unsure, returns = ndimage.binary_dilation(np.abs(blend - 0.5) < 0.49), blend > 0.5
            returns[unsure] = model.returns(self._nodes(side)[unsure.ravel()])
        return self._labelled(returns, "whether the simulated trajectory returns")

    def streaks(self, model: Simulation) -> list[np.ndarray]:
        """Short curves along the part of the flow that lies in the plane."""
        low, high = self.frame.sides[:, self.plane]
        across, up = np.meshgrid(np.arange(17), np.arange(17))
        places = np.stack([(across + 0.3 + 0.4 * (up % 2)) / 17, (up + 0.5) / 17], axis=-1).reshape(-1, 2)
        curves = [self.lift(low + places * (high - low))]
        for _ in range(7):
            motion = np.nan_to_num(model.motion(curves[-1])[:, self.plane])
            motion /= np.linalg.norm(motion, axis=1, keepdims=True) + 1e-300
            curves.append(self.lift(curves[-1][:, self.plane] + 0.01 * motion))
        return list(self.project(np.stack(curves, axis=1)))

    def tracks(self, data: Snapshots) -> list[np.ndarray]:
        """Some recorded trajectories, seen from above the plane."""
        wanted = int(np.clip(1_000 * data.trajectories // len(data.states), 25, 200))
        chosen = np.random.default_rng(0).permutation(data.trajectories)[:wanted]
        states = data.load().states
        tracks = (states[data.breaks[number] : data.breaks[number + 1], self.plane] for number in chosen)
        return [track[:: len(track) // 2_000 + 1] for track in tracks]

    def samples(self, basin: Basin) -> np.ndarray:
        """The samples within half a spacing of the plane."""
        starts = basin.samples.starts
        apart = np.abs(starts - self.anchor)[:, self.others].max(axis=1, initial=0)
        return self.project(starts[apart <= 0.501 * basin.samples.spacing])

    def _nodes(self, side: int) -> np.ndarray:
        low, high = self.frame.sides[:, self.plane]
        return self.lift(np.stack(np.meshgrid(*np.linspace(low, high, side).T), axis=-1).reshape(-1, 2))

    def _labelled(self, values: np.ndarray, long_name: str) -> xr.DataArray:
        """The dimensions have fixed names, since a user's variable may be called anything."""
        axes = {
            name: (
                name,
                np.linspace(self.frame.box[axis, 0], self.frame.box[axis, 1], PIXELS),
                {"long_name": self.frame.names[axis]},
            )
            for name, axis in zip(("across", "up"), self.plane, strict=True)
        }
        return xr.DataArray(values.reshape(PIXELS, PIXELS), axes, ("up", "across"), attrs={"long_name": long_name})
