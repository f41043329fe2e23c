"""From records to the file of a pack."""

import os
import shutil
import struct
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from definitions import Op, parse_file
from records import Failure, Method, Words, choose
from shapes import compile_cost, read_shape
from toolchain import CPU_LEVELS, Compiler, bundled
from translate import Function, declaration

UNIT_COST = 2500  # Small units keep the compiler's memory low, and all cores busy to the end.
# The units that have this share of the time get the compiler's best, up to this many.
HOTTEST_SHARE = 0.9
MAX_HOTTEST_UNITS = 12


def say(text: str, progress: bool = False) -> None:
    """On a terminal, each line of progress takes the place of the last."""
    on_terminal = sys.stderr.isatty()
    print("\r\033[K" * on_terminal + f"weft-pack: {text}", end="" if progress and on_terminal else "\n",
          file=sys.stderr, flush=True)


@contextmanager
def blaming(method: Method) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, StopIteration, struct.error) as error:
        raise Failure(f"{method.record} is damaged, at {method.name!r}") from error


def array(name: str, words: Words) -> str:
    return f"static const uint32_t {name}[] = {{{','.join(map(str, words or (0,)))}}};\n"


def table_text(methods: list[Method], numbers: dict[Words, int], entries: dict[int, Words], label: str) -> str:
    lines = ['#include "words.h"\n']
    for shape, number in numbers.items():
        lines += [declaration(f"f{number}") + ";\n", array(f"shape{number}", shape),
                  array(f"entries{number}", entries[number])]
    lines += [array(f"plan{index}", method.plan) for index, method in enumerate(methods)]
    lines.append("static const PackedMethod methods[] = {\n")
    for index, method in enumerate(methods):
        number = numbers[method.shape]
        lines.append(f"{{{method.key}U, {method.site}, {len(method.plan)}, {len(method.shape)}, "
                     f"{len(entries[number])}, plan{index}, shape{number}, entries{number}, "
                     f"(PackFunction *)f{number}}},\n")
    lines.append(f'}};\n#define METHOD_COUNT {len(methods)}\n#define LABEL_TEXT "{label}"\n')
    return "".join([*lines, bundled("support.inc")])


def group_into_units(methods: list[Method], costs: dict[Words, int]) -> list[list[Method]]:
    """One method for each shape. The hottest come first, so that they lie together."""
    distinct = {method.shape: method for method in sorted(methods, key=lambda method: method.nanos)}
    units: list[list[Method]] = []
    room = 0
    for method in sorted(distinct.values(), key=lambda method: -method.nanos / costs[method.shape]):
        if room <= 0:
            units.append([])
            room = UNIT_COST
        units[-1].append(method)
        room -= costs[method.shape]
    return units


def compile_pack(compiler: Compiler, methods: list[Method], costs: dict[Words, int], ops: list[Op], label: str,
                 jobs: int) -> Path:
    numbers: dict[Words, int] = {}
    entries: dict[int, Words] = {}
    (compiler.folder / "words.h").write_text(bundled("words.h"), "utf-8")
    units = group_into_units(methods, costs)
    nanos_to_optimize = HOTTEST_SHARE * sum(method.nanos for unit in units for method in unit)
    pool = ThreadPoolExecutor(jobs)
    try:
        compiling: list[Future[str]] = []
        for unit in units:
            texts = ['#include "words.h"\n']
            for method in unit:
                number = numbers[method.shape] = len(numbers)
                with blaming(method):
                    function = Function(read_shape(method.shape, ops), method.taken_percents)
                    texts.append(function.text(f"f{number}"))
                entries[number] = tuple(function.entries)
            is_hottest = nanos_to_optimize > 0 and len(compiling) < MAX_HOTTEST_UNITS
            nanos_to_optimize -= sum(method.nanos for method in unit)
            compiling.append(pool.submit(compiler.compile, f"unit{len(compiling)}", "".join(texts), is_hottest))
        compiling.append(pool.submit(compiler.compile, "table", table_text(methods, numbers, entries, label), False))
        objects = []
        for future in compiling:
            objects.append(future.result())
            say(f"compiled {len(objects)} of {len(compiling)} parts", progress=True)
    finally:
        pool.shutdown(cancel_futures=True)
    return compiler.link(objects)


def build_pack(output: Path, recorded: list[Method], budget: int, cpu: str, ref_bits: int, jobs: int) -> None:
    """The output is replaced whole, so a running VM keeps the pack that it has."""
    ops = list(parse_file(Path("all.def"), bundled("all.def")))
    costs = {}
    for method in recorded:
        with blaming(method):
            costs[method.shape] = compile_cost(method.shape, ops)
    methods = choose(recorded, costs, budget)
    share = sum(method.nanos for method in methods) / (sum(method.nanos for method in recorded) or 1)
    say(f"compiling {len(methods)} of {len(recorded)} hot methods, which had {share:.1%} of the time in them")
    partial = output.with_name(f"{output.name}.{os.getpid()}.partial")
    try:
        with tempfile.TemporaryDirectory(prefix="weft-pack-") as folder:
            compiler = Compiler(cpu, Path(folder))
            compiler.flags.append(f"-DGC_WIDE_REFS={int(ref_bits == 64)}")
            label = f"{bundled('build-id')} {CPU_LEVELS[cpu]['number']} {ref_bits}"
            shutil.copyfile(compile_pack(compiler, methods, costs, ops, label, jobs), partial)
        partial.replace(output)
    finally:
        partial.unlink(missing_ok=True)
    say(f"wrote {output}, {output.stat().st_size / (1 << 20):.1f} MB, for {ref_bits}-bit references")
