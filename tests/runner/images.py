"""jlink and jpackage in a home, and `weft --convert-image`."""
import re
import shutil
from functools import partial
from pathlib import Path
from typing import Iterator

from . import packing
from .core import TESTS, Command, Context, Result, Skipped, Test
from .home import create
from .process import refusing_executable_memory, require_refusal
from .tools import QUICK, in_new_folder, require, require_lines

NOTHING = {"PATH": "/absent", "JAVA_HOME": "/absent", "WEFT_JDK": "/absent"}


def new_home(context: Context, folder: Path) -> Path:
    if not (context.jdk / "jmods").exists() and "run-time image enabled" not in context.run(
            [context.jdk / "bin/jlink", "--help"]).stdout:
        raise Skipped("this JDK has no jmods, and cannot link from its own image")
    create(context, folder / "home", context.jdk).require_success()
    return folder / "home"


def family_jar(context: Context, folder: Path) -> Path:
    (folder / "input").mkdir()
    context.run([context.jdk / "bin/jar", "-J" + QUICK[0], "-cfe", folder / "input/family.jar", "Family", "-C",
                 context.compile("family", [TESTS / "process/Family.java"]), "."]).require_success()
    return folder / "input/family.jar"


def move_away(folder: Path, made: Path) -> Path:
    """Leaves no home, and makes sure that nothing in the image leads out of it."""
    shutil.rmtree(folder / "home", ignore_errors=True)
    moved = made.rename(folder / "moved é")
    outside = [path for path in moved.rglob("*") if moved not in path.resolve().parents]
    require(not outside, f"these lead out of the image: {outside}")
    return moved


def run_alone(context: Context, image: Path, command: Command) -> Result:
    result = context.run([*refusing_executable_memory(context), *command], NOTHING).require_success()
    result.require(result.libraries == {image / "lib/server/libjvm.so"}, f"it loaded {result.libraries}")
    return result


def jlink(context: Context, folder: Path) -> None:
    home, jar = new_home(context, folder), family_jar(context, folder)
    (folder / "options").write_text(f"--add-modules java.base\n--output '{folder}/an image'\n")
    context.run_vm([home / "bin/jlink", f"@{folder}/options"]).require_success()
    again = context.run_vm([home / "bin/jlink", f"@{folder}/options"])
    again.require(again.status != 0 and "already exists" in again.stdout + again.stderr, "jlink's failure was lost")
    image = move_away(folder, folder / "an image")
    result = run_alone(context, image, [image / "bin/java", "-jar", jar, "a b"])
    line = f"Weft 64-Bit Server VM|{image}|{image}/bin/java|"
    result.require_text(result.stdout + result.stderr, f"{line}a b\n{line}\n")
    require_lines(run_alone(context, image, [image / "bin/keytool", "-J-XshowSettings:vm", "-help"]), "Using VM: Weft")
    needed = re.findall(r"NEEDED +(\S+)", context.run([context.objdump, "-p", image / "lib/server/libjvm.so"]).stdout)
    require(context.sanitized or all(re.match(r"(lib[cm]|ld-.*)\.so", name) for name in needed), f"it needs {needed}")


def jpackage(context: Context, folder: Path) -> None:
    home, jar = new_home(context, folder), family_jar(context, folder)
    (folder / "scratch").mkdir()
    context.run_vm([home / "bin/jpackage", "--type", "app-image", "--name", "app", "--input", jar.parent, "--main-jar",
                    jar.name, "--add-modules", "java.base", "--java-options", "-showversion", "--dest", folder],
                   {"TMPDIR": str(folder / "scratch")}).require_success()
    require(not list((folder / "scratch").iterdir()), "the first image is left")
    app = move_away(folder, folder / "app")
    result = run_alone(context, app / "lib/runtime", [app / "bin/app"])
    result.require_text(result.stdout, f"Weft 64-Bit Server VM|{app}/lib/runtime|{app}/bin/app|\n")
    require_lines(result, "^Weft 64-Bit")


def with_pack(context: Context, folder: Path) -> None:
    home, run = new_home(context, folder), packing.running(context, "Computing")
    pack = packing.pack_of(context, "image", [TESTS / "packs/Computing.java"], run)
    link = [home / "bin/jlink", "--add-modules", "jdk.management", "--output", folder / "image", "--pack"]
    refused = context.run([*link, context.jdk / "release"])
    refused.require(refused.status != 0 and not (folder / "image").exists(), "any file passes for a pack")
    context.run_vm([*link, pack]).require_success()
    image = move_away(folder, folder / "image")
    command = [image / "bin/java", "-Xlog:pack", packing.MILLIS, "-cp", packing.classes(context), "Computing"]
    require(any("% packed " in run_alone(context, image, command).stdout for _ in range(packing.RUNS_FOR_A_SAMPLE)),
            "the image does not use its pack")


def conversion(context: Context, folder: Path) -> None:
    """For an image that a build tool has linked in its own process."""
    weft, home = context.build / "weft", new_home(context, folder)
    context.run([context.jdk / "bin/jlink", "-J" + QUICK[0], "--add-modules", "java.base", "--output", folder / "image"]
                ).require_success()
    require_refusal(context.run([weft, "--convert-image", folder]), "not an image")
    require_refusal(context.run([weft, "--convert-image", home]), "not an image")
    for _ in range(2):
        context.run([weft, "--convert-image", folder / "image"]).require_success()
    image = move_away(folder, folder / "image")
    require_lines(run_alone(context, image, [image / "bin/java", "-version"]), "^Weft 64-Bit")
    require(sorted(path.name for path in (image / "bin").iterdir()) == ["java", "keytool"], "files are left over")


def tests(context: Context) -> Iterator[Test]:
    if context.on_hotspot:
        return
    for check in [jlink, *([jpackage, with_pack, conversion] if context.primary else [])]:
        yield Test(f"images/{check.__name__.replace('_', '-')}", partial(in_new_folder, context, check))
