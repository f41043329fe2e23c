"""Finds the JDKs to test on."""
import os
import platform
import re
import shutil
from pathlib import Path
from typing import Iterator, Optional

from .core import ROOT, release_of

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
ELF_MACHINES = {"x86_64": 62, "aarch64": 183}
PLACES = [(CACHE, "weft/jdk-*/lib/jvm"), (Path("/usr/lib/jvm"), "*"), (Path.home(), ".sdkman/candidates/java/*")]


def supported_releases() -> list[int]:
    line = re.search(r"#define SUPPORTED_RELEASES (.*)", (ROOT / "runtime/objects/release.h").read_text())
    assert line
    return [int(number) for number in line[1].split(",")]


def default_home() -> Path:
    home = os.environ.get("WEFT_JDK") or os.environ.get("JAVA_HOME")
    return Path(home or Path(shutil.which("javac") or "").resolve().parent.parent).resolve()


def candidates() -> Iterator[Path]:
    yield default_home()
    yield from (Path(home) for home in os.environ.get("WEFT_TEST_JDKS", "").split(":") if home)
    for folder, pattern in PLACES:
        yield from sorted(folder.glob(pattern))


def is_for(home: Path, cpu: str) -> bool:
    with open(home / "bin/javac", "rb") as file:
        return file.read(20)[18:] == ELF_MACHINES[cpu].to_bytes(2, "little")


def find(release: int, cpu: str = platform.machine()) -> Optional[Path]:
    return next((home.resolve() for home in candidates()
                 if (home / "bin/javac").exists() and release_of(home) == release and is_for(home, cpu)), None)
