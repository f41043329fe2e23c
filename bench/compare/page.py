"""The results as one HTML file, which has no script and fetches nothing."""
import base64
from typing import Iterator, Sequence

from .report import Report
from .table import Table
from .text import for_html

HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>weft-compare</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 66rem; margin: 2rem auto;
       padding: 0 1rem; }
h2 { margin-top: 2rem; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0.1rem 1.2rem; }
dt { color: #666; }
dd { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; }
img { width: 100%; }
.grid { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: 0.25rem 0.5rem; text-align: right; border-bottom: 1px solid #ddd; }
td { white-space: nowrap; }
th:first-child, td:first-child { text-align: left; white-space: normal; }
thead th { border-bottom: 2px solid #222; }
pre { padding: 0.6rem 0.9rem; white-space: pre-wrap; overflow-wrap: anywhere; border-left: 4px solid; }
.problem { background: #fdf0f1; border-color: #d1495b; }
.note { background: #fdf7ea; border-color: #edae49; }
</style>
<h1>weft-compare</h1>"""


def element(tag: str, text: str, attributes: str = "") -> str:
    return f"<{tag}{attributes}>{for_html(text)}</{tag}>"


def row(tag: str, cells: Sequence[str]) -> str:
    return f"<tr>{''.join(element(tag, cell) for cell in cells)}</tr>"


def section(table: Table) -> Iterator[str]:
    from .plots import render

    yield element("h2", table.key.replace("-", ": ").capitalize())
    if table.plotted:
        image = base64.b64encode(render(table.plotted, "svg")).decode()
        yield f'<img alt="A plot of the table below" src="data:image/svg+xml;base64,{image}">'
    yield element("p", table.caption)
    yield f'<div class="grid"><table><thead>{row("th", table.columns)}</thead><tbody>'
    yield from (row("td", cells) for cells in table.rows)
    yield "</tbody></table></div>"
    yield from (element("p", sentence) for sentence in table.summary)


def page_of(report: Report) -> str:
    return "\n".join([HEAD, "<dl>", *(element("dt", key) + element("dd", text) for key, text in report.about.items()),
                      "</dl>", *(element("pre", text, ' class="problem"') for text in report.problems),
                      *(element("pre", text, ' class="note"') for text in report.notes),
                      *(line for table in report.tables for line in section(table)), "</html>\n"])
