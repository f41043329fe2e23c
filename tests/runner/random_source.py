"""Random Java programs aimed at the optimiser, from tests/random/source, must do just what they do on HotSpot."""
import re
import shlex
from functools import partial
from pathlib import Path
from typing import Iterator

from .core import MODES, TESTS, Command, Context, Failure, Test, TimedOut, shorten

SOURCES = sorted([*TESTS.glob("random/driver/*.java"), *TESTS.glob("random/source/*/*.java")])
DEFAULT_SEEDS = range(1, 151)
DEBUGGED_SEEDS = range(1, 16)
# Enough to pay for warming javac up.
SEEDS_IN_A_TEST = 200
# After a crash or a hang the remaining seeds get a new process, this many times.
MAX_RESTARTS = 3
AWAIT_OPTIMIZER = "-Dawait=true"
OPTIONS = {
    "default": [*MODES["default"], AWAIT_OPTIMIZER],
    "hot": MODES["hot"],
    "small-heap": ["-Xmx8m", "-Xgc:verify", "-Xopt:verify", "-Dlitter=4000", AWAIT_OPTIMIZER],
}
QUICK_HOTSPOT = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
# Compiling the driver saves most of the time. The programs themselves are interpreted.
ORACLE = [*QUICK_HOTSPOT, "-XX:CompileCommand=quiet", "-XX:CompileCommand=exclude,seed*::*"]


def driver(tools: Path, action: str, programs: Path, seeds: range) -> list[str]:
    return ["-cp", f"{tools}:{programs}", "source.driver.Driver", action, str(programs), *map(str, seeds)]


def generate_and_record(context: Context, tools: Path, seeds: range, folder: Path) -> None:
    context.run([context.java, *QUICK_HOTSPOT, "-cp", tools, "source.generator.Generator", folder,
                 *map(str, seeds)]).require_success()
    context.run([context.java, *ORACLE, *driver(tools, "record", folder, seeds)]).require_success()


def compare(context: Context, command: Command) -> tuple[dict[int, str], bool]:
    """Returns the problem of each seed that had one, and whether the process got through all of them."""
    try:
        result = context.run_vm(command)
        ending = f"the VM ended with status {result.status}"
    except TimedOut as timeout:
        result, ending = timeout.result, f"still running after {context.timeout_s:g} s"
    problems = {int(seed): text for seed, text in re.findall(r"^seed (\d+), (.*)$", result.stdout, re.M)}
    started = re.findall(r"^seed (\d+)$", result.stdout, re.M)
    result.require(started, f"no program started; {ending}")
    finished = result.stdout.endswith("done\n") and result.status == (1 if problems else 0)
    if not finished:
        problems[int(started[-1])] = "\n".join([ending, *shorten(result.stderr.splitlines(), "  stderr: ")])
    return problems, finished


def check(context: Context, seeds: range, options: list[str], name: str) -> None:
    """`name` is the test's, with %s for its seeds."""
    tools = context.compile("random-source", SOURCES)
    programs = context.cached(f"random-source-{seeds[0]}-{seeds[-1]}", SOURCES,
                              partial(generate_and_record, context, tools, seeds))

    def command(some: range) -> Command:
        return [*context.vm, *([] if context.on_hotspot else options), *driver(tools, "compare", programs, some)]

    report, left = [], seeds
    for _ in range(1 + MAX_RESTARTS):
        problems, finished = compare(context, command(left))
        for seed, problem in problems.items():
            report += [f"seed {seed}: {problem}", f"  source: {programs}/seed{seed}/Main.java",
                       f"  command: {shlex.join(map(str, command(range(seed, seed + 1))))}"]
        left = range(0) if finished else range(max(problems) + 1, seeds.stop)
        if not left:
            break
    if left:
        report.append(f"seeds {left[0]}-{left[-1]} were not run")
    if report:
        span = f"{seeds[0]}-{seeds[-1]}"
        raise Failure("\n".join([*report, f"to repeat: ./dev test {name % span} --seeds {span}"]))


def tests(context: Context) -> Iterator[Test]:
    for mode in ["default"] if context.on_hotspot else OPTIONS:
        for seeds in context.seed_batches(DEFAULT_SEEDS, SEEDS_IN_A_TEST):
            name = f"random-source/%s:{mode}"
            yield Test(name % f"{seeds[0]}-{seeds[-1]}", partial(check, context, seeds, OPTIONS[mode], name))
    meddler = [f"-agentpath:{context.build}/tests/debug/libmeddler.so", "-Xopt:verify", AWAIT_OPTIMIZER]
    for seeds in [] if context.on_hotspot else context.seed_batches(DEBUGGED_SEEDS, SEEDS_IN_A_TEST):
        name = "random-source/%s:debugged"
        yield Test(name % f"{seeds[0]}-{seeds[-1]}", partial(check, context, seeds, meddler, name))
