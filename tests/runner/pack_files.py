"""Records and packs as files: how they are written, and what becomes of stale and bad ones."""
import os
import re
import shutil
import signal
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Iterator

from .core import HIDDEN_VARIABLES, Command, Context, Result, Test
from .home import in_new_folder
from .installation import install
from .packing import MILLIS, classes, pack_of_program, run_packed, running, weft_pack
from .process import require_refusal
from .tools import QUICK, require, require_lines

LABEL = re.compile(rb"(weft-pack of build )(\w+) (\d)")
LOWEST_LEVELS = {"x86_64": "x86-64-v2", "aarch64": "armv8-a"}
STALE_RECORD = b"weft-record 0123\nwhatever that build wrote\nend\n"


def good_pack(context: Context) -> Path:
    return pack_of_program(context, "Serving")


def good_record(context: Context) -> Path:
    return good_pack(context).with_name("record")


def serve_nothing(context: Context, *options: str) -> Result:
    return context.run_vm([*context.vm, *options, "-cp", classes(context), "Serving"])


def require_files(folder: Path, *names: str) -> None:
    found = sorted(path.name for path in folder.iterdir())
    require(found == sorted(names), f"expected the files {names}, but found {found}")


def unfit_packs(context: Context, folder: Path) -> None:
    for label, advice in [(lambda old: old[1] + old[2][::-1] + b" " + old[3], "another build"),
                          (lambda old: old[1] + old[2] + b" 9", "--cpu")]:
        (folder / "pack").write_bytes(LABEL.sub(label, good_pack(context).read_bytes()))
        result = serve_nothing(context, MILLIS, f"-Xpack:{folder}/pack", "-Xlog:pack").require_success()
        result.require(result.stderr.count("\n") == 1, "expected a warning of one line")
        require_lines(result, f"^Warning: .*{folder}/pack.*{advice}", "weft-pack", "^ready: ", r"pack \(0 methods\)")


