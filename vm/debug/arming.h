/* First-level code is *armed* while it has a site at which there may be something to report. Those cells hold
 * `watch`, the others hold plain handlers, and no optimised code contains it.
 *
 * These bring code up to date with the traps and the awaited frames. The world is stopped. */
#pragma once

#include "runtime/classes/code.h"

void arming_update(Code *code);
/* Also what it had before a redefinition, if frames still run that. */
void arming_update_method(const Method *method);
void arming_update_all(void);
