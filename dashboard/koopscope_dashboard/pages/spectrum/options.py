"""Where the visitor is looking on the Spectrum page."""

from typing import Any

import numpy as np
import param

from koopscope_dashboard.options import Options
from koopscope_dashboard.plots.window import HOME, Window

REACH = (-1_000, 1_000)


class SpectrumOptions(Options):
    left = param.Number(-HOME, bounds=REACH, doc="The window's least real part.")
    right = param.Number(HOME, bounds=REACH, doc="The window's greatest real part.")
    bottom = param.Number(-HOME, bounds=REACH, doc="The window's least imaginary part.")
    top = param.Number(HOME, bounds=REACH, doc="The window's greatest imaginary part.")
    re = param.Number(None, bounds=REACH, doc="The real part of the chosen point.")
    im = param.Number(None, bounds=REACH, doc="Its imaginary part.")
    snap = param.Boolean(False, doc="Take the eigenvalue nearest to that point.")
    against: Any = param.Selector(objects=["auto", "states", "time"], doc="How the eigenfunction is drawn.")

    @property
    def window(self) -> Window:
        is_proper = self.left < self.right and self.bottom < self.top
        return Window(self.left, self.right, self.bottom, self.top) if is_proper else Window()

    @property
    def point(self) -> complex | None:
        return None if self.re is None else complex(self.re, self.im or 0)

    def look_at(self, window: Window) -> None:
        """Rounded to well under a pixel, to keep the link short."""
        digits = 4 - int(np.floor(np.log10(window.right - window.left)))
        self.param.update(Window(*np.clip(window, *REACH).round(digits).tolist())._asdict())

    def point_at(self, z: complex, snap: bool) -> None:
        re, im = np.clip([z.real, z.imag], *REACH).round(7).tolist()
        self.param.update(re=re, im=im, snap=bool(snap))
