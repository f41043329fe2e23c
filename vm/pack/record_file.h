/* The record that -Xrecord writes, and weft-pack reads. docs/packs.md gives its format. */
#pragma once

#include "gc/compiler.h"

/* Makes sure that the record can be written, and arranges for that at exit. Returns null, or what is wrong.
 */
MUST_USE const char *record_init(void);
/* Replaces the file whole. A null name is the option's. Returns null, or a reason that the caller frees. */
MUST_USE char *record_write(const char *name);
/* At the VM's end. Only the first call writes. */
void record_finish(void);