def bad_packs(context: Context, folder: Path) -> None:
    whole = good_pack(context).read_bytes()
    for name, content, cause in [
        ("missing", None, "No such file"), ("empty", b"", "truncated"), ("head", whole[:100], "truncated"),
        ("half", whole[:len(whole) // 2], "truncated"), ("nearly", whole[:-1], "truncated"),
        ("record", good_record(context).read_bytes(), "not a pack"),
        ("library", context.libjvm.read_bytes(), "not a pack"),
    ]:
        if content is not None:
            (folder / name).write_bytes(content)
        require_refusal(serve_nothing(context, f"-Xpack:{folder / name}"), str(folder / name), cause)
    require_refusal(serve_nothing(context, f"-Xpack:{folder}"), str(folder), "directory")
    os.mkfifo(folder / "pipe")
    require_refusal(serve_nothing(context, f"-Xpack:{folder}/pipe"), f"{folder}/pipe", "not a pack")


def bad_options(context: Context, folder: Path) -> None:
    for options, cause in [([f"-Xrecord:{folder}/absent/record"], f"{folder}/absent/record"),
                           ([f"-Xrecord:{folder}"], "not a regular file"), (["-Xrecord:"], "name of a file"),
                           (["-Xpack:"], "name of a file"),
                           ([f"-Xrecord:{folder}/record", f"-Xpack:{good_pack(context)}"], "together")]:
        require_refusal(serve_nothing(context, *options), cause)
    require_files(folder)


def stale_record(context: Context, folder: Path) -> None:
    (folder / "stale").write_bytes(STALE_RECORD)
    require_refusal(weft_pack(context, "-o", folder / "pack", folder / "stale"), f"{folder}/stale", "-Xrecord")
    require_files(folder, "stale")
    result = weft_pack(context, "--cpu", LOWEST_LEVELS[context.cpu], "-o", folder / "pack", folder / "stale",
                       good_record(context))
    result.require_success().require(result.stderr.count("stale") == 1, "expected a warning of one line")
    require_lines(result, "warning: .*stale.*another build.*-Xrecord", "compiled 1 of")
    run_packed(folder / "pack", running(context, "Serving"), [r"Serving\.work"])


def bad_records(context: Context, folder: Path) -> None:
    whole = good_record(context).read_bytes()
    for name, content, cause in [
        ("missing", None, "No such file"), ("empty", b"", "not a record"), ("head", whole[:20], "truncated"),
        ("half", whole[:len(whole) // 2], "truncated"), ("foreign", good_pack(context).read_bytes(), "not a record"),
        ("words", whole.replace(b"\nshape ", b"\nshape x"), "damaged"),
        ("shapes", re.sub(rb"(\nshape \w+ \w+) \w+", rb"\1 ffff", whole), "damaged"),
        ("branches", whole.replace(b"\ntaken", b"\ntaken 1"), "damaged"),
    ]:
        if content is not None:
            (folder / name).write_bytes(content)
        require_refusal(weft_pack(context, "-o", folder / "pack", folder / name), str(folder / name), cause)
        (folder / name).unlink(missing_ok=True)
        require_files(folder)


def failures_keep_the_old_pack(context: Context, folder: Path) -> None:
    pack, record = folder / "pack", good_record(context)
    pack.write_text("old")
    for compiler, cause in [("absent-cc", "absent-cc is not installed"), ("false", "false failed"), ("'gcc", "CC"),
                            ("sh -c 'echo half >pack; case $0 in -shared) exit 3; esac'", "status 3")]:
        result = weft_pack(context, "-o", pack, record, variables={"CC": compiler, "TMPDIR": str(folder)})
        require_refusal(result, cause)
    result = weft_pack(context, "-o", pack, record, variables={"CC": "sh -c 'kill $PPID'", "TMPDIR": str(folder)})
    result.require(result.status == 128 + signal.SIGTERM, "SIGTERM did not end it")
    require_refusal(weft_pack(context, "-o", pack, "--", "Absent"), "status 1")
    require_refusal(weft_pack(context, "-o", folder / "absent/pack", record), "absent/pack")
    require_files(folder, "pack")
    require(pack.read_text() == "old", "the old pack has changed")
    shutil.copy(record, pack)
    require_refusal(weft_pack(context, "-o", pack, pack), "it is a record")


def nothing_hot(context: Context, folder: Path) -> None:
    """Also names the compiler and the pack by relative paths."""
    (folder / "cc").write_text(f'#!/bin/sh\nexec {os.environ.get("CC", "gcc")} "$@"\n')
    (folder / "cc").chmod(0o755)
    context.run([context.build / "weft-pack", "--size", "1", "-o", "pack", "--", "-version"], {"CC": "./cc"},
                str(folder)).require_success()
    result = context.run([*context.vm, "-Xpack:pack", "-cp", classes(context), "Serving"], cwd=str(folder))
    result.require_success().require(not result.stderr, "expected no warning")


def installed(context: Context, folder: Path) -> None:
    commands = install(context, folder) / "bin"
    (folder / "link").symlink_to(commands / "weft-pack")
    program: Command = [MILLIS, "-cp", classes(context), "Serving"]
    result = context.run([folder / "link", "-j", "1", "--size", "200", "-o", folder / "pack", "--", *program])
    result.require_success().require(all(folder in path.parents for path in result.libraries), "it ran another VM")
    run_packed(folder / "pack", lambda options: context.run([commands / "weft", *options, *program]).require_success(),
               [r"Serving\.work"])


@contextmanager
def serving(context: Context, command: Command) -> Iterator[subprocess.Popen]:
    """The command is given the arguments that run Serving."""
    environment = {key: value for key, value in os.environ.items() if key not in HIDDEN_VARIABLES}
    with subprocess.Popen([*command, MILLIS, "-cp", classes(context), "Serving"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          env={**environment, "WEFT_JDK": str(context.jdk)}) as process:
        watchdog = threading.Timer(context.timeout_s, process.kill)
        watchdog.start()
        try:
            assert process.stdout
            line = process.stdout.readline()
            require(line.startswith(b"ready"), f"it printed {line!r}")
            yield process
            process.communicate()
        finally:
            watchdog.cancel()
            process.kill()


def jcmd(context: Context, process: subprocess.Popen, *lines: str) -> Result:
    return context.run([context.jdk / "bin/jcmd", *(f"-J{flag}" for flag in QUICK), str(process.pid), "\n".join(lines)])


def require_whole_record(path: Path) -> None:
    text = path.read_text()
    require(re.search(r"^method .* Serving\.work", text, re.M) and text.endswith("\nend\n"), f"{path} is not whole")


def recording_a_server(context: Context, folder: Path) -> None:
    with serving(context, [*context.vm, f"-Xrecord:{folder}/own-%p"]) as process:
        own, asked = folder / f"own-{process.pid}", folder / f"asked-{process.pid}"
        require_files(folder)
        require_lines(jcmd(context, process, "Pack.record", f'Pack.record "{folder}/asked-%p"',
                           f'Pack.record "{folder}/absent/record"'), "Record written", "Cannot write .*absent/record")
        require_whole_record(own)
        require_whole_record(asked)
        own.unlink()
        process.terminate()
        require(process.wait() == 128 + signal.SIGTERM, f"status {process.returncode}")
    require_whole_record(own)
    require_files(folder, own.name, asked.name)


def packing_a_server(context: Context, folder: Path) -> None:
    command: Command = [context.build / "weft-pack", "-j", "1", "--size", "200", "-o", folder / "pack", "--"]
    with serving(context, command) as process:
        process.terminate()
        require(process.wait() == 0, f"status {process.returncode}")
    run_packed(folder / "pack", running(context, "Serving"), [r"Serving\.work"])


def inspecting_a_server(context: Context, folder: Path) -> None:
    with serving(context, [*context.vm, f"-Xpack:{good_pack(context)}", "-Xlog:pack"]) as process:
        result = jcmd(context, process, f'GC.heap_dump "{folder}/dump"', "Thread.print", "Pack.report", "Pack.record")
        require_lines(result, r"at Serving\.work\(Serving\.java:\d+\)\n\s+at Serving\.lambda",
                      r"% packed +Serving\.work", "not started with -Xrecord")
    require(b"zyxwvutsrqponmlkjihgfedcba" in (folder / "dump").read_bytes(), "the dump lacks a packed method's local")


def tests(context: Context) -> Iterator[Test]:
    for check in [] if context.on_hotspot else [
            unfit_packs, bad_packs, bad_options, stale_record, bad_records, failures_keep_the_old_pack, nothing_hot,
            installed, recording_a_server, packing_a_server, inspecting_a_server]:
        yield Test(f"packs/files/{check.__name__.replace('_', '-')}", partial(in_new_folder, context, check))
