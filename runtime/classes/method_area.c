/* The reservation has three parts: classes and methods, threaded code, and a table that gives for each
 * granule of code the offset of its block. It has no access until blocks are handed out, so the kernel counts
 * only those as data. Freed blocks wait in lists by size class.
 *
 * Metadata is handed out downward and code upward from where the two parts meet, which is the middle of a
 * huge page. So a short program pays for one page fault in all. More huge pages would gain no speed, and
 * waste their unused ends. */
#include "runtime/classes/method_area.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

#include "runtime/base/machine.h"

#define METADATA_BYTES (((size_t)1 << 30) - HUGE_PAGE_BYTES / 2)
#define CODE_BYTES ((size_t)768 << 20)
#define METADATA_GRANULE_SHIFT 3
#define CODE_GRANULE_SHIFT 5
#define BLOCK_TABLE_BYTES ((CODE_BYTES >> CODE_GRANULE_SHIFT) * sizeof(uint32_t))

/* Reading a little past the last instruction is allowed. */
#define SPARE_BYTES 256

/* Each doubling of size is split into 2^STEP_BITS classes, so rounding wastes at most a sixteenth. */
#define STEP_BITS 4
#define SIZE_CLASS_COUNT (32 << STEP_BITS)

typedef struct {
    pthread_mutex_t lock;
    unsigned granule_shift;
    size_t top, end;                                   /* Offsets. Memory from `top` on was never used. */
    size_t committed;                                  /* The offset up to which there is access. */
    size_t used_bytes, peak_used_bytes, outside_bytes; /* The first two include the last. */
    uint32_t free_lists[SIZE_CLASS_COUNT];             /* Offsets, linked through each block's first word. */
} Part;

typedef struct {
    unsigned index;
    size_t size_bytes;
} SizeClass;

uint8_t *method_area_base;

static Part metadata = {PTHREAD_MUTEX_INITIALIZER, METADATA_GRANULE_SHIFT};
static Part code = {PTHREAD_MUTEX_INITIALIZER, CODE_GRANULE_SHIFT};

static bool commit(void *start, size_t size_bytes)
{
    return mprotect(start, size_bytes, PROT_READ | PROT_WRITE) == 0;
}

static uint32_t *block_entry(const void *address)
{
    uint32_t *table = (uint32_t *)(method_area_base + METADATA_BYTES + CODE_BYTES);
    return &table[(method_area_offset(address) - METADATA_BYTES) >> CODE_GRANULE_SHIFT];
}

/* Gives access up to the offset `top`, in steps that end where huge pages do. */
static bool commit_locked(Part *part, size_t top)
{
    if (likely(top + SPARE_BYTES <= part->committed))
        return true;
    size_t needed = top + SPARE_BYTES, from = part->committed, to;
    bool done;
    if (part == &metadata) {
        to = METADATA_BYTES - (needed < METADATA_BYTES ? (METADATA_BYTES - needed) & -HUGE_PAGE_BYTES : 0);
        done = commit(method_area_base + METADATA_BYTES - to, to - from);
    } else {
        to = ALIGN_UP(needed, HUGE_PAGE_BYTES);
        done = commit(method_area_base + from, to - from) &&
               commit(block_entry(method_area_base + from),
                      ((to - from) >> CODE_GRANULE_SHIFT) * sizeof(uint32_t));
    }
    if (done)
        part->committed = to;
    return done;
}

