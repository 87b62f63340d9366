"""An adversarial system's true spectrum, EDMD's answer and the verified one, and how the error falls with effort."""

from functools import partial

import xarray as xr

from koopscope.limits import FAMILIES, Family, Trap
from koopscope_dashboard.pages.base import columns, stretching
from koopscope_dashboard.pages.limits import stories
from koopscope_dashboard.pages.limits.options import LimitsOptions
from koopscope_dashboard.pages.limits.view import Host, View
from koopscope_dashboard.plots.answers import AnswerPlane, outline
from koopscope_dashboard.plots.drawing import measured, room
from koopscope_dashboard.plots.limits import against_effort
from koopscope_dashboard.plots.live import LiveChart
from koopscope_dashboard.plots.portraits import PortraitFigure, portrait
from koopscope_dashboard.work.cache import shared
from koopscope_dashboard.work.jobs import Work


def family_of(key: str, depth: int) -> Family:
    return FAMILIES[key](depth=depth) if issubclass(FAMILIES[key], Trap) else FAMILIES[key]()


def attempt(key: str, depth: int, effort: int) -> xr.Dataset:
    return family_of(key, depth).attempt(effort)


def errors(key: str, depth: int) -> xr.Dataset:
    return family_of(key, depth).errors()


class Traps(View):
    title = "Traps"
    follows = listed = ("family", "depth", "effort")

    def __init__(self, page: Host) -> None:
        super().__init__(page)
        self.plane = page.themed(AnswerPlane("trap", "truth", found="verified", edmd="EDMD", decoy="decoy's truth"))
        self.portrait, self.errors = PortraitFigure(), LiveChart(room(less=345, share=0.5, least=190))
        self._curve: object = None
        self.view = measured(columns(self.plane.view, measured(stretching(self.portrait.view, self.errors.view))))

    def work(self, options: LimitsOptions) -> Work:
        key, effort, hides = options.family, options.effort, issubclass(FAMILIES[options.family], Trap)
        depth = options.depth * hides
        yield partial(self.hide_controls, [] if hides else ["depth"])
        answer = shared(attempt, key, depth, effort)
        yield partial(self._show, key, family_of(key, depth), answer)
        if self._curve not in (None, (key, depth)):  # the last system's curve must not linger
            yield partial(self._show_errors, "one point", answer[["error", "edmd_error"]].expand_dims("effort"), effort)
        yield partial(self._show_errors, (key, depth), shared(errors, key, depth), effort)

    def _show_errors(self, curve: object, table: xr.Dataset, effort: int) -> None:
        self._curve = curve
        self.errors.show(against_effort(table, effort))

    def _show(self, key: str, family: Family, answer: xr.Dataset) -> None:
        effort, decoy = answer["effort"].item(), family.decoy.spectrum if isinstance(family, Trap) else None
        verified = (
            {"region": outline(answer["residual"], answer.attrs["tolerance"])}
            if "residual" in answer
            else {"found": answer["found"].values}
        )
        self.plane.show(family.radius, family.spectrum, edmd=answer["edmd"].values, decoy=decoy, **verified)
        self.plane.entries[-1].visible = decoy is not None
        self.portrait.show(portrait(family, effort))
        self.publish(
            *stories.STORIES[key].headline(family, answer),
            stories.STORIES[key].method,
            answer,
            f"result = ks.limits.{family!r}.attempt({effort})",
        )
