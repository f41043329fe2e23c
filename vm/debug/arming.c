#include "vm/debug/arming.h"

#include <stdlib.h>
#include <string.h>

#include "loader/load/inventory.h"
#include "loader/redefine/versions.h"
#include "loader/registry/records.h"
#include "vm/code/patch.h"
#include "vm/code/points.h"
#include "vm/code/select.h"
#include "vm/code/sequence.h"
#include "vm/code/upcalls.h"
#include "vm/debug/traps.h"
#include "vm/tier/installed.h"

static void set_cell(const Code *code, const Site *site, bool is_watched)
{
    const uint8_t *pc = code->instructions + site->offset;
    if (op_has(site->op, OP_EMPTY) || cell_at(pc) == op_cell(OP_forward))
        return;
    if (site_is_resolved(code, site))
        cell_publish(pc, op_cell(is_watched ? OP_watch : site->op));
    else
        cell_publish(pc, op_cell(is_watched ? OP_watch_unresolved : OP_resolve));
}

/* Returns whether it is armed now, and was not before. */
static bool update_cells(Code *code)
{
    Points *points = code->points;
    AUTO_FREE bool *marks = xcalloc(code->site_count, sizeof *marks);
    traps_mark_sites(code, marks);
    for (uint32_t i = 0; points->awaited_frames && i < code->site_count; i++)
        marks[i] |= op_has(code->sites[i].op, OP_RETURNS);
    bool was_armed = points->is_armed;
    points->is_armed = memchr(marks, true, code->site_count);
    if (!was_armed && !points->is_armed)
        return false;
    for (uint32_t i = 0; i < code->site_count; i++)
        set_cell(code, &code->sites[i],
                 marks[i] || (points->is_armed && code->sites[i].offset == points->intrinsic_offset));
    code->barred = points->is_armed;
    if (code->selected)
        select_handlers(code);
    return !was_armed;
}

void debug_arm_new_code(Code *code)
{
    update_cells(code);
}

static bool is_armed(const Code *code, __attribute__((unused)) void *context)
{
    return code->points->is_armed;
}

static void drop_if(bool any_newly_armed)
{
    if (any_newly_armed)
        tier_drop_containing(is_armed, NULL);
}

void arming_update(Code *code)
{
    drop_if(update_cells(code));
}

static void update_class(Class *class, void *any_newly_armed)
{
    for (const Method *method = class->methods; method < class->methods + class->method_count; method++)
        *(bool *)any_newly_armed |= method->code && update_cells(method->code);
}

static void update_classes(bool all, bool any_newly_armed)
{
    pthread_mutex_lock(&records_lock);
    if (all)
        inventory_visit_locked(update_class, &any_newly_armed);
    versions_visit_locked(update_class, &any_newly_armed);
    pthread_mutex_unlock(&records_lock);
    drop_if(any_newly_armed);
}

void arming_update_method(const Method *method)
{
    update_classes(false, method->code && update_cells(method->code));
}

void arming_update_all(void)
{
    update_classes(true, false);
}
