"""Debian's servers, unmodified, in processes where no memory can become executable."""
import sys
from functools import partial
from pathlib import Path
from typing import Iterator

from .core import ROOT, TESTS, Command, Context, Skipped, Test

JARS = ":".join(f"/usr/share/java/{name}.jar" for name in [
    "h2", "zookeeper", "netty-buffer", "netty-codec", "netty-codec-http", "netty-common", "netty-resolver",
    "netty-transport", "slf4j-nop"])
# The JDK's management agent also opens a local connector, which listens on every address.
ONLY_LOOPBACK = ["unshare", "--map-root-user", "--net",
                 "sh", "-c", 'PATH=$PATH:/usr/sbin ip link set lo up && exec "$@"', "-"]
NEEDS_ONLY_LOOPBACK = {"Monitored"}
PROGRAMS = {
    "h2": ("Database", "status 143\n200 rows, 20100, item 99\nstatus 143\n"),
    "netty": ("Echo", "200 bodies came back\n"),
    "zookeeper": ("Quorum", "the leader's status 137\nanother leads: true\n" + "a survivor has 0 wrong\n" * 2),
    "jmx": ("Monitored", "a wrong password is refused\nprocess true true\nheap true\nthreads true\nstatus 143\n"),
}


def classes(context: Context) -> Path:
    sources = sorted(TESTS.glob("servers/*.java"))
    return context.cached("servers", sources, lambda out: context.run(
        [context.javac, "-J-XX:TieredStopAtLevel=1", "-proc:none", "-cp", JARS, "-d", out, *sources]
    ).require_success())


def program(context: Context, main: str, expected: str) -> None:
    refusal = context.build / "tests/process/refuse_exec_gain"
    wrapper: Command = [] if context.on_hotspot or context.run([refusal, "/bin/true"]).status else [refusal]
    if main in NEEDS_ONLY_LOOPBACK:
        if context.run([*ONLY_LOOPBACK, "true"]).status:
            raise Skipped("no network namespace can be made")
        wrapper = [*ONLY_LOOPBACK, *wrapper]
    result = context.run_vm([*wrapper, *context.vm, "-cp", f"{classes(context)}:{JARS}", main, *context.vm])
    result.require_success().require_text(result.stdout, expected)


def tomcat(context: Context) -> None:
    context.run([sys.executable, "-B", ROOT / "bench/server.py", "check", "--build", context.build,
                 *(["--hotspot"] if context.on_hotspot else [])]).require_success()


def tests(context: Context) -> Iterator[Test]:
    yield Test("servers/tomcat", partial(tomcat, context))
    for name, (main, expected) in PROGRAMS.items():
        yield Test(f"servers/{name}", partial(program, context, main, expected))