bool method_area_init(void)
{
    uint8_t *mapping = mmap(NULL, 2 * HUGE_PAGE_BYTES + METADATA_BYTES + CODE_BYTES + BLOCK_TABLE_BYTES,
                            PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
    method_area_base = mapping + -(uintptr_t)mapping % HUGE_PAGE_BYTES;
    madvise(method_area_base + METADATA_BYTES - HUGE_PAGE_BYTES / 2, HUGE_PAGE_BYTES, MADV_HUGEPAGE);
    metadata.end = METADATA_BYTES - 64; /* Offset 0 names nothing. */
    code.top = code.committed = METADATA_BYTES;
    code.end = METADATA_BYTES + CODE_BYTES;
    /* Both halves of the huge page, before either is touched. */
    return commit_locked(&metadata, 0) && commit_locked(&code, code.top);
}

static SizeClass size_class(const Part *part, size_t size_bytes)
{
    size_t last_granule = size_bytes ? (size_bytes - 1) >> part->granule_shift : 0;
    unsigned shift = 63 - STEP_BITS - (unsigned)__builtin_clzll(last_granule | 1U << STEP_BITS);
    size_t step = last_granule >> shift;
    return (SizeClass){(shift << STEP_BITS) + (unsigned)step, (step + 1) << shift << part->granule_shift};
}

/* The metadata's `top` and `end` are measured downward. */
static void *fresh_block(const Part *part, size_t size_bytes)
{
    return method_area_base + (part == &metadata ? METADATA_BYTES - part->top - size_bytes : part->top);
}

static void add_use_locked(Part *part, size_t size_bytes)
{
    part->used_bytes += size_bytes;
    if (part->used_bytes > part->peak_used_bytes)
        part->peak_used_bytes = part->used_bytes;
}

static void *allocate(Part *part, size_t size_bytes)
{
    if (size_bytes > part->end)
        return NULL;
    SizeClass class = size_class(part, size_bytes);
    void *block = NULL;
    pthread_mutex_lock(&part->lock);
    uint32_t reused = part->free_lists[class.index];
    if (reused) {
        block = method_area_at(reused);
        part->free_lists[class.index] = *(uint32_t *)block;
    } else if (class.size_bytes <= part->end - part->top &&
               commit_locked(part, part->top + class.size_bytes)) {
        block = fresh_block(part, class.size_bytes);
        part->top += class.size_bytes;
    }
    if (block)
        add_use_locked(part, class.size_bytes);
    pthread_mutex_unlock(&part->lock);
    return reused ? memset(method_area_at(reused), 0, size_bytes) : block;
}

static void release(Part *part, void *block, size_t size_bytes)
{
    if (!block)
        return;
    SizeClass class = size_class(part, size_bytes);
    uint32_t *list = &part->free_lists[class.index];
    pthread_mutex_lock(&part->lock);
    part->used_bytes -= class.size_bytes;
    *(uint32_t *)block = *list;
    *list = method_area_offset(block);
    pthread_mutex_unlock(&part->lock);
}

void *method_area_allocate(size_t size_bytes)
{
    return allocate(&metadata, size_bytes);
}

void method_area_free(void *block, size_t size_bytes)
{
    release(&metadata, block, size_bytes);
}

void method_area_count_outside(ptrdiff_t size_bytes)
{
    pthread_mutex_lock(&metadata.lock);
    metadata.outside_bytes += (size_t)size_bytes;
    add_use_locked(&metadata, (size_t)size_bytes);
    pthread_mutex_unlock(&metadata.lock);
}

MethodAreaUsage method_area_usage(bool of_code)
{
    Part *part = of_code ? &code : &metadata;
    size_t start = of_code ? METADATA_BYTES : 0;
    pthread_mutex_lock(&part->lock);
    MethodAreaUsage usage = {part->used_bytes, part->peak_used_bytes, part->top - start + part->outside_bytes,
                             part->end - start + part->outside_bytes};
    pthread_mutex_unlock(&part->lock);
    return usage;
}

bool method_area_holds(const void *address)
{
    pthread_mutex_lock(&metadata.lock);
    bool holds = (uintptr_t)address - (uintptr_t)fresh_block(&metadata, 0) < metadata.top;
    pthread_mutex_unlock(&metadata.lock);
    return holds;
}

void method_area_reset_peak(bool of_code)
{
    Part *part = of_code ? &code : &metadata;
    pthread_mutex_lock(&part->lock);
    part->peak_used_bytes = part->used_bytes;
    pthread_mutex_unlock(&part->lock);
}

void *method_area_allocate_code(size_t size_bytes)
{
    uint8_t *block = allocate(&code, size_bytes);
    if (block)
        for (size_t offset = 0; offset < size_bytes; offset += 1U << CODE_GRANULE_SHIFT)
            *block_entry(block + offset) = method_area_offset(block);
    return block;
}

void method_area_free_code(void *block, size_t size_bytes)
{
    release(&code, block, size_bytes);
}

void *method_area_code_block(const void *address)
{
    return method_area_at(*block_entry(address));
}
