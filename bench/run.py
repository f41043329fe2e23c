"""Measures Weft beside HotSpot on the same JDK. bench/README.md describes the suites."""
import argparse
import json
import shlex
import sys
from pathlib import Path

from harness.machine import BENCH, PEER_OPTIONS, Failure, Machine
from harness.report import write_markdown, write_plot
from harness.suites import SUITES


def comma_list(text: str) -> list[str]:
    return [item for item in text.split(",") if item]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)} (default: all)")
    add("--only", type=comma_list, default=[], metavar="A,B",
        help="only the workloads, programs or groups of mechanisms whose names contain one of these")
    add("--peers", type=comma_list, default=",".join(PEER_OPTIONS), metavar="A,B", help="default: %(default)s")
    add("--runs", type=int, default=3, metavar="N", help="of each program on each VM (default: %(default)s)")
    add("--options", type=shlex.split, default=[], metavar="OPTIONS", help="for Weft, as in --options=-Xopt:none")
    add("--markdown", type=Path, metavar="PAGE", help="write the tables into PAGE, and the plot beside it as a PNG")
    add("--build", type=Path, default=BENCH.parent / "build", metavar="FOLDER", help="measure this build as it is")
    arguments = parser.parse_intermixed_args()
    for given, known in [(arguments.suites, list(SUITES)), (arguments.peers, list(PEER_OPTIONS))]:
        if unknown := [name for name in given if name not in known]:
            parser.error(f"{unknown[0]} is not one of {', '.join(known)}")
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    if arguments.markdown and not arguments.markdown.parent.is_dir():
        parser.error(f"{arguments.markdown.parent} is not a folder")
    return arguments


def warn_of_slow_build(build: Path) -> None:
    fastest = {"superinstructions": True, "b_ndebug": "true", "b_sanitize": "none"}
    for option in json.loads((build / "meson-info/intro-buildoptions.json").read_text()):
        if option["value"] != fastest.get(option["name"], option["value"]):
            print(f"bench: this build is slow, as it has {option['name']}={option['value']}", file=sys.stderr)


def main() -> None:
    arguments = parse_arguments()
    warn_of_slow_build(arguments.build)
    machine = Machine(arguments.build.resolve(), arguments.peers, arguments.options, arguments.runs, arguments.only)
    tables = {table.key: table for suite in arguments.suites or SUITES for table in SUITES[suite](machine)
              if table.rows}
    if not tables:
        raise Failure("nothing was measured; check --only")
    if arguments.markdown:
        write_markdown(arguments.markdown, list(tables.values()))
        if "workloads" in tables:
            write_plot(arguments.markdown.with_suffix(".png"), tables["workloads"], [vm.name for vm in machine.vms])


if __name__ == "__main__":
    try:
        main()
    except (Failure, OSError) as problem:
        sys.exit(f"bench: {problem}")
