"""Properties of the source tree and of the built engine."""
import re
import subprocess
from functools import partial
from typing import Iterator

from .core import ROOT, Context, Failure, Test

LAYERS = ["gc", "runtime", "loader", "vm"]
INDIRECT_JUMP = re.compile(r"\t(?:notrack )?(?:jmp +\*|br\tx)")
# The engine has some hundreds of handlers. A compiler that merges their jumps leaves about ten.
MIN_INDIRECT_JUMPS = 200


def includes_point_down() -> None:
    problems, count = [], 0
    for height, layer in enumerate(LAYERS):
        for path in sorted((ROOT / layer).rglob("*")):
            if path.suffix not in (".c", ".h", ".def", ".inc"):
                continue
            for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', path.read_text(), re.M):
                count += 1
                if name.partition("/")[0] in [*LAYERS[height + 1:], "tests", "bench"] or ".." in name:
                    problems.append(f"{path.relative_to(ROOT)} includes {name}")
    if problems or not count:
        raise Failure("\n".join(problems) or "found no includes")


def dispatch_is_threaded(context: Context) -> None:
    code = subprocess.run(["objdump", "--disassemble=engine_run", "--no-show-raw-insn", context.libjvm],
                          check=True, capture_output=True, text=True).stdout
    # A jump through a fixed address is a tail call to another library.
    jumps = sum(1 for line in code.splitlines() if INDIRECT_JUMP.search(line) and "(%rip)" not in line)
    if jumps < MIN_INDIRECT_JUMPS:
        raise Failure(f"engine_run has {jumps} indirect jumps, not the {MIN_INDIRECT_JUMPS} or more of threaded code")


def tests(context: Context) -> Iterator[Test]:
    if not context.on_hotspot:
        yield Test("structure/includes-point-down", includes_point_down)
    # A sanitized build is optimised too little to give each handler its own jump.
    if not context.on_hotspot and not context.sanitized:
        yield Test("structure/dispatch-is-threaded", partial(dispatch_is_threaded, context))
