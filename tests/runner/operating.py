"""Watching and changing a running VM: its counters, flags, logs and memory. And what benchmarks ask of it."""
import os
import re
import shutil
import signal
import time
from functools import partial
from pathlib import Path
from typing import Iterator

from .core import Context, Skipped, Test
from .tools import QUICK, Server, busy, classes, in_new_folder, require, require_dumps, require_lines, serving

MB = 1 << 20
NOBODY = 65534


def await_update(server: Server) -> None:
    """The second change is that of an update that began after the call."""
    for _ in range(3):
        seen = server.perf_path.read_bytes()
        while server.perf_path.read_bytes() == seen:
            require(server.process.poll() is None, "the counters stand still")
            time.sleep(0.02)


def read_still(server: Server, *command: str) -> str:
    """Tools read one counter at a time, so the server is stopped for figures that must agree."""
    server.process.send_signal(signal.SIGSTOP)
    try:
        return server.tool(*command).require_success().stdout
    finally:
        server.process.send_signal(signal.SIGCONT)


def printed_counters(server: Server) -> dict[str, int]:
    await_update(server)
    text = read_still(server, "jcmd", str(server.pid), "PerfCounter.print")
    return {name: int(value) for name, value in re.findall(r"^([\w.]+)=(\d+)$", text, re.M)}


def jstat(server: Server, option: str) -> dict[str, str]:
    names, values = read_still(server, "jstat", option, "-t", str(server.pid)).splitlines()
    return dict(zip(names.split(), values.split()))


def counters(context: Context, folder: Path) -> None:
    with serving(context, folder, "-Xmx96m", "--add-exports=java.management/sun.management=ALL-UNNAMED") as server, \
            busy(server):
        server.chore("r")
        server.chore("g")
        before = printed_counters(server)
        server.chore("w")
        early = [int(word) for word in server.chore("r").split()]
        after = printed_counters(server)
        table, loading = jstat(server, "-gc"), jstat(server, "-class")
        late = [int(word) for word in server.chore("r").split()]
        internal = server.chore("i")
    grown = {name: after[name] - before[name] for name in before}
    for name, wanted in [("java.threads.started", 10), ("java.threads.live", 7), ("java.threads.daemon", 7),
                         ("sun.gc.collector.1.invocations", 3)]:
        require(grown[name] == wanted, f"{name} grew by {grown[name]}, not {wanted}")
    # The JDK drops a few classes of its own.
    require(grown["java.cls.unloadedClasses"] >= 40, "unloaded classes are missing")
    cycles = sum(after[f"sun.gc.collector.{number}.invocations"] for number in range(3))
    published = [after["sun.os.hrt.ticks"] // 10 ** 6, cycles, after["java.cls.loadedClasses"],
                 after["java.threads.live"], after["java.threads.daemon"], after["java.cls.unloadedClasses"]]
    require(all(low <= value <= high for low, value, high in zip(early, published, late)),
            f"{published} does not lie between the beans' {early} and {late}")
    require(sum(after[f"sun.gc.generation.{number}.maxCapacity"] for number in range(2)) == 96 * MB, "a wrong maximum")

    gc = {name: float(value) for name, value in table.items()}
    used = (gc["EU"] + gc["OU"]) * 1024
    require(23 * MB < used <= 96 * MB and gc["OU"] * 1024 > 20 * MB and gc["EU"] <= gc["EC"] and gc["OU"] <= gc["OC"]
            and gc["FGC"] == 4 and early[1] <= gc["YGC"] + gc["FGC"] + gc["CGC"] <= late[1] and 0 < gc["MU"] <= gc["MC"]
            and early[0] - 100 <= gc["Timestamp"] * 1000 <= late[0] + 100, f"jstat -gc printed {table}")
    require(early[2] <= int(loading["Loaded"]) <= late[2] and early[5] <= int(loading["Unloaded"]) <= late[5],
            f"jstat printed {loading}")
    for pattern in [r"InternalThreadCpuTimes=\{[^}]*weft-gc#\d+=[1-9]", r"SafepointCount=[1-9]",
                    r"LoadedClassSize=[1-9]", r"UnloadedClassSize=[1-9]", r"ClassLoadingTime=-1",
                    r"java\.cls\.unloadedClasses: 4\d "]:
        require(re.search(pattern, internal), f"nothing matches {pattern} in {internal}")


