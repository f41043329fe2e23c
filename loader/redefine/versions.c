#include "loader/redefine/versions.h"

#include <assert.h>
#include <stdlib.h>

#include "loader/construct/class_members.h"
#include "loader/construct/class_memory.h"
#include "loader/link/link_class.h"
#include "loader/load/stock.h"
#include "loader/parse/class_file.h"
#include "loader/redefine/equivalence.h"
#include "loader/redefine/history.h"
#include "loader/registry/mortals.h"
#include "loader/verify/verification.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"
#include "runtime/objects/mirror.h"
#include "runtime/objects/release.h"
#include "runtime/options/options.h"

static VECTOR(History *) histories; /* Under records_lock. */

/* Clears the pending exception. */
static RedefineStatus refuse(Thread *t, RedefineStatus usual)
{
    bool lacks_memory = exception_is(t, "java/lang/OutOfMemoryError");
    exception_take(t);
    return lacks_memory ? REDEFINE_OUT_OF_MEMORY : usual;
}

static bool is_verified(const Class *class)
{
    return class->life->verifiable || (release.verifies_redefinitions && options.verify != VERIFY_NONE &&
                                       !(class->flags & CLASS_MAGIC_ACCESSOR));
}

static RedefineStatus parse(const Class *class, Span bytes, ClassFile *file)
{
    CheckLevel level = !is_verified(class)                     ? CHECK_STRUCTURE
                       : class->loader->kind > LOADER_PLATFORM ? CHECK_NAMES
                                                               : CHECK_RULES;
    ParseOptions parse_options = {class->name->text, level, options.enable_preview, .mortal = true};
    ParseError error = class_file_parse(file, bytes, &parse_options);
    free(error.message);
    if (!error.error_class)
        return rules_check_names(class, file);
    file->pool = NULL;
    return strstr(error.error_class, "UnsupportedClassVersion") ? REDEFINE_BAD_VERSION
           : strstr(error.error_class, "NoClassDefFound")       ? REDEFINE_WRONG_NAME
                                                                : REDEFINE_BAD_FORMAT;
}

/* A record with what all versions of the class have in common. Can throw. */
static Class *record_new(Thread *t, Class *class, ClassSizes sizes)
{
    sizes.interface_count = class->interface_count;
    Class *record = class_allocate(t, sizes);
    if (!record)
        return NULL;
    record->flags = (class->flags & ~CLASS_STOCK) | CLASS_VERSION;
    record->counterpart = class_id(class);
    record->name = class->name;
    record->mirror = class->mirror;
    record->loader = class->loader;
    record->package = class->package;
    record->super = class->super;
    for (uint32_t i = 0; i < class->interface_count; i++)
        record->interfaces[i] = class->interfaces[i];
    return record;
}

static void mark_replaced(Method *method, Class *class, Class *version)
{
    method->flags |= METHOD_REPLACED;
    method->holder = class;
    method->version = version;
}

/* Unless it throws, the version takes over the pool and the bytes. */
static Class *version_new(Thread *t, Class *class, const ClassFile *file, TransformedFile bytes)
{
    Class *version =
        record_new(t, class,
                   (ClassSizes){.field_count = file->field_count + members_injected_count(class->name),
                                .method_count = file->method_count,
                                .kept_file_bytes = bytes.length});
    if (!version)
        return NULL;
    version->pool = file->pool;
    version->pool->resolved[file->this_index] = class;
    version->life->file = bytes.bytes;
    version->life->file_bytes = bytes.length;
    version->life->base_bytes = bytes.base_length;
    version->access = file->access;
    version->major_version = file->major_version;
    version->minor_version = file->minor_version;
    version->attributes = file->attributes;
    members_build(version, file);
    for (uint32_t i = 0; i < version->method_count; i++)
        mark_replaced(&version->methods[i], class, version);
    return version;
}

/* The record of a class's first era. Can throw. */
static Class *first_record_new(Thread *t, Class *class)
{
    Class *record = record_new(t, class, (ClassSizes){.method_count = class->method_count});
    if (!record)
        return NULL;
    record->layout.owner = class->layout.owner;
    for (uint32_t i = 0; i < class->method_count; i++) {
        const Method *method = &class->methods[i];
        record->methods[i] = (Method){.vtable_index = NO_VTABLE_INDEX,
                                      .name = method->name,
                                      .descriptor = method->descriptor,
                                      .attributes = method->attributes,
                                      .code_attribute = method->code_attribute,
                                      .access = method->access,
                                      .flags = method->flags,
                                      .argument_count = method->argument_count,
                                      .return_type = method->return_type};
        mark_replaced(&record->methods[i], class, class);
    }
    class_index_methods(record);
    return record;
}

