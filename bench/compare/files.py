"""Writes the results to files."""
import csv
import io
import json
import os
import re
import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any, Optional, Sequence

from .estimates import Estimate, verdict
from .page import page_of
from .process import Failure
from .report import Report
from .results import Comparison, Series
from .table import Table
from .text import for_csv, for_markdown

COSTS = ["cpu_s", "peak_mib", "cycles", "branch_misses"]
BOUNDS = ["low", "high", "level"]
CSV_COLUMNS = ["suite", "program", "vm", "unit", "runs", "median", *(f"median_{part}" for part in BOUNDS), "ratio",
               *(f"ratio_{part}" for part in BOUNDS), "verdict", *COSTS, "problem"]
CLOSING_MARK = "<!-- /bench -->"


def require_writable(path: Path) -> None:
    """Leaves the file as it was, or absent."""
    if path.is_fifo():
        return
    existed = path.exists()
    try:
        open(path, "ab").close()
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}") from None
    if not existed:
        path.resolve().unlink()


def replace(path: Path, content: bytes) -> None:
    """For a page that holds the user's own writing, which a full disk must not cut short."""
    target = path.resolve()
    if not target.is_file() or not target.stat().st_size or not os.access(target.parent, os.W_OK):
        path.write_bytes(content)
        return
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder, target.name)
        draft.write_bytes(content)
        shutil.copymode(target, draft)
        draft.replace(target)


def flattened(name: str, estimate: Optional[Estimate]) -> dict[str, Any]:
    return {name: estimate and estimate.value,
            **{f"{name}_{part}": getattr(estimate, part) if estimate and estimate.level else None for part in BOUNDS}}


def record_of(comparison: Comparison, series: Series) -> dict[str, Any]:
    ratio = comparison.ratio(series)
    return {"suite": comparison.suite, "program": comparison.program, "vm": series.vm.name, "unit": comparison.unit,
            "runs": len(series.samples), **flattened("median", series.median()), **flattened("ratio", ratio),
            "verdict": ratio and verdict(ratio), **{name: series.cost(name) for name in COSTS},
            "problem": series.problem or None}


def write_json(path: Path, report: Report) -> None:
    results = [{**record_of(each, series), "command": [*series.vm.command, *each.arguments], "samples": series.samples,
                "costs": [{key: value for key, value in asdict(run).items() if key in COSTS} for run in series.runs]}
               for each in report.comparisons for series in each.series]
    about = {key.lower(): text for key, text in report.about.items()}
    path.write_text(json.dumps({**about, "results": results, "problems": report.problems, "notes": report.notes},
                               indent=2) + "\n")


def write_csv(path: Path, report: Report) -> None:
    text = io.StringIO()
    # Some spreadsheets split at semicolons too, so all text is quoted.
    writer = csv.DictWriter(text, CSV_COLUMNS, quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows({key: for_csv(value) if isinstance(value, str) else value
                      for key, value in record_of(each, series).items()}
                     for each in report.comparisons for series in each.series)
    path.write_bytes(text.getvalue().encode())


def write_html(path: Path, report: Report) -> None:
    path.write_bytes(page_of(report).encode())


def write_plot(path: Path, report: Report) -> None:
    from .plots import render

    plotted = [table.plotted for table in report.tables if table.plotted]
    if not plotted:
        raise Failure("none of the results has a plot")
    path.write_bytes(render(plotted[0], "svg" if path.suffix.lower() == ".svg" else "png"))


def opening_mark(key: str) -> str:
    return f"<!-- bench:{key} -->"


def read_page(page: Path) -> str:
    return page.read_bytes().decode(errors="surrogateescape") if page.is_file() else ""


def write_blocks(page: Path, blocks: dict[str, str], optional: Sequence[str] = ()) -> None:
    """Puts each block between the marks of its key, or at the end; the rest of the page stays as it is. An optional
    block is not added to a page that has chosen places for others."""
    text = read_page(page)
    newline = "\r\n" if "\r\n" in text else "\n"
    has_places = any(opening_mark(key) in text for key in blocks)
    for key, body in blocks.items():
        block = f"{opening_mark(key)}\n{body}\n{CLOSING_MARK}".replace("\n", newline)
        # An opening mark that has lost its partner must not swallow the text up to the next table's.
        place = f"{re.escape(opening_mark(key))}(?:(?!<!-- bench:).)*?{re.escape(CLOSING_MARK)}"
        text, count = re.subn(place, lambda _: block, text, flags=re.S)
        if not count and not (has_places and key in optional):
            text += f"{newline if text else ''}{block}{newline}"
    replace(page, text.encode(errors="surrogateescape"))


def write_tables(page: Path, tables: Sequence[Table]) -> None:
    write_blocks(page, {table.key: table.markdown() for table in tables},
                 [table.key for table in tables if table.optional])


def write_results(folder: Path, report: Report) -> None:
    """A file for each table, which stays until that table is measured again."""
    folder.mkdir(parents=True, exist_ok=True)
    for table in [*report.tables, *(table.brief for table in report.tables if table.brief)]:
        (folder / f"{table.key}.md").write_text(f"{table.markdown()}\n", "utf-8")


def write_markdown(page: Path, report: Report) -> None:
    facts = [*report.about.items(), *(("Problem", text) for text in report.problems),
             *(("Note", text) for text in report.notes)]
    about = "\n".join(f"- {key}: {for_markdown(' '.join(map(str.strip, text.splitlines())))}" for key, text in facts)
    text = read_page(page)
    tables = [table.brief if table.brief and opening_mark(table.brief.key) in text else table
              for table in report.tables]
    write_blocks(page, {**{table.key: table.markdown() for table in tables}, "about": about},
                 ["about", *(table.key for table in tables if table.optional)])
