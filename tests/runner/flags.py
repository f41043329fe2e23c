"""Weft starts with whatever HotSpot starts with. The lists come from the HotSpot of the JDK under test."""
import re
from functools import partial
from typing import Iterator

from .core import Context, Result, Test
from .process import classes

UNLOCK = ["-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions"]
# They change what a program does, so they may not be ignored.
REFUSED = {"AllowParallelDefineClass", "AlwaysLockClassLoader", "AlwaysRestoreFPU", "IgnoreEmptyClassPaths",
           "PreserveAllAnnotations", "RelaxAccessControlCheck", "RestoreMXCSROnJNICalls", "SelfDestructTimer"}
EXITING = ["-XX:+DumpSharedSpaces", "-XX:+PrintSharedArchiveAndExit", "-XX:+PrintFlagsInitial", "-XX:AOTMode=create",
           "-Xshare:dump", "-Xinternalversion", "-Xlog:help"]
X_VALUES = {"-Xbootclasspath/a:": "absent", "-Xlog:": "gc", "-Xloggc:": "gc.log", "-Xmn": "8m", "-Xms": "16m",
            "-Xmx": "64m", "-Xss": "1m"}
UNLISTED_OPTIONS = ["-Xmaxf0.7", "-Xminf0.3", "-Xmaxjitcodesize64m", "-Xprof", "-Xnoagent", "-verbose:jni",
                    "-verbose:module", "-XX:StartFlightRecording", "-XX:FlightRecorderOptions:stackdepth=9"]


def hello(context: Context, options: list[str]) -> Result:
    return context.run_vm([*context.vm, *options, "-cp", classes(context), "Hello"])


def require_start(context: Context, options: list[str]) -> Result:
    result = hello(context, options)
    result.require(result.status == 0 and "Hello from Weft" in result.stdout,
                   f"the program did not run: {result.stderr.splitlines()[-3:]}")
    return result


def listed_flags(context: Context) -> list[tuple[str, str, str]]:
    """The type, name and value of each."""
    result = context.run([context.java, *UNLOCK, "-Xmx64m", "-XX:+PrintFlagsFinal", "-version"]).require_success()
    rows = re.findall(r"^ *(\w+) (\w+) += (\S*) +\{", result.stdout, re.M)
    result.require(len(rows) > 800, "the table was not understood")
    return rows


def spelt(kind: str, name: str, value: str) -> str:
    return f"-XX:{'+' if value == 'true' else '-'}{name}" if kind == "bool" else f"-XX:{name}={value}"


def usual_settings(context: Context) -> None:
    result = require_start(context, [spelt(*row) for row in listed_flags(context)])
    result.require(not result.stderr, "a default setting was reported")


def other_settings(context: Context) -> None:
    options = []
    for kind, name, value in listed_flags(context):
        if kind == "bool":
            value = "false" if value == "true" else "true"
        elif kind.startswith("ccstr"):
            value = "name=text" if name == "StartFlightRecording" else "text"
        elif float(value) <= 0:
            value = "1"
        option = spelt(kind, name, value)
        if name in REFUSED:
            result = hello(context, [option])
            result.require(result.status == 1 and option in result.stderr, "expected a refusal that names the flag")
        elif option not in EXITING:
            options.append(option)
    result = require_start(context, options)
    ignored = re.findall(r"^Ignoring option (\S+): ", result.stderr, re.M)
    result.require(len(set(ignored)) == len(ignored), "a flag was reported twice")
    for option in ("-XX:+PrintCompilation", "-XX:NativeMemoryTracking=text", "-XX:+HeapDumpBeforeFullGC"):
        result.require(option in ignored, f"{option} was ignored in silence")


def retired_flags(context: Context) -> None:
    """No table has the obsolete flags and the aliases. So HotSpot is given each word of its library, and warns."""
    library = (context.jdk / "lib/server/libjvm.so").read_bytes()
    words = {word.decode() for word in re.findall(rb"\0([A-Z][A-Za-z0-9]{4,70})(?=\0)", library)}
    words -= {name for _, name, _ in listed_flags(context)}
    result = context.run([context.java, "-XX:+IgnoreUnrecognizedVMOptions", *(f"-XX:+{word}" for word in words),
                          "-version"]).require_success()
    names = set(re.findall(r"[Oo]ption (\w+)(?:; support was removed| was deprecated)", result.stdout + result.stderr))
    result.require(len(names) > 4, "the warnings were not understood")
    for name in sorted(names):
        forms = (hello(context, [option]) for option in (f"-XX:-{name}", f"-XX:{name}=4"))
        result.require(any(form.status == 0 for form in forms), f"Weft takes no form of {name}")


def x_options(context: Context) -> None:
    result = context.run([context.java, "--help-extra"]).require_success()
    names = set(re.findall(r"^ +(-X[\w:/]+)", result.stdout, re.M)) - set(EXITING)
    result.require(len(names) > 20, "the help was not understood")
    require_start(context, [*(name + X_VALUES.get(name, "") for name in sorted(names)), *UNLISTED_OPTIONS])


def log_tags(context: Context) -> None:
    result = context.run([context.java, "-Xlog:help"]).require_success()
    tags = re.findall(r"Available log tags:\n (.*)", result.stdout)[0].split(", ")
    result = require_start(context, [f"-Xlog:{','.join(f'{tag}*=trace' for tag in tags)}:file=vm.log"])
    result.require(len(result.stderr.splitlines()) == 1 and ",safepoint*," in result.stderr
                   and ",gc*," not in result.stderr, "expected one line that names the logs that Weft lacks")


def exiting(context: Context) -> None:
    for option in EXITING:
        result = hello(context, [option]).require_success()
        result.require((result.stdout or result.stderr) and "Hello" not in result.stdout, "expected a report alone")


def tests(context: Context) -> Iterator[Test]:
    for check in [] if context.on_hotspot else [usual_settings, other_settings, retired_flags, x_options, log_tags,
                                                exiting]:
        yield Test(f"flags/{check.__name__.replace('_', '-')}", partial(check, context))
