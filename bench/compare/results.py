"""What has been measured."""
import statistics
from dataclasses import dataclass, field
from typing import Optional

from .estimates import Estimate, median_of, ratio_of
from .process import Run


@dataclass
class Vm:
    name: str
    command: list[str]


@dataclass
class Series:
    """One program on one VM. With a problem it has no figures, though its runs up to then are kept."""
    vm: Vm
    runs: list[Run] = field(default_factory=list)
    samples: list[float] = field(default_factory=list)  # What is compared: as a rule, each run's wall time.
    problem: str = ""

    @property
    def measured(self) -> bool:
        return bool(self.samples) and not self.problem

    def median(self) -> Optional[Estimate]:
        return median_of(self.samples) if self.measured else None

    def cost(self, name: str) -> Optional[float]:
        """The median of a member of Run, if every run has it."""
        values = [getattr(run, name) for run in self.runs]
        return float(statistics.median(values)) if self.measured and values and None not in values else None


@dataclass
class Comparison:
    """One program on every VM. The first VM is the base of the ratios."""
    suite: str
    program: str
    arguments: list[str]
    series: list[Series]
    unit: str = "s"

    def ratio(self, series: Series) -> Optional[Estimate]:
        base = self.series[0]
        if series is base or not (series.measured and base.measured):
            return None
        return ratio_of(series.samples, base.samples)
