#include "vm/code/sequence.h"

const int32_t *engine_handler_offsets;

const Sequence sequences[] = {
#include "vm/code/sequences.inc"
};

const Sequence *sequence_extend(const Sequence *sequence, Form next)
{
    const Sequence *child = &sequences[sequence->first_child];
    for (const Sequence *end = child + sequence->child_count; child < end && child->last <= next; child++)
        if (child->last == next)
            return child;
    return NULL;
}
