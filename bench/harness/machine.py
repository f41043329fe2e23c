"""Compiles Java programs and measures them on several VMs in turn."""
import hashlib
import os
import shlex
import shutil
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Optional, Sequence

BENCH = Path(__file__).resolve().parent.parent
PEER_OPTIONS: dict[str, list[str]] = {"xint": ["-Xint"], "zero": ["-zero"], "jit": []}
TIMEOUT_S = 600
HIDDEN_VARIABLES = ("CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "JDK_ALTERNATE_VM")


class Failure(Exception):
    """A program crashed or gave a wrong result, so its time means nothing."""


@dataclass
class Vm:
    name: str
    command: list[str]


@dataclass
class Run:
    wall_s: float
    cpu_s: float
    peak_mib: float
    stdout: str


def median(runs: Sequence[Run], quantity: Callable[[Run], float] = lambda run: run.wall_s) -> float:
    return statistics.median(map(quantity, runs))


class Machine:
    def __init__(self, build: Path, peers: Sequence[str], options: Sequence[str], runs: int,
                 only: Sequence[str]) -> None:
        self.build, self.runs, self._only = build, runs, only
        home = os.environ.get("WEFT_JDK") or os.environ.get("JAVA_HOME")
        self.jdk = Path(home or Path(shutil.which("javac") or "").resolve().parent.parent)
        self.weft = Vm("Weft", [str(build / "weft"), *options])
        self.peers = [Vm(" ".join(["java", *PEER_OPTIONS[peer]]), [str(self.jdk / "bin/java"), *PEER_OPTIONS[peer]])
                      for peer in peers]
        self.vms = [self.weft, *self.peers]
        self._environment = {key: value for key, value in os.environ.items() if key not in HIDDEN_VARIABLES}
        self._environment["WEFT_JDK"] = str(self.jdk)

    def wants(self, name: str) -> bool:
        return not self._only or any(part.lower() in name.lower() for part in self._only)

    def compile(self, folder: Path, mains: Sequence[str], jars: Sequence[str] = (),
                support: Sequence[Path] = ()) -> str:
        """Compiles the folder's `mains`, what they use and `support`, unless cached. Returns the class path."""
        sources = sorted([*folder.glob("*.java"), *support])
        digest = hashlib.sha256(repr([mains, jars, *map(Path.read_text, sources)]).encode())
        classes = self.build / "bench-cache" / f"{mains[0]}-{digest.hexdigest()[:12]}"
        if not classes.exists():
            partial = classes.with_suffix(".partial")
            partial.mkdir(parents=True, exist_ok=True)
            self.output([str(self.jdk / "bin/javac"), "--release", "17", "-proc:none", "-d", str(partial),
                         "-sourcepath", str(folder), "-cp", ":".join([str(partial), *jars]),
                         *(str(folder / f"{main}.java") for main in mains), *map(str, support)])
            partial.rename(classes)
        return ":".join([str(classes), *jars])

    def output(self, command: Sequence[str]) -> str:
        result = subprocess.run(command, env=self._environment, stdin=subprocess.DEVNULL, capture_output=True,
                                text=True, errors="replace")
        if result.returncode:
            raise Failure(f"status {result.returncode} from {shlex.join(command)}\n"
                          f"{result.stdout[-1000:]}{result.stderr[:3000]}")
        return result.stdout

    def measure(self, command: Sequence[str], expected: Optional[str] = None) -> Run:
        with tempfile.NamedTemporaryFile("r") as report:
            stdout = self.output([str(self.build / "bench/measure"), report.name, str(TIMEOUT_S), *command])
            wall_s, cpu_s, peak_kib = map(float, report.read().split())
        if expected is not None and stdout != expected:
            raise Failure(f"wrong output from {shlex.join(command)}\n--- expected\n{expected}--- got\n{stdout[:2000]}")
        return Run(wall_s, cpu_s, peak_kib / 1024, stdout)

    def compare(self, vms: Sequence[Vm], arguments: Sequence[str], runs: int,
                expected: Optional[str] = None) -> list[list[Run]]:
        """The runs of each VM. The VMs take turns, so that a busy moment does not fall on one of them alone."""
        rounds = [[self.measure([*vm.command, *arguments], expected) for vm in vms] for _ in range(runs)]
        return [list(column) for column in zip(*rounds)]