/* Can throw. It is listed when its first version is installed. */
static History *history_new(Thread *t, Class *class)
{
    HANDLE_SCOPE(t);
    Handle null = handle_new(t, REF_NULL);
    RefSlot *newest_owner = mirror_keep(t, class, null);
    RefSlot *pinned_owners = newest_owner ? mirror_keep(t, class, null) : NULL;
    Class *first = pinned_owners ? first_record_new(t, class) : NULL;
    if (!first)
        return NULL;
    History *history = xmalloc(sizeof *history);
    *history = (History){class, .newest_owner = newest_owner, .pinned_owners = pinned_owners};
    VECTOR_PUSH(&history->eras, (Era){first, 0, UINT32_MAX});
    return history;
}

static void history_free(History *history)
{
    annotation_pool_free(history);
    free(history->eras.items);
    free(history);
}

/* Frees the history that was made for the version, if that is not the class's. */
static void discard_own_history(Class *version)
{
    History *own = version->life->history;
    version->life->history = history_of(class_original(version));
    if (!own || own == version->life->history)
        return;
    class_free_records(own->eras.items[0].record);
    history_free(own);
}

void version_discard(Class *version)
{
    discard_own_history(version);
    class_free_records(version);
}

static RedefineStatus complete(Thread *t, Class *class, Class *version)
{
    RedefineStatus status = rules_check_members(class, version);
    if (status != REDEFINE_OK)
        return status;
    if (is_verified(class) && !verify_class(t, version))
        return refuse(t, REDEFINE_FAILS_VERIFICATION);
    version->life->history = history_of(class) ?: history_new(t, class);
    if (!version->life->history)
        return refuse(t, REDEFINE_OUT_OF_MEMORY);
    Ref owner = version->layout.owner = *handle_new(t, mirror_new_constants(t, VERSION_OWNER_LENGTH));
    if (!owner)
        return REDEFINE_OUT_OF_MEMORY;
    array_set_ref(t, owner, VERSION_OWNER_MIRROR, class->mirror);
    return REDEFINE_OK;
}

RedefineStatus version_link_class(Thread *t, Class *class)
{
    if (class_link(t, class))
        return class->state == CLASS_ERRONEOUS ? REDEFINE_ERRONEOUS : REDEFINE_OK;
    return refuse(t, exception_is(t, "java/lang/VerifyError") ? REDEFINE_FAILS_VERIFICATION
                                                              : REDEFINE_ERRONEOUS);
}

RedefineStatus version_derive(Thread *t, Class *class, TransformedFile file, Class **version)
{
    assert(class_is_modifiable(class));
    ClassFile parsed = {0};
    RedefineStatus status = parse(class, (Span){file.bytes, file.length}, &parsed);
    if (status == REDEFINE_OK)
        status = version_link_class(t, class);
    Class *made = status == REDEFINE_OK ? version_new(t, class, &parsed, file) : NULL;
    if (!made) {
        pool_free(parsed.pool);
        free(file.bytes);
        return status != REDEFINE_OK ? status : refuse(t, REDEFINE_OUT_OF_MEMORY);
    }
    status = complete(t, class, made);
    if (status == REDEFINE_OK)
        *version = made;
    else
        version_discard(made);
    return status;
}

static Method *namesake(const Class *record, const Method *method)
{
    return class_declared_method(record, method->name, method->descriptor);
}

/* The earlier bodies that were equivalent to the present one are obsolete with it. */
static void mark_obsolete_locked(const History *history, const Method *method)
{
    for (uint32_t i = history->eras.count; i-- > 0;) {
        Method *earlier = namesake(history->eras.items[i].record, method);
        if (earlier->flags & METHOD_OBSOLETE)
            break;
        earlier->flags |= METHOD_OBSOLETE;
    }
}

