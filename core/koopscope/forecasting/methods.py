"""The forecasting methods. A new one is a function from a `Task` to a `Prediction`, and one line here."""

from collections.abc import Callable
from typing import NamedTuple

from koopscope.errors import DataError
from koopscope.forecasting import baselines
from koopscope.forecasting.density import diffusion_forecast
from koopscope.forecasting.kernel_analog import kernel_analog
from koopscope.forecasting.modes import dmd, koopman_modes
from koopscope.forecasting.seasonal import seasonal_global, seasonal_local
from koopscope.forecasting.task import Prediction, Task


class Method(NamedTuple):
    """`predict` raises DataError where the data does not suit it."""

    title: str
    predict: Callable[[Task], Prediction]
    is_baseline: bool = False
    keeps_up: bool = False  # it is as good as refitted at each of a task's starts

    def __call__(self, task: Task) -> Prediction:
        try:
            mean, spread = self.predict(task)
        except DataError as error:
            raise DataError(f"{self.title} cannot forecast this data. {error}") from error
        return Prediction(task.past.clip(mean, task.cells), spread)


# Of two methods that score the same, the earlier is chosen.
METHODS = {
    "climatology": Method("Climatology", baselines.climatology, is_baseline=True, keeps_up=True),
    "persistence": Method("Persistence", baselines.persistence, is_baseline=True, keeps_up=True),
    "trend": Method("Trend", baselines.trend, is_baseline=True, keeps_up=True),
    "damped-persistence": Method("Trend plus damped persistence", baselines.damped_persistence, is_baseline=True),
    "pod-regression": Method("POD regression", baselines.pod_regression, is_baseline=True),
    "nearest-analog": Method("Nearest analog", baselines.nearest_analog, is_baseline=True),
    "dmd": Method("DMD", dmd),
    "koopman-modes": Method("Koopman modes", koopman_modes),
    "seasonal-local": Method("Seasonal local model", seasonal_local, keeps_up=True),
    "kernel-analog": Method("Kernel analog forecast", kernel_analog),
    "diffusion": Method("Diffusion forecast", diffusion_forecast),
    "seasonal-global": Method("Seasonal and global model", seasonal_global),
}


def checked_method(key: str) -> str:
    if not isinstance(key, str) or key not in METHODS:
        raise DataError(f"There is no forecasting method {key!r}. Choose from: {', '.join(METHODS)}.")
    return key
