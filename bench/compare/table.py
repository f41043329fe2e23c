"""Tables of results, and their forms for the terminal and for Markdown."""
from dataclasses import dataclass, field
from typing import Optional, Sequence, Union

from .results import Comparison
from .text import for_markdown, number, visible

Cell = Union[str, float, None]


def cell_text(cell: Cell) -> str:
    return "-" if cell is None else cell if isinstance(cell, str) else number(cell)


@dataclass
class Table:
    key: str
    caption: str
    columns: list[str]
    rows: list[list[str]] = field(default_factory=list)
    summary: list[str] = field(default_factory=list)
    plotted: Sequence[Comparison] = ()
    optional: bool = False  # A Markdown page that marks places for other tables, and none for this, goes without.
    brief: Optional["Table"] = None  # Goes in its stead to a page that marks a place for it.

    def add(self, name: str, cells: Sequence[Cell]) -> None:
        self.rows.append([name, *map(cell_text, cells)])

    def text(self) -> str:
        lines = [list(map(visible, line)) for line in [self.columns, *self.rows]]
        widths = [max(map(len, column)) for column in zip(*lines)]
        grid = ["  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]) for line in lines]
        return "\n".join([visible(self.caption), *grid, *map(visible, self.summary)])

    def markdown(self) -> str:
        lines = [self.columns, ["---", *["---:"] * (len(self.columns) - 1)], *self.rows]
        grid = "\n".join(f"| {' | '.join(map(for_markdown, line))} |" for line in lines)
        return "\n\n".join([for_markdown(self.caption), grid, *map(for_markdown, self.summary)])


def range_text(low: float, high: float, level: float) -> Optional[str]:
    return f"{number(low)} to {number(high)} ({level:.0%})" if level else None
