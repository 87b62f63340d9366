"""From which states does a system return to rest? Zubov's function, learned from snapshots."""

from koopscope.zubov.basin import Basin
from koopscope.zubov.diagnostics import against_count, against_distance, sweep
from koopscope.zubov.fitting import equilibria, fit
from koopscope.zubov.slices import Slice
from koopscope.zubov.trajectories import launch, nearest_recorded

__all__ = [
    "Basin",
    "Slice",
    "against_count",
    "against_distance",
    "equilibria",
    "fit",
    "launch",
    "nearest_recorded",
    "sweep",
]
