"""Reads vm/code/superinstructions.txt. Each line is a number of copies, and the forms that one handler runs."""

import sys
from pathlib import Path

from definitions import Form, Op

Sequence = tuple[Form, ...]
NO_FILE = "-"


def read_rows(name: str) -> list[tuple[int, Sequence]]:
    """In the order of the handlers' numbers."""
    lines = [] if name == NO_FILE else Path(name).read_text("utf-8").splitlines()
    rows = [line.split() for line in lines if line and not line.startswith("#")]
    return [(int(copies), tuple(map(Form.parse, words))) for copies, *words in rows]


def read_sequences(name: str, ops: dict[str, Op]) -> list[Sequence]:
    sequences = [sequence for _, sequence in read_rows(name)]
    for form in (form for sequence in sequences for form in sequence):
        if form.name not in ops or not form.suits(ops[form.name]):
            sys.exit(f"{name}: no such instruction form: {form}")
    if len(set(sequences)) < len(sequences):
        sys.exit(f"{name}: a sequence is listed twice")
    return sequences
