"""Properties of the source tree."""
import re
from collections import Counter
from pathlib import Path
from typing import Iterator

from .core import ROOT, Context, Failure, Test

TOP_FOLDERS = ["gc", "runtime", "loader", "vm"]
SUFFIXES = (".c", ".h", ".def", ".inc")
MAX_MODULES = 26


def layers() -> list[str]:
    """The first column of the manual's table, from the top layer down."""
    section = (ROOT / "docs/architecture.md").read_text().partition("## Layers")[2].partition("\n## ")[0]
    return re.findall(rf"^\| `((?:{'|'.join(TOP_FOLDERS)})(?:/[\w/]+)?)` \|", section, re.M)


def sources() -> list[Path]:
    return [path.relative_to(ROOT) for top in TOP_FOLDERS for path in sorted((ROOT / top).rglob("*"))
            if path.suffix in SUFFIXES]


def require_none(problems: list[str]) -> None:
    if problems:
        raise Failure("\n".join(problems))


def table_lists_every_folder() -> None:
    listed, found = Counter(layers()), {str(path.parent) for path in sources()}
    require_none([*(f"{name} is not in the table" for name in sorted(found - set(listed))),
                  *(f"{name} holds no source" for name in sorted(set(listed) - found)),
                  *(f"{name} is listed twice" for name, count in listed.items() if count > 1)])


def includes_point_down() -> None:
    """A quoted include names a file from the root, or one that the build makes beside the includer."""
    depth = {name: index for index, name in enumerate(layers())}
    problems, count = [], 0
    for path in sources():
        own = str(path.parent)
        for quote, name in re.findall(r'^\s*#\s*include\s*(["<])(.+?)[">]', (ROOT / path).read_text(), re.M):
            if quote == '"' or name.partition("/")[0] in TOP_FOLDERS:
                count += 1
                folder = name.rpartition("/")[0] or own
                if depth.get(folder, -1) < depth.get(own, len(depth)):
                    problems.append(f"{path} includes {name}")
    require_none(problems if count else ["found no includes"])


def folders_are_small() -> None:
    modules = Counter(str(module.parent) for module in {path.with_suffix("") for path in sources()})
    require_none([f"{folder} has {count} modules" for folder, count in modules.items() if count > MAX_MODULES])


def opcodes_are_not_computed() -> None:
    """Arithmetic or a range test on an instruction's number would break when a definition is added."""
    computed = re.compile(r"\bOP_[a-z]\w* *(?:[-+%<>])|(?:[-+]|[<>]=?) *\(?OP_[a-z]")
    require_none([f"{path}: {line.strip()}" for path in sources()
                  for line in (ROOT / path).read_text().splitlines() if computed.search(line)])


def tests(context: Context) -> Iterator[Test]:
    if not context.on_hotspot:
        for check in [table_lists_every_folder, includes_point_down, folders_are_small, opcodes_are_not_computed]:
            yield Test("structure/" + check.__name__.replace("_", "-"), check)
