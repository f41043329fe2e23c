"""Writes the C function for a shape, from the bodies of its instructions. vm/pack/format.h has its rules, and
vm/run/in_pack/words.h the words that it uses. Only numbers pass from a record into the C."""

import re
from collections.abc import Iterable
from dataclasses import replace

from bodies import BRANCH, argument_forms
from definitions import IMMEDIATE_TYPES, SLOT_TYPES, Operand
from flow import Flow
from homes import Homes
from records import Words
from shapes import Instruction, Shape
from variables import Variable, Variables

REGISTER_ARGUMENTS = 5  # As in vm/pack/format.h.
C_TYPES = {**SLOT_TYPES, "any": "uint64_t"}
MAY_BE_RARE = re.compile(r"\b(RARE|RETRY_AFTER|RAW_LOAD|RAW_STORE|RAW_ATOMIC)\(")


def declaration(name: str) -> str:
    arguments = "".join(f", uint64_t a{index}" for index in range(REGISTER_ARGUMENTS))
    return f"STATE_CONVENTION PackOutcome {name}(STATE_PARAMETERS const uint8_t *code{arguments})"


def to_bits(text: str, kind: str) -> str:
    if kind == "i32":
        return f"(uint32_t){text}"
    return f"{kind}_to_bits({text})" if kind in ("f32", "f64") else text


def convert(text: str, kind: str, wanted: str) -> str:
    """C itself converts among the integers."""
    if kind == wanted:
        return text
    bits = to_bits(text, kind)
    return f"{wanted}_from_bits({bits})" if wanted in ("f32", "f64") else bits


def read(variable: Variable, kind: str = "any") -> str:
    return convert(f"v{variable.number}", variable.kind, kind)


def assign(variable: Variable, text: str, kind: str = "any") -> str:
    return f"v{variable.number} = {convert(text, kind, variable.kind)};"


def declare(name: str, kind: str, text: str) -> str:
    return f"const {SLOT_TYPES[kind]} {name} = {{{text}}};"


def leave(offset: int, end: str) -> str:
    return f"where = {offset} << PACK_END_BITS | PACK_{end}; goto leaving;"


def by_slot(variables: Iterable[Variable]) -> list[Variable]:
    return sorted(variables, key=lambda each: each.slot)


def loads(variables: Iterable[Variable]) -> str:
    return "".join(assign(each, f"fp[{each.slot}].bits") + " " for each in by_slot(variables))


def stores(variables: Iterable[Variable]) -> str:
    return "".join(f"fp[{each.slot}].bits = {read(each)}; " for each in by_slot(variables))


