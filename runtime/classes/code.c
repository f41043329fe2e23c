#include "runtime/classes/code.h"

#define GUESS_COUNT 2048

uint32_t code_first_site(const Code *code, uint32_t offset)
{
    /* A binary search without branches: stack walks visit sites in no order that can be predicted. */
    const Site *low = code->sites;
    for (uint32_t count = code->site_count; count > 1; count -= count / 2)
        low += low[count / 2 - 1].offset < offset ? count / 2 : 0;
    return (uint32_t)(low - code->sites) + (low->offset < offset);
}

Site *code_site_at(const Code *code, const uint8_t *pc)
{
    /* Exceptions walk the same stacks over and over. A guess is checked, so it may be stale or another's. */
    static _Atomic uint16_t guesses[GUESS_COUNT];
    _Atomic uint16_t *guess = &guesses[(uintptr_t)pc / 4 % GUESS_COUNT];
    uint32_t offset = (uint32_t)(pc - code->instructions);
    uint32_t index = atomic_load_explicit(guess, memory_order_relaxed);
    if (index + 1 < code->site_count && code->sites[index].offset <= offset &&
        offset < code->sites[index + 1].offset)
        return &code->sites[index];
    index = code_first_site(code, offset + 1) - 1;
    if (index + 1 < code->site_count)
        atomic_store_explicit(guess, (uint16_t)index, memory_order_relaxed);
    return &code->sites[index];
}
