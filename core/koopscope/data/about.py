"""Where data comes from, and what its source declares of it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class About:
    """What is known of the data beyond its numbers."""

    name: str = "Your data"
    simulated: bool = False
    credit: str = ""
    preserves_measure: bool = False  # of the sampled distribution; only then is a residual a distance bound
    angles: tuple[int, ...] = ()  # the variables that live on a circle of length 2π
    kernel: str = ""  # the kernel to use by default, where a field has a customary one
    notes: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        labelled = not self.simulated or "simulated" in self.name.lower()
        return self.name if labelled else f"{self.name} (simulated)"
