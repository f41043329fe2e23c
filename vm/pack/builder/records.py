"""Reads the records that -Xrecord writes, and chooses the methods that are worth compiling."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

# What a call of a method that is not in the pack costs a caller that is.
NANOS_FOR_A_CALL = 40
# Code that was replaced is kept only with this share of its entrance's time. The last is taken to have as much.
LEAST_SHARE = 0.15

Words = tuple[int, ...]


class Failure(Exception):
    """Says why no pack can be made."""


@dataclass(frozen=True)
class Method:
    """One piece of optimised code."""
    key: int
    site: int
    replaced: bool
    nanos: int  # What it would cost to leave it out.
    name: str
    plan: Words
    shape: Words
    taken_percents: Words
    record: Path
    successors: int = 0  # How many later versions of it are kept.


def parse_words(line: str, label: str) -> Words:
    first, *rest = line.split(" ")
    words = tuple(int(word, 16) for word in rest)
    if first != label or not all(0 <= word < 1 << 32 for word in words):
        raise ValueError(f"expected the words of a {label}")
    return words


def parse_methods(lines: list[str], path: Path) -> Iterator[Method]:
    for start in range(0, len(lines), 4):
        head, plan, shape, taken = lines[start:start + 4]
        label, *numbers, name = head.split(" ", 6)
        key, site, replaced, nanos, calls = (int(number, 16) for number in numbers)
        if label != "method" or not 0 <= key < 1 << 64 or not 0 <= site < 1 << 32:
            raise ValueError("expected a method")
        yield Method(key, site, bool(replaced), nanos + calls * NANOS_FOR_A_CALL, name, parse_words(plan, "plan"),
                     parse_words(shape, "shape"), parse_words(taken, "taken"), path)


def read_record(path: Path, build_id: str) -> tuple[int, list[Method]] | None:
    """The bits of a reference in the recorded run, and its methods. None if another build wrote it."""
    try:
        with path.open(encoding="utf-8", errors="replace") as file:
            label, _, written_by = file.readline(200).strip().partition(" ")
            if label != "weft-record":
                raise Failure(f"{path} is not a record")
            lines = file.read().removesuffix("\n").split("\n")
    except OSError as error:
        raise Failure(f"cannot read {path}: {error.strerror}") from error
    if lines.pop() != "end":
        raise Failure(f"{path} is truncated")
    written_by, _, ref_bits = written_by.partition(" ")
    if written_by != build_id:
        return None
    if ref_bits not in ("32", "64"):
        raise Failure(f"{path} is damaged: it gives no width of references")
    try:
        return int(ref_bits), list(parse_methods(lines, path))
    except ValueError as error:
        raise Failure(f"{path} is damaged: {error}") from error


def settle(methods: list[Method]) -> Iterator[Method]:
    """Leaves out the versions of each entrance's code that were soon replaced. The next one serves in their time."""
    versions = defaultdict(list)
    for method in methods:
        versions[method.key, method.site].append(method)
    for listed in versions.values():
        least, inherited = int(LEAST_SHARE * sum(method.nanos for method in listed)), 0
        kept = []
        for method in listed:
            inherited += method.nanos
            if method is listed[-1] or not method.replaced or method.nanos > least:
                kept.append(replace(method, nanos=max(inherited, least)))
                inherited = 0
        yield from (replace(method, successors=len(kept) - 1 - index) for index, method in enumerate(kept))


def merge(records: Iterable[list[Method]]) -> list[Method]:
    """One method for each shape of each entrance."""
    merged: dict[tuple[int, int, Words], Method] = {}
    for method in (method for record in records for method in settle(record)):
        identity = method.key, method.site, method.shape
        same = merged.get(identity)
        merged[identity] = replace(same, nanos=same.nanos + method.nanos) if same else method
    return list(merged.values())


def choose(methods: list[Method], costs: dict[Words, int], budget: int) -> list[Method]:
    """Those that give the most for what they cost to compile, in the order of the pack's table."""
    worth: defaultdict[Words, int] = defaultdict(int)
    for method in methods:
        worth[method.shape] += method.nanos
    shapes = set()
    for shape in sorted(worth, key=lambda shape: -worth[shape] / costs[shape]):
        if worth[shape] and costs[shape] <= budget:
            budget -= costs[shape]
            shapes.add(shape)
    chosen = [method for method in methods if method.shape in shapes]
    return sorted(chosen, key=lambda method: (method.key, method.site, -method.successors))
