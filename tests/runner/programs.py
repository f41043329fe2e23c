"""The programs in tests/java, whose output and exit status must equal what HotSpot gave."""
import shlex
from functools import partial
from pathlib import Path
from typing import Iterator

from .core import ASM, TESTS, Context, Test

JAVA = TESTS / "java"
LIBRARY = sorted(JAVA.glob("lib/*.java"))
PROGRAMS = sorted(set(JAVA.glob("*/*.java")) - set(LIBRARY))


def classes_of(context: Context, program: Path) -> Path:
    topic = [other for other in PROGRAMS if other.parent == program.parent]

    def compile_topic(out: Path) -> None:
        pairs = [path for source in topic for path in (source, out / source.stem)]
        context.run([context.java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", TESTS / "runner/CompileEach.java",
                     JAVA, ASM, *pairs]).require_success()

    return context.cached(f"java-{program.parent.name}", topic + LIBRARY, compile_topic) / program.stem


def check(context: Context, program: Path, mode: list[str]) -> None:
    classes = classes_of(context, program)
    vm = [*map(str, context.vm), *mode]
    script = program.with_suffix(".sh")
    if script.exists():
        command = ["bash", "-c", f'vm() {{ {shlex.join(vm)} "$@"; echo "status $?"; }}; . "$0"', str(script)]
    else:
        first_line = program.read_text("utf-8").partition("\n")[0]
        flags = shlex.split(first_line.removeprefix("// flags:")) if first_line.startswith("// flags:") else []
        if program.with_suffix(".c").exists():
            flags.append(f"-Djava.library.path={context.build / 'tests/java'}")
        command = [*vm, *flags, "-cp", f"{classes}:{ASM}", "Main"]
    result = context.run_vm(command, {"CLASSES": str(classes), "ASM": str(ASM)})
    actual = f"{result.stdout}[exit {result.status}]\n"
    expected = program.with_suffix(".out")
    if context.record:
        expected.write_bytes(actual.encode())
    result.require(expected.exists(), f"{expected} is missing; write it with --record")
    result.require_text(actual, expected.read_bytes().decode())


def tests(context: Context) -> Iterator[Test]:
    for mode, options in context.modes.items():
        for program in PROGRAMS:
            if mode == "default" or program.parent.name in ("core", "unload"):
                yield Test(f"java/{program.parent.name}/{program.stem}:{mode}",
                           partial(check, context, program, options))
