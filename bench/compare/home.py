"""Where the harness finds Weft, the JDK and its own parts, and what they are."""
import json
import os
import platform
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

from .process import Failure

BENCH = Path(__file__).resolve().parent.parent
RESULTS = "bench-results"
FASTEST_OPTIONS = {"superinstructions": True, "b_ndebug": "true", "b_sanitize": "none"}


@dataclass
class Home:
    weft: Path
    helpers: Path  # Holds `measure`, the JNI library of the mechanisms and the compiler's name.
    cache: Path  # For the suites' classes.
    build: Optional[Path] = None  # None once installed.

    @staticmethod
    def of_build(build: Path) -> "Home":
        build = build.resolve()
        if not (build / "weft-compare").exists():
            raise Failure(f"{build} is not a build folder with a weft-compare")
        return Home(build / "weft", build / "bench", build / "bench-cache", build)

    @staticmethod
    def installed(weft: Path, helpers: Path) -> "Home":
        cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
        return Home(weft, helpers, cache / "weft/bench")

    @property
    def library(self) -> Path:
        return self.helpers.parent / "libjvm.so"

    @property
    def packer(self) -> Path:
        return self.weft.with_name("weft-pack")

    @property
    def results(self) -> Path:
        return self.cache.with_name(RESULTS)

    def compiler(self) -> str:
        return (self.helpers / "compiler.txt").read_text().strip()

    def slow_options(self) -> list[str]:
        options = introspect(self.build, "buildoptions") if self.build else []
        return [f"{option['name']}={str(option['value']).lower()}" for option in options
                if option["value"] != FASTEST_OPTIONS.get(option["name"], option["value"])]


def introspect(build: Path, subject: str) -> Any:
    return json.loads((build / f"meson-info/intro-{subject}.json").read_bytes())


def find_jdk() -> Path:
    """The one that `weft` chooses."""
    for variable in ("WEFT_JDK", "JAVA_HOME"):
        if value := os.environ.get(variable):
            if not Path(value, "release").is_file():
                raise Failure(f"{value} (from {variable}) is not a JDK")
            return Path(value).absolute()
    if java := shutil.which("java"):
        return Path(java).resolve().parent.parent
    raise Failure("no JDK found: set WEFT_JDK or JAVA_HOME, or put `java` on PATH")


def first_match(path: Path, pattern: str) -> str:
    match = re.search(pattern, path.read_text(errors="replace"), re.M)
    return match[1] if match else ""


def name_jdk(jdk: Path) -> str:
    vendor, version = (first_match(jdk / "release", rf'^{key}="(.*)"') for key in ("IMPLEMENTOR", "JAVA_VERSION"))
    return f"{vendor} {version}".strip()


def describe_jdk(jdk: Path) -> str:
    return f"{name_jdk(jdk)}, in {jdk}"


def describe_cpu() -> str:
    model = first_match(Path("/proc/cpuinfo"), r"^model name\s*: (.*)") or platform.machine()
    return f"{model}, {len(os.sched_getaffinity(0))} of {os.cpu_count()} processors"
