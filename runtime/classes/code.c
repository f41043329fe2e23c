#include "runtime/classes/code.h"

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
    return &code->sites[code_first_site(code, (uint32_t)(pc - code->instructions) + 1) - 1];
}
