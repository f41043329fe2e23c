"""Flight recordings, as the JDK's tools read them."""
import re
import stat
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Iterator, Sequence

from .core import Context, Result, Test
from .process import require_refusal
from .tools import QUICK, busy, classes, in_new_folder, require, require_lines, serving

MB = 1 << 20
EVERY_PARK = "jdk.ThreadPark#threshold=0ms"


def record(context: Context, options: Sequence[str], *work: str) -> Result:
    return context.run_vm([*context.vm, *options, "-cp", classes(context), "Recorded", *work])


def read(context: Context, *files: Path) -> list[dict[str, float]]:
    """With assertions, the JDK's reader also checks that every constant is there."""
    for file in files:
        require(stat.S_IMODE(file.stat().st_mode) == 0o600, f"others can read {file}")
    result = context.run([context.java, *QUICK, "-ea", "-esa", "-cp", classes(context), "ReadRecording", *files])
    figures: list[dict[str, float]] = [defaultdict(float) for _ in files]
    for line in result.require_success().stdout.splitlines():
        number, name, value = line.split("|")
        figures[int(number)][name] = float(value)
    return figures


def require_figures(figures: dict[str, float], wanted: dict[str, tuple[float, float]]) -> None:
    for name, (least, most) in wanted.items():
        require(least <= figures[name] <= most, f"{name} is {figures[name]}, not {least} to {most}, in {dict(figures)}")


def jfr(context: Context, *arguments) -> Result:
    return context.run([context.jdk / "bin/jfr", *(f"-J{flag}" for flag in QUICK), *arguments]).require_success()


def contents(context: Context, folder: Path) -> None:
    file, log, began = folder / "a b.jfr", folder / "gc.log", time.time() * 1000
    file.write_text("older, and public")
    work = ["cpu", "allocation", "waits", "unloading", *(["virtual"] if context.release >= 21 else []), "collect"]
    result = record(context, ["-Xmx64m", "-Xms64m", f"-Xlog:gc:{log}", f"-XX:StartFlightRecording:filename='{file}',"
                              "settings=profile,jdk.ObjectAllocationSample#throttle=10000/s"], *work, "api", "exit")
    result.require(result.status == 3, "the status was lost")
    result.require_text(result.stdout + result.stderr, "false\n")
    [figures] = read(context, file)
    seventy, thirty = figures["cpu main seventy"], figures["cpu main thirty"]
    large, small = figures["bytes main largeSeventy [B bootstrap"], figures["bytes main smallThirty Recorded$Small app"]
    figures.update({"cpu": seventy + thirty, "cpu share": seventy / (seventy + thirty), "bytes": large + small,
                    "bytes share": large / (large + small)})
    # The last two may have ended after the recording.
    cycles = len(re.findall(r"\) (Minor|Major) ", log.read_text()))
    waited = time.time() * 1000 - began
    require_figures(figures, {
        "cpu": (95, 108), "cpu share": (0.65, 0.75), "bytes": (530e6, 670e6), "bytes share": (0.65, 0.75),
        "bytes main run [LRecorded$Guest\U0001d49c; guest": (2e6, 30e6),
        "JavaMonitorEnter contender é enter Recorded$Gate": (60, waited),
        "JavaMonitorWait main waits Recorded$Gate": (40, waited), "park waits Recorded$Blocker": (49, waited),
        "sleep waits 60": (60, waited), "ThreadStart contender é": (1, 1), "ThreadEnd contender é": (1, 1),
        "GarbageCollection": (cycles - 2, cycles), "cause System.gc()": (4, 4), "used Before GC": (MB, 64 * MB),
        "GCHeapSummary": (2 * figures["GarbageCollection"],) * 2, "heap": (64 * MB, 64 * MB),
        "pauses": (max(figures["sum of pauses"] - 1e-3, 1e-6), figures["sum of pauses"] + 1e-3),
        "load": (1e-4, 1), "threads started": (4, 12), f"pid of Recorded {' '.join(work)} api exit": (1, 1 << 22),
        "earliest ExecutionSample": (began - 50, began + waited), "latest": (began + 1000, began + waited + 50),
        **({"bytes light largeSeventy [B bootstrap": (5e6, 45e6)} if context.release >= 21 else {}),
    })
    summary = jfr(context, "summary", file)
    require_lines(summary, rf"^ jdk\.ExecutionSample +{figures['ExecutionSample']:.0f} ")
    # As in a home, whose `jfr` runs on Weft.
    result = context.run_vm([*context.vm, "-m", "jdk.jfr/jdk.jfr.internal.tool.Main", "summary", file])
    result.require_success().require_text("\n".join(sorted(result.stdout.splitlines())),
                                          "\n".join(sorted(summary.stdout.splitlines())))
    require_lines(jfr(context, "print", "--events", "ExecutionSample,Java*,Thread*,CPULoad,*Information", file),
                  r"^    Recorded\.seventy\(long\) line: 2\d$", r"monitorClass = Recorded\$Gate \(classLoader = app\)",
                  r'jvmName = "Weft 64-Bit Server VM"', r"jvmUser = [\d.]+%", r"timeout = 40\.0 ms")
    if context.release >= 21:
        require_lines(jfr(context, "view", "hot-methods", file),
                      r"^Recorded\.seventy\(long\) +[67]\d .*\nRecorded\.thirty\(long\) +[23]\d ")


