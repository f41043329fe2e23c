"""The suites in bench/, which bench/README.md describes. Each adds its tables to the report."""
import contextlib
import csv
import json
import statistics
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Callable, Iterator, Optional, Sequence

from . import packs
from .estimates import is_noise
from .home import BENCH, first_match, introspect
from .machine import Job, Machine
from .process import Failure, Interrupted
from .report import show_progress
from .results import Comparison, Series, Vm
from .table import Cell, Table
from .text import number
from .vms import INTERPRETERS, without_passes

JARS = Path("/usr/share/java")
DRIVER_SUPPORT = [BENCH / "workloads/src" / name for name in ("Checksum.java", "Inputs.java")]
STARTS_IN_A_RUN = 20
LONG_SCALE = 40
TRAINING_SCALE = 5
WORST_ROWS = 5
NANOSECONDS = {"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9}
NOISE_MARK = "≈"

Figure = Callable[[Series], Optional[float]]


@dataclass
class Plan:
    machine: Machine
    vms: list[Vm]
    runs: int
    warmups: int
    only: Sequence[str]
    long_scale: int
    to_pack: Optional[Vm]  # If there is one, each job that can be recorded also runs on it with a pack.
    has_plain: bool  # The first of the VMs is Weft without a pack.
    built: dict[str, Optional[packs.Pack]] = field(default_factory=dict)  # By program.

    def wants(self, name: str) -> bool:
        return not self.only or any(part.lower() in name.lower() for part in self.only)

    def compare(self, jobs: Iterator[Job], vms: Sequence[Vm], runs: int) -> list[Comparison]:
        """Those that have begun before any interrupt."""
        comparisons = []
        with contextlib.suppress(Interrupted):
            for job in jobs:
                if self.to_pack and job.training:
                    comparison, self.built[job.name] = packs.compare(self.machine, job, vms, self.to_pack, runs,
                                                                     self.warmups)
                else:
                    comparison = self.machine.compare(job, vms, runs, self.warmups)
                if any(series.runs or series.problem for series in comparison.series):
                    comparisons.append(comparison)
        return comparisons


def workload_jobs(plan: Plan, folder: Path, suite: str, scale: int = 1) -> Iterator[Job]:
    """The outputs are known at scale 1. At any other, the VMs must agree."""
    for row in csv.DictReader((folder / "manifest.tsv").read_text().splitlines(), delimiter="\t"):
        name = row["name"]
        jars = [JARS / jar for jar in row["jars"].split() if jar != "-"]
        if not plan.wants(name) or plan.machine.runner.interrupted:
            continue
        if not all(map(Path.exists, jars)):
            plan.machine.report.note(f"{name} is left out, as it needs the Debian packages {row['packages']}")
            continue
        try:
            class_path = plan.machine.compile(folder / "src", [row["main"]], list(map(str, jars)), DRIVER_SUPPORT)
        except Failure as failure:
            plan.machine.report.problem(f"{name} does not compile: {failure}")
            continue
        start = ["-cp", class_path, row["main"]]
        expected = (folder / f"expected/{name}.txt").read_text("utf-8") if scale == 1 else None
        yield Job(suite, name, [*start, str(scale)], expected, agrees=expected is None,
                  training=[*start, str(TRAINING_SCALE)])


def median_time(scale: float) -> Figure:
    return lambda series: statistics.median(series.samples) * scale if series.measured else None


def ratios_of(comparisons: Sequence[Comparison], column: int, figure: Figure) -> dict[str, float]:
    figures = {each.program: (figure(each.series[0]), figure(each.series[column])) for each in comparisons}
    return {name: other / base for name, (base, other) in figures.items() if base and other}


def ratio_cell(comparison: Comparison, column: int, figure: Figure, with_noise: bool) -> Cell:
    series = comparison.series[column]
    ratio = ratios_of([comparison], column, figure).get(comparison.program)
    estimate = comparison.ratio(series) if with_noise else None
    if ratio and estimate and is_noise(estimate):
        return f"{NOISE_MARK} {number(ratio)}"
    return "failed" if series.problem else ratio


def explain_noise(table: Table, comparisons: Sequence[Comparison]) -> None:
    levels = [ratio.level for each in comparisons for ratio in map(each.ratio, each.series)
              if ratio and is_noise(ratio) is not None]
    if any(cell.startswith(NOISE_MARK) for row in table.rows for cell in row[1:]):
        table.summary.append(f"{NOISE_MARK} marks a ratio within the noise: its {min(levels):.0%} confidence interval "
                             f"includes 1.")


def tabulate(key: str, caption: str, subject: str, comparisons: Sequence[Comparison], figure: Figure,
             better: str) -> Table:
    """A row for each program: a figure for each VM, then the others' ratios to the first."""
    base, *others = [series.vm.name for series in comparisons[0].series]
    is_time = better == "faster"
    table = Table(key, f"{caption} A ratio above 1 is in {base}'s favour." if others else caption,
                  [subject, base, *others, *(f"{name} / {base}" for name in others)], optional=not is_time)
    for each in comparisons:
        table.add(each.program, [*("failed" if series.problem else figure(series) for series in each.series),
                                 *(ratio_cell(each, column, figure, is_time) for column in range(1, len(each.series)))])
    explain_noise(table, comparisons)
    for column, name in enumerate(others, 1):
        if ratios := ratios_of(comparisons, column, figure):
            worst = min(ratios, key=ratios.__getitem__)
            table.summary.append(f"Against {name}: geometric mean {statistics.geometric_mean(ratios.values()):.2f}, "
                                 f"lowest {ratios[worst]:.2f} ({worst}); {better} in "
                                 f"{sum(ratio > 1 for ratio in ratios.values())} of {len(ratios)}.")
    return table


def times_and_memory(plan: Plan, key: str, comparisons: Sequence[Comparison], runs: int, caption: str, subject: str,
                     scale: float) -> tuple[Table, Table]:
    fewest = min((len(series.runs) for each in comparisons for series in each.series if series.measured), default=runs)
    count = runs if fewest == runs else f"{fewest} or more"
    times = tabulate(key, f"{caption}, median of {count}.", subject, comparisons, median_time(scale), "faster")
    times.summary.append(plan.machine.origin())
    return times, tabulate(f"{key}-memory", f"Peak resident memory in MiB, median of {count}.", subject, comparisons,
                           lambda series: series.cost("peak_mib"), "smaller")


def add_build_costs(table: Table, built: Sequence[Optional[packs.Pack]]) -> None:
    table.columns += ["Build s", "Build MiB"]
    for row, pack in zip(table.rows, built):
        row += [number(pack.build_s), number(pack.build_peak_mib)] if pack else ["failed"] * 2
    table.summary.append(f"Each pack was recorded at scale {TRAINING_SCALE} in another process, and built once. "
                         "A build's memory is that of its largest process.")


def whole_programs(plan: Plan, jobs: Iterator[Job], runs: int, caption: str, subject: str, scale: float) -> None:
    """Figures with a pack go in tables of their own, whose ratios are to the pack."""
    report = plan.machine.report
    comparisons = plan.compare(jobs, plan.vms, runs)
    if not comparisons:
        return
    report.comparisons += comparisons
    suite, count = comparisons[0].suite, len(plan.vms)
    if plan.has_plain:
        plain = [replace(each, series=each.series[:count]) for each in comparisons]
        times, memory = times_and_memory(plan, suite, plain, runs, caption, subject, scale)
        times.plotted = plain
        report.add(times)
        report.add(memory)
    if len(comparisons[0].series) > count:
        packed = [replace(each, series=[each.series[count], *each.series[:count]]) for each in comparisons]
        times, memory = times_and_memory(plan, f"{suite}-pack", packed, runs, caption, subject, scale)
        times.optional = True
        add_build_costs(times, [plan.built[each.program] for each in comparisons])
        report.add(times)
        report.add(memory)


def workloads(plan: Plan, suite: str) -> None:
    whole_programs(plan, workload_jobs(plan, BENCH / suite, suite), plan.runs, "Wall time in seconds", "Workload", 1)


def long_runs(plan: Plan, suite: str, folder: str) -> None:
    """An interpreter would take minutes for each run, and a run to warm up would change nothing."""
    plan = replace(plan, vms=[vm for vm in plan.vms if vm.name not in INTERPRETERS], warmups=0)
    whole_programs(plan, workload_jobs(plan, BENCH / folder, suite, plan.long_scale), plan.runs,
                   f"Wall time in seconds at scale {plan.long_scale}", "Workload", 1)


def startup(plan: Plan) -> None:
    jobs = (Job("startup", main, ["-cp", plan.machine.compile(BENCH / "startup", [main]), main], "Hello, world\n")
            for main in filter(plan.wants, ["Hello", "HelloLambda"]))
    whole_programs(plan, jobs, plan.runs * STARTS_IN_A_RUN, "Start to exit in milliseconds", "Program", 1000)


def mechanism_jobs(plan: Plan) -> Iterator[Job]:
    """A group whose first line is `// release: N` needs that JDK or a later one."""
    release = int(first_match(plan.machine.jdk / "release", r'^JAVA_VERSION="(\d+)'))
    classes = sorted(path.stem for path in BENCH.glob("mechanisms/*.java")
                     if int(first_match(path, r"^// release: (\d+)") or 0) <= release)
    for group in classes:
        if group != "Bench" and plan.wants(group):
            class_path = plan.machine.compile(BENCH / "mechanisms", classes, release=release)
            yield Job("mechanisms", group,
                      [f"-Djava.library.path={plan.machine.home.helpers}", "-cp", class_path, f"mechanisms.{group}"])


def split_group(group: Comparison) -> list[Comparison]:
    """Each run of a group prints a line for each of its mechanisms: the name, a tab and the nanoseconds."""
    times = [[dict(line.split("\t") for line in run.stdout.splitlines() if line.count("\t") == 1)
              for run in series.runs] for series in group.series]
    return [Comparison(group.suite, f"{group.program}: {name}", group.arguments,
                       [Series(series.vm, samples=[float(run[name]) for run in runs], problem=series.problem)
                        for series, runs in zip(group.series, times)], "ns")
            for name in next((runs[0] for runs in times if runs), {})]


def worst_of(table: Table, comparisons: Sequence[Comparison]) -> Table:
    """The table's summary, with only the rows of the lowest ratios to each other VM."""
    names: dict[str, None] = {}
    for column in range(1, len(comparisons[0].series)):
        ratios = ratios_of(comparisons, column, median_time(1))
        names.update(dict.fromkeys(sorted(ratios, key=ratios.__getitem__)[:WORST_ROWS]))
    rows = {row[0]: row for row in table.rows}
    return replace(table, key=f"{table.key}-worst", rows=[rows[name] for name in names],
                   caption=f"{table.caption} These are the {WORST_ROWS} worst of {len(rows)} against each VM.")


def mechanisms(plan: Plan) -> None:
    # They warm themselves up.
    groups = replace(plan, warmups=0).compare(mechanism_jobs(plan), plan.vms, plan.runs)
    comparisons = [each for group in groups for each in split_group(group)]
    if not comparisons:
        return
    table = tabulate("mechanisms", f"Nanoseconds for one operation: each run's best sample, median of {plan.runs}.",
                     "Mechanism", comparisons, median_time(1), "faster")
    for column, vm in enumerate(plan.vms):
        ratios = ratios_of(comparisons, column, median_time(1))
        slower = [f"{name} ({ratio:.2f})" for name, ratio in ratios.items() if ratio < 1]
        if slower and "-Xint" in vm.command:
            table.summary.append(f"Slower than {vm.name}: {'; '.join(slower)}.")
    table.summary.append(plan.machine.origin())
    table.brief = worst_of(table, comparisons)
    plan.machine.report.comparisons += comparisons
    plan.machine.report.add(table)


def passes(plan: Plan, suite: str = "passes", scale: int = 1) -> None:
    vms = [plan.vms[0], *without_passes(plan.machine, plan.vms[0], ["all"])]
    plan = replace(plan, to_pack=None)
    comparisons = plan.compare(workload_jobs(plan, BENCH / "workloads", suite, scale), vms, plan.runs)
    if not comparisons:
        return
    table = Table(suite, f"Time with a pass turned off, over the time with all passes on, at scale {scale}: medians of "
                  f"{plan.runs}.", ["Option", *(each.program for each in comparisons), "Geometric mean"])
    for column, vm in enumerate(vms[1:], 1):
        ratios = ratios_of(comparisons, column, median_time(1)).values()
        table.add(vm.name.split()[-1], [*(ratio_cell(each, column, median_time(1), True) for each in comparisons),
                                        statistics.geometric_mean(ratios) if ratios else None])
    explain_noise(table, comparisons)
    plan.machine.report.comparisons += comparisons
    plan.machine.report.add(table)


def long_passes(plan: Plan) -> None:
    passes(replace(plan, warmups=0), "long-passes", plan.long_scale)


def native_results(plan: Plan, build: Path) -> Iterator[Comparison]:
    """Google Benchmark's executables are the project's only C++."""
    for target in introspect(build, "targets"):
        is_cpp = any(sources.get("language") == "cpp" for sources in target["target_sources"])
        if target["type"] != "executable" or not is_cpp or not plan.wants(target["name"]):
            continue
        show_progress(target["name"])
        vm = Vm(target["name"], target["filename"])
        for result in json.loads(plan.machine.output([*vm.command, "--benchmark_format=json"]))["benchmarks"]:
            if result.get("error_occurred"):
                plan.machine.report.problem(f"{result['name']}: {result['error_message']}")
            elif "real_time" in result:
                nanoseconds = result["real_time"] * NANOSECONDS[result["time_unit"]]
                yield Comparison("native", result["name"], [], [Series(vm, samples=[nanoseconds])], "ns")


def native(plan: Plan) -> None:
    report, build = plan.machine.report, plan.machine.home.build
    if not build:
        report.note("native is left out, as it runs only from a build folder")
        return
    table = Table("native", "The C parts alone, timed by Google Benchmark.", ["Benchmark", "Nanoseconds"])
    try:
        for comparison in native_results(plan, build):
            report.comparisons.append(comparison)
            table.add(comparison.program, comparison.series[0].samples)
    finally:
        report.add(table)


LONG_SUITES: dict[str, Callable[[Plan], None]] = {
    "long": partial(long_runs, suite="long", folder="workloads"),
    "long-others": partial(long_runs, suite="long-others", folder="others"),
    "long-passes": long_passes}
SUITES: dict[str, Callable[[Plan], None]] = {
    **{suite: partial(workloads, suite=suite) for suite in ("workloads", "others", "small")}, **LONG_SUITES,
    "startup": startup, "mechanisms": mechanisms, "passes": passes, "native": native}
