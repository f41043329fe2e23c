"""The JDK's tools against a running Weft, heap dumps, and agents that differ from HotSpot's or are not ours."""
import gzip
import json
import os
import pwd
import re
import secrets
import signal
import socket
import stat
import struct
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Callable, Iterator, Sequence, Union

from .core import ASM, HIDDEN_VARIABLES, TESTS, Context, Failure, Result, Skipped, Test

SOURCES = TESTS / "tools"
HEAP_READER = Path("/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar")
JACOCO = Path("/usr/share/java/org.jacoco.agent.jar")
MOCKITO = [Path(f"/usr/share/java/{name}.jar")
           for name in ("mockito-core", "byte-buddy", "byte-buddy-agent", "objenesis")]
QUICK = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
PLACEHOLDER = "ServerXXXXXXXXXXXXXXXX"
PERF_FOLDER = Path(f"/tmp/hsperfdata_{pwd.getpwuid(os.geteuid()).pw_name}")
ORDERS = r"^ *\d+: +12345 +592560  Server\$Order$"
SEEN_IN_DUMP = """\
12345 orders, 12345 in the chain, 12345 made, below Server$Base
customer 12344 {amount=12344, letter=€, paid=true, rate=0.25, serial=1099511640120, small=-300, tiny=-2, total=1.0E100}
300000 prices to 102030405060708, 200000 shelves to the newest: true
cached true, by jdk.internal.loader.ClassLoaders$AppClassLoader
local of left in Server.monitorThenLock(Server.java:LINE)
local of pinned in Server$Pinning.<clinit>(Server.java:LINE)
0 dangling
"""


def require(holds: object, problem: str) -> None:
    if not holds:
        raise Failure(problem)


def require_lines(result: Result, *patterns: str) -> None:
    for pattern in patterns:
        result.require(re.search(pattern, result.stdout + result.stderr, re.M),
                       f"nothing matches {pattern!r} in:\n{result.stdout[:2000]}")


def classes(context: Context) -> Path:
    sources = sorted(SOURCES.glob("*.java"))
    return context.cached("tools", sources, lambda out: context.run(
        [context.javac, "-J" + QUICK[0], "-g", "-source", "17", "-target", "17",
         "-cp", f"{ASM}:{HEAP_READER}", "-d", out, *sources]).require_success())