def set_flags(context: Context, folder: Path) -> None:
    """The program is told to dump its heap on failure only once it runs."""
    dump = folder / "late dump.hprof"
    with serving(context, folder, "-Xmx16m") as server:
        server.tool("jinfo", "-flag", "+HeapDumpOnOutOfMemoryError", server.pid).require_success()
        result = server.jcmd(f"VM.set_flag HeapDumpPath '{dump}'", "VM.set_flag PrintConcurrentLocks true", "VM.flags")
        require_lines(result.require_success(), rf"-XX:\+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath={dump} ")
        for line, cause in [("Absent 1", "does not exist"), ("MaxHeapSize 1", "cannot be changed"),
                            ("HeapDumpGzipLevel 10", "from 0 to 9"), ("HeapDumpGzipLevel x", "whole number"),
                            ("PrintClassHistogram maybe", "true, false"), ("", "mandatory")]:
            answer = server.ask("jcmd", f"VM.set_flag {line}")
            require(answer.startswith("-1\n") and cause in answer, f"{line} gave {answer!r}")
        require(server.ask("jcmd", "VM.set_flag PrintClassHistogram 1") == "0\n", "the flag was refused")
        server.process.send_signal(signal.SIGQUIT)
        printed = ""
        while not re.search(r"^Total ", printed, re.M):
            printed += server.read_line()
        require("Locked ownable synchronizers" in printed and "Server$Order" in printed, "SIGQUIT ignored the flags")
        require(f"Dumping heap to {dump}" in server.fill_heap(), "no dump was announced")
    require_dumps(context, dump)


def logs(context: Context, folder: Path) -> None:
    def majors(name: str) -> int:
        return len(re.findall(r"^\[gc\] GC\(\d+\) Major", (folder / name).read_text(), re.M))

    with serving(context, folder) as server, busy(server):
        result = server.jcmd("VM.log output=a.log what=gc decorators=tags output_options=filecount=3",
                             "VM.log output=classes.log what=class+unload", "VM.log list").require_success()
        require_lines(result, r"^ #2: file=a.log all=off,gc=info tags filecount=3,", r"^ #3: .*,class\+unload=info up")
        for line, cause in [("what=nonsense", "no log tag"), ("output=absent/b.log", "No such file"), ("", "Give what"),
                            ("output=#9 what=gc", "no log output"),
                            ("output=#2 what=gc=off decorators=x", "decorator")]:
            answer = server.ask("jcmd", f"VM.log {line}")
            require(answer.startswith("-1\n") and cause in answer, f"{line} gave {answer!r}")
        require(server.ask("jcmd", "VM.log list")[2:] in result.stdout, "a change that failed left its mark")
        server.chore("w")
        require(majors("a.log") >= 3, "collections were not logged")
        require((folder / "classes.log").read_text().count("unloading class Chores$Guest") == 40, "classes are missing")
        server.ask("jcmd", "VM.log rotate")
        server.ask("jcmd", "VM.log output=#2 what=gc=off")
        written = (folder / "a.log").read_text()
        server.chore("g")
        require(majors("a.log.0") >= 3 and (folder / "a.log").read_text() == written, "the log went on")
        require(server.ask("jcmd", "VM.log disable list") == "0\nLog output configuration:\n", "outputs are left")


def native_memory(context: Context, folder: Path) -> None:
    def summary(server: Server) -> tuple[dict[str, int], str]:
        text = server.jcmd("VM.native_memory summary").require_success().stdout
        return {name: int(size) << 10 for name, size in
                re.findall(r"^-? *([\w ]+?):? \(?reserved=\d+KB, committed=(\d+)KB", text, re.M)}, text

    with serving(context, folder, "-Xmx96m", "-XX:NativeMemoryTracking=summary") as server, busy(server):
        before, _ = summary(server)
        server.chore("w")
        server.chore("d")
        threads = server.chore("r").split()[3]
        after, text = summary(server)
    require(after["Java Heap"] > 23 * MB and "Java Heap (reserved=98304KB" in text and f"(threads #{threads})" in text
            and after["Thread"] > before["Thread"] and abs(2 * after["Total"] - sum(after.values())) < 8192, text)
    if not context.sanitized:
        require(abs(after["Other"] - before["Other"] - 24 * MB) < MB and after["Internal"] > MB, text)


def virtual_deadlocks(context: Context, folder: Path) -> None:
    # On JDK 21 a thread keeps its carrier while it waits for a monitor.
    with serving(context, folder, "-Djdk.virtualThreadScheduler.parallelism=6") as server, busy(server):
        server.chore("v")
        result = server.tool("jstack", server.pid).require_success()
    virtual = r'"VirtualThread\[#\d+\]"'
    require_lines(result, r"^Found 4 deadlocks",
                  rf'^"platform":\n.*ownable synchronizer.*\n  which is held by {virtual}',
                  rf'^{virtual}:\n.*waiting to lock monitor.*\n  which is held by "platform"',
                  rf"^{virtual}:\n.*ownable synchronizer.*\n  which is held by {virtual}",
                  rf"^{virtual}:\n.*waiting to lock monitor.*\n  which is held by {virtual}",
                  rf"^{virtual}:\n(\t.*\n)*\tat Chores\.holding\(")


