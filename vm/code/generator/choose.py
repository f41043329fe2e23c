"""Chooses superinstructions from censuses (-Xopt:census=FILE).

Usage: choose.py [options] CENSUS... > vm/code/superinstructions.txt

Neighbours are merged pair by pair, commonest first. Each census weighs the same, and counts are damped, so a
sequence wins by being common in many places and not by sitting in one hot loop. The longer it is, the more
methods must have it.
"""

import argparse
import heapq
import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from definitions import Form, Op, read_definitions

Token = tuple[str, ...]
MIN_SHARE = 1e-6  # Of a census; rarer instructions are ignored.
BUSY_SHARE = 1.5e-5  # About where a site gets a copy of its handler: see vm/tier/probation.c.


@dataclass
class Run:
    """Instructions that follow one another with no jump into their midst, and the weight of each."""
    tokens: list[Token]
    weights: list[float]
    busy: list[bool]
    method: str
    census: Path


def read_runs(path: Path, ops: dict[str, Op], damping: float) -> list[Run]:
    rows = [line.split() for line in path.read_text("utf-8").splitlines() if line]
    total = sum(int(row[0]) for row in rows)
    scale = sum((int(row[0]) / total) ** damping for row in rows if int(row[0]) / total >= MIN_SHARE)
    flags_of = {form: ops[Form.parse(form).name].flags for form in {row[1] for row in rows}}
    runs: list[Run] = []
    continues = False
    for count, form, mark, level, method, *_ in rows:
        share, flags = int(count) / total, flags_of[form]
        if share < MIN_SHARE:
            continues = False
            continue
        if not continues or mark == ">":
            runs.append(Run([], [], [], method, path))
        runs[-1].tokens.append((form,))
        runs[-1].weights.append(share ** damping / scale)
        runs[-1].busy.append(level == "2" and share >= BUSY_SHARE)
        continues = not flags & {"ENDS", "CALL", "OUTLINE"}
    return runs


class Merger:
    """Only the runs in which a pair occurs are looked at again when it is merged."""

    def __init__(self, runs: list[Run], max_parts: int) -> None:
        self.runs, self.max_parts = runs, max_parts
        self.gains: defaultdict[Token, float] = defaultdict(float)
        self.places: defaultdict[Token, set[int]] = defaultdict(set)
        for index, run in enumerate(runs):
            for position in range(len(run.tokens) - 1):
                self.tally(index, position, 1)
        self.queue = [(-gain, token) for token, gain in self.gains.items()]  # A gain here may be out of date.
        heapq.heapify(self.queue)

    def tally(self, index: int, position: int, sign: int) -> Token | None:
        run = self.runs[index]
        if not 0 <= position < len(run.tokens) - 1:
            return None
        joined = run.tokens[position] + run.tokens[position + 1]
        if len(joined) > self.max_parts:
            return None
        self.gains[joined] += sign * run.weights[position + 1]
        self.places[joined].add(index)
        return joined

    def best(self) -> Token | None:
        while self.queue:
            loss, best = heapq.heappop(self.queue)
            if -loss != self.gains[best]:
                heapq.heappush(self.queue, (-self.gains[best], best))
            elif len({self.runs[index].method for index in self.places[best]}) >= len(best) - 1:
                return best
        return None

    def merge(self, best: Token) -> None:
        grown = set()
        for index in sorted(self.places.pop(best)):
            run, position = self.runs[index], 0
            while position + 1 < len(run.tokens):
                if run.tokens[position] + run.tokens[position + 1] == best:
                    for near in (position - 1, position, position + 1):
                        self.tally(index, near, -1)
                    run.tokens[position:position + 2] = [best]
                    del run.weights[position + 1], run.busy[position + 1]
                    grown |= {self.tally(index, near, 1) for near in (position - 1, position)}
                position += 1
        for token in filter(None, grown):
            heapq.heappush(self.queue, (-self.gains[token], token))


def share_copies(runs: list[Run], total: int) -> dict[Token, int]:
    """In proportion to the busy sites that a handler has in one program, taken between the mean and the most."""
    sites = Counter((token, run.census) for run in runs for token, busy in zip(run.tokens, run.busy) if busy)
    squares: Counter[Token] = Counter()
    for (token, _), count in sites.items():
        squares[token] += count ** 2
    scale = total / sum(map(math.sqrt, squares.values()))
    return {token: round(scale * math.sqrt(square)) for token, square in squares.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("censuses", type=Path, nargs="+")
    parser.add_argument("--sequences", type=int, default=1500, help="fused sequences to choose")
    parser.add_argument("--copies", type=int, default=6000, help="copies to share among the handlers")
    parser.add_argument("--max-parts", type=int, default=6)
    parser.add_argument("--damping", type=float, default=0.5, help="the power to which counts are raised")
    arguments = parser.parse_args()

    ops = read_definitions(sorted((Path(__file__).resolve().parent.parent / "ops").glob("*.def")))
    runs = [run for path in arguments.censuses for run in read_runs(path, ops, arguments.damping)]
    merger = Merger(runs, arguments.max_parts)
    chosen: set[Token] = set()
    while len(chosen) < arguments.sequences and (best := merger.best()):
        merger.merge(best)
        chosen.add(best)

    use: Counter[Token] = Counter()
    for run in runs:
        for token, weight in zip(run.tokens, run.weights):
            use[token] += round(weight * 1e9)
    copies = share_copies(runs, arguments.copies)
    print("# Written by generator/choose.py: the sequences that have handlers, commonest first, each after its copies.")
    for token in sorted(chosen | set(use), key=lambda each: (-use[each], each)):
        print(copies.get(token, 0), *token)


if __name__ == "__main__":
    main()
