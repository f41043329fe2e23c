"""Heaps over 12 GB: the hand-over to libjvm-wide.so, and packs for it. `--wide` runs other suites on that VM."""
import shutil
from functools import partial
from pathlib import Path
from typing import Iterator

from .core import Command, Context, Skipped, Test
from .home import create, in_new_folder
from .packing import SOURCES, pack_of, pack_of_program, run_packed, running, weft_pack
from .process import classes, require_refusal
from .tools import require_lines

WIDE = "-Xgc:wide"


def require_width(context: Context, vm: Command, gigabytes: int, scale: int, home: Path) -> None:
    result = context.run_vm([*vm, "-cp", classes(context), "Width"]).require_success()
    result.require_text(result.stdout + result.stderr,
                        f"4999950000 scale={scale} compressed={str(scale == 4).lower()} max={gigabytes}g home={home}\n")


def sizes(context: Context) -> None:
    has_39_bits = context.emulated or id(context) < 1 << 39
    largest = (["-Xmx128g"], 128, 8) if has_39_bits else (["-Xmx1t"], 1024, 8)
    for options, gigabytes, scale in [(["-Xmx12g"], 12, 4), (["-Xmx13g"], 13, 8), largest,
                                      (["-XX:MaxRAM=100g", "-XX:MaxRAMPercentage=80"], 80, 8)]:
        require_width(context, [context.build / "weft", *options], gigabytes, scale, context.jdk.resolve())


def options_act_once(context: Context, folder: Path) -> None:
    result = context.run_vm([*context.vm, f"-Xlog:gc:file={folder}/log", "-XX:+PrintCompilation", "-version"],
                            {"JAVA_TOOL_OPTIONS": "-Xmx20g"}).require_success()
    result.require(result.stderr.count("Picked up") == result.stderr.count("Ignoring") == 1, "a message is repeated")
    result.require(len(list(folder.iterdir())) == 1, "the log was rotated")
    require_refusal(context.run([*context.vm, "-Xmx20g", "-Xmisspelt", "-version"]), "-Xmisspelt")


def in_a_home(context: Context, folder: Path) -> None:
    create(context, folder / "home", context.jdk).require_success()
    require_width(context, [folder / "home/bin/java", "-Xmx31g"], 31, 8, folder / "home")


def embedded(context: Context) -> None:
    variables = {"ASAN_OPTIONS": "detect_leaks=0", "JAVA_TOOL_OPTIONS": "-Xmx31g"}
    class_path = f"-Djava.class.path={classes(context)}"
    result = context.run_vm([context.build / "tests/process/embed", context.libjvm, "-Dgreeting=Hello", class_path],
                            variables).require_success()
    result.require_text(result.stdout,
                        "Hello, host, on main\nHello, guest, on visitor\nworker ended\nhook ran\ndestroyed\n")
    result = context.run_vm([context.build / "tests/process/hooks", context.libjvm, "exit", class_path], variables)
    result.require(result.status == 7 and result.stdout.endswith("exit hook: 7\n"), "no exit hook")


def missing_library(context: Context, folder: Path) -> None:
    for name in ("weft", "libjvm.so"):
        shutil.copy(context.build / name, folder)
    require_refusal(context.run([folder / "weft", "-Xmx13g", "-version"]), "12 GB", f"{folder}/libjvm-wide.so")


def packs(context: Context, folder: Path) -> None:
    run = running(context, "Collecting")
    wide = pack_of(context, "Collecting-wide", list(SOURCES.glob("*.java")), lambda more: run([WIDE, *more]))
    run_packed(wide, lambda more: run([WIDE, "-Xgc:stress", *more]), [r"Collecting\."])
    narrow = pack_of_program(context, "Collecting")
    for pack, options, bits in [(wide, [], 64), (narrow, [WIDE], 32)]:
        result = context.run_vm([context.build / "weft", *options, f"-Xpack:{pack}", "-version"]).require_success()
        require_lines(result, f"^Warning: .*it is for {bits}-bit references")
    result = weft_pack(context, "-o", folder / "pack", wide.with_name("record"), narrow.with_name("record"))
    result.require(result.status == 1 and "one width" in result.stderr, "records of both widths were merged")


def if_built(context: Context, test: Test) -> None:
    if not context.has_wide:
        raise Skipped("the build has -Dwide=false")
    test.run()


def tests(context: Context) -> Iterator[Test]:
    if context.on_hotspot:
        return
    plain = [Test(check.__name__, partial(check, context)) for check in (sizes, embedded)]
    with_folder = [Test(check.__name__, partial(in_new_folder, context, check))
                   for check in (options_act_once, in_a_home, missing_library, packs)]
    for test in plain + with_folder:
        yield Test("wide/" + test.name.replace("_", "-"), partial(if_built, context, test))
