"""Programs give the same results from packs. pack_files.py has the tests of the files and of weft-pack."""
import re
import struct
import sys
from functools import partial
from pathlib import Path
from typing import Iterator, Sequence

from . import programs, random_source
from .core import MODES, Context, Skipped, Test
from .home import in_new_folder
from .packing import SOURCES, NotPacked, pack_of, pack_of_program, run_packed, running, weft_pack
from .process import refusing_executable_memory
from .tools import require

# Those that spend long enough in their own methods for the log to show it.
HOT_PROGRAMS = ["late-override", "loop-guards", "overflow-through-exits", "speculation", "stack-overflow",
                "stack-traces", "truncated-mapping"]
CORE_MODES = ["default", "hot", "stress"]
DEFAULT_SEEDS = range(1, 5)
SEEDS_IN_A_PACK = 4
SIZE_FOR_A_SEED = 2500
# The programs in tests/packs, and the methods of each that must run from the pack.
HOT_METHODS = {
    "Collecting": ["grow", "weigh", "shuffle"],
    "Computing": ["many", "floating", "switching"],
    "Mapping": ["load", "store", "copy"],
    "Overflowing": ["narrow", "wide"],
    "Throwing": ["down"],
    "Yielding": ["dive"],
}


def recording_mode(mode: str) -> str:
    return "hot" if mode == "hot" else "default"


def core_program(context: Context, program: Path, mode: str) -> None:
    def run(mode: str, options: list[str]) -> None:
        programs.check(context, program, [*MODES[mode], *options])

    recorded = recording_mode(mode)
    pack = pack_of(context, f"core-{program.stem}-{recorded}", [program, *programs.LIBRARY], partial(run, recorded))
    try:
        run_packed(pack, partial(run, mode), [r"(?!lib\.)\S"])
    except NotPacked as problem:
        if program.stem in HOT_PROGRAMS:
            raise
        raise Skipped("its results are right, but it spent no time in the pack") from problem


def random_programs(context: Context, seeds: range, mode: str) -> None:
    def run(mode: str, options: list[str]) -> None:
        awaiting = [] if mode == "hot" else [random_source.AWAIT_OPTIMIZER]
        random_source.check(context, seeds, [*MODES[mode], *awaiting, *options], f"packs/random-source/%s:{mode}")

    recorded = recording_mode(mode)
    pack = pack_of(context, f"random-{seeds[0]}-{seeds[-1]}-{recorded}", random_source.SOURCES, partial(run, recorded),
                   SIZE_FOR_A_SEED * len(seeds))
    run_packed(pack, partial(run, mode), [r"seed\d+\."])


def program(context: Context, name: str, options: Sequence[str] = (), wrapper: Sequence[Path] = ()) -> None:
    run = running(context, name, wrapper=wrapper)
    run_packed(pack_of_program(context, name), lambda more: run([*options, *more]),
               [rf"{name}\.{method}\(" for method in HOT_METHODS[name]])


def no_executable_memory(context: Context) -> None:
    program(context, "Computing", wrapper=refusing_executable_memory(context))


def changed_class(context: Context, folder: Path) -> None:
    text = (SOURCES / "Changing.java").read_text()
    for old, new in [("1001", "1003"), ("7 - i", "7 ^ i"), ("/* more fields */", "int v = 8, w = 9;")]:
        text = text.replace(old, new)
    (folder / "Changing.java").write_text(text)
    changed = context.compile("packs-changed", [folder / "Changing.java", SOURCES / "Rounds.java"])
    pack = pack_of_program(context, "Changing")
    steady, *others = (rf"Changing\.{name}\(" for name in ("steady", "edited", "inlining", "reading"))
    run_packed(pack, running(context, "Changing"), [steady, *others])
    log = run_packed(pack, running(context, "Changing", class_path=changed), [steady], others)
    require(not any(re.search(f"packed +{name}", log) for name in others), f"changed code ran from the pack:\n{log}")


def dropped_assumption(context: Context) -> None:
    run_packed(pack_of_program(context, "Overriding"), running(context, "Overriding", "late"),
               [r"Overriding\.waitAtLight", r"Overriding\.descend"], [r"Overriding\.descend"])


def paths_not_taken(context: Context) -> None:
    pack = pack_of_program(context, "Dormant")
    methods = [rf"Burrow\$Work\.{name}" for name in ("creating", "prying", "loading")]
    run_packed(pack, running(context, "Dormant"), methods)
    for mode in "default", "hot":
        running(context, "Dormant", "asleep")([*MODES[mode], f"-Xpack:{pack}"])


def redefined_class(context: Context) -> None:
    options = ["-Djdk.attach.allowAttachSelf=true", *["-XX:+EnableDynamicAgentLoading"] * (context.release >= 21)]
    for moment in "waiting", "deep":
        run_packed(pack_of_program(context, "Redefining"), running(context, *options, "Redefining", moment),
                   [r"Redefining\.awaitChange", r"Redefining\.descend"])


