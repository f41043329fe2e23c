"""Weft as a process: its launcher's errors, embedding, and life without executable memory."""
import tempfile
from functools import partial
from pathlib import Path
from typing import Iterator

from . import programs
from .core import ROOT, TESTS, Context, Result, Skipped, Test

HELLO = ROOT / "examples/Hello.java"
KERNEL_TOO_OLD = 77
BAD_OPTIONS = ["--no-such-option", "-XX:+NoSuchFlag", "-Xmx12q", "-Xmxlots", "-Xss1z", "-Xgc:nonsense",
               "-Xdecode:nonsense", "-Xopt:nonsense", "-zero"]


def classes(context: Context) -> Path:
    return context.compile("process", [HELLO, *TESTS.glob("process/*.java")])


def require_refusal(result: Result, *words: str) -> None:
    result.require(result.status == 1 and not result.stdout, f"expected status 1 and no output: {result.stdout!r}")
    for word in words:
        result.require(word in result.stderr, f"the message does not name {word!r}")


def no_jdk(context: Context) -> None:
    require_refusal(context.run([*context.vm, "-version"], {"JAVA_HOME": "", "PATH": ""}), "no JDK", "WEFT_JDK")


def wrong_jdk(context: Context, variable: str, release: str, cause: str) -> None:
    with tempfile.TemporaryDirectory(prefix="not a jdk ") as home:
        if release:
            Path(home, "release").write_text(release)
        require_refusal(context.run([*context.vm, "-version"], {variable: home}), home, cause)


def bad_option(context: Context, option: str) -> None:
    result = context.run([*context.vm, option, "-cp", classes(context), "Hello"])
    require_refusal(result, option.rpartition(":")[2].lstrip("+"))


def runs_weft(context: Context, options: list[str], variables: dict[str, str]) -> None:
    result = context.run_vm([*context.vm, *options, "-cp", classes(context), "Hello"], variables).require_success()
    result.require(result.stdout.startswith("Hello from Weft"), f"printed {result.stdout!r}")


def source_file(context: Context) -> None:
    result = context.run_vm([*context.vm, HELLO]).require_success()
    result.require(result.stdout.startswith("Hello from Weft"), f"printed {result.stdout!r}")


def embedding(context: Context) -> None:
    result = context.run_vm([context.build / "tests/process/embed", context.libjvm, "-Dgreeting=Hello",
                             "-Xan-option-to-ignore", "", "-stale", f"-Djava.class.path={classes(context)}"],
                            {"ASAN_OPTIONS": "detect_leaks=0"}).require_success()
    result.require_text(result.stdout,
                        "Hello, host, on main\nHello, guest, on visitor\nworker ended\nhook ran\ndestroyed\n")


def refusing_executable_memory(context: Context) -> list[Path]:
    context.skip_if_emulated("generates machine code itself")
    wrapper = [context.build / "tests/process/refuse_exec_gain"]
    if context.run([*wrapper, "/bin/true"]).status == KERNEL_TOO_OLD:
        raise Skipped("PR_SET_MDWE needs Linux 6.3")
    return wrapper


def foreign_calls(context: Context, program: Path) -> None:
    programs.check(context, program, [], refusing_executable_memory(context))


def embedder_hooks(context: Context) -> None:
    def run(*arguments: str) -> Result:
        return context.run_vm([context.build / "tests/process/hooks", context.libjvm, *arguments, "-Xmx16m",
                               f"-Djava.class.path={classes(context)}"], {"ASAN_OPTIONS": "detect_leaks=0"})

    result = run("exit", "-Xlog:class+load::none")
    result.require(result.status == 7 and "\n<out>Hooked source" in result.stdout, "the log did not use the hook")
    result.require("\nshutdown hook\n" in result.stdout and result.stdout.endswith("exit hook: 7\n"), "no exit hook")
    result = run("exhaust", "-XX:+CrashOnOutOfMemoryError")
    result.require(result.status == 9 and result.stdout.endswith("abort hook\n"), f"printed {result.stdout!r}")
    result = run("exit", "-Xmisspelt")
    result.require_text(result.stdout + result.stderr, "<err>Unrecognized option: -Xmisspelt\n")


def no_machine_code(context: Context, enforced: bool) -> None:
    context.skip_if_emulated("maps a page of code into the program")
    folder = context.build / "tests/process"
    wrapper = refusing_executable_memory(context) if enforced else []
    result = context.run_vm([*wrapper, *context.vm, f"-Djava.library.path={folder}", "-cp", classes(context),
                             "NoMachineCode"]).require_success()
    result.require_text(result.stdout,
                        f"120000 28.75 4\nwritable code allowed: {str(not enforced).lower()}\ngenerated code: []\n")


