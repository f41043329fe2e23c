"""The report that a fault in native code leaves."""
import re
import signal
import tempfile
from functools import partial
from pathlib import Path
from typing import Iterator

from .core import Context, Skipped, Test
from .process import classes

STACKS = r"""
PC register: Crash.inner\(I\)V \+ \d+, at run_native\w+ \(0x\w+\)

Java stack:
\tat Crash.inner\(Native Method\)
\tat Crash.between\(Crash.java:6\)
\tat Crash.outer\(Native Method\)
(\tat .*\n)+
Native-method stack:
\tCrash.inner\(I\)V
\tCrash.outer\(I\)V

C stack:
"""
IN_LIBRARY = r"\t\S*/libcrash.so\+0x"
OVERFLOW = r"in native code\n# Its C stack has overflowed\n" + STACKS + IN_LIBRARY
CASES = {
    "null": (["0"], r'SIGSEGV at address 0, .*\n# Thread "main", in native code\n' + STACKS + IN_LIBRARY),
    "overflow-in-main": (["1"], '"main", ' + OVERFLOW),
    "overflow": (["1", "worker"], '"worker", ' + OVERFLOW),
    "abort": (["2"], r"SIGABRT .*\n.*\n" + STACKS),
    "mapping": (["3"], r"SIGBUS at .*\n.*\n" + STACKS + IN_LIBRARY),
    "foreign-thread": (["4"], r"not a Java thread\n\nC stack:\n" + IN_LIBRARY),
}


def crash(context: Context, arguments: list[str], pattern: str) -> None:
    if context.sanitized:
        raise Skipped("the sanitizer reports faults itself")
    with tempfile.TemporaryDirectory(prefix="weft crash ") as folder:
        result = context.run_vm(["prlimit", "--core=0", *context.vm, f"-XX:ErrorFile={folder}/100%%-%p.log",
                                 f"-Djava.library.path={context.build / 'tests/process'}", "-cp", classes(context),
                                 "Crash", *arguments])
        result.require(result.status == -signal.SIGABRT, "expected an abort")
        result.require(re.search(pattern, result.stderr), f"the report does not match {pattern}")
        pid = re.findall(r"pid=(\d+)", result.stderr)[0]
        result.require(Path(folder, f"100%-{pid}.log").read_text() in result.stderr, "the file has another report")


def commands(context: Context) -> None:
    if context.sanitized:
        raise Skipped("the sanitizer reports faults itself")
    with tempfile.TemporaryDirectory() as folder:
        result = context.run_vm([*context.vm, f"-XX:ErrorFile={folder}/log", "-XX:-CreateCoredumpOnCrash",
                                 f"-XX:OnError=echo 100%% %p; ;grep -c '^C stack' {folder}/log",
                                 "-XX:OnError=kill -0 %p && echo alive",
                                 f"-Djava.library.path={context.build / 'tests/process'}", "-cp", classes(context),
                                 "Crash", "0"])
    result.require(result.status == 1, "expected status 1, which leaves no core")
    pid = re.findall(r"pid=(\d+)", result.stderr)[0]
    result.require_text(result.stdout, f"100% {pid}\n1\nalive\n")


def tests(context: Context) -> Iterator[Test]:
    for name, (arguments, pattern) in {} if context.on_hotspot else CASES.items():
        yield Test(f"crash/{name}", partial(crash, context, arguments, pattern))
    if not context.on_hotspot:
        yield Test("crash/commands", partial(commands, context))
