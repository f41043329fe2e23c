"""Shows results: as text while they come in, then as Markdown and as a plot."""
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Sequence

NAME_WIDTH = 48


def number(value: float) -> str:
    """Three significant digits, or all the whole ones."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.{1 if value >= 10 else 2 if value >= 1 else 3}f}"


@dataclass
class Table:
    key: str
    caption: str
    columns: list[str]
    rows: dict[str, list[float]] = field(default_factory=dict)
    summary: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        print(f"\n{self.caption}")
        self._print(self.columns)

    def _print(self, cells: Sequence[str]) -> None:
        rest = (cell.rjust(max(len(column), 10)) for cell, column in zip(cells[1:], self.columns[1:]))
        print(cells[0].ljust(NAME_WIDTH), *rest, sep="  ", flush=True)

    def add(self, name: str, values: Sequence[float]) -> None:
        self.rows[name] = list(values)
        self._print([name, *map(number, values)])

    def conclude(self, sentence: str) -> None:
        self.summary.append(sentence)
        print(sentence, flush=True)

    def markdown(self) -> str:
        lines = [self.columns, ["---", *["---:"] * (len(self.columns) - 1)],
                 *([name, *map(number, values)] for name, values in self.rows.items())]
        return "\n\n".join([self.caption, "\n".join(f"| {' | '.join(line)} |" for line in lines), *self.summary])


def write_markdown(page: Path, tables: Sequence[Table]) -> None:
    """Puts each table between its two marks on the page, or at the end; the rest of the page stays."""
    text = page.read_text() if page.exists() else ""
    for table in tables:
        opening, closing = f"<!-- bench:{table.key} -->", "<!-- /bench -->"
        block = f"{opening}\n{table.markdown()}\n{closing}"
        text, count = re.subn(f"{re.escape(opening)}.*?{re.escape(closing)}", lambda _: block, text, flags=re.S)
        if not count:
            text += f"\n{block}\n"
    page.write_text(text)
    print(f"wrote {page}", file=sys.stderr)


def write_plot(image: Path, workloads: Table, vm_names: Sequence[str]) -> None:
    """Bars of each VM's time on each workload."""
    from matplotlib.figure import Figure  # Slow to import, and seldom needed.

    figure = Figure(figsize=(10, 4), layout="constrained")
    axes = figure.subplots()
    width = 0.8 / len(vm_names)
    colours = ["#d1495b", "#30638e", "#9db4c0", "#edae49"]
    for index, vm in enumerate(vm_names):
        axes.bar([place - 0.4 + (index + 0.5) * width for place in range(len(workloads.rows))],
                 [values[index] for values in workloads.rows.values()], width, label=vm, color=colours[index])
    axes.set_xticks(range(len(workloads.rows)), list(workloads.rows))
    axes.set_ylabel("seconds, start-up included (lower is better)")
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    axes.grid(axis="y", alpha=0.3)
    axes.legend(ncols=len(vm_names), frameon=False, loc="lower center", bbox_to_anchor=(0.5, 1))
    figure.savefig(image, dpi=100)
    print(f"wrote {image}", file=sys.stderr)
