"""weft-pack: builds a pack of handlers for one program. See docs/packs.md."""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from building import build_pack, say
from records import Failure, Method, merge, read_record
from toolchain import CPU_LEVELS, Compiler, bundled, own_cpu

USAGE = """weft-pack -o PACK [OPTION...] -- JAVA_ARGUMENTS    run a program once, and build
       weft-pack -o PACK [OPTION...] RECORD...            build from what -Xrecord:RECORD has written"""
DEFAULT_SIZE = 80_000
MAX_DEFAULT_JOBS = 4  # Each compiler takes up to about 200 MB.


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number")
    return int(text)


def parse(words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(prog="weft-pack", usage=USAGE,
                                     description="Compiles a program's hot methods, for weft -Xpack:PACK.")
    add = parser.add_argument
    add("records", nargs="*", type=Path, help=argparse.SUPPRESS)
    add("-o", "--output", type=Path, required=True, metavar="PACK", help="the file to write")
    add("--size", type=positive, default=DEFAULT_SIZE, metavar="N",
        help="compile about this many instructions at most (default: %(default)s)")
    add("--cpu", choices=CPU_LEVELS, help="the oldest CPU that is to run it (default: the newest that this one is)")
    add("-j", "--jobs", type=positive, default=min(len(os.sched_getaffinity(0)), MAX_DEFAULT_JOBS), metavar="N",
        help="run this many compilers at once (default: %(default)s)")
    end = words.index("--") if "--" in words else len(words)
    arguments = parser.parse_intermixed_args(words[:end])
    if not arguments.records and not words[end + 1:]:
        parser.error("name a record, or a program after --")
    return arguments, words[end + 1:]


def record_program(java_arguments: list[str], record: Path) -> None:
    """A server is stopped with Ctrl-C, which reaches it by itself, or with SIGTERM, which is passed on."""
    weft = Path(sys.argv[0]).resolve().with_name("weft")
    process = subprocess.Popen([weft, f"-Xrecord:{record}", *java_arguments])
    handlers = {signal.SIGINT: signal.signal(signal.SIGINT, lambda *_: None),
                signal.SIGTERM: signal.signal(signal.SIGTERM, lambda *_: process.terminate())}
    status = process.wait()
    for number, handler in handlers.items():
        signal.signal(number, handler)
    if status not in (0, 128 + signal.SIGINT, 128 + signal.SIGTERM):
        raise Failure(f"the program ended with status {status}, so no pack was made. To use such a run all the same, "
                      "record it with -Xrecord")
    if not record.exists():
        raise Failure("the program left no record")


def read_records(paths: list[Path]) -> tuple[int, list[Method]]:
    """The bits of a reference, and the methods."""
    records = []
    for path in paths:
        record = read_record(path, bundled("build-id"))
        if record is None:
            say(f"warning: {path} is left out, since another build of Weft wrote it. Record again with -Xrecord")
        else:
            records.append(record)
    if not records:
        raise Failure("no record is of this build of Weft")
    if len({ref_bits for ref_bits, _ in records}) > 1:
        raise Failure("some records are of 32-bit references and some of 64-bit ones, but a pack is for one width")
    return records[0][0], merge([methods for _, methods in records])


def check_output(output: Path, records: list[Path]) -> None:
    if output.exists() and (not output.is_file() or any(path.exists() and output.samefile(path) for path in records)):
        raise Failure(f"cannot write {output}: it is a record, or not a regular file")
    if not os.access(output.parent, os.W_OK | os.X_OK):
        raise Failure(f"cannot write {output}: its folder is missing, or not writable")


def run(arguments: argparse.Namespace, java_arguments: list[str]) -> None:
    cpu, records = arguments.cpu or own_cpu(), arguments.records
    # What can be found wrong now need not wait for the program's end.
    check_output(arguments.output, records)
    Compiler(cpu, Path())
    with tempfile.TemporaryDirectory(prefix="weft-pack-") as folder:
        if java_arguments:
            records = [*records, Path(folder, "record")]
            record_program(java_arguments, records[-1])
        ref_bits, methods = read_records(records)
    build_pack(arguments.output, methods, arguments.size, cpu, ref_bits, arguments.jobs)


def main() -> None:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        run(*parse(sys.argv[1:]))
    except (Failure, OSError) as failure:
        say(str(failure))
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
