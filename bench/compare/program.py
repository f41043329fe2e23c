"""Measures the user's own program."""
import fcntl
import os
from typing import Optional, Sequence

from . import packs
from .estimates import Estimate, verdict
from .machine import Job, Machine
from .process import Recording
from .results import Comparison, Vm
from .table import Cell, Table, range_text

COUNTERS = {"cycles": "Cycles, millions", "branch_misses": "Branch misses, millions"}


def standard_input() -> Optional[Recording]:
    """Nobody can type the same thing for every run, so in place of a terminal the program gets nothing."""
    try:
        unreadable = fcntl.fcntl(0, fcntl.F_GETFL) & os.O_ACCMODE == os.O_WRONLY  # As nohup leaves it.
    except OSError:
        return None
    return None if unreadable or os.isatty(0) else Recording(0)


def cells_of(estimate: Optional[Estimate]) -> list[Cell]:
    return [estimate.value, range_text(estimate.low, estimate.high, estimate.level)] if estimate else [None, None]


def tabulate(comparison: Comparison) -> Table:
    base = comparison.series[0]
    counters = [name for name in COUNTERS if any(series.cost(name) for series in comparison.series)]
    table = Table("program", f"Medians of each VM's runs. A ratio is its wall time over that of {base.vm.name}.",
                  ["VM", "Runs", "Wall s", "Interval", "Ratio", "Interval", "Verdict", "CPU s", "Peak MiB",
                   *(COUNTERS[name] for name in counters)], plotted=[comparison])
    for series in comparison.series:
        ratio = comparison.ratio(series)
        outcome = "failed" if series.problem else "base" if series is base else verdict(ratio) if ratio else None
        counts = [series.cost(name) for name in counters]
        table.add(series.vm.name, [str(len(series.runs)), *cells_of(series.median()), *cells_of(ratio), outcome,
                                   series.cost("cpu_s"), series.cost("peak_mib"),
                                   *(count and count / 1e6 for count in counts)])
    table.summary.append("Each confidence interval is followed by its level. A difference is within noise if the "
                         "interval of its ratio includes 1.")
    if not counters:
        table.summary.append("The kernel gives no counts of cycles or branch misses here.")
    return table


def measure(machine: Machine, job: Job, vms: Sequence[Vm], runs: int, warmups: int, to_pack: Optional[Vm]) -> None:
    comparison, pack = (packs.compare(machine, job, vms, to_pack, runs, warmups) if to_pack
                        else (machine.compare(job, vms, runs, warmups), None))
    # The first VM that has figures becomes the base.
    if base := next((series for series in comparison.series if series.measured), None):
        comparison.series.sort(key=lambda series: series is not base)
        table = tabulate(comparison)
        if pack:
            table.summary.append(f"The pack was recorded from a run of the same command. {pack.describe()}")
        machine.report.add(table)
    elif all(series.problem.startswith("exit status") for series in comparison.series):
        machine.report.note("If that is how the program should end, give its exit status with --status.")
    machine.report.comparisons.append(comparison)
