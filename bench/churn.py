#!/usr/bin/python3
"""Runs Churn on Weft and on java -Xint with G1, ZGC and Shenandoah. Run it on a quiet machine."""
import argparse
import re
import statistics
import sys
from pathlib import Path

from harness.machine import BENCH, Failure, Machine, Vm
from harness.report import Table, write_markdown

PEERS = ["G1", "Z", "Shenandoah"]
QUANTILES = {"50%": "latency_p50_ms", "99%": "latency_p99_ms", "99.9%": "latency_p999_ms", "worst": "latency_max_ms"}
COLUMNS = {"Requests/s": "throughput_rps", **{f"{name} ms": key for name, key in QUANTILES.items()},
           "Peak MiB": "peak_rss_mb"}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--heap", default="512m", help="for -Xmx (default: %(default)s)")
    add("--live", default="256", metavar="MB", help="default: %(default)s")
    add("--requests", default="800000", metavar="N", help="default: %(default)s")
    add("--parked", default="0", metavar="N", help="threads that sleep on deep stacks meanwhile")
    add("--runs", type=int, default=3, metavar="N", help="default: %(default)s")
    add("--alone", action="store_true", help="leave out the peers")
    add("--markdown", type=Path, metavar="PAGE", help="write the table into PAGE, and the plot beside it as a PNG")
    add("--build", type=Path, default=BENCH.parent / "build", metavar="FOLDER", help="measure this build as it is")
    return parser.parse_args()


def values_of(output: str, key: str) -> list[str]:
    return re.findall(rf"^{key} (\S+)$", output, re.M)


def describe_stops(log: str) -> str:
    stops = sorted(map(float, re.findall(r"Pause [A-Za-z ]+ ([0-9.]+)ms", log)))
    if not stops:
        return "Weft never stopped."
    return (f"Weft's {len(stops)} stops: median {statistics.median(stops):.3f} ms, "
            f"99% within {stops[(99 * len(stops) - 1) // 100]:.3f} ms, longest {stops[-1]:.3f} ms. "
            f"Allocation stalls: {log.count('Allocation Stall')}.")


def write_plot(image: Path, table: Table) -> None:
    from matplotlib.figure import Figure  # Slow to import, and seldom needed.

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for (name, values), colour in zip(table.rows.items(), ["#d1495b", "#30638e", "#9db4c0", "#edae49"]):
        axes.plot(list(QUANTILES), values[1:1 + len(QUANTILES)], marker="o", label=name, color=colour)
    axes.set_yscale("log")
    axes.set_ylabel("request latency in ms (lower is better)")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    axes.legend(frameon=False)
    figure.savefig(image, dpi=100)


def main() -> None:
    arguments = parse_arguments()
    machine = Machine(arguments.build.resolve(), [], ["-Xlog:gc"], arguments.runs, [])
    java = str(machine.jdk / "bin/java")
    peers = [Vm(f"java -Xint -XX:+Use{name}GC", [java, "-Xint", f"-XX:+Use{name}GC"]) for name in PEERS]
    vms = [machine.weft] if arguments.alone else [machine.weft, *peers]
    program = ["Churn", arguments.live, "2", arguments.requests, "50000"]
    if arguments.parked != "0":
        program = ["Parked", arguments.parked, *program[1:]]
    class_path = machine.compile(BENCH / "gc", ["Churn", "Parked"])
    results = machine.compare(vms, [f"-Xmx{arguments.heap}", "-cp", class_path, *program], arguments.runs)
    if len({value for runs in results for run in runs for value in values_of(run.stdout, "checksum")}) != 1:
        raise Failure("the checksums differ")

    table = Table("churn", f"`-Xmx{arguments.heap} {' '.join(program)}`, median of {arguments.runs}.", ["VM", *COLUMNS])
    for vm, runs in zip(vms, results):
        output = "".join(run.stdout for run in runs)
        table.add(vm.name, [statistics.median(map(float, values_of(output, key))) for key in COLUMNS.values()])
    table.conclude(describe_stops("".join(run.stdout for run in results[0])))
    if arguments.markdown:
        write_markdown(arguments.markdown, [table])
        write_plot(arguments.markdown.with_suffix(".png"), table)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
