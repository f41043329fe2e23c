"""The JDK's debugger on a program whose methods are hot: through JDI, jdb and jshell."""
import tempfile
from functools import partial
from pathlib import Path
from typing import Callable, Iterator

from .core import TESTS, Command, Context, Result, Skipped, Test
from .home import create
from .servers import ONLY_LOOPBACK

FOLDER = TESTS / "debug"
SCENES = {
    "platform": ["locals", "stepping", "lateBreakpoint", "spinning", "intrinsic", "beneathIntrinsic", "exceptions",
                 "fields", "nativeFields", "methods", "firstCall", "calls", "popping", "returning", "monitors",
                 "blocked", "stopping", "swapping", "instances", "unloading"],
    "virtual": ["virtual", "virtualStopping"],
}
MODES = ["default", "hot", "stress"]


def classes(context: Context) -> Path:
    return context.compile("debug", sorted(FOLDER.glob("*.java")))


def run_apart(context: Context, command: Command) -> Result:
    if context.run([*ONLY_LOOPBACK, "true"]).status:
        raise Skipped("no network namespace can be made")
    return context.run_vm([*ONLY_LOOPBACK, *command]).require_success()


def run_scenes(context: Context, names: list[str], options: list[str]) -> Result:
    return run_apart(context, [*context.vm, "-cp", classes(context), "Scenes", FOLDER / "Target.java",
                               ",".join(names), *context.vm, *options])


def scenes(context: Context, name: str, options: list[str]) -> None:
    result = run_scenes(context, SCENES[name], options)
    expected = FOLDER / f"{name}.out"
    if context.record:
        expected.write_text(result.stdout)
    result.require_text(result.stdout, expected.read_text())


def stays_optimised(context: Context) -> None:
    """The methods that the scenes stop in have been inlined by then, with a breakpoint set elsewhere."""
    result = run_scenes(context, ["locals", "lateBreakpoint"], ["-Xopt:hot", "-Xprint:code=Target.*"])
    for inlined, stop in [("\n inner@", "\ninner ["), ("\n leaf@", "\nleaf [")]:
        result.require(inlined in result.stdout.partition(stop)[0] and stop in result.stdout,
                       f"{inlined.strip()} is in no optimised code")


def virtual_locals(context: Context) -> None:
    result = run_scenes(context, ["virtualLocals"], context.modes["hot"])
    result.require_text(result.stdout, "== virtualLocals\nresult 120016\nsum 12100\nstatus 0\n")


def run_jdb(context: Context, home: Path, script: str, names: list[str]) -> None:
    """In the script, {TAG} is the number of the line that Target.java names so, and {changed} a new Greeter."""
    lines = (FOLDER / "Target.java").read_text().splitlines()
    numbers = {line.rpartition("// ")[2]: number for number, line in enumerate(lines, 1) if "// " in line}
    with tempfile.TemporaryDirectory() as folder:
        changed, keys = Path(folder) / "Greeter.class", Path(folder) / script
        changed.write_bytes((classes(context) / "Target$Greeter.class").read_bytes().replace(b"before", b"after!"))
        keys.write_text((FOLDER / script).read_text().format(changed=changed, **numbers))
        run_apart(context, [*context.vm, "-cp", classes(context), "Console", keys, home / "bin/jdb",
                            "-classpath", classes(context), "Target", *names])


def jdb(context: Context, home: Path) -> None:
    run_jdb(context, home, "jdb.txt", ["exceptions", "spinning", "lateBreakpoint", "swapping", "monitors"])


def jdb_virtual(context: Context, home: Path) -> None:
    run_jdb(context, home, "jdb-virtual.txt", ["virtual"])


def jshell(context: Context, home: Path) -> None:
    """A variable would be reset if its class were replaced, and not redefined."""
    with tempfile.TemporaryDirectory() as preferences:
        result = run_apart(context, [home / "bin/jshell", f"-J-Djava.util.prefs.userRoot={preferences}",
                                     FOLDER / "jshell.jsh"])
    result.require_text(result.stdout, "before\nafter 42\n")


def on_request(context: Context, home: Path) -> None:
    agent = "-agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:0,onjcmd=y"
    result = run_apart(context, [*context.vm, agent, "-cp", classes(context), "OnRequest", home / "bin/jcmd"])
    for text in ["Listening for transport dt_socket", "has been started", "is already active"]:
        result.require(text in result.stdout, f"expected {text!r} in {result.stdout!r}")


def in_home(context: Context, check: Callable[[Context, Path], None]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = context.jdk if context.on_hotspot else Path(folder) / "home"
        if not context.on_hotspot:
            create(context, home, context.jdk).require_success()
        check(context, home)


def tests(context: Context) -> Iterator[Test]:
    for mode in MODES if context.primary and not context.on_hotspot else MODES[:1]:
        yield Test(f"debug/platform:{mode}", partial(scenes, context, "platform", context.modes[mode]))
    for mode in MODES[:2] if not context.on_hotspot else MODES[:1]:
        if context.release >= 21:
            yield Test(f"debug/virtual:{mode}", partial(scenes, context, "virtual", context.modes[mode]))
    if not context.on_hotspot:
        yield Test("debug/stays-optimised", partial(stays_optimised, context))
    if not context.on_hotspot and context.release >= 21:
        yield Test("debug/virtual-locals", partial(virtual_locals, context))
    for check in [jdb, jshell, *([jdb_virtual] if context.release >= 21 else []),
                  *([on_request] if context.release <= 21 else [])]:
        yield Test(f"debug/{check.__name__}", partial(in_home, context, check))
