"""Opens a page in Chromium, and reads the document that results."""
import os
import shutil
import tempfile
from dataclasses import dataclass
from html.parser import HTMLParser
from pathlib import Path

from .core import Context, Skipped

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--window-size=1200,800"]


@dataclass
class Element:
    tag: str
    attributes: dict[str, str]
    text: str = ""  # Up to its first child.


class Document(HTMLParser):
    def __init__(self, markup: str) -> None:
        super().__init__()
        self.elements: list[Element] = []
        self._open = False
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.elements.append(Element(tag, dict(attrs)))
        self._open = True

    def handle_endtag(self, tag):
        self._open = False

    def handle_data(self, data):
        if self._open:
            self.elements[-1].text += data

    def all(self, tag: str) -> list[Element]:
        return [element for element in self.elements if element.tag == tag]


def open_page(context: Context, page: Path, fragment: str = "") -> Document:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        raise Skipped("chromium is not on PATH")
    # Chromium refuses to start its sandbox as root.
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory() as profile:
        result = context.run([chromium, *FLAGS, *as_root, f"--user-data-dir={profile}", "--dump-dom",
                              page.as_uri() + fragment], {"LD_DEBUG": ""}).require_success()
    return Document(result.stdout)
