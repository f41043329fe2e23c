#!/usr/bin/python3
"""Runs Tomcat by its own catalina.sh, with JAVA_HOME at a home that `weft --create-home` made.

  check  a servlet, a JSP and HTTPS answer, the application is deployed again, and the server stops cleanly
  load   wrk's requests a second and latency, beside java -Xint; run it on a quiet machine
  soak   holds connections open through redeployments, and fails if resident memory grows

It needs Debian's tomcat10-common, tomcat10-user and openssl, and wrk for `load`.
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
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator

from compare.files import require_writable, write_tables
from compare.home import BENCH, Home
from compare.machine import Machine
from compare.process import Failure
from compare.report import Report, show_progress
from compare.table import Table
from tomcat.instance import HOST, Tomcat, require_page

SERVLET, JSP = "/app/hello?name=Ada", "/app/items.jsp?name=Ada"
PAGES = {  # The scheme, the path, and how the answer ends.
    "servlet": ("http", SERVLET, "Hello, Ada, over http\n"),
    "JSP": ("http", JSP, "Total 2870 for Ada"),
    "HTTPS": ("https", SERVLET, "Hello, Ada, over https\n"),
}
MILLISECONDS = {"us": 0.001, "ms": 1, "s": 1000}
# Each run shakes hands anew, and more of that would fill java -Xint's whole run.
MAX_HTTPS_CONNECTIONS = 4
MAX_GROWTH = 1.05


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("mode", choices=["check", "load", "soak"])
    add("--connections", type=int, metavar="N", help="default: 16 for load, 1000 for soak")
    add("--seconds", type=int, metavar="N", help="default: 10 for each run of load, 1200 for soak")
    add("--runs", type=int, default=3, metavar="N", help="of load, after one to warm up (default: %(default)s)")
    add("--redeployments", type=int, default=100, metavar="N", help="in soak (default: %(default)s)")
    add("--hotspot", action="store_true", help="check or soak java -Xint instead")
    add("--options", type=shlex.split, default=[], help="for both VMs")
    add("--markdown", type=Path, metavar="PAGE", help="write the table into PAGE")
    add("--build", type=Path, default=BENCH.parent / "build", metavar="FOLDER", help="measure this build as it is")
    return parser.parse_args()


def refusal_of_executable_memory(machine: Machine) -> list[str]:
    wrapper = str(machine.home.weft.parent / "tests/process/refuse_exec_gain")
    return [wrapper] if subprocess.run([wrapper, "/bin/true"]).returncode == 0 else []


@contextmanager
def serving(machine: Machine, on_hotspot: bool, options: list[str]) -> Iterator[Tomcat]:
    """Checks every page first, and last that the server stops cleanly."""
    with tempfile.TemporaryDirectory(prefix="weft-tomcat-") as folder:
        base = Path(folder)
        if on_hotspot:
            tomcat = Tomcat(machine, base, machine.jdk, ["-Xint", *options], [])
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
    """Requests a second, the 99th percentile in ms, and the server's user and kernel microseconds a request."""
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
            *((end - start) * 1e6 / requests for start, end in zip(before, tomcat.cpu_s()))]


def load(machine: Machine, arguments: argparse.Namespace) -> Table:
    connections, seconds = arguments.connections or 16, arguments.seconds or 10
    table = Table("server-load", f"wrk with one thread and {connections} connections (at most "
                  f"{MAX_HTTPS_CONNECTIONS} for HTTPS) on the same machine, median of "
                  f"{arguments.runs} runs of {seconds} s after one to warm up.",
                  ["Page", "Requests/s", "99% ms", "User µs/request", "Kernel µs/request"])
    ratios = []
    with serving(machine, False, arguments.options) as weft, serving(machine, True, arguments.options) as hotspot:
        for page in PAGES:
            show_progress(page)
            rounds = [[run_wrk(machine, tomcat, page, connections, seconds) for tomcat in (weft, hotspot)]
                      for _ in range(1 + arguments.runs)]
            ours, theirs = ([statistics.median(column) for column in zip(*runs)] for runs in zip(*rounds[1:]))
            table.add(f"{page}, Weft", ours)
            table.add(f"{page}, java -Xint", theirs)
            ratios.append(f"{page} {ours[0] / theirs[0]:.1f}")
    table.summary.append(f"Weft's requests a second, as a multiple of java -Xint's: {', '.join(ratios)}. No errors.")
    return table


def soak(machine: Machine, arguments: argparse.Namespace) -> Table:
    count, seconds, rounds = arguments.connections or 1000, arguments.seconds or 1200, arguments.redeployments
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))
    table = Table("server-soak", f"{count} connections for {seconds} s. Each fetches the servlet and the JSP after "
                  "every redeployment.", ["Redeployments", "Resident MiB", "Loaded classes"])
    resident = []
    with serving(machine, arguments.hotspot, arguments.options) as tomcat:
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
        with serving(machine, arguments.hotspot, arguments.options) as tomcat:
            tomcat.redeploy()
        return 0
    table = (load if arguments.mode == "load" else soak)(machine, arguments)
    machine.report.add(table)
    if arguments.markdown:
        write_tables(arguments.markdown, [table])
    return 1 if machine.report.problems else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(str(failure))
