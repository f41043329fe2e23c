#!/usr/bin/python3
"""Puts the tables that were last measured into the places that Markdown pages mark for them."""
import argparse
import sys
from pathlib import Path

from compare.files import opening_mark, write_blocks
from compare.home import BENCH, RESULTS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="+", type=Path, metavar="PAGE")
    parser.add_argument("--results", type=Path, default=BENCH.parent / "build" / RESULTS, metavar="FOLDER",
                        help="default: %(default)s")
    arguments = parser.parse_args()
    tables = {path.stem: path.read_text("utf-8").rstrip("\n") for path in sorted(arguments.results.glob("*.md"))}
    for page in arguments.pages:
        text = page.read_text(errors="replace")
        marked = {key: table for key, table in tables.items() if opening_mark(key) in text}
        if not marked:
            sys.exit(f"{page} marks none of the tables in {arguments.results}")
        write_blocks(page, marked)
        print(f"{page}: {', '.join(marked)}")


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(str(error))
