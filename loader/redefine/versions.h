/* The versions of redefined classes: making one from a class file, installing it, and freeing it.
 *
 * A version's Methods are all METHOD_REPLACED. While it is the newest, the class's own Methods have the same
 * bodies, and run them. Afterwards the version's take over the code, for the frames that are still in it.
 *
 * A version's `layout.owner` is a pinned object that holds its constants and its class's mirror. The class
 * holds the owner of its newest version, and frames and backtraces hold those of older ones. */
#pragma once

#include "loader/redefine/rules.h"
#include "runtime/stacks/handle.h"
#include "runtime/upcalls.h"

/* Links a class that is to be redefined. May run Java, and throws nothing. */
MUST_USE RedefineStatus version_link_class(Thread *t, Class *class);
/* Parses, checks and verifies a class file for a modifiable class, which it links first. It takes over the
 * bytes. Unless it refuses, it sets `*version`, and makes a handle that keeps that. May run Java, and throws
 * nothing. */
MUST_USE RedefineStatus version_derive(Thread *t, Class *class, TransformedFile file, Class **version);
/* For one that was never installed, and whose methods have no code. */
void version_discard(Class *version);
/* With the world stopped, after redefinition_count has been raised: gives the class's Methods the bodies of
 * the version. Returns the record whose Methods have those that they had. Their code is left to the caller.
 */
Class *version_install(Thread *t, Class *version);
/* Whether the latest redefinition changed the class. */
bool version_is_fresh(const Class *class);

/* Of the class's newest version. Both are valid as class_newest is. */
Span version_class_file(const Class *class);
/* The same before the agents that can retransform had changed it. */
Span version_base_file(const Class *class);

/* Keeps a version, or does nothing for a class, until the handle scope ends. Does not collect. */
static inline Class *version_hold(Thread *t, Class *version)
{
    if (unlikely(version->flags & CLASS_VERSION))
        handle_new(t, version->layout.owner);
    return version;
}

/* Keeps an installed version, which something holds now, for as long as its class lives. Does not collect. */
void version_pin(Thread *t, const Class *version);

/* The body that calls of `method` ran when redefinition_count was `count`, held by a new handle. Null if it
 * has been freed. A replaced method gives itself. Does not collect. */
const Method *version_method_then(Thread *t, const Method *method, uint32_t count);

/* Visits the records whose Methods may have code: all but the newest. The caller holds records_lock. */
void versions_visit_locked(void (*visit)(Class *version, void *context), void *context);

/* Unloading, on the collector's thread. */

typedef struct {
    VECTOR(Class *) records;
    VECTOR(struct History *) histories;
} DeadVersions;

/* Whether any is dead. */
bool versions_survey(void);
/* With the world stopped. */
void versions_take_dead_locked(DeadVersions *dead);
/* Before any dead class is freed. */
void versions_free(DeadVersions *dead);
