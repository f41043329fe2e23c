"""Compares Weft's engines, its passes and other VMs on your Java program, or on the suites that come with it."""
import argparse
import contextlib
import importlib.util
import os
import platform
import shlex
import sys
import time
from pathlib import Path
from typing import Callable

from . import files, packs, program, vms
from .home import Home, describe_cpu, describe_jdk
from .machine import DEFAULT_TIMEOUT_S, PUBLISHED_RUNS, Job, Machine
from .process import Failure, Interrupted
from .report import Report, say
from .results import Vm
from .suites import LONG_SCALE, LONG_SUITES, SUITES, TRAINING_SCALE, Plan
from .text import comma_list, show

PROGRAM_RUNS = 6  # The fewest that give a median an interval of 95%.
INTERRUPTED_STATUS = 130

Writer = Callable[[Path, Report], None]
WRITERS: dict[str, Writer] = {"json": files.write_json, "csv": files.write_csv, "markdown": files.write_markdown,
                              "html": files.write_html, "plot": files.write_plot}


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="weft-compare", description=__doc__, allow_abbrev=False, usage=(
        "%(prog)s [OPTION...] -- JAVA_ARGUMENTS\n       %(prog)s [OPTION...] [SUITE...]"))
    add = parser.add_argument_group("what to run").add_argument
    add("suites", nargs="*", metavar="SUITE",
        help=f"{', '.join(SUITES)} (default, with no program: all but the long ones)")
    add("--only", type=comma_list, default=[], metavar="A,B",
        help="only the suites' programs whose names contain one of these")
    add("--scale", type=int, default=LONG_SCALE, metavar="N",
        help="the long suites do N times the work (default: %(default)s)")
    add = parser.add_argument_group("what to run it on; ratios are to the first").add_argument
    add("--engines", type=comma_list, metavar="A,B",
        help="from weft -Xdispatch:help, or all, or default (default: all for a program, unless --passes is given)")
    add("--passes", type=comma_list, default=[], metavar="A,B",
        help="turn each off in turn: names from weft -Xopt:help, none for every pass at once, or all")
    add("--peer", action="append", default=[], metavar="COMMAND", help="another VM, as in --peer 'java -Xint'")
    add("--peers", type=comma_list, metavar="A,B",
        help=f"the JDK's own: {', '.join(vms.USUAL_PEERS)} (default: all for the suites, if no VM is chosen)")
    add("--pack", action="store_true", help="add Weft with a pack of the program, recorded in a run of its own; "
        f"the workloads are recorded at scale {TRAINING_SCALE}")
    add("--no-plain", action="store_true", help="with --pack, in the suites: leave out Weft without a pack")
    add("--options", type=shlex.split, default=[], metavar="OPTIONS", help="for Weft alone, as in --options=-Xopt:none")
    add("--build", type=Path, metavar="FOLDER", help="measure the Weft of this build folder")
    add = parser.add_argument_group("how").add_argument
    add("--runs", type=int, metavar="N",
        help=f"on each VM (default: {PROGRAM_RUNS}, or {PUBLISHED_RUNS} for the suites)")
    add("--warmup", type=int, default=1, metavar="N", help="runs before those, not counted (default: %(default)s)")
    add("--timeout", type=float, default=DEFAULT_TIMEOUT_S, metavar="S", help="for one run (default: %(default)s)")
    add("--status", type=int, default=0, metavar="N", help="the exit status that the program should have (default: 0)")
    add("--ignore-output", action="store_true", help="let the program print something else on each VM")
    add = parser.add_argument_group("where the results go, besides the terminal").add_argument
    add("--json", type=Path, metavar="FILE", help="every figure and every run")
    add("--csv", type=Path, metavar="FILE", help="a row for each program on each VM")
    add("--markdown", type=Path, metavar="FILE",
        help="the tables, keeping the rest of FILE; the plot of the workloads goes beside it as a PNG")
    add("--html", type=Path, metavar="FILE", help="one page with the tables and plots")
    add("--plot", type=Path, metavar="FILE", help="the first plot, as .png or .svg")
    add("--results", type=Path, metavar="FOLDER",
        help="a file for each of the suites' tables (default: bench-results, in the build folder or the user's cache)")
    return parser


