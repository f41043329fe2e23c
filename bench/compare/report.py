"""Gathers the results, and shows each on the terminal when it is ready."""
import os
import sys
from dataclasses import dataclass, field

from .results import Comparison
from .table import Table
from .text import show, visible

ERASE_LINE = "\r\x1b[K"


@dataclass
class Report:
    about: dict[str, str] = field(default_factory=dict)
    comparisons: list[Comparison] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def add(self, table: Table) -> None:
        if table.rows:
            self.tables.append(table)
            end_progress()
            show(f"\n{table.text()}", sys.stdout)

    def note(self, text: str) -> None:
        self.notes.append(text)
        say(text)

    def problem(self, text: str) -> None:
        self.problems.append(text)
        say(text)


def say(text: str) -> None:
    end_progress()
    show(f"weft-compare: {text}", sys.stderr)


def show_progress(text: str) -> None:
    """On a terminal only, as one line that changes."""
    if sys.stderr.isatty():
        end_progress()
        show(visible(text)[:(os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1], sys.stderr, end="")


def log_progress(text: str) -> None:
    """Anywhere but on a terminal."""
    if not sys.stderr.isatty():
        show(visible(text), sys.stderr)


def end_progress() -> None:
    if sys.stderr.isatty():
        show("", sys.stderr, end=ERASE_LINE)
