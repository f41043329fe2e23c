"""-Xprof. The programs spend set amounts of CPU time, so nothing here depends on the wall clock."""
import re
import tempfile
from functools import partial
from pathlib import Path
from typing import Callable, Iterator

from .browser import open_page
from .core import MODES, TESTS, Context, Failure, Result, Test

GUEST = "Profiled$Guest.\"' &amp\\?\U0001f600?"


def profile_into(context: Context, file: Path, words: list[str], options: list[str], status: int = 0) -> Result:
    classes = context.compile("profiled", [TESTS / "tools/Profiled.java"])
    result = context.run_vm([*context.vm, *options, f"-Xprof:{file}", "-cp", classes, "Profiled", *words])
    result.require(result.status == status, f"expected status {status}")
    return result


class Profile:
    def __init__(self, context: Context, folder: Path, what: str, *options: str, status: int = 0) -> None:
        self.result = profile_into(context, folder / "of %p.txt", [what], list(options), status)
        (file,) = folder.glob("of [0-9]*.txt")
        self.text = file.read_text("utf-8")
        lines = [line.rpartition(" ") for line in self.text.splitlines()]
        self.stacks = {tuple(stack.split(";")): int(micros) / 1000 for stack, _, micros in lines}
        self.require(len(self.stacks) == len(lines), "a stack is listed twice")

    def millis(self, *frames: str) -> float:
        """Of the stacks that have these frames in a row, each named by how it starts."""
        pattern = re.compile("(^|;)" + "[^;]*;".join(map(re.escape, frames)))
        return sum(millis for stack, millis in self.stacks.items() if pattern.search(";".join(stack)))

    def require(self, holds: object, problem: str) -> None:
        heaviest = sorted(self.stacks, key=self.stacks.get, reverse=True)[:6]
        self.result.require(holds, "\n".join([problem, *(f"{self.stacks[each]} {each[-4:]}" for each in heaviest)]))

    def require_millis(self, least: float, *frames: str) -> None:
        self.require(self.millis(*frames) >= least, f"{frames} has {self.millis(*frames)} ms, not {least} or more")

    def require_split(self) -> None:
        seventy, thirty = self.millis("Profiled.seventy"), self.millis("Profiled.thirty")
        self.require(abs(100 * seventy / (seventy + thirty) - 70) <= 5, f"the split is {seventy} to {thirty} ms")


def split(context: Context, folder: Path) -> None:
    profile = Profile(context, folder, "split")
    profile.require_split()
    profile.require_millis(500, "Profiled.main", "Profiled.seventy", "Profiled.burn", "Profiled.stir")
    profile.require(profile.millis("Profiled.asleep") < 20, "a parked thread counts")


def split_among_threads(context: Context, folder: Path) -> None:
    profile = Profile(context, folder, "threads")
    profile.require_split()
    profile.require(profile.millis("jdk.internal.misc.Unsafe.park") < 50, "parking counts")


def short_threads(context: Context, folder: Path) -> None:
    Profile(context, folder, "short").require_millis(250, "Profiled.burn")


def virtual_threads(context: Context, folder: Path) -> None:
    Profile(context, folder, "virtual").require_millis(1, "Profiled.yielding")


def native_methods(context: Context, folder: Path) -> None:
    profile = Profile(context, folder, "native")
    profile.require_millis(10, "java.util.zip.Deflater.deflate", "java.util.zip.Deflater.deflateBytesBytes")
    profile.require_millis(10, "java.lang.StackTraceElement.initStackTraceElements")


def native_at_exit(context: Context, folder: Path) -> None:
    Profile(context, folder, "stuck").require_millis(100, "java.util.zip.Deflater.deflateBytesBytes")


def deep_stack(context: Context, folder: Path) -> None:
    profile = Profile(context, folder, "deep")
    profile.require_millis(50, "[deeper frames]", "Profiled.descend")
    profile.require(max(map(len, profile.stacks)) == 1025, "a stack is too long")


def unloading(context: Context, folder: Path) -> None:
    profile = Profile(context, folder, "unload", "-Xlog:class+unload", "-Xgc:verify")
    profile.require("Profiled$Guest" in profile.result.stdout, "nothing was unloaded")
    profile.require_millis(60, "Profiled$Guest.run", GUEST, "Profiled.burn")


def under_stress(context: Context, folder: Path) -> None:
    Profile(context, folder, "exit", *MODES["stress"], *MODES["hot"], status=3).require_millis(50, "Profiled.burn")


def ending(how: str, status: int, context: Context, folder: Path) -> None:
    Profile(context, folder, how, status=status).require_millis(50, "Profiled.main", "Profiled.burn")


def bad_files(context: Context, folder: Path) -> None:
    for file, cause in [(folder / "absent/p.txt", "No such file"), (folder, "Is a directory")]:
        result = profile_into(context, file, ["exit"], [], status=1)
        result.require(f"Cannot write the profile to {file}: {cause}" in result.stderr, "the cause is not named")
    result = profile_into(context, Path("/dev/full"), ["exit"], [], status=3)
    result.require("No space left" in result.stderr, "a failed write is not reported")


def flame_graph(context: Context, folder: Path) -> None:
    markup = "</script><!--<script>document.body.remove()</script><i>"
    profile_into(context, folder / "p.html", ["unload", markup], ["-Xopt:hot"])
    page = open_page(context, folder / "p.html", "#find=guest")
    boxes = {box.attributes["title"].partition(": ")[0].rstrip("_"): box.attributes for box in page.all("button")}
    for holds, problem in [
        (page.all("h1")[0].text.endswith(markup) and not page.all("i"), "the title is not text"),
        ("width: 100%" in boxes["all"]["style"], "the root is not whole"),
        ("found" in boxes[GUEST]["class"] and page.all("output")[0].text.startswith("Found: "), "nothing is found"),
        ("inlined for" in boxes["Profiled.stir"]["title"], "no frame is shown as inlined"),
    ]:
        if not holds:
            raise Failure(problem)


def in_folder(context: Context, check: Callable[[Context, Path], None]) -> None:
    with tempfile.TemporaryDirectory(prefix="weft profile ") as folder:
        check(context, Path(folder))


def tests(context: Context) -> Iterator[Test]:
    checks = {"sigterm": partial(ending, "term", 143)}
    if context.release >= 21:
        checks["virtual-threads"] = virtual_threads
    if context.primary:
        checks.update({how: partial(ending, how, status) for how, status in [("exit", 3), ("halt", 4), ("throw", 1)]})
        checks.update({check.__name__.replace("_", "-"): check for check in [
            split, split_among_threads, short_threads, native_methods, native_at_exit, deep_stack, unloading,
            under_stress, bad_files, flame_graph]})
    for name, check in ({} if context.on_hotspot else checks).items():
        yield Test(f"profile/{name}", partial(in_folder, context, check))
