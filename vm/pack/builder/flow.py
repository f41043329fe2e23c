"""The control flow of a shape: its order, its loops, and guesses at how often each part runs."""

from collections import defaultdict

from records import Words
from shapes import Instruction, Shape

ROUNDS_OF_A_LOOP = 10

Edge = tuple[int, int]  # From the offset of one instruction to that of another.


class Flow:
    def __init__(self, shape: Shape, taken_percents: Words) -> None:
        self.instructions = shape.instructions
        branches = [each.offset for each in self.instructions.values() if each.targets and "ENDS" not in each.op.flags]
        self.taken_chances = {offset: min(max(percent, 2), 98) / 100
                              for offset, percent in zip(branches, taken_percents, strict=True)}
        self.loop_edges: set[Edge] = set()  # Every cycle has one.
        self.order = self._search()  # Each instruction comes after those that lead to it by any other edge.
        self.loops = sorted({target for _, target in self.loop_edges})
        self.predecessors: defaultdict[int, list[int]] = defaultdict(list)
        self.frequency: defaultdict[int, float] = defaultdict(float, {0: 1})
        self.edge_frequency: defaultdict[Edge, float] = defaultdict(float)
        self._weigh()

    def _search(self) -> list[Instruction]:
        finished, open_offsets, seen = [], {0}, {0}
        stack = [(0, iter(reversed(self.instructions[0].successors())))]
        while stack:
            offset, successors = stack[-1]
            successor = next(successors, None)
            if successor is None:
                open_offsets.remove(stack.pop()[0])
                finished.append(self.instructions[offset])
            elif successor in open_offsets:
                self.loop_edges.add((offset, successor))
            elif successor not in seen:
                seen.add(successor)
                open_offsets.add(successor)
                stack.append((successor, iter(reversed(self.instructions[successor].successors()))))
        return finished[::-1]

    def _weigh(self) -> None:
        loops = set(self.loops)
        for instruction in self.order:
            offset, successors = instruction.offset, instruction.successors()
            if offset in loops:
                self.frequency[offset] *= ROUNDS_OF_A_LOOP
            taken = self.taken_chances.get(offset)
            chances = [taken, 1 - taken] if taken else [1 / len(successors) for _ in successors]
            for successor, chance in zip(successors, chances):
                self.predecessors[successor].append(offset)
                self.edge_frequency[offset, successor] += self.frequency[offset] * chance
                if (offset, successor) not in self.loop_edges:
                    self.frequency[successor] += self.frequency[offset] * chance

    def loop_body(self, header: int) -> list[Instruction]:
        body, waiting = {header}, [source for source, target in self.loop_edges if target == header]
        while waiting:
            offset = waiting.pop()
            if offset not in body:
                body.add(offset)
                waiting += self.predecessors[offset]
        return [self.instructions[offset] for offset in sorted(body)]
