#!/usr/bin/python3
"""Runs Tomcat by its own catalina.sh, with JAVA_HOME at a home that `weft --create-home` made.

  check  every page answers, the application is deployed again, and the server stops cleanly
  load   wrk's requests a second and latency, and the server's memory, beside java; run it on a quiet machine
  pack   as load, and also from a pack: that is recorded under load once, and each of its runs is a fresh start
  soak   holds connections open through redeployments, and fails if resident memory grows

It needs Debian's tomcat10-common, tomcat10-user and openssl, and wrk for `load` and `pack`.
"""
import argparse
import re
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Iterator, Optional

from compare import packs
from compare.files import require_writable, write_results, write_tables
from compare.home import BENCH, Home
from compare.machine import PUBLISHED_RUNS, Machine
from compare.process import Failure
from compare.report import Report, show_progress
from compare.table import Table
from compare.text import comma_list
from compare.vms import USUAL_PEERS
from tomcat.instance import APPLICATION, HOST, LARGE_FILE, Tomcat, require_page

SERVLET, JSP = "/app/hello?name=Ada", "/app/items.jsp?name=Ada"
PAGES = {  # The scheme, the path, and how the answer ends.
    "servlet": ("http", SERVLET, "Hello, Ada, over http\n"),
    "JSP": ("http", JSP, "Total 2870 for Ada"),
    "HTTPS": ("https", SERVLET, "Hello, Ada, over https\n"),
    "HTTPS-1MB": ("https", "/app/large.txt", LARGE_FILE),
}
MILLISECONDS = {"us": 0.001, "ms": 1, "s": 1000}
# Each run shakes hands anew, and more of that would fill java -Xint's whole run.
MAX_HTTPS_CONNECTIONS = 4
MAX_GROWTH = 1.05
WEFT = "Weft"
PEERS = {name: USUAL_PEERS[name] for name in ("jit", "xint")}
COLUMNS = ["Requests/s", "99% ms", "User µs/request", "Kernel µs/request", "Resident MiB"]

Figures = dict[tuple[str, str], list[list[float]]]  # For a page on a VM, the COLUMNS of each run.


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("mode", choices=["check", "load", "pack", "soak"])
    add("--connections", type=int, metavar="N", help="default: 16 for load, 1000 for soak")
    add("--seconds", type=int, metavar="N", help="default: 5 for each run of load, 1200 for soak")
    add("--runs", type=int, default=PUBLISHED_RUNS, metavar="N", help="of load (default: %(default)s)")
    add("--warmup", type=int, default=30, metavar="S",
        help="seconds of load on each page before the runs, and to record a pack (default: %(default)s)")
    add("--pages", type=comma_list, default=list(PAGES), metavar="A,B", help=f"default: {','.join(PAGES)}")
    add("--peers", type=comma_list, default=list(PEERS), metavar="A,B", help=f"default: {','.join(PEERS)}")
    add("--redeployments", type=int, default=100, metavar="N", help="in soak (default: %(default)s)")
    add("--hotspot", action="store_true", help="check or soak java -Xint instead")
    add("--options", type=shlex.split, default=[], help="for every VM")
    add("--markdown", type=Path, metavar="PAGE", help="write the table into PAGE")
    add("--build", type=Path, default=BENCH.parent / "build", metavar="FOLDER", help="measure this build as it is")
    arguments = parser.parse_args()
    for given, known in [(arguments.pages, list(PAGES)), (arguments.peers, list(PEERS))]:
        if unknown := [name for name in given if name not in known]:
            parser.error(f"{unknown[0]!r} is not one of {', '.join(known)}")
    if min(arguments.runs, arguments.warmup, len(arguments.pages)) < 1:
        parser.error("--runs, --warmup and --pages must each be at least one")
    return arguments


def refusal_of_executable_memory(machine: Machine) -> list[str]:
    wrapper = str(machine.home.weft.parent / "tests/process/refuse_exec_gain")
    return [wrapper] if subprocess.run([wrapper, "/bin/true"]).returncode == 0 else []


