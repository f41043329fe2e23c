"""Writes the C that surrounds an instruction's body: in a handler, in its complete form and in the folder."""

import re

from definitions import IMMEDIATE_TYPES, MAX_FIXED_ARGUMENTS, SLOT_TYPES, Op, Operand

ACCUMULATORS = {"f32": "float_accumulator", "f64": "double_accumulator"}


def fetch(operand: Operand, from_accumulator: bool) -> str:
    """Declares one operand as a variable of its name."""
    name, at = operand.name, operand.offset
    if operand.role == "out":
        return f"{SLOT_TYPES[operand.type]} {name};"
    if operand.role in ("label", "table"):
        return f"#define {name} (pc + OPERAND(int32_t, {at}))"
    if operand.role in ("immediate", "frame"):
        c_type = IMMEDIATE_TYPES[operand.type][0]
        return f"UNUSED const {c_type} {name} = OPERAND({c_type}, {at});"
    if operand.role == "constant":
        value = f"{operand.type}_from_bits((uint64_t)(int64_t)OPERAND(int{operand.size * 8}_t, {at}))"
    elif from_accumulator:
        value = ACCUMULATORS.get(operand.type, f"{operand.type}_from_bits(accumulator)")
    else:
        value = f"{operand.type}_from_slot(&SLOT({at}))"
    return f"UNUSED const {SLOT_TYPES[operand.type]} {name} = {value};"


def argument_forms(op: Op) -> dict[str, str]:
    """What a variadic body writes to reach its arguments."""
    if op.arguments is None:
        return {}
    if op.arguments < 0:
        return {"FIRST_ARGUMENT": "listed_argument(fp, list, 0)",
                "LAST_ARGUMENT": "listed_argument(fp, list, table_count(list) - 1)",
                "ARGUMENT_COUNT": "table_count(list)",
                "EACH_ARGUMENT": ", ".join(f"listed_argument(fp, list, {i})" for i in range(MAX_FIXED_ARGUMENTS)),
                "COPY_ARGUMENTS": "copy_listed_arguments(fp, list, destination)"}
    names = [f"argument{index}" for index in range(op.arguments)]
    padded = names + ["(Value){0}"] * (MAX_FIXED_ARGUMENTS - op.arguments)
    copies = ", ".join(f"destination[{index}] = {name}" for index, name in enumerate(names))
    return {"FIRST_ARGUMENT": padded[0], "LAST_ARGUMENT": padded[max(op.arguments - 1, 0)],
            "ARGUMENT_COUNT": f"{op.arguments}U", "EACH_ARGUMENT": ", ".join(padded[:MAX_FIXED_ARGUMENTS]),
            "COPY_ARGUMENTS": f"(void)({copies or 'destination'})"}


def located_body(op: Op) -> str:
    body = op.body.replace("ENTER(", f"ENTER({op.size}, COPY_ARGUMENTS, ")
    for operand in op.operands:
        body = body.replace(f"SET_OPERAND({operand.name},", f"SET_OPERAND({operand.offset},")
    for word, text in argument_forms(op).items():
        body = re.sub(rf"\b{word}\b", text, body)
    return f'#line {op.origin[1]} "{op.origin[0]}"\n{body}'


def falls_through(op: Op) -> bool:
    return not op.flags & {"ENDS", "CALL"}


def instruction(op: Op, accumulator_input: int | None) -> str:
    """A block that runs the instruction at `pc` and leaves `pc` at the next one."""
    inputs = op.having("in")
    cached = inputs[accumulator_input] if accumulator_input is not None else None
    results = op.having("out") if falls_through(op) else []
    operands = [operand for operand in op.operands if operand.role != "out"] + results
    lines = ["{", *(fetch(operand, operand is cached) for operand in operands), located_body(op)]
    if "CALLS_C" in op.flags:
        lines.append("FORGET_FLOATING_ACCUMULATORS();")
    lines += [f"SET_RESULT_{out.type}({out.offset}, {out.name});" for out in results]
    lines += [f"#undef {operand.name}" for operand in op.having("label", "table")]
    lines.append(f"ADVANCE({op.size});" if falls_through(op) else "__builtin_unreachable();")
    return "\n".join([*lines, "}"])


def handler(number: int, parts: list[tuple[Op, int | None]]) -> str:
    lines = [f"HANDLER({number}) {{"]
    for op, accumulator_input in parts:
        if "OUTLINE" in op.flags or "EMPTY" in op.flags:
            return "\n".join([*lines, f"RUN_COMPLETE(complete_{op.name});", "}\n"])
        lines += [f"#define SLOW_PATH GO_SLOW({op.name})", instruction(op, accumulator_input), "#undef SLOW_PATH"]
    if falls_through(parts[-1][0]):
        lines.append("DISPATCH();")
    return "\n".join([*lines, "}\n"])


def complete(op: Op) -> str:
    return f"COMPLETE(complete_{op.name})\n{{\nBEGIN_COMPLETE();\n{instruction(op, None)}\nEND_COMPLETE();\n}}\n"


def fold_case(op: Op) -> str:
    lines = [f"case OP_{op.name}: {{"]
    for index, operand in enumerate(op.having("in")):
        lines.append(f"const {SLOT_TYPES[operand.type]} {operand.name} = "
                     f"{operand.type}_from_bits((uint64_t)inputs[{index}]);")
    results = op.having("out")
    lines += [*(fetch(out, False) for out in results), located_body(op)]
    value = f"{results[0].type}_to_constant({results[0].name})" if results else "0"
    return "\n".join([*lines, f"*result = {value};", "return true;", "}\n"])
