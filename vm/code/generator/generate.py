"""Derives the engine's tables and handlers from the instruction definitions.

Usage: generate.py OUTPUT_FOLDER SUPERINSTRUCTIONS|- DEFINITIONS...
"""

import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import bodies
from definitions import Form, Op, read_definitions
from superinstructions import Sequence, read_sequences

SHORTCUT_BITS = 5  # As in vm/code/sequence.h.


def op_row(op: Op, ops: dict[str, Op], handler: int) -> str:
    inputs, out = op.having("in"), op.having("out")
    immediates = op.having("immediate") + op.having("constant")
    flags = op.flags | ({"VARIADIC"} if op.arguments is not None else set())
    fields = {"name": f'"{op.name}"', "size": op.size, "flags": " | ".join(f"OP_{f}" for f in sorted(flags)) or 0,
              "input_count": len(inputs), "immediate_count": len(immediates), "handler": handler,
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


def trie_rows(ops: dict[str, Op], handlers: dict[Sequence, int]) -> list[str]:
    """The first rows, one for each instruction, lead to its forms. Each row's children are adjacent and sorted."""
    op_number = {name: number for number, name in enumerate(ops)}

    def form_number(form: Form) -> int:
        return op_number[form.name] << SHORTCUT_BITS | form.shortcuts()

    children: defaultdict[Sequence | str, set[Sequence]] = defaultdict(set)
    for sequence in handlers:
        for length in range(len(sequence)):
            children[sequence[:length] or sequence[0].name].add(sequence[:length + 1])
    nodes: list[Sequence | str] = list(ops)
    rows = []
    for node in nodes:
        last, handler = (0, None) if isinstance(node, str) else (form_number(node[-1]), handlers.get(node))
        rows.append(f"{{{last}, {len(nodes)}, {len(children[node])}, "
                    f"{'NO_HANDLER' if handler is None else handler}}},\n")
        followers = sorted(children[node], key=lambda child: form_number(child[-1]))
        nodes += followers
    return rows


def main() -> None:
    folder = Path(sys.argv[1])
    ops = read_definitions([Path(name) for name in sys.argv[3:]])
    singles = [(Form(op.name, index),) for op in ops.values() for index in (None, *op.accumulator_inputs())]
    # Listed sequences come first, hottest first, so that the handlers in use lie together.
    handlers = {sequence: number
                for number, sequence in enumerate(dict.fromkeys([*read_sequences(sys.argv[2], ops), *singles]))}

    outputs = {
        "op_list.h": enumerations(ops),
        "op_families.inc": family_rows(ops),
        "op_info.inc": [op_row(op, ops, handlers[Form(op.name),]) for op in ops.values()],
        "pure.inc": bodies.pure_functions([op for op in ops.values()
                                           if "FOLDS" in op.flags and not op.having("constant")]),
        "complete_list.inc": [f"X({name})\n" for name in ops],
        "complete.inc": [bodies.complete(op) for op in ops.values()],
        "sequences.inc": trie_rows(ops, handlers),
        "handler_list.h": [f"#pragma once\n#define HANDLER_COUNT {len(handlers)}\n#define HANDLERS(X)",
                           *(f" X({number})" for number in range(len(handlers))), "\n"],
        "handlers.inc": [bodies.handler(number, [(ops[form.name], form) for form in sequence])
                         for sequence, number in handlers.items()],
    }
    for name, lines in outputs.items():
        path, text = folder / name, "/* Generated from vm/code/ops. */\n" + "".join(lines)
        if not path.exists() or path.read_text("utf-8") != text:  # An unchanged file causes no rebuild.
            path.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
