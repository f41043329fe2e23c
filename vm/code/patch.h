/* Reading first-level code that other threads may be resolving.
 *
 * An unresolved instruction has the layout of its resolved form and `resolve` in its cell. Operands are
 * written first and the cell last, so every state that another thread can see is valid. */
#pragma once

#include <pthread.h>

#include "vm/code/instruction.h"

/* Orders the changes to first-level code, so that no operand is written once its cell is published. Held only
 * briefly. */
extern pthread_mutex_t patch_lock;

bool site_is_resolved(const Code *code, const Site *site);
/* Puts a resolved instruction in its cell, unless a debugger watches that. */
void site_publish_locked(const uint8_t *pc, Op op);
/* Reads an instruction whose operands belong together even while it is being patched. False if unresolved. */
bool site_read(const Code *code, const Site *site, Instruction *instruction);
/* For an instruction that is not resolved: the class whose initialisation is all that it waits for, or null.
 */
Class *instruction_awaited_class(const Instruction *instruction);
/* The constant-pool index in the bytecode of a site. */
uint32_t site_pool_index(const Code *code, const Site *site);
