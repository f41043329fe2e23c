/* Sets jemalloc up for a quick start. */
#include <sys/mman.h>

#include "runtime/base/c_heap.h"
#include "runtime/base/machine.h"

/* About what starting the class library takes. */
#define FIRST_BYTES (2 * HUGE_PAGE_BYTES)

void *weft_aligned_alloc(size_t alignment, size_t size_bytes);
int mallctl(const char *name, void *value, size_t *value_bytes, void *new_value, size_t new_bytes);

/* An arena costs some thirty page faults, and threads allocate mostly from caches of their own. The second
 * setting lets a small request be cut from a free block of any size. */
const char *malloc_conf = "narenas:1,lg_extent_max_active_fit:64";

/* Leaves the allocator a free block in huge pages: one of those is faulted in as quickly as thirty small
 * ones. Its own setting for huge pages would spend three more on its sparse tables. */
__attribute__((constructor)) static void prime_allocator(void)
{
    void *block = weft_aligned_alloc(HUGE_PAGE_BYTES, FIRST_BYTES);
    madvise(block, FIRST_BYTES, MADV_HUGEPAGE);
    weft_free(block);
}

size_t weft_heap_bytes(void)
{
    /* Writing the epoch brings the figures up to date. */
    uint64_t epoch = 1;
    size_t size_bytes = 0;
    mallctl("epoch", NULL, NULL, &epoch, sizeof epoch);
    mallctl("stats.resident", &size_bytes, &(size_t){sizeof size_bytes}, NULL, 0);
    return size_bytes;
}