def without_release_file(context: Context) -> None:
    with tempfile.TemporaryDirectory() as folder:
        jdk, home = Path(folder, "jdk"), Path(folder, "home")
        jdk.mkdir()
        for entry in context.jdk.iterdir():
            if entry.name != "release":
                (jdk / entry.name).symlink_to(entry)
        context.run([*context.vm, "--create-home", home], {"WEFT_JDK": str(jdk)}).require_success()
        for launcher in [context.vm, [home / "bin/java"]]:
            result = context.run_vm([*launcher, "-XshowSettings:properties", "-version"], {"WEFT_JDK": str(jdk)})
            result.require_success().require(f"java.vm.specification.version = {context.release}\n" in result.stderr,
                                             "the VM took it for another release")


def linked_image(context: Context, compression: int) -> None:
    if not (context.jdk / "jmods").exists():
        raise Skipped("jlink needs the JDK's jmods")
    with tempfile.TemporaryDirectory() as folder:
        image = Path(folder, "image").resolve()
        context.run([context.jdk / "bin/jlink", "-J-XX:TieredStopAtLevel=1", "--add-modules", "java.base",
                     f"--compress={compression}", "--add-options=-Xmx77m -Da=image '-Db=two words' -Dc=image",
                     "--output", image]).require_success()
        result = context.run_vm([*context.vm, "-cp", classes(context), "-Dc=line", "InImage"],
                                {"WEFT_JDK": str(image), "JAVA_TOOL_OPTIONS": "-Da=variable"})
        result.require_success().require_text(
            result.stdout, f"{image} [module java.base]\n00014\nvariable, two words, line, small heap: true\n")


def tests(context: Context) -> Iterator[Test]:
    yield Test("process/embedding", partial(embedding, context))
    if context.on_hotspot:
        return
    yield Test("process/embedder-hooks", partial(embedder_hooks, context))
    yield Test("process/no-machine-code", partial(no_machine_code, context, False))
    yield Test("process/no-machine-code-enforced", partial(no_machine_code, context, True))
    foreign = TESTS / "java/foreign/libc.java"
    if context.release in programs.releases_of(foreign):
        yield Test("process/no-machine-code-foreign", partial(foreign_calls, context, foreign))
    for compression, name in enumerate(["plain", "shared-strings", "zip"]):
        yield Test(f"process/jlink-{name}", partial(linked_image, context, compression))
    yield Test("launcher/source-file", partial(source_file, context))
    yield Test("launcher/server-option", partial(runs_weft, context, ["-server", "-client"], {}))
    yield Test("launcher/server-in-variable", partial(runs_weft, context, [], {"JDK_JAVA_OPTIONS": "-server"}))
    yield Test("launcher/jdk-on-path",
               partial(runs_weft, context, [], {"JAVA_HOME": "", "PATH": f"/absent::{context.jdk}/bin"}))
    yield Test("launcher/weft-jdk-wins",
               partial(runs_weft, context, [], {"JAVA_HOME": "/absent", "WEFT_JDK": str(context.jdk)}))
    yield Test("launcher/no-release-file", partial(without_release_file, context))
    yield Test("launcher/no-jdk", partial(no_jdk, context))
    for name, variable, release, cause in [
        ("empty-weft-jdk", "WEFT_JDK", "", "WEFT_JDK) is not a JDK"),
        ("empty-java-home", "JAVA_HOME", "", "JAVA_HOME) is not a JDK"),
        ("jdk-without-version", "WEFT_JDK", "OS_NAME=Linux\n", "JAVA_VERSION"),
        ("jdk-8", "WEFT_JDK", 'JAVA_VERSION="1.8.0_392"\n', "Java 1.8.0_392, which is not supported"),
        ("jdk-11", "WEFT_JDK", 'JAVA_VERSION="11.0.2"\n', "Java 11.0.2, which is not supported"),
        ("jdk-without-libraries", "WEFT_JDK", 'JAVA_VERSION="17"\n', "libjli.so"),
    ]:
        yield Test(f"launcher/{name}", partial(wrong_jdk, context, variable, release, cause))
    for option in BAD_OPTIONS:
        yield Test(f"launcher/bad-option/{option}", partial(bad_option, context, option))
