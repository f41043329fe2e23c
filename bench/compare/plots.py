"""Plots. Importing this imports matplotlib, which is slow and may be absent, so it is done only at need."""
import io
import warnings
from typing import Any, Optional, Sequence

import matplotlib
from matplotlib.figure import Figure

from .results import Comparison, Series
from .text import visible

COLOURS = ["#d1495b", "#30638e", "#9db4c0", "#edae49", "#00798c", "#8d6a9f", "#6a994e", "#bc6c25", "#5c677d", "#f4a3a8"]
INK = "#222222"
MAX_LABEL_CHARS = 48

# A user's matplotlibrc must not hand names to TeX, nor may a dollar sign start a formula.
matplotlib.rcdefaults()
matplotlib.rcParams.update({"text.parse_math": False, "svg.fonttype": "none", "axes.axisbelow": True,
                            "axes.spines.top": False, "axes.spines.right": False, "grid.alpha": 0.3})
warnings.filterwarnings("ignore", "Glyph .* missing")


def label(name: str) -> str:
    text = visible(name)
    text = text if len(text) <= MAX_LABEL_CHARS else f"{text[:MAX_LABEL_CHARS // 3]}…{text[-MAX_LABEL_CHARS * 2 // 3:]}"
    return f" {text}" if text.startswith("_") else text  # A legend leaves such labels out.


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def spread(series: Series) -> Optional[list[list[float]]]:
    median = series.median()
    return [[median.value - median.low], [median.high - median.value]] if median and median.level else None


def plot_program(comparison: Comparison) -> Any:
    """A bar for each VM, in three panels."""
    measured = [series for series in comparison.series if series.measured]
    figure = Figure(figsize=(10, 1.1 + 0.36 * len(measured)), layout="constrained")
    wall, cpu, memory = figure.subplots(1, 3, sharey=True, width_ratios=[2.4, 1, 1])
    for place, series in enumerate(measured):
        style = {"height": 0.7, "color": colour(min(place, 1))}
        wall.barh(place, series.cost("wall_s"), xerr=spread(series), ecolor=INK, capsize=4, **style)
        wall.plot(series.samples, [place] * len(series.samples), "o", markersize=3.5, color="white", mec=INK)
        cpu.barh(place, series.cost("cpu_s"), **style)
        memory.barh(place, series.cost("peak_mib"), **style)
    wall.set_yticks(range(len(measured)), [label(series.vm.name) for series in measured])
    wall.invert_yaxis()
    for axes, title in [(wall, "wall seconds: median, its interval and each run"), (cpu, "CPU seconds"),
                        (memory, "peak MiB")]:
        axes.set_xlabel(title)
        axes.grid(axis="x")
    return figure


def plot_suite(comparisons: Sequence[Comparison]) -> Any:
    """A group of bars for each program."""
    names = [label(series.vm.name) for series in comparisons[0].series]
    figure = Figure(figsize=(10, 4), layout="constrained")
    axes = figure.subplots()
    width = 0.8 / len(names)
    bars = {}
    for place, comparison in enumerate(comparisons):
        for index, series in enumerate(comparison.series):
            if series.measured:
                bars[index] = axes.bar(place - 0.4 + (index + 0.5) * width, series.cost("wall_s"), width,
                                       color=colour(index), yerr=spread(series), error_kw={"lw": 0.8, "ecolor": INK})
    axes.set_xticks(range(len(comparisons)), [label(each.program) for each in comparisons])
    axes.set_ylabel("seconds, start-up included (lower is better)")
    axes.grid(axis="y")
    shown = sorted(bars)
    columns = max(1, min(len(names), 90 // (max(map(len, names)) + 7)))
    axes.legend([bars[index] for index in shown], [names[index] for index in shown], ncols=columns, frameon=False,
                loc="lower center", bbox_to_anchor=(0.5, 1))
    return figure


def render(comparisons: Sequence[Comparison], kind: str) -> bytes:
    """`kind` is "png" or "svg"."""
    figure = plot_program(comparisons[0]) if comparisons[0].suite == "program" else plot_suite(comparisons)
    image = io.BytesIO()
    figure.savefig(image, format=kind, dpi=100)
    return image.getvalue()