Class *version_install(Thread *t, Class *version)
{
    Class *class = class_original(version);
    pthread_mutex_lock(&records_lock);
    /* A transformer may have redefined the class while this version was verified. */
    if (history_of(class))
        discard_own_history(version);
    else
        VECTOR_PUSH(&histories, version->life->history);
    History *history = version->life->history;
    for (Method *method = class->methods; method < class->methods + class->method_count; method++) {
        const Method *next = namesake(version, method);
        if (!methods_are_equivalent(method, next))
            mark_obsolete_locked(history, method);
        method->attributes = next->attributes;
        method->code_attribute = next->code_attribute;
        method->access = next->access;
        /* The command line may have asked for these two. */
        method->flags &= METHOD_FORCE_INLINE | METHOD_DONT_INLINE;
        method->flags |= next->flags & ~METHOD_REPLACED;
    }
    /* The optimiser looks at the new methods for writes to static finals. */
    for (Field *field = class->fields; field < class->fields + class->field_count; field++)
        field->flags &= ~FIELD_WRITES_KNOWN;
    Era *last = &history->eras.items[history->eras.count - 1];
    Class *previous = last->record;
    last->until = redefinition_count;
    VECTOR_PUSH(&history->eras, (Era){version, redefinition_count, UINT32_MAX});
    class->counterpart = class_id(version);
    gc_store(&t->mutator, history->newest_owner, version->layout.owner);
    mortals_add_version_locked(version);
    pthread_mutex_unlock(&records_lock);
    if (class->loader->kind == LOADER_BOOT)
        stock_note_class(version);
    return previous;
}

bool version_is_fresh(const Class *class)
{
    const History *history = history_of(class);
    return history && history->eras.items[history->eras.count - 1].since == redefinition_count;
}

Span version_class_file(const Class *class)
{
    const Class *version = class_newest(class);
    return (Span){version->pool->file, version->life->file_bytes};
}

Span version_base_file(const Class *class)
{
    Span file = version_class_file(class);
    uint32_t base_bytes = class_newest(class)->life->base_bytes;
    return base_bytes ? (Span){file.bytes + file.length, base_bytes} : file;
}

/* The pinned owners form a list, whose last links to itself. */
void version_pin(Thread *t, const Class *version)
{
    if (!(version->flags & CLASS_VERSION))
        return;
    Ref owner = version->layout.owner;
    RefSlot *list = version->life->history->pinned_owners;
    pthread_mutex_lock(&records_lock);
    if (!array_get_ref(owner, VERSION_OWNER_NEXT_PINNED)) {
        array_set_ref(t, owner, VERSION_OWNER_NEXT_PINNED, gc_load(list) ?: owner);
        gc_store(&t->mutator, list, owner);
    }
    pthread_mutex_unlock(&records_lock);
}

const Method *version_method_then(Thread *t, const Method *method, uint32_t count)
{
    const History *history = method->flags & METHOD_REPLACED ? NULL : history_of(method->holder);
    if (likely(!history))
        return method;
    const Method *found = NULL;
    pthread_mutex_lock(&records_lock);
    VECTOR_EACH (era, &history->eras)
        if (era->since <= count && count < era->until &&
            (era == history->eras.items || *handle_new(t, pinned_if_alive(t, era->record->layout.owner))))
            found = namesake(era->record, method);
    pthread_mutex_unlock(&records_lock);
    return found;
}

void versions_visit_locked(void (*visit)(Class *version, void *context), void *context)
{
    assert(records_are_locked());
    VECTOR_EACH (history, &histories)
        for (uint32_t i = 0; i + 1 < (*history)->eras.count; i++)
            visit((*history)->eras.items[i].record, context);
}

static bool is_dead(const Class *record)
{
    return record->layout.owner && gc_fate(record->layout.owner) == GC_FATE_DEAD;
}

static void note_if_dead(Class *version, void *found)
{
    *(bool *)found |= is_dead(version);
}

bool versions_survey(void)
{
    bool found = false;
    pthread_mutex_lock(&records_lock);
    versions_visit_locked(note_if_dead, &found);
    pthread_mutex_unlock(&records_lock);
    return found;
}

/* Each owner holds its class, so all the versions of a dead class are dead. */
void versions_take_dead_locked(DeadVersions *dead)
{
    assert(records_are_locked());
    uint32_t kept_histories = 0;
    VECTOR_EACH (listed, &histories) {
        History *history = *listed;
        uint32_t kept = 0;
        VECTOR_EACH (era, &history->eras)
            if (is_dead(era->record))
                VECTOR_PUSH(&dead->records, era->record);
            else
                history->eras.items[kept++] = *era;
        history->eras.count = kept;
        assert(!kept == is_dead(history->class));
        if (kept)
            histories.items[kept_histories++] = history;
        else
            VECTOR_PUSH(&dead->histories, history);
    }
    histories.count = kept_histories;
}

void versions_free(DeadVersions *dead)
{
    VECTOR_EACH (record, &dead->records) {
        engine_free_class(*record);
        class_free_records(*record);
    }
    VECTOR_EACH (history, &dead->histories)
        history_free(*history);
    free((void *)dead->records.items);
    free((void *)dead->histories.items);
}
