"""Compiles and links a pack with the system's C compiler."""

import os
import pkgutil
import shlex
import shutil
import subprocess
from configparser import RawConfigParser
from pathlib import Path

from records import Failure


def bundled(name: str) -> str:
    """A file that bundle.py has put beside these modules."""
    return (pkgutil.get_data("kit", name) or b"").decode()


CPU = RawConfigParser()
CPU.read_string(bundled("tools.ini"))
CPU_LEVELS = {name.removeprefix("level "): CPU[name] for name in CPU if name.startswith("level ")}
FLAGS = [
    "-std=gnu11", "-D_GNU_SOURCE", "-DNDEBUG", "-w", "-pipe", "-fPIC", "-fvisibility=hidden", "-fno-plt",
    # As for the VM itself.
    "-fno-strict-aliasing", "-ffp-contract=off", "-fno-math-errno", "-fsigned-char",
    "-fno-tree-vectorize", "-fno-tree-slp-vectorize",
    "-fomit-frame-pointer", "-fno-stack-protector", "-fno-asynchronous-unwind-tables", *CPU["pack"]["flags"].split(),
]


def own_cpu() -> str:
    features = set(Path("/proc/cpuinfo").read_text().split())
    return [name for name, level in CPU_LEVELS.items() if features.issuperset(level["features"].split())][-1]


class Compiler:
    def __init__(self, cpu: str, folder: Path) -> None:
        try:
            self.command = shlex.split(os.environ.get("CC", "")) or [bundled("compiler")]
        except ValueError as error:
            raise Failure(f"CC is not a command: {error}") from error
        found = shutil.which(self.command[0])
        if not found:
            raise Failure(f"the C compiler {self.command[0]} is not installed. Install GCC and the C library's "
                          "headers (on Debian, gcc and libc6-dev), or name GCC or Clang 19 in CC")
        self.program = os.path.abspath(found)  # It runs in another folder.
        self.flags = [*FLAGS, *CPU_LEVELS[cpu]["flags"].split()]
        self.folder = folder

    def _run(self, *arguments: str) -> None:
        result = subprocess.run([self.program, *self.command[1:], *arguments], cwd=self.folder,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                                errors="replace")
        if result.returncode:
            raise Failure(f"{self.command[0]} failed with status {result.returncode}:\n{result.stdout[:2000].rstrip()}")

    def compile(self, name: str, text: str, is_hottest: bool) -> str:
        """Returns the name of the object file. -O2 gains a twentieth, and takes half as long again."""
        (self.folder / f"{name}.c").write_text(text, "utf-8")
        self._run(*self.flags, "-O2" if is_hottest else "-O1", "-c", f"{name}.c")
        return f"{name}.o"

    def link(self, objects: list[str]) -> Path:
        self._run("-shared", "-nostartfiles", "-Wl,-z,defs,-z,noexecstack,-z,now", "-o", "pack", *objects, "-lm")
        return self.folder / "pack"