def root_attaches(context: Context, folder: Path) -> None:
    context.skip_if_emulated("runs in a namespace with one user")
    if os.geteuid() != 0:
        raise Skipped("only root can act as another user")
    # The other user may be unable to reach the build.
    folder.chmod(0o755)
    for name in ("weft", "libjvm.so"):
        shutil.copy(context.build / name, folder)
    shutil.copytree(classes(context), folder / "classes")
    wrapper = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", "sh", "-c",
               'shift 3; exec ./weft -cp classes:. "$@"', "sh"]
    if context.run([*wrapper[:4], "test", "-r", context.jdk / "release"]).status != 0:
        raise Skipped("another user cannot read the JDK")
    with serving(context, folder, wrapper=wrapper) as server, busy(server):
        require_lines(server.tool("jcmd", server.name, "Thread.print").require_success(), r"^Found 1 deadlock")
        require(server.socket_path.stat().st_uid == NOBODY, "the server is not the other user's")
        stranger = context.run(["setpriv", f"--reuid={NOBODY - 1}", f"--regid={NOBODY}", "--clear-groups",
                                context.jdk / "bin/jcmd", "-J-XX:-UsePerfData", str(server.pid), "VM.uptime"],
                               {"LD_DEBUG": ""}, "/")
        stranger.require(stranger.status != 0 and not re.search(r"^[\d.]+ s$", stranger.stdout, re.M), "it attached")


def compile_commands(context: Context, folder: Path) -> None:
    def made(*options: str) -> str:
        result = context.run_vm([*context.vm, "-Xopt:hot", *options, "-cp", classes(context), "Hinted"])
        result.require_success().require_text(result.stderr, "")
        return result.stdout

    require(made() == "true\n", "the optimiser keeps these objects anyway, so the test shows nothing")
    (folder / "commands").write_text("quiet\n# A comment\nblackhole,Hinted.*ole\nblackhole Hinted notEmpty\n"
                                     "exclude,Hinted.plain\ndontinline,*::apart(Ljava/lang/Object;)V\n"
                                     "dontinline,Hinted.plain(I)V\ninline,Hinted.loop\n")
    printed = made(f"-XX:CompileCommandFile={folder}/commands")
    require(printed == "hole\nwideHole\napart\ntrue\n", f"objects were made in: {printed}")
    # How JMH learns whether a VM has blackholes.
    for options in (["-XX:CompileCommand=quiet"], []):
        arguments = ["-XX:+UnlockExperimentalVMOptions", *options, "-XX:CompileCommand=blackhole,a/B.c", "-version"]
        result = context.run_vm([*context.vm, *arguments]).require_success()
        result.require_text(result.stdout, context.run([context.java, *QUICK, *arguments]).stdout)


def jmh_classes(context: Context, folder: Path) -> None:
    """Classes with the names of JMH's, and the one thing that each does for which the VM matters."""
    sources = {
        "CompilerHints": "package org.openjdk.jmh.runner; public class CompilerHints { public static String mode() {"
                         ' return System.getProperty("jmh.compilerhints.mode"); } }',
        "Blackhole": "package org.openjdk.jmh.infra; public class Blackhole { public Object kept; public int count;"
                     " public void consume(Object object) { if (++count < 0) kept = object; } }",
        "Bench": "public class Bench { public static void main(String[] args) {"
                 " var hole = new org.openjdk.jmh.infra.Blackhole();"
                 " var bean = (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory"
                 ".getThreadMXBean(); long before = bean.getCurrentThreadAllocatedBytes();"
                 " for (int i = 0; i < 1000000; i++) hole.consume(new Bench());"
                 ' System.out.print((bean.getCurrentThreadAllocatedBytes() - before >= 8000000) + " "'
                 " + org.openjdk.jmh.runner.CompilerHints.mode()); } }",
    }
    for name, text in sources.items():
        (folder / f"{name}.java").write_text(text)
    context.run([context.javac, "-J" + QUICK[0], "-d", folder, *folder.glob("*.java")]).require_success()
    for options, mode in [([], "FORCE_ON"), (["-Djmh.compilerhints.mode=FORCE_OFF"], "FORCE_OFF")]:
        result = context.run_vm([*context.vm, "-Xopt:hot", *options, "-cp", folder, "Bench"]).require_success()
        result.require_text(result.stdout, f"true {mode}")


def tests(context: Context) -> Iterator[Test]:
    if context.on_hotspot:
        return
    checks = [counters, *([virtual_deadlocks] if context.release >= 21 else [])]
    if context.primary:
        checks += [set_flags, logs, native_memory, root_attaches, compile_commands, jmh_classes]
    for check in checks:
        yield Test(f"tools/{check.__name__.replace('_', '-')}", partial(in_new_folder, context, check))
