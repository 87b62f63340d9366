"""An adversarial system's true spectrum, EDMD's answer and the verified one, and how the error falls with effort."""

from functools import partial

import xarray as xr

from koopscope.limits import FAMILIES, Family, Trap
from koopscope_dashboard.cache import shared
from koopscope_dashboard.jobs import Work
from koopscope_dashboard.pages.base import columns, stretching
from koopscope_dashboard.pages.limits import stories
from koopscope_dashboard.pages.limits.view import Host, View, framed
from koopscope_dashboard.plots.answers import AnswerPlane, outline
from koopscope_dashboard.plots.limits import against_effort
from koopscope_dashboard.plots.live import LiveChart
from koopscope_dashboard.plots.portraits import PortraitFigure, portrait


def family_of(key: str, depth: int) -> Family:
    return FAMILIES[key](depth=depth) if issubclass(FAMILIES[key], Trap) else FAMILIES[key]()


def attempt(key: str, depth: int, effort: int) -> xr.Dataset:
    return family_of(key, depth).attempt(effort)


def errors(key: str, depth: int) -> xr.Dataset:
    return family_of(key, depth).errors()


class Traps(View):
    title = "Traps"
    names = ("family", "depth", "effort")

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.plane = AnswerPlane("trap", "truth", found="verified", edmd="EDMD", decoy="decoy's truth")
        self.portrait, self.errors = PortraitFigure(), LiveChart(height=205, margin=(12, 0, 0, 0))
        self._curve: tuple[str, int] | None = None
        self.view = columns(
            framed(self.plane.figure), stretching(framed(self.portrait.figure), self.errors.view, basis=490)
        )

    def work(self) -> Work:
        hides = issubclass(FAMILIES[self.options.family], Trap)
        self.hide_controls([] if hides else ["depth"])
        return self._compute(self.options.family, self.options.depth * hides, self.options.effort)

    def set_theme(self, dark: bool) -> None:
        self.plane.set_theme(dark)

    def _compute(self, key: str, depth: int, effort: int) -> Work:
        answer = shared(attempt, key, depth, effort)
        yield partial(self._show, key, family_of(key, depth), answer)
        if self._curve != (key, depth):  # the last system's curve must not linger
            yield partial(self._show_errors, None, answer[["error", "edmd_error"]].expand_dims("effort"), effort)
        yield partial(self._show_errors, (key, depth), shared(errors, key, depth), effort)

    def _show_errors(self, curve: tuple[str, int] | None, table: xr.Dataset, effort: int) -> None:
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
        self.plane.show_last_label(decoy is not None)
        self.portrait.show(portrait(family, effort))
        self.publish(
            *stories.STORIES[key].headline(family, answer),
            stories.STORIES[key].method,
            answer,
            f"result = ks.limits.{family!r}.attempt({effort})",
        )
