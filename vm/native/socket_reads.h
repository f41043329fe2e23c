/* A read that finds a socket empty is where a server's worker has finished with a connection, and so where it
 * offers its processor: see runtime/threads/turns.h. */
#pragma once

#include "runtime/classes/class.h"

/* What to bind `method` to, given its library's `function`: that, or one that calls it. */
void *socket_reads_wrap(const Method *method, void *function);
