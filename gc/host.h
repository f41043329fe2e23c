/* What the collector asks of its host: the only calls from `gc` upward. The VM defines them in
 * runtime/frames/gc_host.c (gc_host_fatal beside its own `fatal`), and the collector's tests define them for
 * toy objects. Any thread may call them. */
#pragma once

#include "gc/mutator.h"
#include "gc/ref.h"

/* May replace `*root`, which is not null. A root may be visited twice. */
typedef void (*GcRootVisitor)(Ref *root, void *context);

/* Visits the references that one mutator holds: frames, handles, locks. It is polling or in native state. */
void gc_host_visit_roots(Mutator *m, GcRootVisitor visit, void *context);

/* By the owner, at the end of each poll that was wanted or requested. Does not collect. */
void gc_host_polled(Mutator *m);

/* Sets the clock that soft references copy into their timestamps, and returns its previous value. */
int64_t gc_host_swap_soft_clock(int64_t millis);

/* Reports the failure and ends the process. */
_Noreturn void gc_host_fatal(const char *message) COLD;

/* `text` is one line, without time, tags or newline. */
void gc_host_log(const char *text);

/* The collector's thread calls these two once in each major. gc/unloading.h serves them. */

/* Visits the lingering objects: pinned ones that must survive this cycle with all that they reach, though
 * weak references to those are cleared. Optimised code holds its constants so, since a constant must neither
 * vanish under the code nor keep a dead class loaded. */
void gc_host_visit_lingering(GcRootVisitor visit, void *context);
/* Marks are final, weak roots are cleared, and no memory has been freed yet. */
void gc_host_unload(void);