def complaint_about(arguments: argparse.Namespace) -> str:
    for given, known in [(arguments.suites, list(SUITES)), (arguments.peers or [], list(vms.USUAL_PEERS))]:
        if unknown := [name for name in given if name not in known]:
            hint = "; a program's arguments go after --" if given is arguments.suites else "; use --peer for others"
            return f"{unknown[0]!r} is not one of {', '.join(known)}{hint}"
    java = arguments.java or []
    checks = {
        "no Java arguments follow --": arguments.java == [],
        "a program cannot be combined with suites or --only": java and (arguments.suites or arguments.only),
        "--status and --ignore-output need a program": not java and (arguments.status or arguments.ignore_output),
        "-Xdispatch after -- would override every engine; use --engines":
            any(word.startswith("-Xdispatch:") for word in java),
        "-Xopt after -- would override --passes; give it in --options":
            arguments.passes and any(word.startswith("-Xopt:") for word in java),
        "--runs must be at least 1": arguments.runs is not None and arguments.runs < 1,
        "--scale must be at least 1": arguments.scale < 1,
        "--warmup cannot be negative": arguments.warmup < 0,
        "--timeout must be more than 0": not arguments.timeout > 0,
        "--plot takes a .png or .svg file": arguments.plot and arguments.plot.suffix.lower() not in (".png", ".svg"),
    }
    return next((complaint for complaint, applies in checks.items() if applies), "")


def parse_arguments(words: list[str]) -> argparse.Namespace:
    parser = make_parser()
    end = words.index("--") if "--" in words else len(words)
    arguments = parser.parse_intermixed_args(words[:end])
    arguments.java = words[end + 1:] if end < len(words) else None
    if complaint := complaint_about(arguments):
        parser.error(complaint)
    usual = [name for name in SUITES if name not in LONG_SUITES]
    arguments.suites = [] if arguments.java else list(dict.fromkeys(arguments.suites or usual))
    return arguments


def check_outputs(outputs: list[tuple[Path, Writer]]) -> None:
    """Finds before the runs what would go wrong after them."""
    if len({path.resolve() for path, _ in outputs}) < len(outputs):
        raise Failure("two kinds of results would go to the same file")
    for path, writer in outputs:
        files.require_writable(path)
        if writer in (files.write_html, files.write_plot) and not importlib.util.find_spec("matplotlib"):
            raise Failure(f"the plots of {path} need matplotlib for {sys.executable} (Debian: python3-matplotlib)")


def write_workloads_plot(path: Path, report: Report) -> None:
    files.write_plot(path, Report(tables=[table for table in report.tables if table.key == "workloads"]))


def choose_vms(machine: Machine, weft: Vm, arguments: argparse.Namespace) -> list[Vm]:
    wanted = arguments.engines
    if wanted is None and arguments.java and not arguments.passes:
        wanted = [] if any(word.startswith("-Xdispatch:") for word in arguments.options) else ["all"]
    chosen = vms.engines(machine, weft, wanted) if wanted and wanted != ["default"] else [weft]
    if arguments.passes:
        chosen += vms.without_passes(machine, chosen[0], arguments.passes)
    if arguments.peers is not None:
        chosen += vms.usual_peers(machine, arguments.peers, required=True)
    elif not (arguments.java or arguments.engines or arguments.passes or arguments.peer):
        chosen += vms.usual_peers(machine, list(vms.USUAL_PEERS), required=False)
    return vms.named_apart([*chosen, *(vms.peer(machine, text) for text in arguments.peer)])


