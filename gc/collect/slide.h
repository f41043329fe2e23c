/* Moving large objects together: the last thing to try when the heap has room for another, but no addresses.
 */
#pragma once

#include "gc/memory/heap.h"

/* By the collector's thread, at the end of a major. Stops the world, and updates `old_runs`. */
void slide_large_objects(ExtentList *old_runs, const RefList *old_regions);
