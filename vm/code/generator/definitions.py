"""Reads the instruction definitions in vm/code/ops. docs/instructions.md describes the language."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

CELL_BYTES = 4
MAX_FIXED_ARGUMENTS = 6  # As in vm/code/op.h.
SLOT_TYPES = {"i32": "int32_t", "i64": "int64_t", "f32": "float", "f64": "double", "ref": "Ref", "any": "Value"}
IMMEDIATE_TYPES = {"u16": ("uint16_t", 2), "u32": ("uint32_t", 4), "s32": ("int32_t", 4), "s64": ("int64_t", 8)}

PROPERTIES = ("FAMILY", "WIDTH", "TEST", "MEMORY")  # Any other WORD(name) among the effects names an instruction.

Line = tuple[int, str]


@dataclass(frozen=True)
class Operand:
    role: str  # out, in, constant (an input held in the code), immediate, label, table or frame
    type: str
    name: str
    size: int
    constant_size: int = 0  # Of an input that may be held in the code instead.
    offset: int = 0


@dataclass
class Op:
    name: str
    operands: list[Operand]
    flags: set[str]
    properties: dict[str, str]
    relations: dict[str, str]
    body: str
    origin: tuple[str, int]
    arguments: int | None = None  # Of a variadic form: how many, or -1 for any number, in a table.
    base: str = ""  # Of a variadic form: the name of the one with no arguments.
    size: int = field(init=False, default=0)

    def having(self, *roles: str) -> list[Operand]:
        return [operand for operand in self.operands if operand.role in roles]

    def accumulator_inputs(self) -> range:
        """The inputs that get a handler of their own which reads them from an accumulator."""
        if self.flags & {"OUTLINE", "SELDOM", "EMPTY", "CALLS_C"}:
            return range(0)
        count = len(self.having("in"))
        return range(min(count, 2) if self.arguments is not None else count)

    def falls_through(self) -> bool:
        return not self.flags & {"ENDS", "CALL"}


class Form(NamedTuple):
    """An instruction, and the shortcuts that a handler takes with it. vm/code/sequence.h describes them."""
    name: str
    accumulator_input: int | None = None
    held: bool = False
    lean: bool = False

    @staticmethod
    def parse(word: str) -> "Form":
        name, index, held, lean = re.findall(r"(\w*)(?:@(\d))?(\^?)(!?)", word)[0]
        return Form(name, int(index) if index else None, bool(held), bool(lean))

    def shortcuts(self) -> int:
        """As the low bits of a Form in C."""
        return (0 if self.accumulator_input is None else self.accumulator_input + 1) | self.held << 3 | self.lean << 4

    def suits(self, op: Op) -> bool:
        return (self.accumulator_input in (None, *op.accumulator_inputs())
                and (not self.held or "HOLDS" in op.flags and self.accumulator_input != 0)
                and (not self.lean or bool(op.having("label") or op.having("out") and op.falls_through())))


def split_outside_parentheses(text: str, separator: str) -> list[str]:
    parts, depth, start = [], 0, 0
    for index, char in enumerate(text):
        depth += (char == "(") - (char == ")")
        if char == separator and depth == 0:
            parts.append(text[start:index].strip())
            start = index + 1
    return [*parts, text[start:].strip()]


def substitute(text: str, values: dict[str, str]) -> str:
    """Replaces $name and ${name}. Other names are left for an inner EACH, in braces so that they stay whole."""
    return re.sub(r"\$(?:\{(\w+)\}|(\w+))",
                  lambda match: values.get(match[1] or match[2], f"${{{match[1] or match[2]}}}"), text)


def expand(lines: list[Line]) -> Iterator[Line]:
    """Repeats each EACH ... END block once for each of its rows."""
    position = 0
    while position < len(lines):
        if not lines[position][1].startswith("EACH("):
            yield lines[position]
            position += 1
            continue
        header = ""
        while not header or header.count("(") != header.count(")"):
            header += lines[position][1]
            position += 1
        start, depth = position, 1
        while depth:
            depth += lines[position][1].startswith("EACH(") - (lines[position][1] == "END")
            position += 1
        names, _, rows = header[len("EACH("):-1].partition(":")
        for row in split_outside_parentheses(rows, ";"):
            values = dict(zip(split_outside_parentheses(names, ","), split_outside_parentheses(row, ","),
                              strict=True))
            block = lines[start:position - 1]
            yield from expand([(number, substitute(text, values)) for number, text in block])


def parse_operand(text: str) -> Operand:
    *kind, name = text.split()
    if not kind:
        return Operand(name, "", name, 0)
    if kind[0] == "out":
        return Operand("out", kind[1], name, 2)
    if kind[0] in ("label", "table"):
        return Operand(kind[0], "s32", name, 4)
    if kind[0] in IMMEDIATE_TYPES:
        return Operand("immediate", kind[0], name, IMMEDIATE_TYPES[kind[0]][1])
    slot_type, _, bits = kind[0].partition("?")
    if slot_type not in SLOT_TYPES:
        raise ValueError(f"unknown operand '{text}'")
    return Operand("in", slot_type, name, 2, int(bits or 0) // 8)


def derive_forms(op: Op) -> Iterator[Op]:
    """One definition stands for a form with a constant input, or for one form for each argument count."""
    fixed = [operand for operand in op.operands if operand.role != "arguments"]
    if len(fixed) < len(op.operands):
        op = replace(op, base=f"{op.name}_0")
        for count in range(MAX_FIXED_ARGUMENTS + 1):
            inputs = [Operand("in", "any", f"argument{index}", 2) for index in range(count)]
            yield replace(op, name=f"{op.name}_{count}", operands=inputs + fixed, arguments=count)
        yield replace(op, name=f"{op.name}_many", operands=[Operand("table", "s32", "list", 4), *fixed],
                      arguments=-1)
        return
    yield op
    for operand in op.operands:
        if operand.constant_size:
            constant = replace(operand, role="constant", size=operand.constant_size)
            yield replace(op, name=f"{op.name}_constant", relations={},
                          operands=[constant if other is operand else other for other in op.operands])


def lay_out(op: Op) -> None:
    """Short operands come first. A call ends with its result slot and frame size, where a return finds them."""
    tail = []
    if "CALL" in op.flags:
        op.operands = [*op.operands, Operand("frame", "u16", "frame_slots", 2)]
        tail = op.having("out", "frame")
    rest = [operand for operand in op.operands if operand not in tail]
    offsets, position = {}, CELL_BYTES
    for group in ([o for o in rest if o.size == 2], [o for o in rest if o.size > 2], tail):
        for operand in group:
            offsets[operand.name] = position
            position += operand.size
        position += -position % CELL_BYTES
    op.operands = [replace(operand, offset=offsets[operand.name]) for operand in op.operands]
    op.size = 0 if "EMPTY" in op.flags else position


def parse_definitions(path: Path, source: list[Line]) -> Iterator[Op]:
    lines = iter(list(expand(source)))
    for number, header in lines:
        if not header.startswith("OP("):
            continue
        while not header.endswith("{"):
            number, more = next(lines)
            header += more
        name, operands, effects = split_outside_parentheses(header[len("OP("):header.rindex(")")], ",")
        body = ""
        while (text := next(lines)[1]) != "}":
            body += text + "\n"
        words = [word for word in split_outside_parentheses(effects, "|") if word not in ("", "0")]
        named = dict(re.findall(r"(\w+)\((\w+)\)", effects))
        listed = [parse_operand(text) for text in split_outside_parentheses(operands[1:-1], ",") if text]
        yield Op(name, listed, {word for word in words if "(" not in word},
                 {word: value for word, value in named.items() if word in PROPERTIES},
                 {word: value for word, value in named.items() if word not in PROPERTIES},
                 body, (str(path), number + 1))


def outermost_blocks(lines: list[Line]) -> Iterator[tuple[str, list[Line]]]:
    """Each EACH ... END that lies in no other, with the text between it and the one before."""
    depth, start, previous_end = 0, 0, 0
    for position, (_, text) in enumerate(lines):
        if text.startswith("EACH("):
            start = start if depth else position
            depth += 1
        elif text == "END" and not (depth := depth - 1):
            yield "\n".join(text for _, text in lines[previous_end:start]), lines[start:position + 1]
            previous_end = position + 1


def check_spelled_out(path: Path, lines: list[Line]) -> None:
    """A name that EACH pastes together must also stand whole in the file, so that a search finds it."""
    for before, block in outermost_blocks(lines):
        names = [op.name for op in parse_definitions(path, block)]
        listed = re.search(r"^DEFINES\(([^)]*)\)\Z", before, re.M)
        if not listed or listed[1].split() != names:
            raise ValueError(f"{path}:{block[0][0]}: this EACH must follow DEFINES({' '.join(names)})")


def parse_file(path: Path, text: str) -> Iterator[Op]:
    lines = list(enumerate(text.splitlines(), 1))
    check_spelled_out(path, lines)
    for op in parse_definitions(path, lines):
        for form in list(derive_forms(op)):
            lay_out(form)
            yield form


def read_definitions(paths: list[Path]) -> dict[str, Op]:
    ops: dict[str, Op] = {}
    for path in paths:
        for op in parse_file(path, path.read_text("utf-8")):
            if ops.setdefault(op.name, op) is not op:
                raise ValueError(f"{path}: {op.name} is defined twice")
    return ops