def loaders(context: Context) -> None:
    """Both visits have two copies."""
    run_packed(pack_of_program(context, "Loading"), running(context, "Loading"),
               [r"Guest\.work(?:(?s:.*?)% packed +Guest\.work){3}"])


def awkward_names(context: Context) -> None:
    pack = pack_of_program(context, "Naming")
    log = run_packed(pack, running(context, "Naming"), [r"Naming\"'\\.*\.(work\"'\\.*|call)\(\)"])
    require(all(re.match(r" ?\d+\.\d+% |Engine time", line) for line in log.splitlines()), f"a line is split:\n{log}")
    require(b"#error" not in pack.read_bytes(), "the name is in the pack")


def profile(context: Context, folder: Path) -> None:
    program(context, "Throwing", [f"-Xprof:{folder}/stacks"])
    stacks = (folder / "stacks").read_text()
    require(re.search(r"Throwing\.main;.*Throwing\.round(;Throwing\.down){5}", stacks), f"no whole chain in:\n{stacks}")


def secrets(context: Context, folder: Path) -> None:
    """Nothing is filtered out of this record."""
    pin, key, word = 0x5ec2e7a1, 0x7b1d93c5_6e4f28d7, "swordfish-tango"
    arguments = [f"-Dpin={pin}", f"-Dkey={key}", f"-Dword={word}", "Secrets"]
    running(context, *arguments)([f"-Xrecord:{folder}/record"])
    weft_pack(context, "--size", "500", "-o", folder / "pack", folder / "record").require_success()
    record, pack = (folder / "record").read_bytes(), (folder / "pack").read_bytes()
    word_hash = sum(ord(letter) * 31 ** power for power, letter in enumerate(reversed(word)))
    for number in (number % (1 << 32) for number in (pin, pin + 1, key, key >> 32, ~key, ~key >> 32, word_hash)):
        require(b"%x" % number not in record and struct.pack("<I", number) not in pack, f"{number:#x} has leaked")
    require(word.encode() not in record + pack, "the string has leaked")
    for values in (arguments, ["-Dpin=1234567891", "-Dkey=-987654321987654321", "-Dword=another-one", "Secrets"]):
        run_packed(folder / "pack", running(context, *values), [r"Secrets\.mix"])
    # Values such as these may give code of another shape.
    running(context, "-Dpin=1", "-Dkey=0", "-Dword=ābcdefgh", "Secrets")([f"-Xpack:{folder}/pack"])


def every_instruction(context: Context, folder: Path) -> None:
    count = context.run([sys.executable, SOURCES / "every_instruction.py", context.build / "weft-pack",
                         folder / "record"]).require_success().stdout.strip()
    result = weft_pack(context, "-o", folder / "pack", folder / "record").require_success()
    result.require(int(count) > 400 and f"compiling {count} of {count} " in result.stderr, f"expected all {count}")
    running(context, "Computing")(["-Dmillis=0", f"-Xpack:{folder}/pack"])


def tests(context: Context) -> Iterator[Test]:
    if context.on_hotspot:
        return
    if context.release in programs.releases_of(SOURCES / "Yielding.java"):
        yield Test("packs/yielding", partial(program, context, "Yielding"))
        yield Test("packs/yielding:stress", partial(program, context, "Yielding", MODES["stress"]))
    yield Test("packs/mapping", partial(program, context, "Mapping"))
    if not context.primary:
        return
    for name in ("Collecting", "Computing", "Overflowing", "Throwing"):
        yield Test(f"packs/{name.lower()}", partial(program, context, name))
    yield Test("packs/collecting:small-heap", partial(program, context, "Collecting", ["-Xmx8m", "-Xgc:verify"]))
    yield Test("packs/overflowing:small-stack", partial(program, context, "Overflowing", ["-Xss200k"]))
    yield Test("packs/overflowing:large-stack", partial(program, context, "Overflowing", ["-Xss16m"]))
    for name in ("Collecting", "Throwing"):
        for mode in ["stress", *context.engines[1:]]:
            yield Test(f"packs/{name.lower()}:{mode}", partial(program, context, name, context.modes[mode]))
    for check in (no_executable_memory, dropped_assumption, paths_not_taken, redefined_class, loaders, awkward_names):
        yield Test(f"packs/{check.__name__.replace('_', '-')}", partial(check, context))
    for in_folder in (changed_class, profile, secrets, every_instruction):
        yield Test(f"packs/{in_folder.__name__.replace('_', '-')}", partial(in_new_folder, context, in_folder))
    for mode in CORE_MODES:
        for source in programs.PROGRAMS:
            if (source.parent.name == "core" and programs.runs_in(context, source, mode)
                    and (context.all_packs or source.stem in HOT_PROGRAMS)):
                yield Test(f"packs/core/{source.stem}:{mode}", partial(core_program, context, source, mode))
        for seeds in context.seed_batches(DEFAULT_SEEDS, SEEDS_IN_A_PACK):
            yield Test(f"packs/random-source/{seeds[0]}-{seeds[-1]}:{mode}",
                       partial(random_programs, context, seeds, mode))
