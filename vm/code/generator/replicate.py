"""Adds copies of the handlers to an engine's assembly text. vm/code/copies.h says why.

Usage: replicate.py NAME TOOLS.ini SUPERINSTRUCTIONS|- INPUT.s OUTPUT.s

The C compiler could make the copies, but would take an hour. Only a handler's common path is copied: its rare
paths, and whatever it shares with others, stay where they are.
"""

import re
import sys
from collections import Counter
from configparser import RawConfigParser, SectionProxy
from dataclasses import dataclass, field
from itertools import accumulate, zip_longest
from pathlib import Path

from superinstructions import read_rows

# GCC's labels, those that it adds to lengthen a branch, and Clang's.
LOCAL_LABEL = re.compile(r"\.L(?:|tb|cb|bcond|BB\d+_)\d+\b")
LABEL = re.compile(rf"({LOCAL_LABEL.pattern}|[A-Za-z_][\w.]*):")
ALIGNMENT = "\t.p2align 4"


@dataclass(eq=False)
class Block:
    """The instructions from one label to the next."""
    label: str
    position: int
    lines: list[str] = field(default_factory=list)
    moves_stack: bool = False
    falls_through: bool = True
    dispatches: bool = False


class Text:
    def __init__(self, lines: list[str], cpu: SectionProxy) -> None:
        dispatch, goes_no_further, self.short_branch = (re.compile("\t" + cpu[name]) for name in
                                                        ("dispatch", "goes_no_further", "short_branch"))
        self.jump = cpu["jump"]
        self.blocks = [Block("", 0)]
        for line in lines:
            if label := LABEL.fullmatch(line):
                self.blocks.append(Block(label[1], len(self.blocks)))
            elif line.startswith("\t.cfi_def_cfa"):
                self.blocks[-1].moves_stack = True
            elif re.match(r"\t[a-z]", line):
                self.blocks[-1].lines.append(line)
                self.blocks[-1].falls_through = not goes_no_further.match(line)
                self.blocks[-1].dispatches |= bool(dispatch.match(line))
        self.by_label = {block.label: block for block in self.blocks}

    def successors(self, block: Block) -> list[Block]:
        named = [self.by_label[label] for line in block.lines for label in LOCAL_LABEL.findall(line)]
        following = self.blocks[block.position + 1:block.position + 2] if block.falls_through else []
        return named + [each for each in following if LOCAL_LABEL.match(each.label)]

    def reached_from(self, entry: Block) -> set[Block]:
        reached, waiting = {entry}, [entry]
        while waiting:
            for block in self.successors(waiting.pop()):
                if block not in reached:
                    reached.add(block)
                    waiting.append(block)
        return reached

    def common_path(self, entry: Block, own: set[Block]) -> list[Block]:
        """Those of a handler's own blocks that lead to a dispatch of its own. Empty if it cannot be copied."""
        path = {block for block in own if block.dispatches}
        while more := {block for block in own - path if path.intersection(self.successors(block))}:
            path |= more
        if entry not in path or any(block.moves_stack for block in path):
            return []
        return sorted(path, key=lambda block: (block.position < entry.position, block.position))

    def common_paths(self, labels: list[str]) -> list[list[Block]]:
        entries = [self.by_label[label] for label in labels]
        reached = [self.reached_from(entry) for entry in entries]
        users = Counter(block for blocks in reached for block in blocks)
        return [self.common_path(entry, {block for block in blocks if users[block] == 1})
                for entry, blocks in zip(entries, reached)]

    def template(self, path: list[Block]) -> str:
        """The text of a copy, with `@@` where its number goes."""
        renamed = {block.label: f".Lcopy@@_{index}" for index, block in enumerate(path)}
        lines = [ALIGNMENT]
        relays: dict[str, str] = {}  # For each far target of a short branch, the label of a jump to it.

        def copied(line: str) -> str:
            start, _, target = line.replace("\t", " ").rpartition(" ")
            if self.short_branch.match(line) and target not in renamed:
                return f"{start} {relays.setdefault(target, f'.Lrelay@@_{len(relays)}')}"
            return LOCAL_LABEL.sub(lambda label: renamed.get(label[0], label[0]), line)

        for block, next_copied in zip(path, [*path[1:], None]):
            lines.append(renamed[block.label] + ":")
            lines += map(copied, block.lines)
            following = self.blocks[block.position + 1] if block.falls_through else next_copied
            if following and following is not next_copied:
                lines.append(f"\t{self.jump} {renamed.get(following.label, following.label)}")
        return "\n".join([*lines, *(f"{relay}:\n\t{self.jump} {target}" for target, relay in relays.items())])


def entry_labels(lines: list[str]) -> list[str]:
    """A handler is a function, or a label that the engine's table of offsets names."""
    functions = [line[:-1] for line in lines if re.fullmatch(r"handler_\d+:", line)]
    if functions:
        return [f"handler_{number}" for number in range(len(functions))]
    start = next(index for index, line in enumerate(lines) if re.fullmatch(r"offsets\.\d+:", line))
    pairs = []
    for line in lines[start + 2:]:
        if not (pair := re.fullmatch(r"\t\.\w+\t(\.L\d+)-\(?(\.L\d+)\)?", line)):
            break
        pairs.append(pair)
    return [pairs[0][2], *(pair[1] for pair in pairs)]


def main() -> None:
    name, tools, listing, source, output = sys.argv[1:]
    cpu = RawConfigParser()
    cpu.read(tools, "utf-8")
    lines = Path(source).read_text("utf-8").splitlines()
    text = Text(lines, cpu["assembly"])
    entries = entry_labels(lines)
    paths = text.common_paths(entries)
    wanted = [copies for copies, _ in read_rows(listing)]
    counts = [copies if path else 0 for copies, path in zip_longest(wanted, paths, fillvalue=0)]
    templates = [text.template(path) for path in paths]
    order = sorted((index / count, handler, index) for handler, count in enumerate(counts) for index in range(count))
    copies = [templates[handler].replace("@@", f"{handler}_{index}") for _, handler, index in order]
    table = ["\t.section .rodata", "\t.p2align 2", f"\t.globl copies_{name}", f"\t.hidden copies_{name}",
             f"copies_{name}:", *(f"\t.long {start}" for start in accumulate(counts, initial=0)),
             *(f"\t.long .Lcopy{handler}_{index}_0-{entries[0]}"
               for handler, count in enumerate(counts) for index in range(count))]
    if entries[0].startswith(".L"):
        end = lines.index("\t.cfi_endproc", lines.index(entries[0] + ":"))
        lines[end:end] = copies
    else:
        lines += ["\t.text", "\t.type handler_copies, %function", "handler_copies:", "\t.cfi_startproc", *copies,
                  "\t.cfi_endproc", "\t.size handler_copies, .-handler_copies"]
    Path(output).write_text("\n".join([*lines, *table, ""]), "utf-8")


if __name__ == "__main__":
    main()
