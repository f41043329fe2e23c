#include "vm/observe/stats_report.h"

#include <inttypes.h>

#define LISTED_IN_TEXT 10
#define LISTED_IN_JSON 100

/* An instruction, or a pair of them. */
typedef struct {
    uint64_t count;
    Op first, second;
} Ranked;

typedef struct {
    Ranked entries[LISTED_IN_JSON];
    unsigned length;
} Ranking;

typedef struct {
    uint64_t instructions, cache_hits, table_calls;
    Ranking singles, pairs;
} Summary;

static void rank(Ranking *ranking, Ranked entry)
{
    if (!entry.count)
        return;
    unsigned at = ranking->length;
    ranking->length += ranking->length < LISTED_IN_JSON;
    for (; at > 0 && ranking->entries[at - 1].count < entry.count; at--)
        if (at < LISTED_IN_JSON)
            ranking->entries[at] = ranking->entries[at - 1];
    if (at < LISTED_IN_JSON)
        ranking->entries[at] = entry;
}

static Summary summarize(const Counts *counts)
{
    Summary summary = {0};
    for (Op op = 0; op < OP_COUNT; op++) {
        uint64_t runs = 0;
        for (Op before = 0; before < OP_COUNT; before++) {
            runs += counts->pairs[before][op];
            rank(&summary.pairs, (Ranked){counts->pairs[before][op], before, op});
        }
        rank(&summary.singles, (Ranked){runs, op});
        summary.instructions += runs;
        Op base = op_base(op);
        if (base == OP_call_cached_0)
            summary.cache_hits += runs;
        if (base == OP_call_profiled_0 || base == OP_call_virtual_0 || base == OP_call_interface_0)
            summary.table_calls += runs;
    }
    summary.cache_hits -=
        counts->cache_misses < summary.cache_hits ? counts->cache_misses : summary.cache_hits;
    return summary;
}

static double ratio(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

static void write_ranking_text(FILE *file, const Ranking *ranking, bool of_pairs, uint64_t instructions)
{
    fprintf(file, "\nCommonest %s\n", of_pairs ? "pairs" : "instructions");
    for (const Ranked *entry = ranking->entries;
         entry < ranking->entries + ranking->length && entry < ranking->entries + LISTED_IN_TEXT; entry++)
        fprintf(file, "%14" PRIu64 " %5.1f%%  %s%s%s\n", entry->count,
                100 * ratio(entry->count, instructions), op_infos[entry->first].name, of_pairs ? ", " : "",
                of_pairs ? op_infos[entry->second].name : "");
}

static void write_predictor_text(FILE *file, const char *name, const uint64_t *misses, uint64_t dispatches)
{
    fprintf(file, "  %-22s%12.1f%%%12.1f%%\n", name, 100 * ratio(misses[JUMP_SHARED], dispatches),
            100 * ratio(misses[JUMP_OWN], dispatches));
}

void stats_write_text(FILE *file, const Counts *counts)
{
    Summary summary = summarize(counts);
    fprintf(file, "Dispatches   %14" PRIu64 "\n", counts->dispatches);
    fprintf(file, "Instructions %14" PRIu64 "  %.2f for each dispatch\n", summary.instructions,
            ratio(summary.instructions, counts->dispatches));
    fprintf(file, "Bytecodes    %14" PRIu64 "  %.2f for each dispatch\n", counts->bytecodes,
            ratio(counts->bytecodes, counts->dispatches));
    fprintf(file, "Inline caches: %" PRIu64 " hits, %" PRIu64 " misses; %" PRIu64 " calls through tables\n",
            summary.cache_hits, counts->cache_misses, summary.table_calls);
    fprintf(file, "\n%-24s%13s%13s%13s\n", "Code", "pieces", "bytes", "decoding ms");
    for (Level level = 0; level < LEVEL_COUNT; level++)
        fprintf(file, "  %-22s%13" PRIu64 "%13" PRIu64 "%13" PRIu64 "\n",
                level == LEVEL_FIRST ? "first level" : "optimised", counts->code[level].count,
                counts->code[level].size_bytes, (counts->code[level].decoding_nanos + 500000) / 1000000);
    fprintf(file, "\n%-24s%13s%13s\n", "Mispredicted (simulated)", "shared jump", "own jumps");
    write_predictor_text(file, "last target", counts->last_target_misses, counts->dispatches);
    write_predictor_text(file, "history", counts->history_misses, counts->dispatches);
    write_ranking_text(file, &summary.singles, false, summary.instructions);
    write_ranking_text(file, &summary.pairs, true, summary.instructions);
}

/* The names of instructions need no escaping. */
static void write_ranking_json(FILE *file, const Ranking *ranking, bool of_pairs)
{
    fprintf(file, "  \"commonest_%s\": [", of_pairs ? "pairs" : "instructions");
    for (const Ranked *entry = ranking->entries; entry < ranking->entries + ranking->length; entry++) {
        fprintf(file, "%s\n    {", entry == ranking->entries ? "" : ",");
        if (of_pairs)
            fprintf(file, "\"first\": \"%s\", \"second\": \"%s\"", op_infos[entry->first].name,
                    op_infos[entry->second].name);
        else
            fprintf(file, "\"name\": \"%s\"", op_infos[entry->first].name);
        fprintf(file, ", \"count\": %" PRIu64 "}", entry->count);
    }
    fprintf(file, "\n  ]");
}

static void write_predictor_json(FILE *file, const char *name, const uint64_t *misses)
{
    fprintf(file, "  \"%s_mispredictions\": {\"shared_jump\": %" PRIu64 ", \"own_jumps\": %" PRIu64 "},\n",
            name, misses[JUMP_SHARED], misses[JUMP_OWN]);
}

void stats_write_json(FILE *file, const Counts *counts)
{
    Summary summary = summarize(counts);
    fprintf(file,
            "{\n  \"dispatches\": %" PRIu64 ",\n  \"instructions\": %" PRIu64 ",\n  \"bytecodes\": %" PRIu64
            ",\n",
            counts->dispatches, summary.instructions, counts->bytecodes);
    fprintf(file,
            "  \"inline_caches\": {\"hits\": %" PRIu64 ", \"misses\": %" PRIu64
            "},\n  \"table_calls\": %" PRIu64 ",\n",
            summary.cache_hits, counts->cache_misses, summary.table_calls);
    for (Level level = 0; level < LEVEL_COUNT; level++)
        fprintf(file,
                "  \"%s_code\": {\"pieces\": %" PRIu64 ", \"bytes\": %" PRIu64
                ", \"decoding_nanos\": %" PRIu64 "},\n",
                level == LEVEL_FIRST ? "first_level" : "optimised", counts->code[level].count,
                counts->code[level].size_bytes, counts->code[level].decoding_nanos);
    write_predictor_json(file, "last_target", counts->last_target_misses);
    write_predictor_json(file, "history", counts->history_misses);
    write_ranking_json(file, &summary.singles, false);
    fprintf(file, ",\n");
    write_ranking_json(file, &summary.pairs, true);
    fprintf(file, "\n}\n");
}
