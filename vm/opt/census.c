#include "vm/opt/census.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "vm/engine/instruction.h"
#include "vm/engine/passes.h"
#include "vm/opt/optimizer.h"

typedef struct Enrolled {
    const Code *code;
    const struct Enrolled *next;
} Enrolled;

static const Enrolled *_Atomic enrolled;

static void write_code(FILE *file, const Code *code)
{
    for (uint32_t i = 0; i < code->site_count; i++) {
        const OpInfo *info = &op_infos[code->sites[i].op];
        const CensusEntry *entry = &code->optimized->census[i];
        if (info->flags & OP_EMPTY)
            continue;
        (void)fprintf(file, "%" PRIu64 " %s", entry->count, info->name);
        if (entry->form > info->first_form)
            (void)fprintf(file, "@%d", entry->form - info->first_form - 1);
        const Method *method = code->scopes[i]->method;
        if (info->flags & OP_CALL)
            method =
                method_area_at((uint32_t)instruction_read(code, &code->sites[i]).immediates[CALL_METHOD]);
        (void)fprintf(file, " %c %s.%s\n", entry->is_target ? '>' : '-', method->holder->name->text,
                      method->name->text);
    }
    (void)fputc('\n', file);
}

static void write_census(void)
{
    FILE *file = fopen(passes.census, "w");
    for (const Enrolled *each = enrolled; file && each; each = each->next)
        write_code(file, each->code);
    if (!file || fclose(file) != 0)
        perror(passes.census);
}

void census_enrol(Code *code)
{
    if (!enrolled && atexit(write_census) != 0)
        fatal("cannot arrange to write the census");
    code->optimized->census = xcalloc(code->site_count, sizeof(CensusEntry));
    Enrolled *entry = xmalloc(sizeof *entry);
    *entry = (Enrolled){code, enrolled};
    enrolled = entry;
}

Op census_count(const uint8_t *pc)
{
    const Code *code = code_at(pc);
    const Site *site = code_site_at(code, pc);
    code->optimized->census[site - code->sites].count++;
    return site->op;
}
