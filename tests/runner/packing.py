"""What the tests of packs share: building a small pack of a program's own methods, and proving that they ran."""
import re
import tempfile
from pathlib import Path
from typing import Callable, Optional, Sequence

from . import programs
from .core import TESTS, Context, Failure, Result, shorten

SOURCES = TESTS / "packs"
LINES_OF_A_METHOD = 4
LIBRARY_METHOD = re.compile(r"method (\w+ ){5}(java|javax|jdk|sun|com\.sun|org\.objectweb)\.|method .* Rounds\.")
SIZE = 1500
# The processor time for which Rounds.repeat goes on.
MILLIS = "-Dmillis=200"
# The log knows a method only from samples, which a short run on a busy machine may lack.
RUNS_FOR_A_SAMPLE = 10

Run = Callable[[list[str]], object]  # Runs a program with these further options, and checks its results.


def weft_pack(context: Context, *arguments, variables: Optional[dict[str, str]] = None) -> Result:
    result = context.run([context.build / "weft-pack", "-j", "1", *arguments], {"LD_DEBUG": "", **(variables or {})})
    result.require("Traceback" not in result.stderr, "weft-pack crashed")
    return result


def keep_own_methods(record: Path) -> None:
    """The class library's would take most of the compiler's time."""
    first, *lines, last = record.read_bytes().splitlines(keepends=True)
    methods = [b"".join(lines[at:at + LINES_OF_A_METHOD]) for at in range(0, len(lines), LINES_OF_A_METHOD)]
    own = [method for method in methods if not LIBRARY_METHOD.match(method.decode(errors="replace"))]
    record.write_bytes(b"".join([first, *own, last]))


def pack_of(context: Context, name: str, inputs: Sequence[Path], run: Run, size: int = SIZE) -> Path:
    """Its record lies beside it."""
    def make(folder: Path) -> None:
        run([f"-Xrecord:{folder}/record"])
        keep_own_methods(folder / "record")
        weft_pack(context, "--size", str(size), "-o", folder / "pack", folder / "record").require_success()

    return context.cached(f"pack-{name}", [context.build / "weft-pack", *inputs], make) / "pack"


class NotPacked(Failure):
    """The results were right, but the log does not show that they came from the pack."""


def run_packed(pack: Path, run: Run, packed: Sequence[str], threaded: Sequence[str] = ()) -> str:
    """Each pattern must match the start of a method that had time in that kind of code. Returns the log."""
    wanted = [*(f"% packed +{name}" for name in packed), *(f"% threaded +{name}" for name in threaded)]
    for _ in range(RUNS_FOR_A_SAMPLE):
        with tempfile.TemporaryDirectory(prefix="weft-log-") as folder:
            run([f"-Xpack:{pack}", f"-Xlog:pack:file={folder}/log:none"])
            log = Path(folder, "log").read_text(errors="replace")
        missing = [pattern for pattern in wanted if not re.search(pattern, log)]
        if not missing:
            return log
    raise NotPacked("\n".join([f"with {pack}, nothing in the log matches {missing}", *shorten(log.splitlines())]))


def classes(context: Context) -> Path:
    return context.compile("packs", [source for source in sorted(SOURCES.glob("*.java"))
                                     if context.release in programs.releases_of(source)])


def running(context: Context, *words, wrapper: Sequence[Path] = (), class_path: Optional[Path] = None) -> Run:
    """For a program in tests/packs, which must print what it does on HotSpot."""
    arguments = ["-cp", class_path or classes(context), *words]
    expected = context.run([context.java, "-Xint", *arguments]).require_success().stdout

    def run(options: list[str]) -> Result:
        result = context.run_vm([*wrapper, *context.vm, MILLIS, *options, *arguments]).require_success()
        result.require_text(result.stdout + result.stderr, expected)
        return result

    return run


def pack_of_program(context: Context, name: str) -> Path:
    return pack_of(context, name, list(SOURCES.glob("*.java")), lambda options: running(context, name)(options))
