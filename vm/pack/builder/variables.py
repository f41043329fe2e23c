"""Gives the values in a frame's slots C variables.

A slot holds many values in turn. Those that meet where paths join share a variable, whose type is whatever the
instructions that use it would like, so that a double stays in a floating-point register."""

from dataclasses import dataclass

from shapes import Instruction, Shape

# Floats are loaded, stored and passed as integers too, so their own uses decide. "any" says nothing.
KINDS_BY_RANK = ["any", "i32", "ref", "i64", "f32", "f64"]


@dataclass(eq=False)
class Variable:
    number: int
    slot: int
    kind: str = "any"
    merged_into: "Variable | None" = None
    is_constant: bool = False  # It is set once, and may then be read as several kinds.

    def root(self) -> "Variable":
        root = self
        while root.merged_into:
            root = root.merged_into
        if root is not self:
            self.merged_into = root
        return root

    def prefer(self, kind: str) -> None:
        root = self.root()
        root.kind = max(root.kind, kind, key=KINDS_BY_RANK.index)

    def merge(self, other: "Variable") -> None:
        root, other = self.root(), other.root()
        if root is not other:
            other.merged_into = root
            root.is_constant = False
            root.prefer(other.kind)


class Variables:
    def __init__(self, shape: Shape) -> None:
        self.all: list[Variable] = []
        self._before: dict[int, dict[int, Variable]] = {}
        self._results: dict[int, Variable] = {}
        moves = []
        for instruction in shape.instructions.values():
            self._follow(shape, instruction)
            if instruction.op.name == "move":
                source = self._before[instruction.offset][instruction.inputs[0]]
                moves.append((self._results[instruction.offset], source))
        for pair in [*moves, *reversed(moves)]:
            for one, other in (pair, pair[::-1]):
                if one.root().kind == "any" and not other.root().is_constant:
                    one.prefer(other.root().kind)
        for variable in self.all:
            if variable.is_constant:
                variable.kind = "any"
        for slots in self._before.values():
            slots.update({slot: variable.root() for slot, variable in slots.items()})

    def _new(self, slot: int) -> Variable:
        self.all.append(Variable(len(self.all), slot))
        return self.all[-1]

    def _reach(self, instruction: Instruction, slots: dict[int, Variable]) -> None:
        known = self._before.get(instruction.offset)
        if known is None:
            self._before[instruction.offset] = {slot: slots[slot] for slot in instruction.live}
        else:
            for slot, variable in known.items():
                variable.merge(slots[slot])

    def _follow(self, shape: Shape, instruction: Instruction) -> None:
        if instruction.offset not in self._before:
            self._before[instruction.offset] = {slot: self._new(slot) for slot in instruction.live}
        slots = self._before[instruction.offset]
        for slot, operand in zip(instruction.inputs, instruction.op.having("in")):
            slots[slot].prefer(operand.type)
        if instruction.out is not None:
            result = self._results[instruction.offset] = self._new(instruction.out)
            result.prefer(instruction.op.having("out")[0].type)
            result.is_constant = instruction.op.name in ("constant", "constant_wide")
            slots = {**slots, instruction.out: result}
        for offset in instruction.successors():
            self._reach(shape.instructions[offset], slots)

    def before(self, instruction: Instruction) -> dict[int, Variable]:
        """By slot."""
        return self._before[instruction.offset]

    def result(self, instruction: Instruction) -> Variable:
        return self._results[instruction.offset].root()
