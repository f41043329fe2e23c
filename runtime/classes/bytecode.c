#include "runtime/classes/bytecode.h"

#include <stdbool.h>

const BytecodeShape bytecode_shapes[UINT8_MAX + 1] = {
#define X(NAME, name, length, pops, pushes) {length, pops, pushes},
    BYTECODES(X)
#undef X
};

const char *bytecode_name(uint8_t opcode)
{
    static const char names[][16] = {
#define X(NAME, name, length, pops, pushes) name,
        BYTECODES(X)
#undef X
    };
    return names[opcode];
}

static int64_t wide_length(uint8_t opcode)
{
    if (opcode == BC_IINC)
        return 6;
    bool load = opcode >= BC_ILOAD && opcode <= BC_ALOAD;
    bool store = opcode >= BC_ISTORE && opcode <= BC_ASTORE;
    return load || store || opcode == BC_RET ? 4 : 0;
}

static int64_t switch_length(const uint8_t *code, uint32_t bci, uint32_t code_length)
{
    const uint8_t *operands = bytecode_switch_operands(code, bci);
    bool table = code[bci] == BC_TABLESWITCH;
    int64_t fixed = operands - (code + bci) + (table ? 12 : 8);
    if (bci + fixed > code_length)
        return 0;
    int64_t first = (int32_t)read_u32(operands + 4);
    if (!table)
        return first < 0 ? 0 : fixed + first * 8;
    int64_t last = (int32_t)read_u32(operands + 8);
    return last < first ? 0 : fixed + (last - first + 1) * 4;
}

uint32_t bytecode_length_slow(const uint8_t *code, uint32_t bci, uint32_t code_length)
{
    int64_t length = 0;
    if (code[bci] == BC_WIDE && bci + 1 < code_length)
        length = wide_length(code[bci + 1]);
    else if (code[bci] == BC_TABLESWITCH || code[bci] == BC_LOOKUPSWITCH)
        length = switch_length(code, bci, code_length);
    return bci + length <= code_length ? (uint32_t)length : 0;
}

int64_t bytecode_target(const uint8_t *code, uint32_t bci, uint32_t index)
{
    const uint8_t *operands = bytecode_switch_operands(code, bci);
    switch (code[bci]) {
    case BC_TABLESWITCH:
        return (int64_t)bci + (int32_t)read_u32(operands + (index ? 8 + (size_t)index * 4 : 0));
    case BC_LOOKUPSWITCH:
        return (int64_t)bci + (int32_t)read_u32(operands + (index ? 4 + (size_t)index * 8 : 0));
    case BC_GOTO_W:
    case BC_JSR_W:
        return (int64_t)bci + (int32_t)read_u32(code + bci + 1);
    default:
        return (int64_t)bci + (int16_t)read_u16(code + bci + 1);
    }
}
