"""Reads single handlers and functions, for what no run on an emulator can show: speed, and the order of memory."""
import importlib
import re
import subprocess
import sys
from configparser import RawConfigParser
from functools import cache, partial
from typing import Iterator

from .core import ROOT, Context, Skipped, Test
from .structure import require_none

sys.path.append(str(ROOT / "vm/code/generator"))
replicate, superinstructions = map(importlib.import_module, ["replicate", "superinstructions"])

COMMONEST = 100
# The stack, a thread-local variable or a call: each is how state would be kept anywhere but in its register.
LEAVES_REGISTERS = {"aarch64": re.compile(r"\bsp\b|\bx29\b|tpidr|\tblr?\t"),
                    "x86_64": re.compile(r"%rsp|%fs:|\t(push|pop|call)")}
ORDERING = re.compile(r"\t(ld[a]?xr[bh]?|ldap?r[bh]?|st[l]?xr[bh]?|stlr[bh]?|isb|dmb\s+\w+)\b"
                      r"|<(cpu_publish_to_all)>|<__aarch64_(\w+)>")


class Handlers:
    """Those of one engine, from the compiler's assembly text: the instructions on the way to each one's dispatch."""

    def __init__(self, context: Context, engine: str) -> None:
        cpu = RawConfigParser()
        cpu.read(ROOT / "cpu" / context.cpu / "tools.ini")
        lines = (context.build / f"vm/run/libassembly_{engine}.a.p/dispatch_{engine}.c.o").read_text().splitlines()
        paths = replicate.Text(lines, cpu["assembly"]).common_paths(replicate.entry_labels(lines))
        self.code = [[line for block in path for line in block.lines] for path in paths]
        self.dispatches = [sum(block.dispatches for block in path) for path in paths]
        table = (context.build / "vm/code/op_info.inc").read_text()
        self.numbers = {name: int(number) for name, number in re.findall(r'name = "(\w+)".*?handler = (\d+)', table)}


handlers_of = cache(Handlers)


def commonest_handlers(context: Context, engine: str) -> None:
    """A conditional branch has a second way out, with a jump of its own."""
    handlers, problems = handlers_of(context, engine), []
    rows = superinstructions.read_rows(str(ROOT / "vm/code/superinstructions.txt"))[:COMMONEST]
    for rank, (_, forms) in enumerate(rows):
        names = [form.name for form in forms]
        # A build with no superinstructions has only their parts.
        for number, parts in [(rank, names)] if context.has_fused else [(handlers.numbers[n], [n]) for n in names]:
            ways_out = 1 + sum(name.startswith("if_") for name in parts)
            if handlers.dispatches[number] != ways_out:
                problems.append(f"{parts} has {handlers.dispatches[number]} indirect jumps for {ways_out} ways out")
            problems += [f"{parts} has{line}" for line in handlers.code[number]
                         if LEAVES_REGISTERS[context.cpu].search(line)]
    require_none(problems)


def orderings_in(code: str) -> list[str]:
    return [" ".join("".join(groups).split()) for groups in ORDERING.findall(code)]


def documented_orderings() -> Iterator[tuple[str, list[str]]]:
    """From the rows of the manual that name a handler or a function, and then its instructions."""
    for line in (ROOT / "docs/memory-model.md").read_text().splitlines():
        if row := re.match(r"\|[^|]+\| (`[\w()`, ]+`) \| (none|`[\w`, ]+`) \|", line):
            for name in re.findall(r"`(.+?)`", row[1]):
                yield name, re.findall(r"`(.+?)`", row[2])


def handlers_keep_order(context: Context, engine: str) -> None:
    handlers = handlers_of(context, engine)
    rows = [(name, wanted) for name, wanted in documented_orderings() if not name.endswith("()")]
    problems = [] if rows else ["the manual lists no handler"]
    for name, wanted in rows:
        code = handlers.code[handlers.numbers[name]]
        found = orderings_in("\n".join(code))
        if found not in (wanted, 2 * wanted) or not code:  # The compiler may copy them to both sides of a test.
            problems.append(f"{name} has {found} in {len(code)} instructions, and the manual says {wanted}")
    require_none(problems)


def functions_keep_order(context: Context) -> None:
    """A function may have more than the manual says, since others are inlined into it."""
    rows = [(name[:-2], wanted) for name, wanted in documented_orderings() if name.endswith("()")]
    problems = [] if rows else ["the manual lists no function"]
    listing = subprocess.run([context.objdump, "-d", "--no-show-raw-insn", context.libjvm], check=True,
                             capture_output=True, text=True).stdout
    functions = dict(re.findall(r"^[0-9a-f]+ <(\w+)>:\n((?:.+\n)+)", listing, re.M))
    for name, wanted in rows:
        found = orderings_in(functions.get(name, ""))
        rest = iter(found)
        if not all(instruction in rest for instruction in wanted):
            problems.append(f"{name} has {found}, and the manual says {wanted}")
    require_none(problems)


def no_mfence(context: Context) -> None:
    """A locked instruction orders as much in a fraction of the time."""
    code = subprocess.run([context.objdump, "-d", "--no-show-raw-insn", context.build / "libjvm.so"],
                          capture_output=True, text=True, check=True).stdout
    require_none([line for line in code.splitlines() if "\tmfence" in line])


def if_optimized(context: Context, test: Test) -> None:
    if context.has_assertions:
        raise Skipped("assertions add calls and loads of their own")
    test.run()


def tests(context: Context) -> Iterator[Test]:
    if context.on_hotspot:
        return
    engines = [engine for engine in context.engines if engine in ("direct", "tail")]
    # On x86-64, GCC has too few registers for the `tail` engine's longest calls.
    if context.cpu == "x86_64" and context.compiler == "gcc":
        engines = [engine for engine in engines if engine == "direct"]
    found = [Test(f"registers:{engine}", partial(commonest_handlers, context, engine)) for engine in engines]
    if context.cpu == "x86_64":
        found.append(Test("no-mfence", partial(no_mfence, context)))
    if context.cpu == "aarch64":
        found += [Test(f"order:{engine}", partial(handlers_keep_order, context, engine)) for engine in engines]
        found.append(Test("order-in-functions", partial(functions_keep_order, context)))
    for test in found:
        yield Test("assembly/" + test.name, partial(if_optimized, context, test))
