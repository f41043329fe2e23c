"""Reads the shape of a piece of optimised code. vm/pack/shape.h gives the format."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

from definitions import Op, Operand
from records import Words

LOOP_ENTRY = 0xffffffff
HIDDEN_SHIFT = 16
HAS_STATE = 1 << 31
WORD_BYTES = 4
MAX_FRAME_SLOTS = 512


@dataclass
class Instruction:
    op: Op
    offset: int
    live: list[int]  # Slots, before it.
    state: list[int]  # The slots that its exit state reads.
    inputs: list[int] = field(default_factory=list)
    out: int | None = None
    numbers: dict[str, int] = field(default_factory=dict)  # The immediates, but for the hidden ones.
    targets: list[int] = field(default_factory=list)  # Offsets: the label's, then a switch's cases'.
    keys: list[int] = field(default_factory=list)  # Of those cases.

    @property
    def end(self) -> int:
        return self.offset + self.op.size

    def successors(self) -> list[int]:
        return self.targets if "ENDS" in self.op.flags else [*self.targets, self.end]


@dataclass
class Shape:
    frame_slots: int
    argument_count: int | None  # None if a running loop enters.
    instructions: dict[int, Instruction]  # By offset, in order.


def slots_in(words: Words) -> list[int]:
    bits = sum(word << 32 * index for index, word in enumerate(words))
    return [slot for slot in range(bits.bit_length()) if bits >> slot & 1]


def read_operand(code: bytes, start: int, operand: Operand) -> int:
    signed = operand.role in ("constant", "label", "table") or operand.type in ("s32", "s64")
    return int.from_bytes(code[start + operand.offset:start + operand.offset + operand.size], "little", signed=signed)


def read_table(instruction: Instruction, code: bytes, at: int) -> None:
    count, = struct.unpack_from("<I", code, at)
    if "SWITCHES" not in instruction.op.flags:
        instruction.inputs = list(struct.unpack_from(f"<{2 * count}H", code, at + WORD_BYTES)[::2])
        return
    low = instruction.numbers.get("low")
    table = struct.unpack_from(f"<{count if low is not None else 2 * count}i", code, at + WORD_BYTES)
    instruction.targets += [instruction.offset + target for target in table[:count]]
    instruction.keys = list(table[count:] if low is None else range(low, low + count))


def read_operands(instruction: Instruction, code: bytes, hidden: int) -> None:
    op, start = instruction.op, instruction.offset
    instruction.inputs = [read_operand(code, start, operand) for operand in op.having("in")]
    for operand in op.having("out"):
        instruction.out = read_operand(code, start, operand)
    for index, operand in enumerate(op.having("immediate") + op.having("constant")):
        if not hidden >> index & 1:
            instruction.numbers[operand.name] = read_operand(code, start, operand)
    instruction.targets = [start + read_operand(code, start, operand) for operand in op.having("label")]
    for operand in op.having("table"):
        read_table(instruction, code, start + read_operand(code, start, operand))


def split(words: Words, ops: list[Op]) -> Iterator[tuple[Op | None, Words, Words, Words]]:
    """Each instruction's definition, own words, live slots and state. Then the tables, with no definition."""
    frame_slots, _, count = words[:3]
    set_words, at = (frame_slots + 31) // 32, 3
    for _ in range(count):
        op = ops[words[at] & (1 << HIDDEN_SHIFT) - 1]
        live = at + op.size // WORD_BYTES
        end = live + (2 if words[at] & HAS_STATE else 1) * set_words
        yield op, words[at:live], words[live:live + set_words], words[live + set_words:end]
        at = end
    yield None, words[at:], (), ()


def read_shape(words: Words, ops: list[Op]) -> Shape:
    """Raises ValueError, LookupError or struct.error if the words are no shape."""
    if not 0 < words[0] <= MAX_FRAME_SLOTS:
        raise ValueError("a frame has a wrong size")
    parts = list(split(words, ops))
    code = b"".join(struct.pack(f"<{len(own)}I", *own) for _, own, _, _ in parts)
    shape = Shape(words[0], None if words[1] == LOOP_ENTRY else words[1], {})
    offset = 0
    for op, own, live, state in parts:
        if op:
            instruction = shape.instructions[offset] = Instruction(op, offset, slots_in(live), slots_in(state))
            read_operands(instruction, code, own[0] >> HIDDEN_SHIFT)
            offset = instruction.end
    return shape


def compile_cost(words: Words, ops: list[Op]) -> int:
    """In instructions' worth. Each way to leave a function, or to resume it, moves its live values."""
    cost = 0.0
    for op, _, live, state in split(words, ops):
        if op:
            moved = live if op.flags & {"CALL", "COLLECTS", "OUTLINE"} else state
            cost += 1 + sum(word.bit_count() for word in moved) * (0.5 if "CALL" in op.flags else 0.1)
    return round(cost * (1 + cost / 6000)) + 5
