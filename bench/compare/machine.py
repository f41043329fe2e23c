"""Compiles Java programs, runs them on several VMs in turn, and checks that the VMs agree."""
import contextlib
import hashlib
import itertools
import os
import signal
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Sequence

from .home import Home, describe_cpu, find_jdk, name_jdk
from .process import Failure, Interrupted, Recording, Run, Runner
from .report import Report, log_progress, show_progress
from .results import Comparison, Series, Vm

DEFAULT_TIMEOUT_S = 600
PUBLISHED_RUNS = 5  # The fewest whose median is worth publishing.
# These belong to a user's own program, but would change the suites.
PROGRAM_VARIABLES = ("CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
MAX_LOGGED_ROUNDS = 10
QUOTED_LINES = 8
QUOTED_CHARS = 200


@dataclass
class Job:
    suite: str
    name: str
    arguments: list[str]
    expected: Optional[str] = None  # Its output, if that is known.
    agrees: bool = False  # Otherwise, whether the output must be the first VM's.
    status: int = 0
    stdin: Optional[Recording] = None
    training: Optional[list[str]] = None  # The arguments that a suite's program is recorded with, for a pack.


def ending(run: Run) -> str:
    """How a run ended, with the start of what it had to say about that."""
    how = f"exit status {run.status}"
    if run.status < 0:
        how = f"ended by signal {-run.status} ({signal.strsignal(-run.status)})"
    lines = (run.stderr or run.stdout).splitlines()[:QUOTED_LINES]
    return "\n    ".join([how, *(line[:QUOTED_CHARS] for line in lines)])


def difference(wanted: str, actual: str) -> str:
    pairs = itertools.zip_longest(wanted.splitlines(keepends=True), actual.splitlines(keepends=True), fillvalue="")
    for line, pair in enumerate(pairs, 1):
        if pair[0] != pair[1]:
            start = max(len(os.path.commonprefix(pair)) - QUOTED_CHARS // 2, 0)
            first, second = (repr(text[start:start + QUOTED_CHARS]) if text else "nothing" for text in pair)
            return f"at line {line}\n    wanted {first}\n    got    {second}"
    return f"after line {len(wanted.splitlines()) - 1}"


class Machine:
    def __init__(self, home: Home, report: Report, timeout_s: float = DEFAULT_TIMEOUT_S,
                 for_user: bool = False) -> None:
        self.home, self.report, self.timeout_s, self.jdk = home, report, timeout_s, find_jdk()
        hidden = ("JDK_ALTERNATE_VM", *(() if for_user else PROGRAM_VARIABLES))
        environment = {key: value for key, value in os.environ.items() if key not in hidden}
        # So `java` in a peer's command is the JDK that Weft uses.
        environment.update(WEFT_JDK=str(self.jdk), PATH=os.pathsep.join([str(self.jdk / "bin"), *os.get_exec_path()]))
        for part in (home.weft, home.helpers / "measure"):
            if not part.exists():
                raise Failure(f"{part} is missing")
        self.runner = Runner(home.helpers / "measure", environment)

    def origin(self) -> str:
        """For beneath a table, since the tables of one page may be measured apart."""
        return f"Measured on {describe_cpu()}, with the JDK {name_jdk(self.jdk)}."

    def output(self, command: Sequence[str]) -> str:
        """Of a step that is not measured, and so is not held to a short time limit."""
        run = self.runner.run(command, max(self.timeout_s, DEFAULT_TIMEOUT_S))
        if run.status:
            raise Failure(f"{' '.join([Path(command[0]).name, *command[1:2]])}: {ending(run)}")
        return run.stdout

    def compile(self, folder: Path, mains: Sequence[str], jars: Sequence[str] = (),
                support: Sequence[Path] = (), release: int = 17) -> str:
        """Compiles the folder's `mains`, what they use and `support`, unless cached. Returns the class path."""
        sources = sorted([*folder.glob("*.java"), *support])
        digest = hashlib.sha256(repr([mains, jars, release, *map(Path.read_bytes, sources)]).encode())
        classes = self.home.cache / f"{mains[0]}-{digest.hexdigest()[:12]}"
        if not classes.exists():
            show_progress(f"compiling {mains[0]}")
            self.home.cache.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.home.cache) as scratch:
                partial = Path(scratch, "classes")
                self.output([str(self.jdk / "bin/javac"), "--release", str(release), "-proc:none",
                             "-encoding", "UTF-8",
                             "-d", str(partial), "-sourcepath", str(folder), "-cp", ":".join([str(partial), *jars]),
                             *(str(folder / f"{main}.java") for main in mains), *map(str, support)])
                if not classes.exists():  # Another harness may have been quicker.
                    partial.rename(classes)
        return ":".join([str(classes), *jars])

    def compare(self, job: Job, vms: Sequence[Vm], runs: int, warmups: int) -> Comparison:
        """The VMs take turns, and each round starts with the next, so that neither a busy moment nor a place in the
        order falls on one of them alone. A VM that fails drops out. An interrupt ends the rounds early."""
        comparison = Comparison(job.suite, job.name, job.arguments, [Series(vm) for vm in vms])
        seen: list[dict[str, str]] = [{} for _ in vms]  # Each VM's outputs by their digests, warm-up included.
        with contextlib.suppress(Interrupted):
            for turn, place in itertools.product(range(warmups + runs), range(len(vms))):
                index = (turn + place) % len(vms)
                series = comparison.series[index]
                if series.problem:
                    continue
                step = f"warm-up {turn + 1} of {warmups}" if turn < warmups else f"run {turn - warmups + 1} of {runs}"
                if not place and (runs <= MAX_LOGGED_ROUNDS or not turn):
                    log_progress(f"{job.name}: {step}")
                show_progress(f"{job.name}: {step}: {series.vm.name}")
                if run := self._attempt(job, series):
                    seen[index].setdefault(run.digest, run.stdout)
                    if turn >= warmups:
                        series.runs.append(run)
                        series.samples.append(run.wall_s)
        if job.agrees:
            self._check_agreement(job, comparison, seen)
        return comparison

    def _fail(self, job: Job, series: Series, problem: str) -> None:
        series.problem = problem
        self.report.problem(f"{job.name} on {series.vm.name}: {problem}")

    def _attempt(self, job: Job, series: Series) -> Optional[Run]:
        try:
            run = self.runner.run([*series.vm.command, *job.arguments], self.timeout_s, job.stdin)
            if run.status != job.status:
                raise Failure(ending(run))
            if job.expected is not None and run.stdout != job.expected:
                raise Failure(f"wrong output {difference(job.expected, run.stdout)}")
        except Failure as failure:
            self._fail(job, series, str(failure))
            return None
        run.stderr = ""
        return run

    def _check_agreement(self, job: Job, comparison: Comparison, seen: list[dict[str, str]]) -> None:
        """Only the finished rounds tell a VM that is wrong from a program that never prints the same twice."""
        sound = [(series, outputs) for series, outputs in zip(comparison.series, seen)
                 if outputs and not series.problem]
        if not sound:
            return
        base, wanted = sound[0]
        if len(wanted) > 1:
            first, second = itertools.islice(wanted.values(), 2)
            self.report.note(f"Only exit statuses were compared, since the output changes from run to run on "
                             f"{base.vm.name}, {difference(first, second)}")
            return
        (wanted_text,) = wanted.values()
        for series, outputs in sound[1:]:
            if others := [text for digest, text in outputs.items() if digest not in wanted]:
                self._fail(job, series, f"its output differs from that of {base.vm.name} "
                                        f"{difference(wanted_text, others[0])}")
