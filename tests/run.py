"""Runs Weft's tests in parallel. tests/README.md describes them."""
import argparse
import os
import platform
import sys
import textwrap
import time
import traceback
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from runner import (assembly, comparing, contract, crashes, debugging, engines, estimates, flags, home, images,
                    installation, jdks, observe, operating, pack_files, packs, process, profiling, programs,
                    random_methods, random_source, recordings, servers, sharing, structure, tools, translate, units,
                    wide)
from runner.core import ROOT, Context, Failure, Skipped, Test, facts_of

SUITES = [structure, engines, observe, units, translate, process, flags, crashes, home, installation, servers,
          estimates, comparing, tools, profiling, programs, random_methods, random_source, packs, pack_files, sharing,
          contract, wide, operating, images, recordings, debugging, assembly]
# What depends on the class library runs on the other releases too.
SUITES_OF_EACH_RELEASE = [translate, process, flags, comparing, tools, profiling, programs, packs, contract,
                          operating, images, recordings, debugging]


def seed_range(text: str) -> range:
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev test", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="run only the tests whose names contain one of these")
    add("--skip", action="append", default=[], metavar="NAME", help="leave out the tests whose names contain this")
    add("--jdk", type=int, action="append", choices=jdks.supported_releases(), help="test only on these releases")
    add("--list", action="store_true", help="print the names and run nothing")
    add("--assert", action="store_true", help="test a build with assertions and one engine, in build-assert/")
    add("--sanitize", action="store_true", help="test a build with ASan, UBSan and assertions, in build-sanitize/")
    add("--wide", action="store_true", help="give each program wide references, with -Xgc:wide")
    add("--hotspot", action="store_true", help="check the tests themselves, by running them on `java -Xint`")
    add("--record", action="store_true", help="like --hotspot, and write the .out files of the Java programs")
    add("--seeds", type=seed_range, metavar="A-B", help="of random methods and programs (default: a few of each)")
    add("--all-packs", action="store_true", help="run every program of java/core from a pack (default: a share)")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)), metavar="N", help="tests to run at once")
    add("--timeout", type=float, metavar="S", help="for one process (default: 180, or 900 if sanitized or emulated)")
    add("--build", type=Path, default=ROOT / "build", metavar="FOLDER", help="test this build as it is")
    return parser.parse_intermixed_args()


def execute(test: Test) -> tuple[str, str]:
    """Returns the verdict and the report."""
    start = time.monotonic()
    verdict, detail = "ok", ""
    try:
        test.run()
    except Skipped as reason:
        verdict, detail = "skip", str(reason)
    except (Failure, OSError) as problem:
        verdict, detail = "FAIL", str(problem)
    except Exception:
        verdict, detail = "FAIL", traceback.format_exc()
    heading = f"{verdict:4} {test.name} ({time.monotonic() - start:.1f} s)"
    return verdict, f"{heading}\n{textwrap.indent(detail, '     ')}".rstrip()


def contexts_for(arguments: argparse.Namespace) -> tuple[list[Context], list[int]]:
    """Returns a context for each JDK to test on, oldest first, and the releases that were not found."""
    default = jdks.default_home()
    wanted = arguments.jdk or jdks.supported_releases()
    cpu = facts_of(arguments.build)["cpu"]
    found = {release: (jdks.find(release, cpu), jdks.find(release)) for release in wanted}
    missing = [release for release, homes in found.items() if not all(homes)]
    is_slow = arguments.sanitize or cpu != platform.machine()
    if missing and (arguments.jdk or missing == wanted):
        sys.exit(f"no JDK {missing[0]} was found; add its home to WEFT_TEST_JDKS")
    contexts = [Context(jdk, tools, arguments.build.resolve(), arguments.hotspot or arguments.record, arguments.record,
                        arguments.seeds, arguments.timeout or (900 if is_slow else 180))
                for jdk, tools in found.values() if jdk and tools]
    for context in contexts:
        context.primary = context.jdk == default
        context.all_packs = arguments.all_packs
        if arguments.wide:
            context.use_wide_references()
    return contexts, missing


def tests_of(context: Context) -> list[Test]:
    if context.primary:
        return [test for suite in SUITES for test in suite.tests(context)]
    return [Test(f"{test.name}@{context.release}", test.run)
            for suite in SUITES_OF_EACH_RELEASE for test in suite.tests(context)]


def main() -> int:
    arguments = parse_arguments()
    contexts, missing = contexts_for(arguments)
    tests = [test for context in contexts for test in tests_of(context)
             if any(name in test.name for name in arguments.names or [""])
             and not any(name in test.name for name in arguments.skip)]
    if not tests:
        sys.exit("no test has such a name; --list prints them all")
    if arguments.list:
        print("\n".join(test.name for test in tests))
        return 0

    verdicts: Counter[str] = Counter()
    # A release is recorded as its difference from the oldest, which must therefore be done.
    with ThreadPoolExecutor(1 if arguments.record and len(contexts) > 1 else arguments.jobs) as pool:
        try:
            for future in as_completed([pool.submit(execute, test) for test in tests]):
                verdict, report = future.result()
                verdicts[verdict] += 1
                print(report, flush=True)
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            for context in contexts:
                context.stop_all()
            raise
    for context in contexts:
        print(f"tested on JDK {context.release}: {context.jdk}")
    for release in missing:
        print(f"skipped JDK {release}: none was found; add its home to WEFT_TEST_JDKS")
    skipped = f", {verdicts['skip']} skipped" if verdicts["skip"] else ""
    print(f"{verdicts['ok']} passed, {verdicts['FAIL']} failed{skipped}")
    return 1 if verdicts["FAIL"] else 0


if __name__ == "__main__":
    sys.exit(main())
