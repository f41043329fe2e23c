"""Properties of the source tree."""
import re
from typing import Iterator

from .core import ROOT, Context, Failure, Test

LAYERS = ["gc", "runtime", "loader", "vm"]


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


def tests(context: Context) -> Iterator[Test]:
    if not context.on_hotspot:
        yield Test("structure/includes-point-down", includes_point_down)
