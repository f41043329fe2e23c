"""`weft --create-home`."""
import shutil
import tempfile
from functools import partial
from pathlib import Path
from typing import Callable, Iterator

from .core import TESTS, Command, Context, Result, Skipped, Test
from .process import KERNEL_TOO_OLD, require_refusal

MAVEN_REPOSITORY = Path("/usr/share/maven-repo")


def create(context: Context, home: Path, jdk: Path) -> Result:
    return context.run([context.build / "weft", "--create-home", home], {"WEFT_JDK": str(jdk)})


def linked_jdk(context: Context, jdk: Path) -> Path:
    """A JDK that a test may change."""
    (jdk / "lib").mkdir(parents=True)
    for entry in [*context.jdk.iterdir(), *(context.jdk / "lib").iterdir()]:
        if entry != context.jdk / "lib":
            (jdk / entry.relative_to(context.jdk)).symlink_to(entry)
    return jdk


def java_version(context: Context, home: Path) -> Result:
    result = context.run_vm([home / "bin/java", "-version"]).require_success()
    result.require("Weft" in result.stderr, "-version does not name Weft")
    return result


def tools_and_children(context: Context, folder: Path) -> None:
    home, jar = folder / "new/maison d'été", folder / "family.jar"
    result = create(context, home, context.jdk).require_success()
    result.require_text(result.stderr, "")
    context.run_vm([home / "bin/javac", "-J-Xmx200m", "-d", folder / "classes", TESTS / "process/Family.java"]
                   ).require_success()
    context.run_vm([home / "bin/jar", "-cfe", jar, "Family", "-C", folder / "classes", "."]).require_success()
    (folder / "java").symlink_to(home / "bin/java")
    result = context.run_vm([folder / "java", "-jar", jar, "a b", "-server"], {
        "JAVA_HOME": "/absent", "WEFT_JDK": "/absent", "MALLOC_CONF": "stats_print:true,stats_print_opts:gmdablxeh"
    }).require_success()
    line = f"Weft 64-Bit Server VM|{home}|{home}/bin/java|"
    result.require_text(result.stdout, f"{line}a b,-server\n{line}\n")
    result.require(context.sanitized or result.stderr.count("Begin jemalloc statistics") == 2, "jemalloc is not used")
    expected = context.run([context.java, "--full-version"]).stdout
    result = context.run([home / "bin/java", "--full-version"])
    result.require_text(result.stdout, expected)


def jdk_update(context: Context, folder: Path) -> None:
    home, jdk = folder / "home", linked_jdk(context, folder / "jdk")
    create(context, home, jdk).require_success()
    shutil.rmtree(jdk)
    require_refusal(context.run([home / "bin/java", "-version"]), str(jdk), "is gone", "--create-home")
    linked_jdk(context, jdk)
    result = java_version(context, home)
    result.require("--create-home" not in result.stderr, "files that were only replaced need no new home")
    (jdk / "lib/libnew.so").touch()
    result = java_version(context, home)
    result.require("libnew.so" in result.stderr and "--create-home" in result.stderr, "no word of the new file")
    create(context, home, home).require_success()
    result.require((home / "lib/libnew.so").exists(), "the new file is not linked")
    other = linked_jdk(context, folder / "other")
    shutil.rmtree(jdk)
    create(context, home, other).require_success()
    result = java_version(context, home)
    result.require("--create-home" not in result.stderr and not (home / "lib/libnew.so").is_symlink(), "still stale")


def keeps_files(context: Context, folder: Path) -> None:
    (folder / "notes").write_text("mine")
    result = create(context, folder, context.jdk)
    require_refusal(result, str(folder), "not empty")
    result.require([path.name for path in folder.iterdir()] == ["notes"], "the folder has changed")
    require_refusal(create(context, folder / "notes", context.jdk), "notes", "Not a directory")
    home = folder / "home"
    create(context, home, context.jdk).require_success()
    own = [home / name for name in ("bin/jar", "lib/tzdb.dat", "lib/jvm.cfg", "legal", "lib/added")]
    for path in own:
        path.unlink(missing_ok=True)
        path.write_text("mine")
    result = create(context, home, context.jdk).require_success()
    result.require(all(not path.is_symlink() and path.read_bytes() == b"mine" for path in own), "a file is lost")
    result.require(f"kept {home}/bin/jar" in result.stderr, "no word of what was kept")


def build_project(context: Context, folder: Path, tool: Command) -> None:
    """With only JAVA_HOME changed, and where no memory can become executable."""
    create(context, folder / "home", context.jdk).require_success()
    shutil.copytree(TESTS / "process/project", folder / "project")
    wrapper = [context.build / "tests/process/refuse_exec_gain"]
    if context.run([*wrapper, "/bin/true"]).status == KERNEL_TOO_OLD:
        wrapper = []
    result = context.run_vm([*wrapper, *tool],
                            {"JAVA_HOME": str(folder / "home"), "EXPECTED_VM": "Weft 64-Bit Server VM"})
    result.require_success().require("Tests run: 2, Failures: 0, Errors: 0" in result.stdout, "the tests did not run")


def maven(context: Context, folder: Path) -> None:
    versions = []
    for plugin in ("compiler", "resources", "surefire"):
        jars = MAVEN_REPOSITORY.glob(f"org/apache/maven/plugins/maven-{plugin}-plugin/*/*.jar")
        found = [[int(part) for part in jar.parent.name.split(".")] for jar in jars]
        if not found:
            raise Skipped(f"Debian's Maven plugin {plugin} is not installed")
        versions.append(f"-D{plugin}={'.'.join(map(str, max(found)))}")
    # Maven may write beside what it reads.
    context.run(["cp", "--recursive", "--symbolic-link", MAVEN_REPOSITORY, folder / "repository"]).require_success()
    build_project(context, folder, ["/usr/bin/mvn", "--batch-mode", "--offline", "-f", folder / "project", *versions,
                                    f"-Dmaven.repo.local={folder}/repository", "test"])


def ant(context: Context, folder: Path) -> None:
    if not Path("/usr/share/ant/lib/ant-junit4.jar").exists():
        raise Skipped("Debian's ant-optional is not installed")
    build_project(context, folder, ["/usr/bin/ant", "-f", folder / "project/build.xml"])


def in_new_folder(context: Context, check: Callable[[Context, Path], None]) -> None:
    with tempfile.TemporaryDirectory(prefix="weft ") as folder:
        check(context, Path(folder).resolve())


def tests(context: Context) -> Iterator[Test]:
    if context.on_hotspot:
        return
    for check in (tools_and_children, jdk_update, keeps_files, maven, ant):
        yield Test(f"home/{check.__name__.replace('_', '-')}", partial(in_new_folder, context, check))
