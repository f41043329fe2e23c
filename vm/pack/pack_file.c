#include "vm/pack/pack_file.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cpu_features.h"
#include "runtime/base/embedder.h"
#include "runtime/options/options.h"
#include "vm/code/assembler.h"
#include "vm/code/optimized.h"
#include "vm/code/sequence.h"
#include "vm/pack/shape.h"

#define LABEL_WITHIN_BYTES 4096
#define MAX_BUILD_ID_BYTES 32

const Pack *pack;

static const ElfW(Nhdr) * find_build_note(void)
{
    const char *base = embedder_library;
    const ElfW(Ehdr) *header = embedder_library;
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)(base + header->e_phoff);
    for (const ElfW(Phdr) *segment = segments; segment < segments + header->e_phnum; segment++)
        for (size_t at = 0; segment->p_type == PT_NOTE && at < segment->p_memsz;) {
            const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(base + segment->p_offset + at);
            if (note->n_type == NT_GNU_BUILD_ID)
                return note;
            at = ALIGN_UP(at + sizeof *note + note->n_namesz, segment->p_align);
            at = ALIGN_UP(at + note->n_descsz, segment->p_align);
        }
    fatal("libjvm.so was linked without a build id");
}

const char *pack_build_id(void)
{
    static char text[2 * MAX_BUILD_ID_BYTES + 1];
    const ElfW(Nhdr) *note = find_build_note();
    const uint8_t *id = (const uint8_t *)(note + 1) + ALIGN_UP(note->n_namesz, sizeof(uint32_t));
    for (size_t i = 0; i < note->n_descsz && i < MAX_BUILD_ID_BYTES; i++)
        (void)snprintf(text + 2 * i, sizeof text - 2 * i, "%02x", id[i]);
    return text;
}

/* Opening a library runs its code, and one that is cut short raises SIGBUS. So the file is looked at first.
 * Sets `*unfit` if it is a pack, but not for this VM. */
static const char *inspect(int descriptor, const char **unfit)
{
    struct stat status;
    union {
        ElfW(Ehdr) header;
        char bytes[LABEL_WITHIN_BYTES + 1];
    } start = {0};
    if (fstat(descriptor, &status) != 0 || read(descriptor, start.bytes, LABEL_WITHIN_BYTES) < 0)
        return strerror(errno);
    const char *label = memmem(start.bytes, LABEL_WITHIN_BYTES, PACK_LABEL, strlen(PACK_LABEL));
    if (!label || memcmp(start.bytes, ELFMAG, SELFMAG) != 0)
        return status.st_size < LABEL_WITHIN_BYTES ? "it is not a pack, or is truncated" : "it is not a pack";
    if ((uint64_t)status.st_size <
        start.header.e_shoff + (uint64_t)start.header.e_shnum * start.header.e_shentsize)
        return "it is truncated";
    const char *level = text_after(label + strlen(PACK_LABEL), pack_build_id());
    char *bits = NULL;
    long needed_level = level ? strtol(level, &bits, 10) : 0;
    if (!level)
        *unfit =
            "it was made by another build of Weft. Record the program again with this one, and run weft-pack";
    else if (strtol(bits, NULL, 10) != PACK_REF_BITS)
        *unfit = GC_WIDE_REFS
                     ? "it is for 32-bit references. Record the program again with a heap over 12 GB"
                     : "it is for 64-bit references. Record the program again with a heap of at most 12 GB";
    else if (needed_level > cpu_level())
        *unfit =
            "it needs features that this CPU lacks. Run weft-pack again with --cpu " CPU_LOWEST_LEVEL_NAME;
    return NULL;
}

static void warn_of_absence(const char *path, const char *reason)
{
    embedder_print(stderr, "Warning: running without the pack %s, since %s.\n", path, reason);
}

void pack_set_aside(const char *reason)
{
    if (pack)
        warn_of_absence(options.pack_path, reason);
    pack = NULL;
}

const char *pack_open(const char *path, const PackImports *imports)
{
    if (!*path)
        return "-Xpack: needs the name of a file";
    /* Opening a pipe would otherwise wait for a writer. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const char *unfit = NULL, *problem = descriptor < 0 ? strerror(errno) : inspect(descriptor, &unfit);
    if (descriptor >= 0)
        close(descriptor);
    if (!problem && unfit) {
        warn_of_absence(path, unfit);
        return NULL;
    }
    /* A name with no slash would be looked for among the system's libraries. */
    AUTO_FREE char *name = xasprintf("%s%s", strchr(path, '/') ? "" : "./", path);
    void *library = problem ? NULL : dlopen(name, RTLD_NOW | RTLD_LOCAL);
    pack = library ? dlsym(library, PACK_SYMBOL) : NULL;
    if (!pack)
        return xasprintf("Cannot use the pack %s: %s", path, problem ?: dlerror());
    pack->start(imports);
    code_unpacked_call = pack->leave_at_call;
    return NULL;
}

static bool is_before(const PackedMethod *packed, uint64_t key, uint32_t site)
{
    return packed->key < key || (packed->key == key && packed->site < site);
}

static const PackedMethod *first_not_before(uint64_t key, uint32_t site)
{
    const PackedMethod *low = pack->methods, *high = low + pack->method_count;
    while (low < high) {
        const PackedMethod *middle = low + (high - low) / 2;
        if (is_before(middle, key, site))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static PackedMethods find_sites(const Method *method, uint32_t first_site, uint32_t end_site)
{
    if (!pack)
        return (PackedMethods){0};
    uint64_t key = method_key(method);
    const PackedMethod *first = first_not_before(key, first_site);
    return (PackedMethods){first, (uint32_t)(first_not_before(key, end_site) - first)};
}

PackedMethods pack_find(const Method *method, uint32_t site)
{
    return find_sites(method, site, site + 1);
}

PackedMethods pack_find_any(const Method *method)
{
    return find_sites(method, 0, UINT32_MAX);
}

/* The other cells keep their plain handlers, which read no accumulator. So the function can leave at any
 * instruction, and no fused handler steps over an entry. */
bool pack_bind(Code *code, const Plan *plan, const PackedMethod *packed)
{
    Shape shape = shape_of(code, plan);
    bool equal = shape.count == packed->shape_count &&
                 memcmp(shape.items, packed->shape, shape.count * sizeof(uint32_t)) == 0;
    free(shape.items);
    if (!equal)
        return false;
    for (uint32_t i = 0; i < packed->entry_count; i++)
        cell_publish(code->instructions + packed->entries[i], op_cell(OP_enter_pack));
    code->optimized->pack_function = packed->function;
    code->pack_call = packed->function;
    return true;
}
