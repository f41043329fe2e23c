"""Decides which variables have their home in the Java frame.

Any other is written there only on the paths that leave the function. That is best for most, but not for one that
lives across a call or among many others: the compiler would keep it on the C stack, and each of those paths would
copy it. Such a variable is stored whenever it is set, and is loaded again where it is needed."""

from collections import Counter

from flow import Flow
from shapes import Instruction
from variables import Variable, Variables

REGISTERS = 10
MANY_WAYS_OUT = 6
# What a loop does less often than this in a round, or what arrives this seldom where paths join, does not count.
SELDOM = 0.25


class Homes:
    def __init__(self, flow: Flow, variables: Variables) -> None:
        self.flow, self.variables = flow, variables
        self.in_frame = self._choose()
        # For each instruction, those that are loaded when it starts, and when it ends.
        self.loaded_before: dict[int, frozenset[Variable]] = {}
        self.loaded_after: dict[int, frozenset[Variable]] = {}
        loops = set(flow.loops)
        for instruction in flow.order:
            offset = instruction.offset
            loaded = self._wanted_in_loop(offset) if offset in loops else self._arriving(offset)
            loaded &= frozenset(variables.before(instruction).values())
            self.loaded_before[offset] = loaded
            touched = self.used(instruction)
            if instruction.out is not None:
                touched |= {variables.result(instruction)} & self.in_frame
            if "CALL" in instruction.op.flags:
                self.loaded_after[offset] = frozenset({variables.result(instruction)} & self.in_frame)
            else:
                self.loaded_after[offset] = loaded | touched

    def _choose(self) -> set[Variable]:
        chosen: set[Variable] = set()
        crowded: Counter[Variable] = Counter()
        for instruction in self.flow.order:
            before = self.variables.before(instruction)
            if "CALL" in instruction.op.flags:
                chosen.update(before[slot] for slot in self.flow.instructions[instruction.end].live
                              if slot != instruction.out)
                chosen.update(before[slot] for slot in instruction.state)
            elif len(before) > REGISTERS:
                slots = instruction.live if instruction.op.flags & {"COLLECTS", "OUTLINE"} else instruction.state
                crowded.update(before[slot] for slot in slots)
        return chosen | {variable for variable, count in crowded.items() if count >= MANY_WAYS_OUT}

    def used(self, instruction: Instruction) -> set[Variable]:
        before = self.variables.before(instruction)
        return {before[slot] for slot in instruction.inputs} & self.in_frame

    def _arriving(self, offset: int) -> frozenset[Variable]:
        frequencies = {source: self.flow.edge_frequency[source, offset] for source in self.flow.predecessors[offset]}
        if not frequencies:
            return frozenset(self.in_frame)  # The function's arguments.
        least = SELDOM * max(frequencies.values())
        return frozenset.intersection(*(self.loaded_after[source] for source in frequencies
                                        if frequencies[source] >= least))

    def _wanted_in_loop(self, header: int) -> frozenset[Variable]:
        frequency, body = self.flow.frequency, self.flow.loop_body(header)
        least = SELDOM * frequency[header]
        if sum(frequency[each.offset] for each in body if "CALL" in each.op.flags) >= least:
            return frozenset()
        uses: Counter[Variable] = Counter()
        for instruction in body:
            for variable in self.used(instruction):
                uses[variable] += frequency[instruction.offset] >= least
        ranked = sorted(+uses, key=lambda variable: (-uses[variable], variable.number))
        return frozenset(ranked[:REGISTERS])