def running_server(context: Context, folder: Path) -> None:
    with serving(context, folder, f"-Djava.io.tmpdir={folder}/tmp", f"-Xprof:{folder}/profile") as server, busy(server):
        result = server.jcmd("JFR.check", "JFR.start name=long maxage=1h jdk.ExecutionSample#period=4ms",
                             "JFR.start delay=1h", "JFR.check", "JFR.check name=long verbose").require_success()
        require_lines(result, "^No available recordings", r"^Started recording 1\.",
                      r"^ jdk\.ExecutionSample period=4ms$", r"^Recording 1: name=long maxage=1h \(running\)$",
                      r"^Recording 2: name=2 maxsize=250\.0MB \(delayed\)")
        server.chore("w")
        server.ask("jcmd", "JFR.start name=short filename=short.jfr")
        server.chore("g")
        for line, cause in [
            ("JFR.start name=long", "another recording's"), ("JFR.start name=7", "a number"),
            ("JFR.start colour=red", "Unknown argument 'colour'"), ("JFR.start maxage=5", "a time"),
            ("JFR.start maxsize=big", "a size"), ("JFR.start filename=absent/a.jfr", "No such file"),
            ("JFR.start settings=absent", "No such file"), ("JFR.start settings=profile jdk.CPULoad#period=x", "'x'"),
            ("JFR.stop", "mandatory"), ("JFR.stop name=9", "Could not find 9"), ("JFR.dump name=2", "No recording is"),
            ("JFR.stop name=long filename=absent/a.jfr", "No such file"),
        ]:
            answer = server.ask("jcmd", line)
            require(answer.startswith("-1\n") and cause in answer, f"{line} gave {answer!r}")
        server.ask("jcmd", "JFR.start name=timed duration=100ms filename=timed.jfr")
        while "timed" in server.ask("jcmd", "JFR.check"):
            time.sleep(0.02)
        result = server.jcmd("JFR.stop name=short", "JFR.dump name=long filename=%p.jfr", "JFR.stop name=1",
                             "JFR.stop name=2", "JFR.check").require_success()
        require_lines(result, rf'^Stopped recording "short", [\d.]+kB written to:\n\n{folder}/short\.jfr$',
                      '^Dumped recording "long"', "^No available recordings")
        require(not list((folder / "tmp").iterdir()), "chunks are left")
    whole, short, timed = read(context, *(folder / f"{name}.jfr" for name in (server.pid, "short", "timed")))
    require_figures(whole, {"cause System.gc()": (4, 4), "ThreadStart stays": (7, 7), "ThreadEnd ends": (3, 3),
                            "ThreadEnd stays": (0, 0), "used After GC": (20 * MB, 200 * MB),
                            f"pid of {server.name} one two": (server.pid, server.pid)})
    require(any(name.startswith("cpu worker") for name in whole), "a thread that was running has no samples")
    require_figures(short, {"cause System.gc()": (1, 1), "ThreadStart stays": (0, 0)})
    require_figures(timed, {"cause System.gc()": (0, 0), "JVMInformation": (1, 9)})
    require("Server.serve" in (folder / "profile").read_text(), "the profile has lost its samples")


