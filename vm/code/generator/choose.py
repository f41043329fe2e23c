"""Chooses superinstructions from censuses (-Xopt:census=FILE).

Usage: choose.py [options] CENSUS... > vm/code/superinstructions.txt

Neighbours are merged pair by pair, commonest first. Each census weighs the same, and counts are damped, so a
sequence wins by being common in many places and not by sitting in one hot loop. The longer it is, the more
methods must have it.
"""

import argparse
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from definitions import Op, read_definitions

Token = tuple[str, ...]
MIN_SHARE = 1e-6  # Of a census; rarer instructions are ignored.


@dataclass
class Run:
    """Instructions that follow one another with no jump into their midst, and the weight of each."""
    tokens: list[Token]
    weights: list[float]
    method: str


def op_name(form: str) -> str:
    return form.partition("@")[0]


def read_runs(path: Path, ops: dict[str, Op], damping: float) -> list[Run]:
    rows = [line.split() for line in path.read_text("utf-8").splitlines() if line]
    total = sum(int(row[0]) for row in rows)
    scale = sum((int(row[0]) / total) ** damping for row in rows if int(row[0]) / total >= MIN_SHARE)
    runs: list[Run] = []
    continues = False
    for count, form, mark, _, method in rows:
        share, flags = int(count) / total, ops[op_name(form)].flags
        if share < MIN_SHARE:
            continues = False
            continue
        if not continues or mark == ">":
            runs.append(Run([], [], method))
        runs[-1].tokens.append((form,))
        runs[-1].weights.append(share ** damping / scale)
        continues = not flags & {"ENDS", "CALL", "OUTLINE"}
    return runs


class Merger:
    def __init__(self, runs: list[Run], max_parts: int) -> None:
        self.runs, self.max_parts = runs, max_parts
        self.gains: defaultdict[Token, float] = defaultdict(float)
        self.places: defaultdict[Token, set[int]] = defaultdict(set)
        for index in range(len(runs)):
            self.tally(index, 1)

    def tally(self, index: int, sign: int) -> None:
        run = self.runs[index]
        for left, right, weight in zip(run.tokens, run.tokens[1:], run.weights[1:]):
            if len(left) + len(right) <= self.max_parts:
                joined = left + right
                self.gains[joined] += sign * weight
                self.places[joined].add(index)

    def best(self) -> Token | None:
        while self.gains:
            best = max(self.gains, key=self.gains.__getitem__)
            if len({self.runs[index].method for index in self.places[best]}) >= len(best) - 1:
                return best
            del self.gains[best]
        return None

    def merge(self, best: Token) -> None:
        for index in sorted(self.places.pop(best)):
            self.tally(index, -1)
            run, position = self.runs[index], 0
            while position + 1 < len(run.tokens):
                joined = run.tokens[position] + run.tokens[position + 1]
                if joined == best:
                    run.tokens[position:position + 2] = [joined]
                    del run.weights[position + 1]
                position += 1
            self.tally(index, 1)
        del self.gains[best]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("censuses", type=Path, nargs="+")
    parser.add_argument("--sequences", type=int, default=1500, help="fused sequences to choose")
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
    print("# Written by generator/choose.py: the sequences that have handlers, commonest first.")
    for token in sorted(chosen | set(use), key=lambda each: (-use[each], each)):
        print(*token)


if __name__ == "__main__":
    main()
