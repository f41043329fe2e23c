#include "vm/pack/report.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/options/log.h"
#include "vm/pack/accounts.h"

/* Code with less of the time than this is not listed. */
#define LEAST_LISTED_PERCENT 0.05

/* Threads go on charging the accounts, so the report works on a copy. */
typedef struct {
    const Account *account;
    int64_t nanos;
} Row;

static int compare_rows(const void *a, const void *b)
{
    int64_t left = ((const Row *)a)->nanos, right = ((const Row *)b)->nanos;
    return (left < right) - (left > right);
}

void pack_report(Buffer *text)
{
    pthread_mutex_lock(&accounts.lock);
    uint32_t count = accounts.opened.count, packed_count = 0;
    AUTO_FREE Row *rows = xcalloc(count + 1, sizeof *rows);
    int64_t first_level_nanos = accounts.first_level_nanos, packed_nanos = 0, other_nanos = 0;
    for (uint32_t i = 0; i < count; i++) {
        rows[i] = (Row){accounts.opened.items[i], accounts.opened.items[i]->nanos};
        *(rows[i].account->obstacle ? &other_nanos : &packed_nanos) += rows[i].nanos;
        packed_count += !rows[i].account->obstacle;
    }
    qsort(rows, count, sizeof *rows, compare_rows);
    double percent = 100.0 / (double)(first_level_nanos + packed_nanos + other_nanos ?: 1);
    for (const Row *row = rows; row < rows + count && (double)row->nanos * percent >= LEAST_LISTED_PERCENT;
         row++) {
        const Account *account = row->account;
        buffer_printf(text, "%5.2f%% %s %s%s%s%s\n", (double)row->nanos * percent,
                      account->obstacle ? "threaded" : "packed  ", account->name,
                      account->site ? ", from a running loop" : "", account->obstacle ? ": " : "",
                      account->obstacle ?: "");
    }
    pthread_mutex_unlock(&accounts.lock);
    buffer_printf(
        text,
        "Engine time: %.1f%% in the pack (%u methods), %.1f%% in other optimised code (%u), %.1f%% in "
        "first-level code\n",
        (double)packed_nanos * percent, packed_count, (double)other_nanos * percent, count - packed_count,
        (double)first_level_nanos * percent);
}

void pack_report_reset(void)
{
    if (options.record_path)
        return;
    pthread_mutex_lock(&accounts.lock);
    VECTOR_EACH (account, &accounts.opened)
        (*account)->nanos = 0;
    accounts.first_level_nanos = 0;
    pthread_mutex_unlock(&accounts.lock);
}

void pack_report_finish(void)
{
    if (!options.log_pack)
        return;
    Buffer text = {0};
    pack_report(&text);
    for (char *rest, *line = strtok_r(text.bytes, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        log_line("pack", "%s", line);
    free(text.bytes);
}
