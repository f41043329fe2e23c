#include "vm/observe/stepping.h"

#include "runtime/base/util.h"
#include "vm/code/handler_list.h"

HandlerShape *handler_shapes;

static void describe_handlers(const Sequence *sequence, HandlerShape shape)
{
    if (sequence->handler != NO_HANDLER)
        handler_shapes[sequence->handler] = shape;
    shape.length++;
    for (unsigned i = 0; i < sequence->child_count; i++)
        describe_handlers(&sequences[sequence->first_child + i], shape);
}

void stepping_prepare(void)
{
    handler_shapes = xcalloc(HANDLER_COUNT, sizeof *handler_shapes);
    for (Op op = 0; op < OP_COUNT; op++)
        describe_handlers(&sequences[op], (HandlerShape){op, 0});
}