def limits(context: Context, folder: Path) -> None:
    recordings = {"all": "", "small": "maxsize=128k", "young": "maxage=200ms"}
    record(context, [f"-XX:FlightRecorderOptions:repository={folder}/chunks,stackdepth=1",
                     *(f"-XX:StartFlightRecording=filename={folder}/{name},{limit},{EVERY_PARK}"
                       for name, limit in recordings.items())], "collect", "1200", "collect").require_success()
    whole, small, young = read(context, *(folder / name for name in recordings))
    require_figures(whole, {"cause System.gc()": (2, 2), "park naps null": (0, 0), "park elsewhere null": (1e-6, 1e6)})
    require_figures(young, {"cause System.gc()": (0, 1), "latest": (whole["latest"], whole["latest"])})
    sizes = [(folder / name).stat().st_size for name in ("all", "small")]
    require(0 < sizes[1] <= 128 << 10 < sizes[0] and small["latest"] == young["latest"], f"the sizes are {sizes}")
    require(not list((folder / "chunks").iterdir()), "chunks are left")


def full_disk(context: Context, folder: Path) -> None:
    """A limit on the size of files stands for it."""
    (folder / "kept").write_text("mine")
    result = context.run(["prlimit", "--fsize=2000", *context.vm, f"-Djava.io.tmpdir={folder}", "-XX:-UsePerfData",
                          f"-XX:StartFlightRecording=filename={folder}/kept,maxage=1s", "-cp", classes(context),
                          "Recorded", "1500", "api"], {"LD_DEBUG": ""})
    require_lines(result, r"^Cannot keep the flight recording in .*: File too large\nFlight recording has ended",
                  r"^Cannot write the flight recording to .*/kept: File too large$", "^false$")
    names = [path.name for path in folder.iterdir()]
    require(result.status == 0 and names == ["kept"] and (folder / "kept").read_text() == "mine", f"it left {names}")


def settings(context: Context, folder: Path) -> None:
    (folder / "own.jfc").write_text(
        '<configuration version="2.0"><!-- <event name="jdk.ThreadPark"><setting name="enabled">true</setting> -->'
        '<event name="jdk.ThreadSleep"><setting name="enabled" control="x">true</setting>'
        '<setting name="stackTrace">false</setting></event>'
        '<event name="jdk.Absent"><setting name="period">now and then</setting></event></configuration>')
    (folder / "link").symlink_to("jdk")
    record(context, [f"-XX:StartFlightRecording:settings={folder}/own.jfc,filename={folder}/own"], "waits")
    result = record(context, ["-Xgc:stress", "-Xgc:verify",
                              f"-XX:StartFlightRecording:settings={context.jdk}/lib/jfr/profile.jfc,disk=false,gc=high,"
                              f"jdk.Absent#enabled=true,jdk.ThreadSleep#threshold=1h,filename={folder}/link"], "waits")
    require_lines(result.require_success(), "^Ignoring gc=high", "^Ignoring jdk.Absent#enabled")
    own, jdk = read(context, folder / "own", folder / "jdk")
    require({name for name in own if " " not in name} == {"ThreadSleep", "latest"} and own["sleep nowhere 60"] >= 60,
            f"it holds {dict(own)}")
    require_figures(jdk, {"ThreadSleep": (0, 0), "JavaMonitorWait main waits Recorded$Gate": (40, 1e6),
                          "GarbageCollection": (1, 1e6)})
    for option, cause in [("filename=absent/a.jfr", "No such file"), ("duration=soon", "a time"), ("text", "'text'")]:
        require_refusal(context.run([*context.vm, f"-XX:StartFlightRecording={option}", "-version"]), option, cause)


def tests(context: Context) -> Iterator[Test]:
    if context.on_hotspot:
        return
    for check in [contents, *([running_server, limits, full_disk, settings] if context.primary else [])]:
        yield Test(f"recordings/{check.__name__.replace('_', '-')}", partial(in_new_folder, context, check))