class Server:
    """A Server on the VM under test, whose main class has a name that no other process has."""

    def __init__(self, context: Context, folder: Path, options: Sequence[str], wrapper: Sequence[str]) -> None:
        self.context, self.name = context, f"Server{secrets.token_hex(8)}"
        template = (classes(context) / f"{PLACEHOLDER}.class").read_bytes()
        (folder / f"{self.name}.class").write_bytes(template.replace(PLACEHOLDER.encode(), self.name.encode()))
        environment = {key: value for key, value in os.environ.items() if key not in HIDDEN_VARIABLES}
        self.process = subprocess.Popen(
            [*wrapper, *context.vm, *options, "-cp", f"{classes(context)}:.", self.name, "one", "two"], cwd=folder,
            env={**environment, "WEFT_JDK": str(context.jdk), "LC_ALL": "C.UTF-8"}, text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.pid = self.process.pid
        self.socket_path, self.perf_path = Path(f"/tmp/.java_pid{self.pid}"), PERF_FOLDER / str(self.pid)
        self.port = 0

    def read_line(self) -> str:
        assert self.process.stdout
        line: str = self.process.stdout.readline()
        require(line, "the server has ended")
        return line

    def fill_heap(self) -> str:
        """Returns what the VM printed meanwhile."""
        print(file=self.process.stdin, flush=True)
        return "".join(iter(self.read_line, "full\n"))

    def chore(self, letter: str) -> str:
        print(letter, end="", file=self.process.stdin, flush=True)
        return self.read_line().strip()

    def tool(self, name: str, *arguments: Union[str, int, Path]) -> Result:
        return self.context.run([self.context.jdk / "bin" / name, *(f"-J{flag}" for flag in QUICK),
                                 *map(str, arguments)])

    def jcmd(self, *lines: str) -> Result:
        return self.tool("jcmd", self.pid, "\n".join(lines))

    def ask(self, operation: str, argument: str = "", version: str = "1") -> str:
        """Speaks the protocol itself, which is quicker than starting a tool."""
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(str(self.socket_path))
            connection.sendall(f"{version}\0{operation}\0{argument}\0\0\0".encode())
            return connection.makefile(encoding="utf-8").read()


@contextmanager
def serving(context: Context, folder: Path, *options: str, wrapper: Sequence[str] = ()) -> Iterator[Server]:
    server = Server(context, folder, options, wrapper)
    watchdog = threading.Timer(context.timeout_s, server.process.kill)
    watchdog.start()
    try:
        server.port = int(server.read_line())
        yield server
        if server.process.returncode is None:
            rest = server.process.communicate()[0]
            require(server.process.returncode == 0 and not rest, f"status {server.process.returncode} after {rest!r}")
            require(not server.socket_path.exists() and not server.perf_path.exists(), "files are left in /tmp")
    finally:
        watchdog.cancel()
        server.process.kill()
        server.process.wait()
        server.socket_path.unlink(missing_ok=True)


@contextmanager
def busy(server: Server) -> Iterator[None]:
    """Keeps the server at work, up to one request after the block. Each answer must be right."""
    finished = threading.Event()
    answers: list[str] = []

    def keep_asking() -> None:
        with socket.create_connection(("127.0.0.1", server.port)) as connection, connection.makefile() as reader:
            last = False
            while not last:
                last = finished.wait(0.005)
                connection.sendall(b"2000\n")
                answers.append(reader.readline())
        answers.append("end")

    client = threading.Thread(target=keep_asking)
    client.start()
    try:
        yield
    finally:
        finished.set()
        client.join()
    require(set(answers) == {"2001000\n", "end"}, f"the server's answers were {set(answers)}")


def require_dumps(context: Context, *dumps: Path) -> None:
    for dump in dumps:
        require(stat.S_IMODE(dump.stat().st_mode) == 0o600, f"others can read {dump}")
    expected = SEEN_IN_DUMP
    for call in ("LOCK.lock();", "LockSupport.park();"):
        line = (SOURCES / "Server.java").read_text().partition(call)[0].count("\n") + 1
        expected = expected.replace("LINE", str(line), 1)
    result = context.run([context.java, *QUICK, "-cp", f"{classes(context)}:{HEAP_READER}", "ReadDump", *dumps])
    result.require_success().require_text(result.stdout, expected * len(dumps))


def agent_jar(folder: Path) -> Path:
    with zipfile.ZipFile(folder / "late.jar", "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Premain-Class: Late\nAgent-Class: Late\nCan-Redefine-Classes: true\n"
                     "Can-Retransform-Classes: true\nCan-Set-Native-Method-Prefix: true\n")
    return folder / "late.jar"


def attach(context: Context, folder: Path) -> None:
    with serving(context, folder, "-Xmx64m", "-Dcolour=teal") as server, busy(server):
        listed = [line for line in server.tool("jps", "-lvm").stdout.splitlines() if line.startswith(f"{server.pid} ")]
        require(listed == [f"{server.pid} {server.name} one two -Xmx64m -Dcolour=teal"], f"jps printed {listed}")
        require(not server.socket_path.exists(), "the VM listens before any tool has asked")
        require_lines(server.tool("jstack", "-l", server.pid).require_success(),
                      r'^Found one Java-level deadlock:\n=+\n"left":', r'which is held by "right"',
                      r"^Found 1 deadlock", r'^"worker" ', r"^\tat Server\.lockThenMonitor\(Server\.java:\d+\)",
                      r"Locked ownable synchronizers:\n\t- <0x\w+> \(a [\w.]+ReentrantLock\$NonfairSync\)")
        for path in (server.socket_path, server.perf_path):
            require(stat.S_IMODE(path.stat().st_mode) == 0o600, f"others can use {path}")
        require_lines(server.tool("jcmd", server.name, "VM.version").require_success(),
                      rf"\A{server.pid}:\nWeft 64-Bit Server VM version \S+\nJDK {context.release}\S*\n\Z")
        result = server.jcmd("GC.heap_info", "GC.run", "GC.heap_info", "GC.class_histogram", "Thread.print", "VM.flags",
                             "VM.uptime", "VM.command_line", "help", "help GC.heap_dump",
                             f"GC.heap_dump -all '{folder}/é a.hprof'").require_success()
        require_lines(result, ORDERS, r"^Found 1 deadlock", r"-XX:MaxHeapSize=67108864 ", r"^\d+\.\d{3} s$",
                      r"^jvm_args: -Xmx64m -Dcolour=teal$", r"^VM\.system_properties$", r"^Syntax : GC\.heap_dump",
                      r"total \d+K, used \d+K, max 65536K", r"^Heap dump file created \[\d+ bytes")
        before, after = map(int, re.findall(r"(\d+) collections", result.stdout))
        result.require(after > before, "GC.run did not collect")
        require_lines(server.jcmd("VM.system_properties").require_success(), r"^colour=teal$")
        result = server.jcmd("Compiler.queue")
        result.require(result.status == 1, "the tool did not fail")
        require_lines(result, "Unknown diagnostic command 'Compiler.queue'")
        require_lines(server.tool("jmap", "-histo:live", server.pid).require_success(), ORDERS, r"^Total +\d+ +\d+$")
        server.tool("jmap", f"-dump:live,format=b,file={folder}/b.hprof", server.pid).require_success()
    require_dumps(context, folder / "é a.hprof", folder / "b.hprof")


def moving_heap(context: Context, folder: Path) -> None:
    with serving(context, folder, "-Xgc:stress", "-Xgc:verify", "-Xrs") as server, busy(server):
        require_lines(server.tool("jmap", "-histo", server.pid).require_success(), ORDERS)
        server.tool("jmap", f"-dump:format=b,gz=1,file={folder}/dump.gz", server.pid).require_success()
    (folder / "dump").touch(0o600)
    (folder / "dump").write_bytes(gzip.decompress((folder / "dump.gz").read_bytes()))
    require_dumps(context, folder / "dump")


def bad_requests(context: Context, folder: Path) -> None:
    (folder / "kept").write_text("mine")
    (folder / "link").symlink_to("target")
    # A limit on the size of files stands for a full disk.
    with serving(context, folder, "-XX:+StartAttachListener", wrapper=["prlimit", "--fsize=2000000"]) as server, \
            busy(server):
        for line, cause in [
            ("GC.heap_dump", "'filename' is mandatory"), ("GC.heap_dump kept", "File exists"),
            ("GC.heap_dump -overwrite kept", "never overwrites"), ("GC.heap_dump link", "File exists"),
            ("GC.heap_dump absent/dump", "No such file"), ("GC.heap_dump large", "File too large"),
            ("GC.heap_dump -gz=10 a", "out of range"), ("GC.heap_dump -gz=x a", "whole number"),
            ("GC.heap_dump -all=maybe a", "true or false"), ("GC.heap_dump 'a", "Unmatched quote"),
            ("GC.run now", "Unknown argument 'now'"), ("Thread.print -l -l", "twice"), ("help me", "'me'"),
        ]:
            answer = server.ask("jcmd", line)
            require(answer.startswith("-1\n") and cause in answer, f"{line} gave {answer!r}")
        require("does not support the operation 'datadump'" in server.ask("datadump"), "an unknown operation passed")
        require("Agent_OnAttach" in server.ask("load", "jdwp"), "the debugger was not refused")
        require(server.ask("jcmd", version="7") == "101\n", "an unknown version passed")
        names = {path.name for path in folder.iterdir()} - {f"{server.name}.class"}
        require(names == {"kept", "link"} and (folder / "kept").read_text() == "mine", f"the folder holds {names}")
        server.socket_path.unlink()
        require_lines(server.tool("jinfo", "-flag", "UsePerfData", server.pid), r"\A-XX:\+UsePerfData$")


def early_request(context: Context, folder: Path) -> None:
    """A tool's signal comes while the VM starts."""
    with serving(context, folder, "-Djava.system.class.loader=Impatient") as server:
        while not server.socket_path.exists():
            require(server.process.poll() is None, "the VM never listened")
            time.sleep(0.01)
        require(server.ask("jcmd", "VM.uptime").startswith("0\n"), "the VM does not answer")


def other_user(context: Context, folder: Path) -> None:
    context.skip_if_emulated("runs in a namespace with one user")
    if os.geteuid() != 0:
        raise Skipped("only root can act as another user")
    with serving(context, folder, "-XX:+StartAttachListener") as server:
        client = (f"import os, socket; os.setuid(65534); s = socket.socket(socket.AF_UNIX); "
                  f"s.connect('{server.socket_path}'); s.sendall(b'1\\0properties\\0\\0\\0\\0'); print(s.recv(999))")
        require_lines(context.run([sys.executable, "-c", client]), "PermissionError")
        server.socket_path.chmod(0o666)
        require_lines(context.run([sys.executable, "-c", client]), r"\Ab'-1\\nOnly the user who runs this process")


def switched_off(context: Context, folder: Path) -> None:
    for option in ("-XX:-UsePerfData", "-XX:+PerfDisableSharedMem"):
        with serving(context, folder, option, "-XX:+StartAttachListener", "-XX:-EnableDynamicAgentLoading") as server:
            require(not server.perf_path.exists(), f"{option} made a file")
            require("not enabled" in server.ask("load", "instrument"), "an agent could be loaded")
    with serving(context, folder, "-XX:+DisableAttachMechanism", "-XX:+StartAttachListener") as server:
        require_lines(server.tool("jstack", server.pid), "does not support the attach mechanism")
        (folder / f".attach_pid{server.pid}").touch()
        server.process.send_signal(signal.SIGQUIT)
        while server.read_line() != "Found 1 deadlock.\n":
            require(not server.socket_path.exists(), "the VM listens")
        server.process.terminate()
        server.process.wait()
        require(not server.perf_path.exists(), "SIGTERM left the file")


def stale_file(context: Context, folder: Path) -> None:
    with serving(context, folder) as living, serving(context, folder) as killed:
        require(killed.perf_path.exists(), "there is no file")
        killed.process.kill()
        killed.process.wait()
        jps = context.run_vm([*context.vm, "-m", "jdk.jcmd/sun.tools.jps.Jps"]).require_success()
        require_lines(jps, rf"^{living.pid} {living.name}$")
        require(living.perf_path.exists() and not killed.perf_path.exists(), "the wrong files were removed")


def unsafe_folder(context: Context, folder: Path) -> None:
    """Gives the VM a /tmp of its own, in which the folder for its file is one that others could write to."""
    if context.run(["unshare", "-rm", "true"]).status != 0:
        raise Skipped("there are no user namespaces")
    # What the test itself needs from /tmp stays in view.
    needed = {Path(*path.parts[:3]) for path in (context.build, context.jdk) if path.parts[1] == "tmp"}
    private = folder / "tmp"
    for path in needed:
        (private / path.name).mkdir(parents=True)
    mounts = "".join(f"mount --rbind '{path}' 'tmp/{path.name}' && " for path in needed)
    script = f'{mounts}cp *.class tmp && mount --rbind tmp /tmp && cd /tmp && exec "$@"'
    wrapper = ["unshare", "-rm", "sh", "-c", script, "sh"]
    target, entry = private / "target", private / "hsperfdata_root"
    target.mkdir(parents=True)

    def files_while_serving() -> list[str]:
        with serving(context, folder, wrapper=wrapper):
            return sorted(path.name for path in entry.iterdir())

    (target / "4194305").touch()
    entry.symlink_to("target")
    require(files_while_serving() == ["4194305"], "a link was followed")
    entry.unlink()
    target.rename(entry)
    entry.chmod(0o777)
    require(files_while_serving() == ["4194305"], "a folder that anyone can write to was used")
    entry.chmod(0o755)
    files = files_while_serving()
    require(len(files) == 1 and files != ["4194305"], f"a safe folder held {files}")


def out_of_memory(context: Context, folder: Path) -> None:
    with serving(context, folder, "-Xmx16m", "-XX:+HeapDumpOnOutOfMemoryError", f"-XX:HeapDumpPath={folder}") as server:
        dump, printed = folder / f"java_pid{server.pid}.hprof", server.fill_heap()
        require(re.fullmatch(rf"java.lang.OutOfMemoryError: Java heap space\nDumping heap to {dump} \.\.\.\n"
                             rf"Heap dump file created \[{dump.stat().st_size} bytes in [\d.]+ secs\]\n", printed),
                f"the VM printed {printed!r}")
        require_lines(server.tool("jmap", "-histo", server.pid).require_success(), ORDERS)
    require_dumps(context, dump)


def beans(context: Context, folder: Path) -> None:
    dump = folder / "😀.hprof"
    result = context.run_vm([*context.vm, "-cp", classes(context), "Beans", dump, dump]).require_success()
    result.require_text(result.stdout, "dumped\njava.io.IOException: File exists\n"
                        "[gcClassHistogram, gcHeapInfo, gcRun, gcRunFinalization, help, threadPrint, vmCommandLine, "
                        "vmFlags, vmNativeMemory, vmSetFlag, vmSystemProperties, vmUptime, vmVersion]\ntrue\n"
                        "java.lang.IllegalArgumentException: "
                        "Unknown argument '-x' in diagnostic command Thread.print\n")
    require_dumps(context, dump)


def coverage_in(path: Path) -> dict[bytes, bytes]:
    """The id and probes of each class in a JaCoCo file, whose one session is named "s"."""
    data, position, found = path.read_bytes(), 25, {}
    while position < len(data):
        name_end = position + 11 + struct.unpack_from(">H", data, position + 9)[0]
        count, shift, end = 0, 0, name_end
        while shift == 0 or data[end - 1] & 0x80:
            count, shift, end = count | (data[end] & 0x7f) << shift, shift + 7, end + 1
        end += (count + 7) // 8
        found[data[position + 11:name_end]], position = data[position:end], end
    return found


def jacoco(context: Context, folder: Path) -> None:
    agent = zipfile.ZipFile(JACOCO).extract("jacocoagent.jar", folder)

    def arguments(name: str) -> list[str]:
        return [f"-javaagent:{agent}=destfile={folder / name},sessionid=s,includes=Covered:org.objectweb.*",
                "-cp", f"{classes(context)}:{ASM}", "Covered"]

    expected = context.run([context.java, *QUICK, *arguments("hotspot")]).require_success()
    result = context.run_vm([*context.vm, *arguments("weft")]).require_success()
    result.require_text(result.stdout + result.stderr, expected.stdout + expected.stderr)
    coverage = coverage_in(folder / "weft")
    result.require({b"Covered", b"org/objectweb/asm/Frame"} <= set(coverage), f"only {set(coverage)} are covered")
    result.require(coverage == coverage_in(folder / "hotspot"), "the coverage differs from HotSpot's")


def mockito(context: Context, folder: Path) -> None:
    jars = ":".join(map(str, MOCKITO))
    source = SOURCES / "mocking/Mocking.java"
    compiled = context.cached("mocking", [source], lambda out: context.run(
        [context.javac, *(f"-J{option}" for option in QUICK), "--release", "17", "-cp", jars, "-d", out,
         source]).require_success())
    (folder / "mockito-extensions").mkdir()
    (folder / "mockito-extensions/org.mockito.plugins.MockMaker").write_text("mock-maker-inline")
    # Debian's Byte Buddy is older than JDK 21.
    result = context.run_vm([*context.vm, "-Djdk.attach.allowAttachSelf=true", "-Dnet.bytebuddy.experimental=true",
                             "-cp", f"{compiled}:{folder}:{jars}", "Mocking"]).require_success()
    spelt = "00000000-00ab-cdef-0000-0000000000fe"
    result.require_text(result.stdout, f"{spelt}\n100 6\n42 1\n{spelt.upper()}!\n{spelt}\n")


def modest_agent(context: Context, folder: Path) -> None:
    """An agent that asks for what Weft lacks starts, and is told."""
    jar, told = agent_jar(folder), "true true true none"
    result = context.run_vm([*context.vm, f"-javaagent:{jar}=early", "-cp", classes(context), "Late"]).require_success()
    result.require_text(result.stdout + result.stderr, f"early {told}\n")
    with serving(context, folder, "-XX:+EnableDynamicAgentLoading") as server, busy(server):
        result = server.jcmd(f'JVMTI.agent_load "{jar}" late', "VM.system_properties").require_success()
        require_lines(result, "^return code: 0$", f"^late=late {told}$")


def native_agent(context: Context, folder: Path) -> None:
    library = context.build / "tests/tools/libagent.so"
    expected = ("binding: NOT_AVAILABLE\nsteps: MUST_POSSESS_CAPABILITY\nproperty: NONE\nstart: NOT_MONITOR_OWNER\n"
                "Ljava/lang/Iterable; <T:Ljava/lang/Object;>Ljava/lang/Object;\nwait: NONE\nexit twice: NONE\n"
                "suspend: MUST_POSSESS_CAPABILITY\nredefine: MUST_POSSESS_CAPABILITY\nlate property: WRONG_PHASE\n"
                "native, Replaced, a=b\ndeath: NONE\nunloaded\n")
    for option, arguments, status in [(f"-agentpath:{library}", ["run"], 0), ("-agentlib:agent", ["run", "exit"], 3)]:
        result = context.run_vm([*context.vm, f"{option}=a=b", "-Dchosen=", "-cp", classes(context), "Late",
                                 *arguments], {"LD_LIBRARY_PATH": str(library.parent)})
        result.require(result.status == status, "the wrong status")
        result.require_text(result.stdout.replace("JVMTI_ERROR_", ""), expected)
    for option, cause in [
        ("-agentlib:absent", "libabsent.so"),
        ("-agentlib:zip", "Agent_OnLoad"), (f"-agentpath:{library}", "failed to start"),
        ("-javaagent:absent.jar", "absent.jar"),
    ]:
        result = context.run([*context.vm, option, "-version"])
        result.require(result.status == 1 and cause in result.stderr, f"expected a refusal that names {cause!r}")


def in_new_folder(context: Context, check: Callable[[Context, Path], None]) -> None:
    with tempfile.TemporaryDirectory(prefix="weft-tools-") as folder:
        check(context, Path(folder).resolve())


def threads_to_file(context: Context, folder: Path) -> None:
    with serving(context, folder) as server:
        file = folder / f"all é {server.pid}.json"
        command = f'Thread.dump_to_file -format=json "{folder}/all é %p.json"'
        first = server.jcmd(command)
        if context.release < 21:
            require_lines(first, "needs JDK 21")
            return
        require_lines(first, "^Created ")
        containers = json.loads(file.read_text())["threadDump"]["threadContainers"]
        require("worker" in [thread["name"] for each in containers for thread in each["threads"]], "no worker")
        require("exists, use -overwrite" in server.ask("jcmd", command), "the file was overwritten")
        require("Unknown format 'xml'" in server.ask("jcmd", "Thread.dump_to_file -format=xml x"), "xml was taken")


def tests(context: Context) -> Iterator[Test]:
    if context.on_hotspot:
        return
    checks = [attach, beans, jacoco, mockito, modest_agent, stale_file, threads_to_file]
    if context.primary:
        checks += [moving_heap, bad_requests, early_request, other_user, switched_off, unsafe_folder, out_of_memory,
                   native_agent]
    for check in checks:
        yield Test(f"tools/{check.__name__.replace('_', '-')}", partial(in_new_folder, context, check))
