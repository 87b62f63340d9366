"""The convergence curves below the plane."""

from functools import partial

import xarray as xr

import koopscope as ks
from koopscope.progress import report
from koopscope_dashboard.analyses import Analysis
from koopscope_dashboard.pages.base import columns, stretching
from koopscope_dashboard.parts import Text
from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.chart import Curves
from koopscope_dashboard.work.jobs import Work

BOUNDED = "EDMD's largest residual, beside the largest error bound among Algorithm 1's points."
UNBOUNDED = (
    "The largest residual among EDMD's eigenvalues and among Algorithm 1's points. "
    "This source is not known to preserve its measure, so residuals do not bound distances."
)
BY_COUNT = "The EDMD matrix from the first M pairs, against that from the data's second half; up to 50 functions."
SMALLEST_SHOWN = 1e-16


class Convergence:
    def __init__(self) -> None:
        edmd, ours = {"line_color": style.BLUE, "marker": "circle"}, {"line_color": style.PURPLE, "marker": "diamond"}
        rate = {"line_color": style.GREY, "line_dash": "dashed"}
        self.by_size = Curves("by size", 290, {"EDMD": edmd, "Algorithm 1": ours}, logarithmic=True)
        self.by_count = Curves("by count", 290, {"EDMD matrix": edmd, "slope −1/2": rate}, logarithmic=True)
        self._size_note, self._count_note = Text("small", min_height=36), Text("small", min_height=36)
        self.view = columns(
            stretching(Text("heading", "Does a larger dictionary help?"), self._size_note, self.by_size.view),
            stretching(Text("heading", "Are there enough snapshots?"), self._count_note, self.by_count.view),
        )

    def fill(self, analysis: Analysis) -> Work:
        model = analysis.model
        report("Tracing convergence", 0, 0)
        note = "There are too few snapshots to compare."
        for table in analysis.stages("count", partial(ks.convergence.against_count, model)):
            note = BY_COUNT
            yield partial(_draw, self.by_count, table, "snapshots M", "relative error")
        yield partial(self._count_note.say, note)
        yield partial(setattr, self.by_count.view, "visible", note == BY_COUNT)
        for table in analysis.stages("size", partial(ks.convergence.against_size, model)):
            yield partial(self._size_note.say, BOUNDED if table.attrs["bounded"] else UNBOUNDED)
            yield partial(_draw, self.by_size, table, "dictionary size N", "largest error")


def _draw(chart: Curves, table: xr.Dataset, across: str, up: str) -> None:
    (x,) = table.coords.values()
    chart.show(x.values, [curve.values.clip(min=SMALLEST_SHOWN) for curve in table.values()], across, up)
