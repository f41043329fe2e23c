"""What a JDK expects of its VM: the symbols that its libraries import, and the native methods that they lack."""
import re
import tempfile
from functools import partial
from pathlib import Path
from typing import Iterator

from .core import ROOT, Context, Failure, Test

# Native methods of java.base that nothing serves, and why no program reaches them.
UNREACHABLE = [
    r".*/(CDS|LambdaProxyClassArchive)\..*",  # Only with a class archive.
    r".*/MethodHandleNatives\.copyOutBootstrapArguments",  # Only if the VM holds back a bootstrap method's arguments.
    r".*/MethodHandleNatives\.getMembers",  # Nothing in the JDK calls it.
    r"jdk/internal/invoke/NativeEntryPoint\..*",  # 17's CLinker is refused before it gets there.
    r".*/fallback/LibFallback\..*",  # For processors that have no linker of their own.
    r"sun/nio/ch/Net\.discardOOB",  # For Windows.
]


def symbols(context: Context, kind: str, *libraries: Path) -> set[str]:
    listing = context.run(["nm", "--dynamic", kind, *libraries]).require_success().stdout
    return set(re.findall(r" [A-Z] (\w+)", listing))


def require_none(missing: set[str], what: str) -> None:
    if missing:
        raise Failure("\n".join([what, *sorted(missing)]))


def imports(context: Context) -> None:
    wanted = {name for name in symbols(context, "--undefined-only", *context.jdk.glob("lib/*.so"))
              if name.startswith(("JVM_", "JNI_", "jio_"))}
    if len(wanted) < 100:
        raise Failure(f"found only {len(wanted)} imports")
    require_none(wanted - symbols(context, "--defined-only", context.libjvm), "libjvm.so lacks:")


def placeholders() -> set[str]:
    """The entry points that only throw."""
    return {name for source in ROOT.glob("vm/**/*.c")
            for name in re.findall(r"^EXPORT_UNIMPLEMENTED\((\w+)\)", source.read_text(), re.M)}


def callers_of(context: Context, library: Path, callees: set[str]) -> set[str]:
    with tempfile.NamedTemporaryFile("r") as code:
        context.run(["sh", "-c", '"$0" -d --no-show-raw-insn "$1" > "$2"', context.objdump, library,
                     code.name]).require_success()
        functions = re.findall(r"^\w+ <(Java_\w+)[^>]*>:\n(.*?)\n\n", code.read(), re.M | re.S)
    return {name for name, body in functions if callees.intersection(re.findall(r"<(JVM_\w+)", body))}


def jni_name(class_name: str, method: str) -> str:
    return "Java_" + f"{class_name}/{method}".replace("_", "_1").replace("$", "_00024").replace("/", "_")


def natives(context: Context) -> None:
    script = ('"$0/bin/jimage" -J-XX:TieredStopAtLevel=1 list --include "/java.base/**.class" "$0/lib/modules" | '
              r'sed -n "/module-info/d; s/\.class$//p" | "$1" "$0" "$2" "$3"')
    result = context.run(["sh", "-c", script, context.jdk, context.build / "tests/process/natives",
                          str(context.release), context.libjvm], {"ASAN_OPTIONS": "detect_leaks=0"}).require_success()
    rows = [line.split() for line in result.stdout.splitlines()]
    result.require(len(rows) > 300, f"found only {len(rows)} native methods")
    stubs = placeholders()
    defined = symbols(context, "--defined-only", *context.jdk.glob("lib/*.so"))
    working = {re.sub(r"__(?![01]).*", "", name)
               for name in defined - callers_of(context, context.jdk / "lib/libjava.so", stubs)}
    unserved = {f"{class_name}.{method}" for class_name, method, function in rows
                if function in stubs or function == "-" and jni_name(class_name, method) not in working}
    require_none({name for name in unserved if not any(re.fullmatch(known, name) for known in UNREACHABLE)},
                 "nothing serves:")


def tests(context: Context) -> Iterator[Test]:
    if not context.on_hotspot:
        yield Test("contract/imports", partial(imports, context))
        yield Test("contract/natives", partial(natives, context))
