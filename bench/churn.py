#!/usr/bin/python3
"""Runs Churn on Weft and on HotSpot with each of its collectors. Run it on a quiet machine."""
import argparse
import re
import statistics
import sys
from pathlib import Path

from compare.files import require_writable, write_results, write_tables
from compare.home import BENCH, Home
from compare.machine import PUBLISHED_RUNS, Job, Machine
from compare.process import Failure
from compare.report import Report
from compare.results import Vm
from compare.table import Table
from compare.text import comma_list
from compare.vms import peer

MAX_LOG_BYTES = 1 << 28
COMPILING = {"jit": "java", "zgc": "java -XX:+UseZGC", "shenandoah": "java -XX:+UseShenandoahGC"}
PEERS = {**COMPILING, "xint": "java -Xint", "xint-zgc": "java -Xint -XX:+UseZGC",
         "xint-shenandoah": "java -Xint -XX:+UseShenandoahGC"}
PEER_LOG = "-Xlog:gc,gc+phases"  # ZGC tells of its stops only among its phases.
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
    add("--runs", type=int, default=PUBLISHED_RUNS, metavar="N", help="default: %(default)s")
    add("--peers", type=comma_list, default=list(COMPILING), metavar="A,B",
        help=f"of {', '.join(PEERS)} (default: {','.join(COMPILING)})")
    add("--alone", dest="peers", action="store_const", const=[], help="leave out the peers")
    add("--markdown", type=Path, metavar="PAGE", help="write the table into PAGE, and the plot beside it as a PNG")
    add("--build", type=Path, default=BENCH.parent / "build", metavar="FOLDER", help="measure this build as it is")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.peers if name not in PEERS]:
        parser.error(f"{unknown[0]!r} is not one of {', '.join(PEERS)}")
    return arguments


def values_of(output: str, key: str) -> list[str]:
    return re.findall(rf"^{key} (\S+)$", output, re.M)


def describe_stops(name: str, log: str) -> str:
    stops = sorted(map(float, re.findall(r"Pause .* ([0-9.]+)ms$", log, re.M)))
    if not stops:
        return f"{name} never stopped."
    return (f"{name}, {len(stops)} stops in all runs: median {statistics.median(stops):.3f} ms, "
            f"99% within {stops[(99 * len(stops) - 1) // 100]:.3f} ms, longest {stops[-1]:.3f} ms. "
            f"Allocation stalls: {log.count('Allocation Stall')}.")


def write_plot(image: Path, figures: dict[str, list[float]]) -> None:
    from compare.plots import COLOURS
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for (name, values), colour in zip(figures.items(), COLOURS):
        axes.plot(list(QUANTILES), values[1:1 + len(QUANTILES)], marker="o", label=name, color=colour)
    axes.set_yscale("log")
    axes.set_ylabel("request latency in ms (lower is better)")
    axes.grid(axis="y")
    axes.legend(frameon=False)
    figure.savefig(image, dpi=100)


def measure(machine: Machine, arguments: argparse.Namespace, program: list[str]) -> dict[str, str]:
    """What each VM printed in all of its runs."""
    machine.runner.kept_bytes = MAX_LOG_BYTES
    weft = Vm("Weft", [str(machine.home.weft), "-Xlog:gc"])
    peers = [Vm(PEERS[name], [*peer(machine, PEERS[name]).command, PEER_LOG]) for name in arguments.peers]
    job = Job("churn", program[0], [f"-Xmx{arguments.heap}", "-cp", machine.compile(BENCH / "gc", ["Churn", "Parked"]),
                                    *program])
    comparison = machine.compare(job, [weft, *peers], arguments.runs, warmups=0)
    outputs = {series.vm.name: "".join(run.stdout for run in series.runs)
               for series in comparison.series if series.measured}
    if weft.name not in outputs:
        raise Failure("Weft was not measured")
    if len({value for output in outputs.values() for value in values_of(output, "checksum")}) != 1:
        raise Failure("the checksums differ")
    return outputs


def main() -> int:
    arguments = parse_arguments()
    if arguments.markdown:
        require_writable(arguments.markdown)
    program = ["Churn", arguments.live, "2", arguments.requests, "50000"]
    if arguments.parked != "0":
        program = ["Parked", arguments.parked, *program[1:]]
    report = Report()
    machine = Machine(Home.of_build(arguments.build), report)
    outputs = measure(machine, arguments, program)

    figures = {name: [statistics.median(map(float, values_of(output, key))) for key in COLUMNS.values()]
               for name, output in outputs.items()}
    table = Table("churn", f"-Xmx{arguments.heap} {' '.join(program)}, median of {arguments.runs}.", ["VM", *COLUMNS],
                  summary=[*(describe_stops(name, output) for name, output in outputs.items()), machine.origin()])
    for name, values in figures.items():
        table.add(name, values)
    report.add(table)
    write_results(machine.home.results, report)
    if arguments.markdown:
        write_tables(arguments.markdown, [table])
        write_plot(arguments.markdown.with_suffix(".png"), figures)
    return 1 if report.problems else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(str(failure))
