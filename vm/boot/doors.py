"""Makes one object of the VM's archive, with a door in front of each exported function. See wide.h.

Usage: doors.py ARCHIVE OUTPUT TOOLS.ini NM OBJCOPY COMPILER...
"""

import re
import subprocess
import sys
import tempfile
from configparser import RawConfigParser
from pathlib import Path


def assembly(names: list[str], door: str) -> str:
    lines = [".text"]
    for index, name in enumerate(names):
        lines += [f".globl {name}", f".type {name}, %function", f".hidden own_{name}", ".balign 16", f"{name}:",
                  ".cfi_startproc", door.format(name=name, offset=8 * index), ".cfi_endproc",
                  f".size {name}, . - {name}"]
    lines += [".globl door_names, door_targets", ".hidden door_names, door_targets",
              ".section .rodata", "door_names:", *(f'.asciz "{name}"' for name in [*names, ""]),
              ".bss", ".balign 8", f"door_targets: .zero {8 * len(names)}",
              '.section .note.GNU-stack, "", %progbits', ""]
    return "\n".join(lines)


def main() -> None:
    archive, output, tools, nm, objcopy, *compiler = sys.argv[1:]
    cpu = RawConfigParser()
    cpu.read(tools, "utf-8")
    symbols = subprocess.run([nm, "--defined-only", archive], check=True, capture_output=True, text=True).stdout
    names = sorted(re.findall(r" T ((?:JNI|JVM|jio)_\w+)$", symbols, re.M))  # As in vm/exports.map.
    with tempfile.TemporaryDirectory() as folder:
        own, doors = Path(folder, "own.o"), Path(folder, "doors.s")
        doors.write_text(assembly(names, cpu["assembly"]["door"]), "utf-8")
        combine = [*compiler, "-r", "-nostdlib", "-Wl,--build-id=none"]
        subprocess.run([*combine, "-Wl,--whole-archive", archive, "-o", own], check=True)
        subprocess.run([objcopy, *(f"--redefine-sym={name}=own_{name}" for name in names), own], check=True)
        subprocess.run([*combine, own, doors, "-o", output], check=True)


if __name__ == "__main__":
    main()