def describe(machine: Machine, version: str) -> dict[str, str]:
    return {"Command": shlex.join(["weft-compare", *sys.argv[1:]]), "CPU": describe_cpu(),
            "System": f"{platform.system()} {platform.release()}, load {os.getloadavg()[0]:.2f} at the start",
            "Weft": version, "Compiler": machine.home.compiler(), "JDK": describe_jdk(machine.jdk),
            "Date": time.strftime("%Y-%m-%d %H:%M %Z")}


def measure(machine: Machine, arguments: argparse.Namespace) -> None:
    weft = Vm("Weft", [str(machine.home.weft), *arguments.options])
    chosen = choose_vms(machine, weft, arguments)
    if to_pack := weft if arguments.pack else None:
        packs.require_packer(machine)
    show("\n".join(f"{key + ':':10}{text}" for key, text in machine.report.about.items()), sys.stdout)
    if slow := machine.home.slow_options():
        machine.report.note(f"This build is slow, as it has {', '.join(slow)}.")
    if arguments.java:
        job = Job("program", "program", arguments.java, agrees=not arguments.ignore_output, status=arguments.status,
                  stdin=program.standard_input())
        program.measure(machine, job, chosen, arguments.runs or PROGRAM_RUNS, arguments.warmup, to_pack)
    has_plain = not (arguments.no_plain and to_pack and len(chosen) > 1)
    plan = Plan(machine, chosen if has_plain else chosen[1:], arguments.runs or PUBLISHED_RUNS, arguments.warmup,
                arguments.only, arguments.scale, to_pack, has_plain)
    for name in arguments.suites:
        try:
            SUITES[name](plan)
        except Failure as failure:
            machine.report.problem(f"{name}: {failure}")
    if not (machine.report.comparisons or machine.report.problems or machine.runner.interrupted):
        raise Failure("nothing was measured" + ("; check --only" if arguments.only else ""))


def write_all(outputs: list[tuple[Path, Writer]], report: Report) -> bool:
    """One that fails does not cost the others."""
    written = 0
    for path, writer in outputs:
        try:
            writer(path, report)
            say(f"wrote {path}")
            written += 1
        except (Failure, OSError) as problem:
            say(f"cannot write {path}: {getattr(problem, 'strerror', problem)}")
    return written == len(outputs)


def compare(arguments: argparse.Namespace, home: Home, version: str) -> int:
    outputs = [(path, writer) for name, writer in WRITERS.items() if (path := getattr(arguments, name))]
    beside: list[tuple[Path, Writer]] = []
    if arguments.markdown and not arguments.plot and "workloads" in arguments.suites:
        beside.append((arguments.markdown.with_suffix(".png"), files.write_plot))
    check_outputs(outputs + beside)
    report = Report()
    machine = Machine(home, report, arguments.timeout, for_user=bool(arguments.java))
    report.about = describe(machine, version)
    machine.runner.catch_interrupts()
    with contextlib.suppress(Interrupted):
        measure(machine, arguments)
    if interrupted := machine.runner.interrupted:
        report.note("Interrupted: these are the results so far, some from fewer runs than were asked for.")
    if any(table.key == "workloads" for table in report.tables):
        outputs += [(path, write_workloads_plot) for path, _ in beside]
    if arguments.suites and report.tables:
        outputs.append((arguments.results or home.results, files.write_results))
    written = write_all(outputs, report) if report.tables or report.problems else True
    if report.problems and report.tables:
        say(f"{len(report.problems)} of the measurements failed, as told above")
    return INTERRUPTED_STATUS if interrupted else 0 if written and not report.problems else 1


def main(find_home: Callable[[], Home], version: str) -> int:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[attr-defined]
    arguments = parse_arguments(sys.argv[1:])
    try:
        return compare(arguments, Home.of_build(arguments.build) if arguments.build else find_home(), version)
    except (Failure, OSError) as problem:
        say(str(problem))
        return 1
