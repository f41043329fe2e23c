#include "vm/debug/orders.h"

#include <stdlib.h>

#include "gc/barrier.h"
#include "gc/gc.h"

Orders *orders_open(Watch *watch)
{
    if (!watch->orders)
        watch->orders = xcalloc(1, sizeof(Orders));
    return watch->orders;
}

void orders_tidy(Watch *watch)
{
    Orders *orders = watch->orders;
    if (!orders || orders->awaited.count || orders->locals.count || orders->departure ||
        orders->arguments.count)
        return;
    free(orders->awaited.items);
    free(orders->locals.items);
    free(orders->arguments.items);
    free(orders);
    watch->orders = NULL;
}

KeptValue value_keep(Thread *t, Value value, bool is_ref)
{
    return (KeptValue){value, is_ref ? gc_root_new(&t->mutator, value.ref) : NULL};
}

Value value_read(KeptValue kept)
{
    return kept.root ? (Value){gc_load(kept.root)} : kept.primitive;
}

Value value_release(Thread *t, KeptValue *kept)
{
    Value value = value_read(*kept);
    if (kept->root)
        gc_root_free(&t->mutator, kept->root);
    kept->root = NULL;
    return value;
}

void writes_release(Thread *t, DeferredWrites *writes)
{
    VECTOR_EACH (write, writes)
        value_release(t, &write->value);
    writes->count = 0;
}
