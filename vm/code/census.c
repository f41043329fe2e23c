#include "vm/code/census.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/base/util.h"
#include "vm/code/instruction.h"
#include "vm/code/passes.h"
#include "vm/code/sequence.h"

#define BUCKETS 16384

typedef struct Enrolled {
    const Code *code;
    struct Enrolled *next;
    CensusEntry entries[];
} Enrolled;

static Enrolled *_Atomic buckets[BUCKETS];

static Enrolled *_Atomic *bucket_of(const Code *code)
{
    return &buckets[method_area_offset(code) / 32 % BUCKETS];
}

static Enrolled *find(const Code *code)
{
    Enrolled *each = *bucket_of(code);
    while (each && each->code != code)
        each = each->next;
    return each;
}

static void write_code(FILE *file, const Enrolled *enrolled)
{
    const Code *code = enrolled->code;
    for (uint32_t i = 0; i < code->site_count; i++) {
        const OpInfo *info = &op_infos[code->sites[i].op];
        const CensusEntry *entry = &enrolled->entries[i];
        if (info->flags & OP_EMPTY)
            continue;
        (void)fprintf(file, "%" PRIu64 " %s", entry->count, info->name);
        if (entry->form & FORM_ACCUMULATOR)
            (void)fprintf(file, "@%d", (entry->form & FORM_ACCUMULATOR) - 1);
        (void)fprintf(file, "%s%s", entry->form & FORM_HELD ? "^" : "", entry->form & FORM_LEAN ? "!" : "");
        const Method *method = code->scopes ? code->scopes[i]->method : code->method;
        if (info->flags & OP_CALL && entry->count)
            method = method_area_at((uint32_t)site_immediate(code, &code->sites[i], IMMEDIATE_method));
        (void)fprintf(file, " %c %d %s.%s\n", entry->is_target ? '>' : '-', code->optimized ? 2 : 1,
                      method->holder->name->text, method->name->text);
    }
    (void)fputc('\n', file);
}

static void write_census(void)
{
    FILE *file = fopen(passes.census, "w");
    for (size_t i = 0; file && i < BUCKETS; i++)
        for (const Enrolled *each = buckets[i]; each; each = each->next)
            write_code(file, each);
    if (!file || fclose(file) != 0)
        perror(passes.census);
}

static void write_at_exit(void)
{
    if (atexit(write_census) != 0)
        fatal("cannot arrange to write the census");
}

CensusEntry *census_enrol(const Code *code)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, write_at_exit);
    Enrolled *enrolled = find(code);
    if (!enrolled) {
        enrolled = xcalloc(1, sizeof *enrolled + code->site_count * sizeof(CensusEntry));
        enrolled->code = code;
        while (!atomic_compare_exchange_weak(bucket_of(code), &enrolled->next, enrolled))
            ;
    }
    return enrolled->entries;
}

Op census_count(const uint8_t *pc)
{
    const Code *code = code_at(pc);
    const Site *site = code_site_at(code, pc);
    find(code)->entries[site - code->sites].count++;
    return site->op;
}
