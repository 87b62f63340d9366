"""Systems of the user's own: typed equations, or a plain Python function."""

from koopscope.custom.function import from_function
from koopscope.custom.typed import from_equations

__all__ = ["from_equations", "from_function"]
