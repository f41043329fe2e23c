"""Derives the engine's tables and handlers from the instruction definitions.

Usage: generate.py OUTPUT_FOLDER SUPERINSTRUCTIONS|- DEFINITIONS...
"""

import sys
from collections.abc import Iterable
from pathlib import Path

import bodies
from definitions import Op, read_definitions

Part = tuple[str, int | None]  # An instruction, and the input that it takes from an accumulator.
Sequence = tuple[Part, ...]


def parse_part(word: str) -> Part:
    name, _, accumulator_input = word.partition("@")
    return name, int(accumulator_input) if accumulator_input else None


def read_superinstructions(path: Path, ops: dict[str, Op]) -> list[Sequence]:
    sequences = []
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        if not line or line.startswith("#"):
            continue
        sequence = tuple(parse_part(word) for word in line.split())
        for name, accumulator_input in sequence:
            if name not in ops or accumulator_input not in (None, *ops[name].accumulator_inputs()):
                sys.exit(f"{path}:{number}: no such instruction form: {name}")
        sequences.append(sequence)
    return sequences


def op_row(op: Op, ops: dict[str, Op], first_form: int) -> str:
    inputs, out = op.having("in"), op.having("out")
    immediates = op.having("immediate") + op.having("constant")
    flags = op.flags | ({"VARIADIC"} if op.arguments is not None else set())
    fields = {"name": f'"{op.name}"', "size": op.size, "flags": " | ".join(f"OP_{f}" for f in sorted(flags)) or 0,
              "input_count": len(inputs), "immediate_count": len(immediates), "first_form": first_form,
              "accumulator_inputs": len(op.accumulator_inputs()), "arguments": op.arguments or 0}
    fields["ref_inputs"] = sum(1 << index for index, operand in enumerate(inputs) if operand.type == "ref")
    if out:
        fields.update(out_offset=out[0].offset, out_kind=f"KIND_{out[0].type.upper()}")
    for index, operand in enumerate(inputs):
        fields[f"input_offsets[{index}]"] = operand.offset
        fields[f"input_kinds[{index}]"] = f"KIND_{operand.type.upper()}"
    for index, operand in enumerate(immediates):
        fields[f"immediate_offsets[{index}]"] = operand.offset
        fields[f"immediate_names[{index}]"] = f"IMMEDIATE_{operand.name}"
        fields[f"immediate_sizes[{index}]"] = operand.size if operand.type in ("u16", "u32") else -operand.size
    for operand in op.having("label", "table"):
        fields[f"{operand.role}_offset"] = operand.offset
    for index, operand in enumerate(op.having("in", "constant")):
        if operand.constant_size:
            fields["constant_input"] = index
            if operand.role == "in":
                fields["constant_form"] = f"OP_{op.name}_constant"
            else:
                fields["general_form"] = f"OP_{op.name.removesuffix('_constant')}"
    fields["base"] = f"OP_{op.base or op.name}"
    for word, value in op.properties.items():
        fields[word.lower()] = f"{word}_{value if word == 'FAMILY' else value.upper()}"
    for relation, other in op.relations.items():
        fields[relation.lower()] = f"OP_{ops[other].name}"
    return f"[OP_{op.name}] = {{{', '.join(f'.{key} = {value}' for key, value in fields.items())}}},\n"


def enumeration(name: str, prefix: str, members: Iterable[str]) -> str:
    rows = "".join(f"{prefix}_{member},\n" for member in dict.fromkeys(members))
    return f"typedef enum {{\n{rows}{prefix}_COUNT\n}} {name};\n"


def enumerations(ops: dict[str, Op]) -> list[str]:
    families = [op.properties["FAMILY"] for op in ops.values() if "FAMILY" in op.properties]
    immediates = [operand.name for op in ops.values() for operand in op.having("immediate", "constant")]
    return ["#pragma once\n", enumeration("Op", "OP", ops), enumeration("OpFamily", "FAMILY", ["NONE", *families]),
            enumeration("ImmediateName", "IMMEDIATE", ["NONE", *immediates])]


def family_rows(ops: dict[str, Op]) -> list[str]:
    """The compiler refuses two instructions for one entry."""
    return [f"[FAMILY_{op.properties['FAMILY']}][{word}_{op.properties[word].upper()}] = OP_{op.name},\n"
            for op in ops.values() for word in ("WIDTH", "TEST") if word in op.properties and not op.having("constant")]


def trie_rows(forms: list[Part], handlers: list[Sequence]) -> list[str]:
    """The first rows are the single forms, in order. Each row's children are adjacent and sorted by form."""
    form_number = {form: number for number, form in enumerate(forms)}
    children: dict[Sequence, set[Part]] = {}
    handler_number = {sequence: number for number, sequence in enumerate(handlers)}
    for sequence in handlers:
        for length in range(1, len(sequence)):
            children.setdefault(sequence[:length], set()).add(sequence[length])
    nodes: list[Sequence] = [(form,) for form in forms]
    rows = []
    for node in nodes:
        following = sorted(children.get(node, ()), key=lambda part: form_number[part])
        rows.append(f"{{{form_number[node[-1]]}, {len(nodes)}, {len(following)}, "
                    f"{handler_number.get(node, 'NO_HANDLER')}}},\n")
        nodes += [(*node, part) for part in following]
    return rows


def main() -> None:
    folder = Path(sys.argv[1])
    ops = read_definitions([Path(name) for name in sys.argv[3:]])
    forms: list[Part] = [(op.name, index) for op in ops.values() for index in (None, *op.accumulator_inputs())]
    # Listed sequences come first, hottest first, so that the handlers in use lie together.
    listed = read_superinstructions(Path(sys.argv[2]), ops) if sys.argv[2] != "-" else []
    handlers = list(dict.fromkeys([*listed, *((form,) for form in forms)]))

    outputs = {
        "op_list.h": enumerations(ops),
        "op_families.inc": family_rows(ops),
        "op_info.inc": [op_row(op, ops, forms.index((op.name, None))) for op in ops.values()],
        "fold.inc": [bodies.fold_case(op) for op in ops.values() if "FOLDS" in op.flags and not op.having("constant")],
        "complete_list.inc": [f"X({name})\n" for name in ops],
        "complete.inc": [bodies.complete(op) for op in ops.values()],
        "sequences.inc": trie_rows(forms, handlers),
        "handler_list.h": [f"#pragma once\n#define HANDLER_COUNT {len(handlers)}\n#define HANDLERS(X)",
                           *(f" X({number})" for number in range(len(handlers))), "\n"],
        "handlers.inc": [bodies.handler(number, [(ops[name], index) for name, index in sequence])
                         for number, sequence in enumerate(handlers)],
    }
    for name, lines in outputs.items():
        path, text = folder / name, "/* Generated from vm/code/ops. */\n" + "".join(lines)
        if not path.exists() or path.read_text("utf-8") != text:  # An unchanged file causes no rebuild.
            path.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