class Function:
    def __init__(self, shape: Shape, taken_percents: Words) -> None:
        self.shape = shape
        self.flow = Flow(shape, taken_percents)
        self.variables = Variables(shape)
        self.homes = Homes(self.flow, self.variables)
        self.calls = [each for each in self.flow.order if "CALL" in each.op.flags]
        self.entries = sorted({0, *self.flow.loops, *(call.end for call in self.calls)})

    def write_frame(self, instruction: Instruction, slots: Iterable[int]) -> str:
        before = self.variables.before(instruction)
        return stores({before[slot] for slot in slots} - self.homes.in_frame)

    def go(self, source: Instruction, target: int) -> str:
        text = loads(self.homes.loaded_before[target] - self.homes.loaded_after[source.offset])
        if (source.offset, target) in self.flow.loop_edges:
            text += f"if (unlikely(!POLL_LIMIT())) goto poll{target}; "
        return f"{{ {text}goto at{target}; }}"

    def immediate(self, instruction: Instruction, operand: Operand) -> str:
        c_type = IMMEDIATE_TYPES[operand.type][0] if operand.role == "immediate" else f"int{operand.size * 8}_t"
        number = instruction.numbers.get(operand.name)
        value = (f"HIDDEN({c_type}, {instruction.offset + operand.offset})" if number is None
                 else f"({c_type}){number % (1 << 64):#x}U")
        if operand.role == "immediate":
            return f"const {c_type} {operand.name} = {value};"
        return declare(operand.name, operand.type, convert(f"(int64_t){value}", "any", operand.type))

    def operands(self, instruction: Instruction) -> list[str]:
        op, before = instruction.op, self.variables.before(instruction)
        named = ([(f"argument{index}", "any") for index in range(len(instruction.inputs))] if op.arguments is not None
                 else [(operand.name, operand.type) for operand in op.having("in")])
        return [*(declare(name, kind, read(before[slot], kind))
                  for (name, kind), slot in zip(named, instruction.inputs, strict=True)),
                *(self.immediate(instruction, operand) for operand in op.having("immediate", "constant")),
                *(f"{SLOT_TYPES[operand.type]} {operand.name};" for operand in op.having("out"))]

    def body(self, instruction: Instruction) -> str:
        op = instruction.op
        text = op.body
        if op.arguments is not None:
            for word, meaning in argument_forms(replace(op, arguments=len(instruction.inputs))).items():
                text = text.replace(word, meaning)
        if not instruction.targets:
            return text
        jump, chance = self.go(instruction, instruction.targets[0]), self.flow.taken_chances.get(instruction.offset)
        if chance:
            return BRANCH.sub(rf"if (__builtin_expect_with_probability(\1, 1, {chance})) {jump}", text)
        return text.replace("JUMP(target);", jump)

    def call(self, instruction: Instruction) -> list[str]:
        """The callee's frame starts where this one ends."""
        size, count = self.shape.frame_slots, len(instruction.inputs)
        passed = [f", argument{index}.bits" for index in range(min(count, REGISTER_ARGUMENTS))]
        signature = "FUNCTION_TAKING(" + ", uint64_t" * len(passed) + ")"
        kept = [slot for slot in self.shape.instructions[instruction.end].live if slot != instruction.out]
        return [f"enter: fp += {size};",
                *(f"fp[{index}] = argument{index};" for index in range(REGISTER_ARGUMENTS, count)),
                f"outcome = (({signature})FUNCTION_OF(callee))(STATE_ARGUMENTS callee{''.join(passed)});",
                f"fp -= {size};",
                f"if (unlikely(outcome.end)) {{ {self.write_frame(instruction, [*kept, *instruction.state])}"
                f"where = {instruction.end}; goto callee_left; }}",
                "dst.bits = outcome.result;"]

    def ways_out(self, instruction: Instruction) -> dict[str, str]:
        """What stands at each label that the body may use."""
        op, offset, ways = instruction.op, instruction.offset, {}
        if MAY_BE_RARE.search(op.body):
            ways["rare"] = self.write_frame(instruction, instruction.live) + leave(offset, "IS_RARE")
        if "THROWS" in op.flags:
            ways["thrown"] = (self.write_frame(instruction, [*instruction.state, *instruction.inputs])
                              + leave(offset, "THROWS"))
        elif op.flags & {"CHECKS_NULL", "CALL"}:
            ways["thrown"] = self.write_frame(instruction, instruction.state) + leave(offset, "MET_NULL")
        if "DECLINES" in op.flags:
            ways["declined"] = self.write_frame(instruction, instruction.state) + leave(offset, "DECLINES")
        return ways

    def switch(self, instruction: Instruction) -> list[str]:
        key = read(self.variables.before(instruction)[instruction.inputs[0]], "i32")
        otherwise, *cases = instruction.targets
        return [f"switch ((int32_t){key}) {{",
                *(f"case {value}: {self.go(instruction, target)}"
                  for value, target in zip(instruction.keys, cases) if target != otherwise),
                f"default: {self.go(instruction, otherwise)}", "}"]

    def block(self, instruction: Instruction) -> list[str]:
        op = instruction.op
        ways = self.ways_out(instruction)
        labels = [*ways, *(["enter"] if "CALL" in op.flags else [])]
        lines = ["{", *(f"__label__ {label};" for label in labels), *self.operands(instruction), self.body(instruction)]
        if "CALL" in op.flags:
            lines += self.call(instruction)
        for operand in op.having("out"):
            result = self.variables.result(instruction)
            value = f"{operand.name}.bits" if operand.type == "any" else operand.name
            lines += [assign(result, value, operand.type), stores({result} & self.homes.in_frame)]
        if ways:
            lines += ["if (0) {", *(f"{label}: {text}" for label, text in ways.items()), "}"]
        return [*lines, "}"]

    def instruction(self, instruction: Instruction) -> list[str]:
        op = instruction.op
        if "OUTLINE" in op.flags and not MAY_BE_RARE.search(op.body):
            return [self.write_frame(instruction, instruction.live) + leave(instruction.offset, "IS_RARE")]
        lines = [loads(self.homes.used(instruction) - self.homes.loaded_before[instruction.offset])]
        if "SWITCHES" in op.flags:
            lines += self.switch(instruction)
        elif op.properties.get("FAMILY") != "counter":
            lines += self.block(instruction)
        if "ENDS" not in op.flags and len(self.flow.predecessors[instruction.end]) > 1:
            lines.append(self.go(instruction, instruction.end))
        return lines

    def start(self) -> list[str]:
        if self.shape.argument_count is None:
            return ["goto resume;"]
        first = self.shape.instructions[0]
        lines = ["if (unlikely((uintptr_t)code & PACK_RESUMES)) goto resume;"]
        arguments = self.variables.before(first)
        lines += [assign(variable, f"a{slot}" if slot < REGISTER_ARGUMENTS else f"fp[{slot}].bits")
                  for slot, variable in arguments.items()]
        passed = {each for each in arguments.values() if each.slot < REGISTER_ARGUMENTS}
        lines.append(stores(passed & self.homes.in_frame))
        if self.calls:
            lines.append(f"if (unlikely(!MAY_CALL({self.shape.frame_slots}))) goto poll0;")
        return lines

    def resume(self) -> list[str]:
        lines = ["resume: code -= PACK_RESUMES;", "switch (a0) {", "default: __builtin_unreachable();"]
        for offset in self.entries:
            live = set(self.variables.before(self.shape.instructions[offset]).values())
            lines.append(f"case {offset}: {loads(live - self.homes.in_frame | self.homes.loaded_before[offset])}"
                         f"goto at{offset};")
        return [*lines, "}"]

    def text(self, name: str) -> str:
        instructions = self.shape.instructions
        targets = {*self.entries, *(target for each in instructions.values() for target in each.targets)}
        lines = [declaration(name), "{",
                 "PackOutcome outcome; const uint8_t *callee; uint32_t where;",
                 *(f"{C_TYPES[each.kind]} v{each.number};" for each in self.variables.all if not each.merged_into)]
        lines += self.start()
        for offset, instruction in instructions.items():
            if offset not in self.homes.loaded_before:
                continue
            lines += [*([f"at{offset}:;"] if offset in targets else []), *self.instruction(instruction)]
        lines += ["__builtin_unreachable();", *self.resume()]
        for offset in sorted({0, *self.flow.loops}):
            lines.append(f"poll{offset}: {self.write_frame(instructions[offset], instructions[offset].live)}"
                         + leave(offset, "POLLS"))
        lines += ["leaving: return leave(STATE_ARGUMENTS code, where);",
                  f"callee_left: fp[{self.shape.frame_slots - 1}].bits = (uintptr_t)(code + where);",
                  "return (PackOutcome){0, outcome.end};", "}\n"]
        return "\n".join(lines)
