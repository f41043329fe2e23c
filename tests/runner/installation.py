"""Weft outside its checkout: `meson install`, the Debian package, the manual and the examples."""
import os
import re
import shutil
import zipfile
from functools import partial
from pathlib import Path
from typing import Iterator

from .core import ROOT, Command, Context, Skipped, Test
from .home import in_new_folder
from .process import classes


def unprivileged(context: Context) -> Command:
    """An emulator's namespace has no other user."""
    may_change = os.getuid() == 0 and not context.emulated
    return ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] if may_change else []


def need(*commands: str) -> None:
    for command in commands:
        if not shutil.which(command):
            raise Skipped(f"{command} is not installed")


def runs_jar(context: Context, folder: Path, prefix: Path) -> None:
    """For a user who is not root, and with nothing from the build folder."""
    folder.chmod(0o755)
    jar = folder / "hello.jar"
    with zipfile.ZipFile(jar, "w") as archive:
        archive.writestr("META-INF/MANIFEST.MF", "Main-Class: Hello\n")
        archive.write(classes(context) / "Hello.class", "Hello.class")
    jar.chmod(0o644)
    result = context.run([*unprivileged(context), prefix / "bin/weft", "-jar", jar], {"LD_DEBUG": ""}, str(folder))
    result.require_success().require_text(result.stdout, "Hello from Weft 64-Bit Server VM\n")
    result = context.run([prefix / "bin/weft", "-jar", jar]).require_success()
    result.require(result.libraries and all(prefix in path.parents for path in result.libraries),
                   f"loaded {result.libraries}")
    context.run([prefix / "bin/weft-compare", "--help"]).require_success()


def install(context: Context, folder: Path) -> Path:
    """Returns the prefix, which has been moved after the installation."""
    context.run(["meson", "install", "-C", context.build, "--no-rebuild"], {"DESTDIR": str(folder / "staged")}
                ).require_success()
    [command] = (folder / "staged").glob("**/bin/weft")
    return command.parent.parent.rename(folder / "préfixe")


def moved_prefix(context: Context, folder: Path) -> None:
    runs_jar(context, folder, install(context, folder))


def package(context: Context, folder: Path) -> None:
    need("dpkg-deb", "dpkg-shlibdeps")
    made = context.run([ROOT / "packaging/make-deb", context.build, folder], {"LD_DEBUG": ""}).require_success()
    deb = made.stdout.strip()
    result = context.run(["dpkg-deb", "--field", deb, "Depends"])
    for name in ("libc6", "libzip", "python3", "openjdk-17-jre-headless"):
        result.require(name in result.stdout, f"does not depend on {name}: {result.stdout}")
    result = context.run(["dpkg-deb", "--contents", deb])
    result.require(all(re.match(r"(l.{9}|.{4}r-.r-.) root/root ", line) for line in result.stdout.splitlines()),
                   "a file has the wrong owner or mode")
    result.require("./usr/share/man/man1/weft.1.gz" in result.stdout, "no man page")
    context.run(["dpkg-deb", "--extract", deb, folder / "root"]).require_success()
    runs_jar(context, folder, folder / "root/usr")


def clone(context: Context, folder: Path) -> None:
    """Everything that the build reads is committed. Compiling it again would prove no more than `moved_prefix`."""
    if not (ROOT / ".git").exists():
        raise Skipped("this is not a git checkout")
    context.skip_if_emulated("has no Meson that configures for its CPU")
    quiet = {"LD_DEBUG": ""}
    context.run(["git", "clone", "--depth=1", ROOT.as_uri(), folder / "weft"], quiet).require_success()
    context.run(["meson", "setup", "--prefix", folder / "prefix", f"-Djdk={context.jdk}", folder / "build",
                 folder / "weft"], quiet).require_success()
    context.run(["ninja", "-C", folder / "build", "-n", "install"], quiet).require_success()


def embedding_example(context: Context, folder: Path) -> None:
    context.skip_if_emulated("has no compiler named cc for its CPU")
    if context.sanitized:
        raise Skipped("the example is built without the sanitizers' libraries")
    home, source = folder / "home", ROOT / "examples/embed.c"
    context.run([*context.vm, "--create-home", home]).require_success()
    shutil.copy(source, folder)
    recipe = re.search(r"cc embed\.c.*?-ljvm", source.read_text(), re.S)
    assert recipe
    context.run(["sh", "-c", recipe[0].replace("\n *", "\n") + " -Wall -Wextra -Werror"], {"JAVA_HOME": str(home)},
                str(folder)).require_success()
    result = context.run_vm([folder / "embed", "java.vm.name", "java.home", "absent"], {"JAVA_HOME": ""})
    result.require_success().require_text(
        result.stdout, f"java.vm.name = Weft 64-Bit Server VM\njava.home = {home}\nabsent is not set\n")


def service_example(context: Context, folder: Path) -> None:
    need("systemd-analyze")
    unit = (ROOT / "examples/weft-app.service").read_text()
    (folder / "weft-app.service").write_text(unit.replace("=/usr/bin/weft", f'="{context.build}/weft"'))
    result = context.run(["systemd-analyze", "verify", "--man=no", "./weft-app.service"], cwd=str(folder))
    result.require_success().require("weft-app" not in result.stderr, "systemd has complaints")
    result.require("\nMemoryDenyWriteExecute=yes\n" in unit, "the unit allows executable memory")
    options = re.findall(r" (-XX:\S+)", unit)
    context.run_vm([*context.vm, *options, "-cp", classes(context), "Hello"]).require_success()


def manual(context: Context) -> None:
    result = context.run([*context.vm, "--help"], {"JAVA_HOME": "/absent"}).require_success()
    table = (ROOT / "runtime/options/options.c").read_text()
    options = [*re.findall(r'\{"(?=-)(?:-XX:[-+]?)?([\w.:/=-]+?)[=:]?\*?",', table),
               *re.findall(r'SWITCH\("(\w+)"', table)]
    result.require(len(options) > 50, "the table of options was not understood")
    missing = sorted({option for option in options if option not in result.stdout})
    result.require(not missing, f"no table in docs/options.md has {' '.join(missing)}")
    sources = "".join(path.read_text() for path in (ROOT / "runtime").rglob("*.c"))
    unknown = [name for name in re.findall(r"-XX:[-+]?(\w+)", result.stdout) if name not in sources]
    result.require(not unknown, f"docs/options.md has {' '.join(unknown)}, which the VM lacks")
    need("groff")
    result = context.run(["groff", "-k", "-man", "-ww", "-Tutf8", "-P-cbou", context.build / "weft.1"])
    result.require_success().require(not result.stderr and "--create-home" in result.stdout, "the man page is wrong")


def tests(context: Context) -> Iterator[Test]:
    if context.on_hotspot:
        return
    yield Test("install/manual", partial(manual, context))
    for check in (moved_prefix, package, clone, embedding_example, service_example):
        yield Test(f"install/{check.__name__.replace('_', '-')}", partial(in_new_folder, context, check))
