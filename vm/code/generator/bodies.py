"""Writes the C around an instruction's body: in a handler, in its complete form and as a function of its inputs."""

import re

from definitions import IMMEDIATE_TYPES, MAX_FIXED_ARGUMENTS, SLOT_TYPES, Form, Op, Operand

ACCUMULATORS = {"f32": "float_accumulator", "f64": "double_accumulator"}
BRANCH = re.compile(r"if \((.*)\)\s+JUMP\(target\);")


def read_slot(operand: Operand, from_accumulator: bool) -> str:
    if from_accumulator:
        return ACCUMULATORS.get(operand.type, f"{operand.type}_from_bits(accumulator)")
    return f"{operand.type}_from_slot(&SLOT({operand.offset}))"


def read_input(op: Op, form: Form, operand: Operand) -> str:
    """An object that is only looked into is read without its name bit, which the address does not need."""
    index = op.having("in").index(operand)
    cached = index == form.accumulator_input
    bits = "accumulator" if cached else f"SLOT({operand.offset}).bits"
    if index == 0 and "HOLDS" in op.flags:
        return "HELD_OBJECT()" if form.held else f"HOLD_OBJECT({bits})"
    if index == 0 and op.properties.get("MEMORY") == "element":
        return f"LOOK_INTO({bits})"
    return read_slot(operand, cached)


def fetch(op: Op, form: Form, operand: Operand) -> str:
    """Declares one operand as a variable of its name."""
    name, at = operand.name, operand.offset
    if operand.role == "out":
        return f"{SLOT_TYPES[operand.type]} {name};"
    if operand.role in ("label", "table"):
        return f"#define {name} (HERE + OPERAND(int32_t, {at}))"
    if operand.role in ("immediate", "frame"):
        c_type = IMMEDIATE_TYPES[operand.type][0]
        return f"UNUSED const {c_type} {name} = OPERAND({c_type}, {at});"
    if operand.role == "constant":
        value = f"{operand.type}_from_bits((uint64_t)(int64_t)OPERAND(int{operand.size * 8}_t, {at}))"
    else:
        value = read_input(op, form, operand)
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


def instruction(op: Op, form: Form, start: int, ends_accumulator: bool = False) -> str:
    """A block that runs the instruction which lies `start` bytes after `pc`."""
    results = op.having("out") if op.falls_through() else []
    operands = [operand for operand in op.operands if operand.role != "out"] + results
    body = located_body(op)
    if form.lean and op.having("label"):
        body = BRANCH.sub(r"if (unlikely(\1)) JUMP(target);", body).replace("JUMP(", "GO(")
    lines = ["{", f"enum {{ part_start = {start} }};", *(fetch(op, form, operand) for operand in operands)]
    lines += ["FORGET_ACCUMULATOR();", body] if ends_accumulator else [body]
    if "CALLS_C" in op.flags:
        lines.append("FORGET_SCRATCH_STATE();")
    for out in results:
        lines.append(f"ACCUMULATE_{out.type}({out.name});")
        lines += [] if form.lean else [f"STORE_ACCUMULATOR_{out.type}({out.offset});"]
    lines += [f"#undef {operand.name}" for operand in op.having("label", "table")]
    lines += [] if op.falls_through() else ["__builtin_unreachable();"]
    return "\n".join([*lines, "}"])


def rare_path(op: Op, form: Form, start: int) -> str:
    """The complete form reads slots, and the instruction before may have left its result in none."""
    lines = [f"{{ enum {{ part_start = {start} }}; READ_STATE_AGAIN();"]
    if form.accumulator_input is not None:
        cached = op.having("in")[form.accumulator_input]
        lines.append(f"STORE_ACCUMULATOR_{cached.type}({cached.offset});")
    if op.having("out"):
        lines.append("accumulator = 0;")  # So the common path need not keep the old one.
    return " ".join([*lines, f"pc = HERE; GO_SLOW({op.name}); }}"])


def handler(number: int, parts: list[tuple[Op, Form]]) -> str:
    """The pc stays at the first part until the handler ends."""
    lines, rare_paths, start = [f"HANDLER({number}) {{"], [], 0
    is_transient = False  # The accumulator holds a result that only this part reads.
    for op, form in parts:
        if op.flags & {"OUTLINE", "EMPTY"}:
            lines.append(f"pc += {start}; RUN_COMPLETE(complete_{op.name});")
            break
        label = f"rare_{number}_{start}"
        block = instruction(op, form, start, is_transient and "FOLDS" in op.flags and bool(op.having("label")))
        lines += [f"#define SLOW_PATH goto {label}", block, "#undef SLOW_PATH"]
        is_transient = form.lean and bool(op.having("out"))
        rare_paths.append(f"{label}: UNUSED; {rare_path(op, form, start)}")
        start += op.size
    else:
        lines += [f"GO(pc + {start});"] if parts[-1][0].falls_through() else []
    return "\n".join([*lines, *rare_paths, "}\n"])


def complete(op: Op) -> str:
    """One that stands in for another's cell reads whatever was set up before that cell was changed."""
    block = instruction(op, Form(op.name), 0)
    if {"ENDS", "OUTLINE"} <= op.flags:
        block = "atomic_thread_fence(memory_order_acquire);\n" + block
    return f"COMPLETE(complete_{op.name})\n{{\nBEGIN_COMPLETE();\n{block}\nGO(pc + {op.size});\n}}\n"


def pure_function(op: Op) -> str:
    results = op.having("out")
    parameters = [f"{SLOT_TYPES[out.type]} *result" for out in results]
    parameters += [f"{SLOT_TYPES[operand.type]} {operand.name}" for operand in op.having("in")]
    ending = f"*result = {results[0].name};\nreturn true;" if results else "return false;"
    return "\n".join([f"static ALWAYS_INLINE bool pure_{op.name}({', '.join(parameters)})", "{",
                      *(fetch(op, Form(op.name), out) for out in results), located_body(op), ending, "}\n"])


def pure_functions(ops: list[Op]) -> list[str]:
    """See vm/code/pure.h."""
    lists = {"UNARY": "", "BINARY": "", "BRANCHES": ""}
    for op in ops:
        kinds = [operand.type for operand in op.having("out") + op.having("in")]
        name = "BRANCHES" if op.having("label") else "UNARY" if len(kinds) == 2 else "BINARY"
        lists[name] += f" X({op.name}, {', '.join(kinds)})"
    return [*map(pure_function, ops), *(f"#define PURE_{name}(X){rows}\n" for name, rows in lists.items())]
