"""Records a program in one process, has weft-pack build a pack from that, and measures Weft with the pack."""
import hashlib
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Optional, Sequence

from .machine import Job, Machine, ending
from .process import Failure
from .report import log_progress, show_progress
from .results import Comparison, Series, Vm

PACKED = "Weft with a pack"
BUILD_TIMEOUT_S = 3600

Recorder = Callable[[str], None]  # Runs the program once, with that option added.


@dataclass
class Pack:
    path: Path
    build_s: float
    build_peak_mib: float  # Of the build's largest process.

    @property
    def option(self) -> str:
        return f"-Xpack:{self.path}"

    def describe(self) -> str:
        return f"Building the pack took {self.build_s:.1f} s, and {self.build_peak_mib:.0f} MiB in its largest process."


def require_packer(machine: Machine) -> None:
    if not machine.home.packer.exists():
        raise Failure(f"{machine.home.packer} is missing")


def build(machine: Machine, path: Path, record: Recorder) -> Pack:
    step = f"{path.stem}: making a pack"
    log_progress(step)
    show_progress(step)
    with tempfile.TemporaryDirectory(prefix="weft-record-") as folder:
        record(f"-Xrecord:{folder}/record")
        run = machine.runner.run([str(machine.home.packer), "-o", str(path), f"{folder}/record"], BUILD_TIMEOUT_S)
    if run.status:
        raise Failure(f"weft-pack: {ending(run)}")
    return Pack(path, run.wall_s, run.peak_mib)


def cached(machine: Machine, name: str, recorded: Sequence[str], record: Recorder) -> Pack:
    """`recorded` tells apart all that `record` may run. A pack is kept, with its costs, for one build and JDK."""
    digest = hashlib.sha256(repr([*recorded, machine.jdk]).encode())
    for part in (machine.home.library, machine.home.packer):
        digest.update(part.read_bytes())
    folder = machine.home.cache / "packs" / digest.hexdigest()[:12]
    path, costs = folder / f"{name}.pack", folder / "costs.json"
    if not (path.exists() and costs.exists()):
        folder.mkdir(parents=True, exist_ok=True)
        pack = build(machine, path, record)
        costs.write_text(json.dumps([pack.build_s, pack.build_peak_mib]))
    return Pack(path, *json.loads(costs.read_text()))


def compare(machine: Machine, job: Job, vms: Sequence[Vm], weft: Vm, runs: int,
            warmups: int) -> tuple[Comparison, Optional[Pack]]:
    """As Machine.compare, with a last series for `weft` with a pack. That one fails if no pack can be made."""
    def record(option: str) -> None:
        run = machine.runner.run([*weft.command, option, *(job.training or job.arguments)], machine.timeout_s,
                                 job.stdin)
        if run.status != job.status:
            raise Failure(f"while recording: {ending(run)}")

    with tempfile.TemporaryDirectory(prefix="weft-pack-") as folder:
        try:
            # A suite's class path names a digest of its sources. A user's classes may change unseen.
            pack = (cached(machine, job.name, [*weft.command, *job.training], record) if job.training
                    else build(machine, Path(folder, f"{job.name}.pack"), record))
        except Failure as failure:
            machine.report.problem(f"{job.name} on {PACKED}: {failure}")
            comparison = machine.compare(job, vms, runs, warmups)
            comparison.series.append(Series(Vm(PACKED, weft.command), problem=str(failure)))
            return comparison, None
        return machine.compare(job, [*vms, Vm(PACKED, [*weft.command, pack.option])], runs, warmups), pack
