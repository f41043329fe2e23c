"""Makes the man page and the text of `weft --help` from docs/options.md, so that the three cannot disagree."""
import argparse
import json
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

HELP_COLUMNS = 100


@dataclass
class Block:
    kind: str  # heading, paragraph, code or row
    text: str
    term: str = ""  # A row's first cell.


def table_rows(lines: list[str]) -> Iterator[Block]:
    for line in lines[2:]:
        cells = [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line.strip())[1:-1]]
        yield Block("row", ". ".join(cell for cell in cells[1:] if cell), cells[0])


def parse(markdown: str) -> Iterator[Block]:
    markdown = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", markdown)
    for chunk in re.split(r"\n\s*\n", markdown.strip()):
        if chunk.startswith("##"):
            yield Block("heading", chunk.lstrip("# "))
        elif chunk.startswith("|"):
            yield from table_rows(chunk.splitlines())
        elif chunk.startswith("    "):
            yield Block("code", textwrap.dedent(chunk))
        elif not chunk.startswith("#"):
            yield Block("paragraph", " ".join(chunk.split()))


def roff(text: str) -> str:
    text = text.replace("\\", "\\e").replace("'", "\\(aq")
    text = re.sub(r"`([^`]*)`", lambda code: f"\\fB\\%{code[1]}\\fR", text).replace("-", "\\-")
    return re.sub(r"^\.", r"\\&.", text, flags=re.M)


def man_page(blocks: list[Block], version: str) -> Iterator[str]:
    yield f'.TH WEFT 1 "" "Weft {version}"\n.nh\n.ad l'
    yield ".SH NAME\nweft \\- run Java programs without generating machine code"
    yield f".SH SYNOPSIS\n.nf\n{roff(blocks[0].text)}\n.fi\n.SH DESCRIPTION"
    for block in blocks[1:]:
        text = roff(block.text)
        yield {"heading": f".SH {roff(block.text.upper())}",
               "paragraph": f".PP\n{text}",
               "code": f".PP\n.RS\n.nf\n{text}\n.fi\n.RE",
               "row": f".TP\n{roff(block.term)}\n{text}"}[block.kind]
    yield ".SH SEE ALSO\n.BR java (1)"


def wrap(text: str, indent: int) -> str:
    return textwrap.fill(text.replace("`", ""), HELP_COLUMNS, initial_indent=" " * indent,
                         subsequent_indent=" " * indent, break_on_hyphens=False, break_long_words=False)


def help_text(blocks: list[Block]) -> Iterator[str]:
    """The synopsis, and the rows that start with an option."""
    yield "Usage:\n" + textwrap.indent(blocks[0].text, "  ")
    heading = ""
    for block in blocks:
        if block.kind == "heading":
            heading = f"\n{block.text}:\n"
        elif block.term.startswith("`-"):
            yield "\n".join(filter(None, [heading.replace("`", "") + wrap(block.term, 2), wrap(block.text, 6)]))
            heading = ""
    yield "\nMore: man weft"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version")
    for name in ("options", "man_page", "help_literal"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    blocks = list(parse(arguments.options.read_text(encoding="utf-8")))
    arguments.man_page.write_text("\n".join(man_page(blocks, arguments.version)) + "\n", encoding="utf-8")
    lines = "\n".join(help_text(blocks)).splitlines()
    literal = "".join(json.dumps(line + "\n", ensure_ascii=False) + "\n" for line in lines)
    arguments.help_literal.write_text(literal, encoding="utf-8")


if __name__ == "__main__":
    main()