@contextmanager
def serving(machine: Machine, vm: str, options: list[str]) -> Iterator[Tomcat]:
    """Checks every page first, and last that the server stops cleanly. `vm` is WEFT or one of PEERS."""
    on_hotspot = vm != WEFT
    with tempfile.TemporaryDirectory(prefix="weft-tomcat-") as folder:
        base = Path(folder)
        if on_hotspot:
            tomcat = Tomcat(machine, base, machine.jdk, [*vm.split()[1:], *options], [])
        else:
            machine.output([str(machine.home.weft), "--create-home", str(base / "home")])
            tomcat = Tomcat(machine, base, base / "home", options, refusal_of_executable_memory(machine))
        with tomcat:
            tomcat.await_start()
            if ("Weft" in tomcat.about().get("vm", "")) == on_hotspot:
                raise Failure(f"the wrong VM answers: {tomcat.about()}\n{tomcat.console()[-3000:]}")
            for scheme, path, ending in PAGES.values():
                require_page(tomcat.connect(scheme), path, ending)
            yield tomcat
            tomcat.stop()


def run_wrk(machine: Machine, tomcat: Tomcat, page: str, connections: int, seconds: int) -> list[float]:
    """Returns the COLUMNS."""
    scheme, path, _ = PAGES[page]
    if scheme == "https":
        connections = min(connections, MAX_HTTPS_CONNECTIONS)
    before = tomcat.cpu_s()
    report = machine.output(["wrk", "--threads", "1", "--connections", str(connections), "--duration", str(seconds),
                             "--timeout", "30", "--latency", f"{scheme}://{HOST}:{tomcat.port(scheme)}{path}"])
    requests = int(re.findall(r"(\d+) requests in", report)[0])
    if not requests or re.search("Socket errors|Non-2xx", report):
        raise Failure(f"wrk saw errors, or no answer in time\n{report}")
    latency, unit = re.findall(r"99%\s+([0-9.]+)(\w+)", report)[0]
    return [float(re.findall(r"Requests/sec:\s+(\S+)", report)[0]), float(latency) * MILLISECONDS[unit],
            *((end - start) * 1e6 / requests for start, end in zip(before, tomcat.cpu_s())), tomcat.resident_mib()]


def record_pack(machine: Machine, arguments: argparse.Namespace, connections: int) -> packs.Pack:
    def record(option: str) -> None:
        with serving(machine, WEFT, [*arguments.options, option]) as tomcat:
            for page in arguments.pages:
                run_wrk(machine, tomcat, page, connections, arguments.warmup)

    packs.require_packer(machine)
    application = [path.read_text() for path in sorted(APPLICATION.iterdir()) if path.is_file()]
    return packs.cached(machine, "server", [*application, *arguments.options, *arguments.pages, str(connections),
                                            str(arguments.warmup)], record)


def share_in_pack(machine: Machine, tomcat: Tomcat) -> float:
    """The percentage of the engine's time, since this was last asked."""
    report = machine.output([str(machine.jdk / "bin/jcmd"), str(tomcat.process.pid), "Pack.report", "-reset"])
    return float(re.findall(r"([0-9.]+)% in the pack", report)[0])


def take_turns(machine: Machine, arguments: argparse.Namespace, connections: int, seconds: int,
               pack: Optional[packs.Pack], shares: list[float]) -> Figures:
    """Weft and the peers start once, and wait while another has its turn. A pack starts anew for each run."""
    figures: Figures = {}

    def drive(vm: str, tomcat: Tomcat, duration_s: int, run: Optional[int]) -> None:
        for page in arguments.pages:
            show_progress(f"{page} on {vm}: {f'run {run} of {arguments.runs}' if run else 'warm-up'}")
            result = run_wrk(machine, tomcat, page, connections, duration_s)
            if run:
                figures.setdefault((page, vm), []).append(result)

    with ExitStack() as stack:
        servers = {vm: stack.enter_context(serving(machine, vm, arguments.options))
                   for vm in dict.fromkeys([WEFT, *(PEERS[name] for name in arguments.peers)])}
        for vm, tomcat in servers.items():
            drive(vm, tomcat, arguments.warmup, None)
        for run in range(1, arguments.runs + 1):
            for vm, tomcat in servers.items():
                drive(vm, tomcat, seconds, run)
            if pack:
                with serving(machine, WEFT, [*arguments.options, pack.option, "-Xlog:pack"]) as tomcat:
                    drive(packs.PACKED, tomcat, seconds, None)
                    share_in_pack(machine, tomcat)
                    drive(packs.PACKED, tomcat, seconds, run)
                    shares.append(share_in_pack(machine, tomcat))
    return figures


