#include "vm/engine/sequence.h"

const Sequence sequences[] = {
#include "vm/engine/sequences.inc"
};

const Sequence *sequence_extend(const Sequence *sequence, Form next)
{
    const Sequence *child = &sequences[sequence->first_child];
    for (const Sequence *end = child + sequence->child_count; child < end && child->last <= next; child++)
        if (child->last == next)
            return child;
    return NULL;
}
