#include "vm/jdk/foreign/convention.h"

#include "runtime/objects/known.h"
#include "runtime/objects/object.h"

#define STORAGE "jdk/internal/foreign/abi/VMStorage"
#define REGISTER_COUNT (C_INTEGER_REGISTERS + C_FLOAT_REGISTERS)

/* VMStorage.type */
enum {
    STORAGE_INTEGER = 0,
    STORAGE_VECTOR = 1,
    STORAGE_STACK = 3,
    STORAGE_PLACEHOLDER = 4,
};

static int8_t storage_type(Ref storage)
{
    return OBJECT_FIELD(int8_t, storage, KNOWN_OFFSET(STORAGE, "type"));
}

/* The one register that takes no argument takes the count of float registers, which the C compiler passes. */
static uint32_t integer_place(uint32_t machine_number)
{
    static const uint8_t argument_registers[] = {7, 6, 2, 1, 8, 9};
    for (uint32_t i = 0; i < COUNT_OF(argument_registers); i++)
        if (argument_registers[i] == machine_number)
            return PLACE_INTEGERS + i;
    return PLACE_UNUSED;
}

uint32_t convention_place(Ref storage)
{
    uint32_t index = OBJECT_FIELD(uint32_t, storage, KNOWN_OFFSET(STORAGE, "indexOrOffset"));
    switch (storage_type(storage)) {
    case STORAGE_INTEGER:
        return integer_place(index);
    case STORAGE_VECTOR:
        return PLACE_FLOATS + index;
    case STORAGE_STACK:
        return PLACE_STACK + index / sizeof(Value);
    case STORAGE_PLACEHOLDER:
        return PLACE_FUNCTION + index;
    default:
        fatal("the foreign linker does not know storage of type %d", storage_type(storage));
    }
}

ResultLayout convention_result(Ref storages)
{
    ResultLayout layout = {RESULT_MIXED, (uint8_t)array_length(storages)};
    for (int32_t i = 0; i < layout.count; i++)
        layout.parts[i] = storage_type(array_get_ref(storages, i)) == STORAGE_VECTOR;
    layout.buffer_indexes[1] = layout.parts[0] ? 2 : 1;
    if (layout.count == 2 && layout.parts[0] == layout.parts[1]) {
        layout.kind = layout.parts[0] ? RESULT_FLOATS : RESULT_INTEGERS;
        layout.parts[0] = 0;
        layout.parts[1] = 1;
    }
    return layout;
}

/* Every register is given an argument, so that the words that follow go on the stack. */
ffi_cif *convention_interface(uint32_t stack_words, ResultKind kind)
{
    struct {
        ffi_cif interface;
        ffi_type result;
        ffi_type *result_parts[3];
        ffi_type *parameters[];
    } *block = xcalloc(1, sizeof *block + (REGISTER_COUNT + stack_words) * sizeof(ffi_type *));
    block->result = (ffi_type){.type = FFI_TYPE_STRUCT, .elements = block->result_parts};
    block->result_parts[0] = kind == RESULT_FLOATS ? &ffi_type_double : &ffi_type_uint64;
    block->result_parts[1] = kind == RESULT_INTEGERS ? &ffi_type_uint64 : &ffi_type_double;
    uint32_t count = REGISTER_COUNT + stack_words;
    for (uint32_t i = 0; i < count; i++)
        block->parameters[i] = i >= PLACE_FLOATS && i < REGISTER_COUNT ? &ffi_type_double : &ffi_type_uint64;
    if (ffi_prep_cif_var(&block->interface, FFI_DEFAULT_ABI, 1, count, &block->result, block->parameters) !=
        FFI_OK)
        fatal("libffi cannot call a function with %u words on the stack", stack_words);
    return &block->interface;
}

Result convention_call_through_libffi(ffi_cif *interface, Value *places)
{
    void *addresses[interface->nargs];
    for (unsigned i = 0; i < interface->nargs; i++)
        addresses[i] = &places[i < REGISTER_COUNT ? i : i - REGISTER_COUNT + PLACE_STACK];
    Result result = {0};
    ffi_call(interface, FFI_FN((uintptr_t)places[PLACE_FUNCTION].bits), &result, addresses);
    return result;
}
