"""Keeps text that comes from users and their programs as text, in each format."""
import contextlib
import html
import re
from typing import TextIO


def visible(text: str) -> str:
    """One line, with an escape for each control character and each byte that was not UTF-8."""
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


def visible_lines(text: str) -> str:
    return "\n".join(visible(line.expandtabs(4)) for line in text.split("\n"))


def comma_list(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def for_html(text: str) -> str:
    return html.escape(visible_lines(text))


def for_markdown(text: str) -> str:
    """For the inside of a line or a cell."""
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", visible(text))


def for_csv(text: str) -> str:
    """A spreadsheet takes a cell for a formula by its first character, and for text after an apostrophe."""
    text = visible(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def number(value: float) -> str:
    """Three significant digits, or all the whole ones."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.{1 if value >= 10 else 2 if value >= 1 else 3}f}"


def show(text: str, stream: TextIO, end: str = "\n") -> None:
    """A closed pipe or terminal must not cost the files that are still to be written."""
    with contextlib.suppress(OSError):
        stream.write(visible_lines(text) + end)
        stream.flush()
