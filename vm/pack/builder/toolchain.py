"""Compiles and links a pack with the system's C compiler."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from records import Failure

CPU_LEVELS = {"x86-64-v2": 2, "x86-64-v3": 3}
# Only those that vm/pack/cpu_level.h checks are used: by their names in /proc/cpuinfo, and as options.
THIRD_LEVEL_FEATURES = {"avx2": "-mavx2", "bmi1": "-mbmi", "bmi2": "-mbmi2", "fma": "-mfma"}
FLAGS = [
    "-std=gnu11", "-D_GNU_SOURCE", "-DNDEBUG", "-w", "-pipe", "-fPIC", "-fvisibility=hidden", "-fno-plt",
    # As for the VM itself.
    "-fno-strict-aliasing", "-ffp-contract=off", "-fno-math-errno",
    # What vm/run/in_pack/x86_64.h relies on.
    "-mno-red-zone", "-mprefer-vector-width=128", "-fno-tree-vectorize",
    "-fomit-frame-pointer", "-fno-stack-protector", "-fcf-protection=none", "-fno-asynchronous-unwind-tables",
]


def own_cpu() -> str:
    features = set(Path("/proc/cpuinfo").read_text().split())
    return "x86-64-v3" if set(THIRD_LEVEL_FEATURES) <= features else "x86-64-v2"


class Compiler:
    def __init__(self, cpu: str, folder: Path) -> None:
        try:
            self.command = shlex.split(os.environ.get("CC", "")) or ["gcc"]
        except ValueError as error:
            raise Failure(f"CC is not a command: {error}") from error
        found = shutil.which(self.command[0])
        if not found:
            raise Failure(f"the C compiler {self.command[0]} is not installed. Install GCC and the C library's "
                          "headers (on Debian, gcc and libc6-dev), or name GCC in CC")
        self.program = os.path.abspath(found)  # It runs in another folder.
        self.flags = [*FLAGS, "-march=x86-64-v2", *(THIRD_LEVEL_FEATURES.values() if CPU_LEVELS[cpu] == 3 else [])]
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
