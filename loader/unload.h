/* Which classes can die, and the freeing of those that have. */
#pragma once

#include "loader/records.h"

static inline bool loader_is_mortal(const Loader *loader)
{
    return loader->kind > LOADER_APPLICATION;
}

void unload_init(void);

/* Each notes a record that has just become visible to other threads. */
void unload_enlist_loader_locked(Loader *loader);
void unload_enlist_class_locked(Class *class);
/* Every loader but the boot loader, from position 0; null past the last. */
Loader *unload_loader_at_locked(uint32_t position);

/* Once something else keeps a new class alive, lets it die with that. */
void unload_release_class(Thread *t, Class *class);
uint64_t unload_count(void);
/* Waits for a major if classes are being defined much faster than they are collected. May collect. */
void unload_keep_pace(Thread *t);
