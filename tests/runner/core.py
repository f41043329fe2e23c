"""What every suite uses: running a process, proving that it was Weft, and caching what is built for tests."""
import difflib
import hashlib
import json
import os
import platform
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import threading
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterable, Optional, Sequence, Union

TESTS = Path(__file__).resolve().parent.parent
ROOT = TESTS.parent
ASM = Path("/usr/share/java/asm.jar")
MODES = {
    "default": [],
    "stress": ["-Xgc:stress", "-Xgc:verify", "-Xopt:verify"],
    "eager": ["-Xdecode:eager", "-Xopt:verify"],
    "plain": ["-Xopt:none"],
    "hot": ["-Xopt:hot,verify"],
}
HIDDEN_VARIABLES = ("CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "JDK_ALTERNATE_VM")

Command = Sequence[Union[str, Path]]


class Failure(Exception):
    """Says why a test failed."""


class Skipped(Exception):
    """Says what this system lacks."""


class TimedOut(Failure):
    """Has what a process printed before it was killed."""

    def __init__(self, result: "Result", problem: str) -> None:
        super().__init__(result.describe(problem))
        self.result = result


@dataclass
class Test:
    name: str
    run: Callable[[], None]


@dataclass
class Result:
    command: Command
    status: int
    stdout: str
    stderr: str
    libraries: set[Path]  # Every libjvm.so that the process or its children loaded.

    def describe(self, problem: str) -> str:
        return "\n".join([problem, f"command: {shlex.join(map(str, self.command))}", f"status: {self.status}",
                          *shorten(self.stderr.splitlines(), "stderr: ")])

    def require(self, holds: object, problem: str) -> None:
        if not holds:
            raise Failure(self.describe(problem))

    def require_success(self) -> "Result":
        self.require(self.status == 0, "\n".join(shorten(self.stdout.splitlines(), "stdout: ")))
        return self

    def require_text(self, actual: str, expected: str) -> None:
        lines = changed_lines(expected, actual)
        self.require(not lines, "\n".join(shorten(lines)))


def changed_lines(old: str, new: str) -> list[str]:
    lines = list(difflib.unified_diff(old.split("\n"), new.split("\n"), n=0, lineterm=""))[2:]
    return [line for line in lines if not line.startswith("@@")]


def shorten(lines: list[str], prefix: str = "") -> list[str]:
    if len(lines) > 30:
        lines = [*lines[:22], f"... {len(lines) - 28} more lines", *lines[-6:]]
    return [prefix + line[:240] for line in lines]


def release_of(jdk: Path) -> int:
    """0 if the folder is no JDK."""
    file = jdk / "release"
    version = re.search(r'^JAVA_VERSION="(\d+)', file.read_text(), re.M) if file.exists() else None
    return int(version[1]) if version else 0


def facts_of(build: Path) -> dict[str, str]:
    return json.loads((build / "packaging/facts.json").read_text())


class Context:
    """The tests' view of one build on one JDK."""

    def __init__(self, jdk: Path, tools: Path, build: Path, on_hotspot: bool, record: bool,
                 seeds: Optional[range], timeout_s: float) -> None:
        """`tools` is the JDK that compiles for the tests and is their oracle: `jdk`, unless that is emulated."""
        self.build, self.on_hotspot, self.record, self.seeds, self.timeout_s = \
            build, on_hotspot, record, seeds, timeout_s
        self.jdk, self.release = jdk, release_of(jdk)
        self.primary = True  # Else what the primary JDK has run in every mode needs only the default one.
        self.all_packs = False
        self.java, self.javac = tools / "bin/java", tools / "bin/javac"
        self.vm: Command = [jdk / "bin/java", "-Xint"] if on_hotspot else [build / "weft"]
        self.libjvm = (self.jdk / "lib/server" if on_hotspot else build) / "libjvm.so"
        options = {option["name"]: option["value"]
                   for option in json.loads((build / "meson-info/intro-buildoptions.json").read_text())}
        self.sanitized = options["b_sanitize"] != "none"
        self.has_assertions = options["b_ndebug"] != "true"
        self.has_wide, self.has_fused = options["wide"], options["superinstructions"]
        facts = facts_of(build)
        self.cpu, self.objdump, self.engines = facts["cpu"], facts["objdump"], facts["engines"].split()
        self.compiler = facts["compiler"]
        self.emulated = self.cpu != platform.machine()
        other_engines = {name: [f"-Xdispatch:{name}"] for name in self.engines[1:]}
        self.modes = {"default": []} if on_hotspot else MODES | other_engines
        self._cache = build / "test-cache" / str(self.release)
        self._cache.mkdir(parents=True, exist_ok=True)
        self._locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._running: set[int] = set()

    def use_wide_references(self) -> None:
        """The wide VM has only one engine."""
        self.vm, self.modes = [*self.vm, "-Xgc:wide"], MODES

    def skip_if_emulated(self, flaw: str) -> None:
        if self.emulated:
            raise Skipped(f"the emulator {flaw}")

    def seed_batches(self, default: range, size: int) -> list[range]:
        """The seeds that were asked for, or else a suite's own, in shares for one test each."""
        seeds = self.seeds or default
        return [seeds[start:start + size] for start in range(0, len(seeds), size)]

    def run(self, command: Command, variables: Optional[dict[str, str]] = None, cwd: Optional[str] = None) -> Result:
        """Runs the command to its end, by default in an empty folder."""
        with tempfile.TemporaryDirectory(prefix="weft-test-") as name:
            scratch = Path(name)
            (scratch / "cwd").mkdir()
            environment = {key: value for key, value in os.environ.items() if key not in HIDDEN_VARIABLES}
            # The dynamic linker logs what each process loads, so no VM is trusted to say what it is.
            environment.update(LC_ALL="C.UTF-8", JAVA_HOME=str(self.jdk), WEFT_JDK="", LD_DEBUG="files",
                               LD_DEBUG_OUTPUT=str(scratch / "loaded"))
            environment.update(variables or {})
            with open(scratch / "out", "wb") as out, open(scratch / "err", "wb") as err:
                process = subprocess.Popen(command, cwd=cwd or scratch / "cwd", env=environment, stdout=out,
                                           stderr=err, stdin=subprocess.DEVNULL, start_new_session=True)
            finished = self._wait(process)
            log = "".join(path.read_text(errors="replace") for path in scratch.glob("loaded.*"))
            libraries = {Path(path).resolve() for path in re.findall(r"calling init: (.*/libjvm\.so)$", log, re.M)}
            result = Result(command, process.returncode, read_start(scratch / "out"), read_start(scratch / "err"),
                            libraries)
        if not finished:
            raise TimedOut(result, f"timed out after {self.timeout_s:g} s; its output ends {result.stdout[-200:]!r}")
        return result

    def _wait(self, process: subprocess.Popen) -> bool:
        self._running.add(process.pid)
        try:
            process.wait(self.timeout_s)
            return True
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            return False
        finally:
            self._running.discard(process.pid)

    def stop_all(self) -> None:
        for pid in list(self._running):
            os.killpg(pid, signal.SIGKILL)

    def run_vm(self, command: Command, variables: Optional[dict[str, str]] = None) -> Result:
        """Like `run`, for a command that must start the VM under test and no other."""
        result = self.run(command, variables)
        result.require(result.libraries == {self.libjvm.resolve()},
                       f"expected {self.libjvm} alone, but loaded: {', '.join(map(str, result.libraries)) or 'none'}")
        return result

    def cached(self, name: str, inputs: Iterable[Path], make: Callable[[Path], object]) -> Path:
        """A folder that `make` fills, and fills again only when an input or the JDK has changed."""
        digest = hashlib.sha256()
        for path in sorted([*inputs, self.jdk / "release"]):
            digest.update(path.name.encode() + path.read_bytes())
        folder = self._cache / name / digest.hexdigest()[:12]
        with self._locks[name]:
            if not folder.exists():
                shutil.rmtree(folder.parent, ignore_errors=True)
                partial = folder.with_suffix(".partial")
                partial.mkdir(parents=True)
                make(partial)
                partial.rename(folder)
        return folder

    def compile(self, name: str, sources: list[Path]) -> Path:
        return self.cached(name, sources, lambda out: self.run(
            [self.javac, "-J-XX:TieredStopAtLevel=1", "-g", "-cp", ASM, "-d", out, *sources]
        ).require_success())


def read_start(path: Path) -> str:
    with open(path, "rb") as file:
        return file.read(1 << 20).decode(errors="replace")