def tabulate(key: str, caption: str, figures: Figures, pages: list[str], vms: list[str]) -> Table:
    """The ratios are those of the first VM."""
    medians = {place: [statistics.median(column) for column in zip(*runs)] for place, runs in figures.items()}
    table = Table(key, caption, ["Page", *COLUMNS])
    for page in pages:
        for vm in vms:
            table.add(f"{page}, {vm}", medians[page, vm])
    for vm in vms[1:]:
        speed, memory = (", ".join(f"{page} {medians[page, vms[0]][column] / medians[page, vm][column]:.2f}"
                                   for page in pages) for column in (0, -1))
        table.summary.append(f"{vms[0]}, as a multiple of {vm}. Requests a second: {speed}. Memory: {memory}.")
    return table


def load(machine: Machine, arguments: argparse.Namespace) -> list[Table]:
    connections, seconds, pages = arguments.connections or 16, arguments.seconds or 5, arguments.pages
    pack = record_pack(machine, arguments, connections) if arguments.mode == "pack" else None
    shares: list[float] = []
    figures = take_turns(machine, arguments, connections, seconds, pack, shares)
    vms = list(dict.fromkeys(vm for _, vm in figures if vm != packs.PACKED))
    https = f" (at most {MAX_HTTPS_CONNECTIONS} for HTTPS)" if any(PAGES[page][0] == "https" for page in pages) else ""
    caption = (f"wrk with one thread and {connections} connections{https} on the same machine, median of "
               f"{arguments.runs} runs of {seconds} s, after {arguments.warmup} s on each page to warm up.")
    tables = [tabulate("server-load", caption, figures, pages, vms)]
    if pack:
        table = tabulate("server-pack", f"{caption} Each run with the pack is a fresh start, warmed for {seconds} s.",
                         figures, pages, [packs.PACKED, *vms])
        rates = (f"{page} {', '.join(f'{run[0]:,.0f}' for run in figures[page, packs.PACKED])}" for page in pages)
        table.summary += [f"Requests a second in each start with the pack: {'; '.join(rates)}.",
                          f"Percent of its engine time in the pack: {', '.join(map(str, shares))}.", pack.describe()]
        table.optional = True
        tables.append(table)
    for table in tables:
        table.summary.append(f"No errors. {machine.origin()}")
    return tables


def checked_vm(arguments: argparse.Namespace) -> str:
    return PEERS["xint"] if arguments.hotspot else WEFT


def soak(machine: Machine, arguments: argparse.Namespace) -> Table:
    count, seconds, rounds = arguments.connections or 1000, arguments.seconds or 1200, arguments.redeployments
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))
    table = Table("server-soak", f"{count} connections for {seconds} s. Each fetches the servlet and the JSP after "
                  "every redeployment.", ["Redeployments", "Resident MiB", "Loaded classes"])
    resident = []
    with serving(machine, checked_vm(arguments), arguments.options) as tomcat:
        connections = [tomcat.connect() for _ in range(count)]
        start = time.monotonic()
        for done in range(1, rounds + 1):
            show_progress(f"redeployment {done} of {rounds}")
            tomcat.redeploy()
            for connection in connections:
                for _, path, ending in (PAGES["servlet"], PAGES["JSP"]):
                    require_page(connection, path, ending)
            time.sleep(max(0.0, start + seconds * done / rounds - time.monotonic()))
            resident.append(tomcat.resident_mib())
            if done == 1 or done % max(1, rounds // 10) == 0:
                table.add(str(done), [resident[-1], int(tomcat.about()["classes"])])
    # The first half is left to the heap and the optimiser to settle.
    third, last = (statistics.mean(resident[rounds * quarter // 4:rounds * (quarter + 1) // 4]) for quarter in (2, 3))
    table.summary.append(f"Mean resident memory: {third:.0f} MiB in the third quarter, {last:.0f} MiB in the last. "
                         "No connection was lost, and the server stopped cleanly.")
    if last > third * MAX_GROWTH:
        machine.report.problem("resident memory grows")
    return table


def main() -> int:
    arguments = parse_arguments()
    if arguments.redeployments < 4:
        raise Failure("a soak compares its quarters, so it needs 4 redeployments or more")
    if arguments.markdown:
        require_writable(arguments.markdown)
    machine = Machine(Home.of_build(arguments.build), Report())
    if arguments.mode == "check":
        with serving(machine, checked_vm(arguments), arguments.options) as tomcat:
            tomcat.redeploy()
        return 0
    tables = [soak(machine, arguments)] if arguments.mode == "soak" else load(machine, arguments)
    for table in tables:
        machine.report.add(table)
    write_results(machine.home.results, machine.report)
    if arguments.markdown:
        write_tables(arguments.markdown, tables)
    return 1 if machine.report.problems else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(str(failure))
