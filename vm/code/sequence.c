#include "vm/code/sequence.h"

const int32_t *engine_handler_offsets;

const Sequence sequences[] = {
#include "vm/code/sequences.inc"
};
