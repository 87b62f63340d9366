"""What the modes of a gridded record mean: their groups, the hidden decaying ones, and rebuilt fields."""

from koopscope.fields import sea_ice
from koopscope.fields.groups import GROUPS, grouped
from koopscope.fields.hidden import hidden_modes
from koopscope.fields.paper import fit_as_published
from koopscope.fields.reconstruction import Reconstruction
from koopscope.fields.wave import wave
from koopscope.results.elbow import elbow

__all__ = ["GROUPS", "Reconstruction", "elbow", "fit_as_published", "grouped", "hidden_modes", "sea_ice", "wave"]
