/* Resolves first-level instructions when they first run, and patches them in place.
 *
 * An unresolved instruction has the layout of its resolved form and `resolve` in its cell. Operands are
 * written first and the cell last, so every state that another thread can see is valid. Each function acts on
 * the instruction at the thread's PC register, and can throw. */
#pragma once

#include <pthread.h>

#include "runtime/code.h"
#include "runtime/thread.h"
#include "vm/engine/instruction.h"

/* Orders the changes to first-level code, so that no operand is written once its cell is published. Held only
 * briefly. */
extern pthread_mutex_t patch_lock;

/* Returns the Op to run it as. While the class that it needs is being initialised, the cell stays as it is.
 */
Op link_site(Thread *t);
/* Turns an inline cache that missed into a profiled call, and returns that Op. */
Op link_cache_miss(Thread *t);
/* Checks, selects for and records a class that a profiled call has not seen. */
MUST_USE bool link_new_receiver(Thread *t, Class *class);

bool link_is_done(const Code *code, const Site *site);
/* Reads an instruction whose operands belong together even while it is being patched. False if unresolved. */
bool link_read(const Code *code, const Site *site, Instruction *instruction);
/* For an instruction that is not resolved: the class whose initialisation is all that it waits for, or null.
 */
Class *link_awaited_class(const Instruction *instruction);
/* The constant-pool index in the bytecode of a site. */
uint32_t link_pool_index(const Code *code, const Site *site);
/* Sets what call_handle and call_member read. */
void link_prepare_linkers(void);
/* Whether a call of that Methodref is given an appendix after its arguments. */
bool link_takes_appendix(const Class *holder, uint32_t index);
