"""The suites. Each measures, prints as it goes and returns its tables."""
import csv
import json
import statistics
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterator, Sequence

from .machine import BENCH, Failure, Machine, Run, Vm, median
from .report import Table

JARS = Path("/usr/share/java")
DRIVER_SUPPORT = [BENCH / "workloads/src" / name for name in ("Checksum.java", "Inputs.java")]
STARTS_IN_A_RUN = 20
NANOSECONDS = {"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9}


@dataclass
class Workload:
    name: str
    arguments: list[str]
    expected: str


def chosen_workloads(machine: Machine, suite: str) -> Iterator[Workload]:
    folder = BENCH / suite
    for row in csv.DictReader((folder / "manifest.tsv").read_text().splitlines(), delimiter="\t"):
        if machine.wants(row["name"]):
            jars = [str(JARS / jar) for jar in row["jars"].split() if jar != "-"]
            class_path = machine.compile(folder / "src", [row["main"]], jars, DRIVER_SUPPORT)
            yield Workload(row["name"], ["-cp", class_path, row["main"]],
                           (folder / "expected" / f"{row['name']}.txt").read_text())


def comparison(machine: Machine, key: str, caption: str, subject: str) -> Table:
    return Table(key, f"{caption} A ratio above 1 is in Weft's favour.",
                 [subject, *(vm.name for vm in machine.vms), *(f"{peer.name} / Weft" for peer in machine.peers)])


def with_ratios(costs: Sequence[float]) -> list[float]:
    return [*costs, *(cost / costs[0] for cost in costs[1:])]


def summarise(machine: Machine, table: Table, better: str) -> None:
    for column, peer in enumerate(machine.peers, len(machine.vms)):
        ratios = {name: values[column] for name, values in table.rows.items()}
        if ratios:
            worst = min(ratios, key=ratios.__getitem__)
            table.conclude(f"Against `{peer.name}`: geometric mean {statistics.geometric_mean(ratios.values()):.2f}, "
                           f"lowest {ratios[worst]:.2f} ({worst}); {better} in "
                           f"{sum(ratio > 1 for ratio in ratios.values())} of {len(ratios)}.")


def memory(machine: Machine, key: str, subject: str, results: dict[str, list[list[Run]]]) -> Table:
    table = comparison(machine, f"{key}-memory", "Peak resident memory in MiB.", subject)
    for name, columns in results.items():
        table.add(name, with_ratios([median(runs, lambda run: run.peak_mib) for runs in columns]))
    summarise(machine, table, "smaller")
    return table


def whole_programs(machine: Machine, suite: str) -> list[Table]:
    table = comparison(machine, suite, f"Wall time in seconds, median of {machine.runs}.", "Workload")
    results = {}
    for workload in chosen_workloads(machine, suite):
        results[workload.name] = machine.compare(machine.vms, workload.arguments, machine.runs, workload.expected)
        table.add(workload.name, with_ratios([median(runs) for runs in results[workload.name]]))
    summarise(machine, table, "faster")
    return [table, memory(machine, suite, "Workload", results)]


def workloads(machine: Machine) -> list[Table]:
    return whole_programs(machine, "workloads")


def others(machine: Machine) -> list[Table]:
    return whole_programs(machine, "others")


def startup(machine: Machine) -> list[Table]:
    count = machine.runs * STARTS_IN_A_RUN
    table = comparison(machine, "startup", f"Start to exit in milliseconds, median of {count}.", "Program")
    results = {}
    for main in filter(machine.wants, ["Hello", "HelloLambda"]):
        arguments = ["-cp", machine.compile(BENCH / "startup", [main]), main]
        results[main] = machine.compare(machine.vms, arguments, count, "Hello, world\n")
        table.add(main, with_ratios([median(runs) * 1000 for runs in results[main]]))
    return [table, memory(machine, "startup", "Program", results)]


def mechanisms(machine: Machine) -> list[Table]:
    classes = sorted(path.stem for path in BENCH.glob("mechanisms/*.java"))
    class_path = machine.compile(BENCH / "mechanisms", classes)
    table = comparison(machine, "mechanisms", "Nanoseconds for one operation, in the best sample.", "Mechanism")
    for group in classes:
        if group == "Bench" or not machine.wants(group):
            continue
        arguments = [f"-Djava.library.path={machine.build / 'bench'}", "-cp", class_path, f"mechanisms.{group}"]
        columns = [[dict(line.split("\t") for line in run.stdout.splitlines()) for run in runs]
                   for runs in machine.compare(machine.vms, arguments, machine.runs)]
        for name in columns[0][0]:
            table.add(f"{group}: {name}", with_ratios([min(float(run[name]) for run in runs) for runs in columns]))
    summarise(machine, table, "faster")
    for column, peer in enumerate(machine.peers, len(machine.vms)):
        slower = [f"{name} ({values[column]:.2f})" for name, values in table.rows.items() if values[column] < 1]
        if slower and "-Xint" in peer.command:
            table.conclude(f"Slower than `{peer.name}`: {'; '.join(slower)}.")
    return [table]


def passes(machine: Machine) -> list[Table]:
    listing = machine.output([*machine.weft.command, "-Xopt:help"])
    settings = [f"-Xopt:-{line.split()[0]}" for line in listing.splitlines() if line.strip()] + ["-Xopt:none"]
    chosen = list(chosen_workloads(machine, "workloads"))
    table = Table("passes", "Time with a pass turned off, over the time with all passes on.",
                  ["Option", *(workload.name for workload in chosen), "Geometric mean"])
    vms = [machine.weft, *(Vm(setting, [*machine.weft.command, setting]) for setting in settings)]
    times = [[median(runs) for runs in machine.compare(vms, workload.arguments, machine.runs, workload.expected)]
             for workload in chosen]
    for column, setting in enumerate(settings, 1):
        ratios = [row[column] / row[0] for row in times]
        if ratios:
            table.add(f"`{setting}`", [*ratios, statistics.geometric_mean(ratios)])
    return [table]


def native(machine: Machine) -> list[Table]:
    """Google Benchmark's executables are the project's only C++."""
    table = Table("native", "The C parts alone, timed by Google Benchmark.", ["Benchmark", "Nanoseconds"])
    for target in json.loads((machine.build / "meson-info/intro-targets.json").read_text()):
        is_cpp = any(sources.get("language") == "cpp" for sources in target["target_sources"])
        if target["type"] == "executable" and is_cpp and machine.wants(target["name"]):
            for result in json.loads(machine.output([*target["filename"], "--benchmark_format=json"]))["benchmarks"]:
                if result.get("error_occurred"):
                    raise Failure(f"{result['name']}: {result['error_message']}")
                if "real_time" in result:
                    table.add(result["name"], [result["real_time"] * NANOSECONDS[result["time_unit"]]])
    return [table]


SUITES: dict[str, Callable[[Machine], list[Table]]] = {
    suite.__name__: suite for suite in (workloads, others, startup, mechanisms, passes, native)}
