"""The slowly decaying modes, and the checks on them."""

from functools import partial

import xarray as xr

import koopscope as ks
from koopscope.fields.hidden import fit_halves
from koopscope.results.summary import duration, plural
from koopscope_dashboard.pages.base import columns, stretching
from koopscope_dashboard.pages.modes.findings import Findings, Host
from koopscope_dashboard.pages.sections import Section
from koopscope_dashboard.parts import Table, Text, stacked
from koopscope_dashboard.plots import fields
from koopscope_dashboard.plots.live import LiveChart
from koopscope_dashboard.wording import number
from koopscope_dashboard.work.jobs import Work

METHOD = (
    "Dashed lines are the decay that each eigenvalue predicts. “Product” is the correlation with the trend times "
    "the seasonal mode of the same frequency; a slow twin resembles its seasonal mode anyway, so “Beyond the cycle” "
    "removes that mode from both first. Each half of the record is fitted on its own."
)


class Hidden(Section[Findings]):
    def __init__(self, page: Host) -> None:
        super().__init__(page)
        self.note, self.table = Text("caption", margin=(10, 0)), Table(page_rows=12)
        self.envelopes, self.waves = LiveChart("320px"), LiveChart("320px")
        charts = columns(stretching(self.envelopes.view), stretching(self.waves.view))
        self._details = stacked(charts, self.table, Text("small", METHOD, margin=(8, 0)), visible=False)
        self.view = stacked(self.note, self._details)

    def work(self, findings: Findings) -> Work:
        model = findings.model
        if "slowly decaying" not in findings.pairs["group"].values:
            why = (
                "at this tolerance"
                if findings.pairs.attrs["held_out_pairs"]
                else "without held-out pairs, which the paper's settings do not keep"
            )
            yield partial(self._show_none, f"{model.data.about.title}: no slowly decaying mode is verified {why}.")
            return
        ks.progress.report("Fitting each half of the record", 0, 0)
        hidden = ks.fields.hidden_modes(
            model, findings.tolerance, findings.analysis.result("halves", partial(fit_halves, model))
        )
        yield partial(self._show, model.data.about.title, hidden)

    def _show_none(self, words: str) -> None:
        self.note.say(words)
        self._details.visible = False

    def _show(self, title: str, hidden: xr.Dataset) -> None:
        unit, times, count = hidden.attrs["time_unit"], hidden["decay_time"].values, hidden.sizes["mode"]
        lasts = duration(times.max(), unit) if count == 1 else f"{number(times.min())} to {duration(times.max(), unit)}"
        rows = {
            f"Period ({plural(unit)})": map(number, hidden["period"].values),
            f"Decay ({plural(unit)})": map(number, times),
            "Residual": (number(value, 2) for value in hidden["residual"].values),
            "Product": map(number, hidden["correlation"].values),
            "Beyond the cycle": (number(value, 2) for value in hidden["partial_correlation"].values),
        }
        repeated = "The halves of the record are too short to check them."
        if "half" in hidden.dims:
            for half in hidden["half"].values:
                found = hidden.sel(half=half)
                columns = (found[f"half_{name}"].values for name in ("group", "decay_time", "residual"))
                rows[f"{half.capitalize()} half"] = map(_counterpart, *columns)
            first, second = (hidden["half_group"] == "slowly decaying").sum("mode").values
            repeated = f"Fitted alone, the record's first half verifies {first} of them, and its second {second}."
        self.note.say(
            f"{count} slowly decaying mode{'s are' if count > 1 else ' is'} verified, "
            f"decaying over {lasts}. {repeated}",
            lead=f"{title}.",
        )
        self.table.show(rows)
        self.envelopes.replace(fields.hidden_envelopes(hidden))
        self.waves.replace(fields.hidden_waves(hidden))
        self._details.visible = True


def _counterpart(group: str, decay_time: float, residual: float) -> str:
    return group if group == "absent" else f"{group}: decay {number(decay_time, 2)}, residual {number(residual, 2)}"
