"""every_instruction.py WEFT_PACK RECORD: writes a record with one method for each instruction, and prints how many.

Each method is that instruction and a return. vm/pack/shape.h gives the format."""
import importlib
import struct
import sys
from pathlib import Path

# These never stand in optimised code.
FIRST_LEVEL_ONLY = {"leave", "catch", "call_profiled", "run_routine"}
FRAME_SLOTS, ARGUMENTS, RESULT_SLOT = 16, 8, 8
HIDDEN_SHIFT, HAS_STATE = 16, 1 << 31


def words(data: bytes) -> list[int]:
    return list(struct.unpack(f"<{len(data) // 4}I", data))


def encode(op, number: int, first_input: int, table_offset: int) -> list[int]:
    """Immediates are hidden, so that the compiler can leave no path out."""
    data = bytearray(op.size)
    values = {"out": RESULT_SLOT, "label": op.size, "table": table_offset, "frame": FRAME_SLOTS}
    placed = [(operand, first_input + index) for index, operand in enumerate(op.having("in"))]
    for operand, value in placed + [(operand, values[operand.role]) for operand in op.having(*values)]:
        data[operand.offset:operand.offset + operand.size] = value.to_bytes(operand.size, "little")
    hidden = sum(1 << index for index, operand in enumerate(op.having("immediate") + op.having("constant"))
                 if operand.name != "low")
    return [number | hidden << HIDDEN_SHIFT | HAS_STATE, *words(data)[1:]]


def table(op) -> list[int]:
    if "SWITCHES" in op.flags:
        return [1, op.size, 5]
    return [ARGUMENTS, *range(ARGUMENTS)] if op.having("table") else []


def main() -> None:
    sys.path.insert(0, sys.argv[1])
    building = importlib.import_module("building")
    ops = list(building.parse_file(Path("all.def"), building.bundled("all.def")))
    last_number, last = next((number, op) for number, op in enumerate(ops) if op.name == "return_value")
    arguments = (1 << ARGUMENTS) - 1
    methods = []
    for number, op in enumerate(ops):
        if "EMPTY" in op.flags or op.name in FIRST_LEVEL_ONLY or op.name.rpartition("_")[0] in FIRST_LEVEL_ONLY:
            continue
        returned = RESULT_SLOT if op.having("out") else 0
        shape = [FRAME_SLOTS, ARGUMENTS, 2, *encode(op, number, 0, op.size + last.size), arguments, 1,
                 *encode(last, last_number, returned, 0), 1 << returned, 0, *table(op)]
        taken = " 32" if op.having("label") and "ENDS" not in op.flags else ""
        methods.append(f"method {number:x} 0 0 1 1 {op.name}\nplan\nshape {' '.join(f'{word:x}' for word in shape)}\n"
                       f"taken{taken}\n")
    Path(sys.argv[2]).write_text(f"weft-record {building.bundled('build-id')} 32\n{''.join(methods)}end\n")
    print(len(methods))


if __name__ == "__main__":
    main()
