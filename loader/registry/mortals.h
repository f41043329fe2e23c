/* The classes and loaders that may be unloaded: their lists, and when their growth calls for a major
 * collection. */
#pragma once

#include "runtime/classes/class.h"

typedef struct {
    VECTOR(Class *) classes; /* In the order of their publishing. */
    VECTOR(Loader *) loaders;
} DeadRecords;

void mortals_init(void);

/* Each notes a record that has just become visible to other threads. */
void mortals_add_loader_locked(Loader *loader);
void mortals_add_class_locked(Class *class);
/* A new version of a class makes the one before it garbage, in time. */
void mortals_add_version_locked(const Class *version);
/* Every loader but the boot loader, from position 0; null past the last. */
Loader *mortals_loader_at_locked(uint32_t position);

/* Once something else keeps a new class alive, lets it die with that. */
void mortals_release_class(Thread *t, Class *class);
uint64_t mortals_unloaded_count(void);
uint64_t mortals_unloaded_bytes(void);
/* Waits for a major if classes are being defined much faster than they are collected. May collect. */
void mortals_keep_pace(Thread *t);

/* On the collector's thread, after a major's marking. */

/* Sets the next allowance, and returns whether any class or loader is no longer strongly reachable. */
bool mortals_survey(void);
/* With the world stopped: moves the dead from the lists to `*dead`. */
void mortals_take_dead_locked(DeadRecords *dead);
/* Adds a class to mortals_unloaded_count and mortals_unloaded_bytes. */
void mortals_count_unloaded(const Class *class);
