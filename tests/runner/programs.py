"""The programs in tests/java, whose output and exit status must equal what HotSpot gave."""
import re
import shlex
from functools import partial
from pathlib import Path
from typing import Iterator, Sequence

from .core import ASM, TESTS, Context, Result, Test, changed_lines
from .jdks import supported_releases

JAVA = TESTS / "java"
LIBRARY = sorted(JAVA.glob("lib/*.java"))
PROGRAMS = sorted(set(JAVA.glob("*/*.java")) - set(LIBRARY))
PRINTING_THE_WIDTH = ["flag-table"]  # Of references, so `--wide` leaves them out.


def setting(program: Path, name: str) -> str:
    """From a line `// name: value` among the first two."""
    found = re.match(rf"(?://.*\n)?// {name}:(.*)", program.read_text("utf-8"))
    return found[1].strip() if found else ""


def releases_of(program: Path) -> list[int]:
    """`// releases: 21-` names 21 and later, `17-21` those two, and `17` one."""
    first, dash, last = (setting(program, "releases") or "0-").partition("-")
    return [release for release in supported_releases()
            if int(first) <= release <= int(last or (release if dash else first))]


def classes_of(context: Context, program: Path) -> Path:
    topic = [other for other in PROGRAMS if other.parent == program.parent and context.release in releases_of(other)]

    def compile_topic(out: Path) -> None:
        pairs = [path for source in topic for path in (source, out / source.stem)]
        context.run([context.java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", TESTS / "runner/CompileEach.java",
                     JAVA, ASM, *pairs]).require_success()

    return context.cached(f"java-{program.parent.name}", topic + LIBRARY, compile_topic) / program.stem


def check(context: Context, program: Path, mode: list[str], wrapper: Sequence[Path] = ()) -> None:
    if flaw := setting(program, "emulator"):
        context.skip_if_emulated(flaw)
    classes = classes_of(context, program)
    vm = [*map(str, [*wrapper, *context.vm]), *mode]
    libraries = context.build / "tests/java"
    script = program.with_suffix(".sh")
    if script.exists():
        command = ["bash", "-c", f'vm() {{ {shlex.join(vm)} "$@"; echo "status $?"; }}; . "$0"', str(script)]
    else:
        flags = shlex.split(setting(program, "flags"))
        if program.with_suffix(".c").exists():
            flags.append(f"-Djava.library.path={libraries}")
        command = [*vm, *flags, "-cp", f"{classes}:{ASM}", "Main"]
    result = context.run_vm(command, {"CLASSES": str(classes), "ASM": str(ASM), "LIBRARIES": str(libraries),
                                      "ASAN_OPTIONS": setting(program, "asan")})
    compare(context, program, result)


def compare(context: Context, program: Path, result: Result) -> None:
    """NAME.out is for the program's oldest release. NAME.21.diff has the lines that differ from 21 on."""
    actual = f"{result.stdout}[exit {result.status}]\n"
    expected = program.with_suffix(".out")
    later = [release for release in releases_of(program)[1:] if release <= context.release]
    if context.record and not later:
        expected.write_bytes(actual.encode())
    result.require(expected.exists(), f"{expected} is missing; write it with --record")
    files = [program.with_suffix(f".{release}.diff") for release in later]
    changes = "".join(f"{line}\n" for line in changed_lines(expected.read_bytes().decode(), actual))
    if context.record and later:
        files[-1].unlink(missing_ok=True)
        if changes != newest_text(files):
            files[-1].write_bytes(changes.encode())
    if newest_text(files):
        result.require_text(changes, newest_text(files))
    else:
        result.require_text(actual, expected.read_bytes().decode())


def newest_text(files: list[Path]) -> str:
    return next((file.read_bytes().decode() for file in reversed(files) if file.exists()), "")


def runs_in(context: Context, program: Path, mode: str) -> bool:
    releases = releases_of(program)
    if context.release not in releases or ("-Xgc:wide" in context.vm and program.stem in PRINTING_THE_WIDTH):
        return False
    if releases[0] != supported_releases()[0]:
        return mode in ("default", "stress") or (mode == "hot" and context.release == releases[-1])
    if program.stem.startswith("redefine") and context.primary and mode in ("stress", "hot"):
        return True
    return mode == "default" or (context.primary and program.parent.name in ("core", "unload"))


def tests(context: Context) -> Iterator[Test]:
    for mode, options in context.modes.items():
        for program in PROGRAMS:
            if runs_in(context, program, mode):
                yield Test(f"java/{program.parent.name}/{program.stem}:{mode}",
                           partial(check, context, program, options))
