#include "vm/jdk/foreign/convention.h"

#include <assert.h>

#include "runtime/objects/known.h"
#include "runtime/objects/object.h"

#define STORAGE "jdk/internal/foreign/abi/VMStorage"

static int8_t storage_type(Ref storage)
{
    return OBJECT_FIELD(int8_t, storage, KNOWN_OFFSET(STORAGE, "type"));
}

uint32_t convention_place(Ref storage)
{
    uint32_t index = OBJECT_FIELD(uint32_t, storage, KNOWN_OFFSET(STORAGE, "indexOrOffset"));
    switch (storage_type(storage)) {
    case STORAGE_INTEGER:
        return cpu_integer_place(index);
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
    ResultLayout layout = {.count = (uint8_t)array_length(storages)};
    bool is_vector[MAX_RESULT_REGISTERS];
    assert(layout.count <= MAX_RESULT_REGISTERS);
    for (uint8_t i = 0, word = 0; i < layout.count; i++) {
        is_vector[i] = storage_type(array_get_ref(storages, i)) == STORAGE_VECTOR;
        layout.buffer_indexes[i] = word;
        word += is_vector[i] ? VECTOR_REGISTER_WORDS : 1;
    }
    layout.kind = cpu_result_parts(is_vector, layout.count, layout.parts);
    return layout;
}
