/* JVMTI: changing loaded classes, and reading the class files that they have now. */
#include <stdlib.h>

#include "loader/redefine/versions.h"
#include "runtime/classes/pool.h"
#include "runtime/objects/exception.h"
#include "vm/jvmti/class_file_hook.h"
#include "vm/jvmti/environment.h"
#include "vm/native/prefixes.h"
#include "vm/native/upcalls.h"
#include "vm/redefine/class_locks.h"
#include "vm/redefine/redefine.h"

#define POOL_START 10 /* In a class file. */

static const jvmtiError errors[] = {
    [REDEFINE_OK] = JVMTI_ERROR_NONE,
    [REDEFINE_ERRONEOUS] = JVMTI_ERROR_INVALID_CLASS,
    [REDEFINE_BAD_FORMAT] = JVMTI_ERROR_INVALID_CLASS_FORMAT,
    [REDEFINE_BAD_VERSION] = JVMTI_ERROR_UNSUPPORTED_VERSION,
    [REDEFINE_WRONG_NAME] = JVMTI_ERROR_NAMES_DONT_MATCH,
    [REDEFINE_FAILS_VERIFICATION] = JVMTI_ERROR_FAILS_VERIFICATION,
    [REDEFINE_CHANGES_SUPERTYPES] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED,
    [REDEFINE_CHANGES_ATTRIBUTE] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED,
    [REDEFINE_CHANGES_MODIFIERS] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED,
    [REDEFINE_CHANGES_FIELDS] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED,
    [REDEFINE_ADDS_METHOD] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_ADDED,
    [REDEFINE_DELETES_METHOD] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_DELETED,
    [REDEFINE_CHANGES_METHOD_MODIFIERS] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED,
    [REDEFINE_OUT_OF_MEMORY] = JVMTI_ERROR_OUT_OF_MEMORY,
};

/* One call of RedefineClasses or RetransformClasses. */
typedef struct {
    uint32_t count;
    Class **classes;
    const jvmtiClassDefinition *definitions; /* Null for a retransformation. */
    VECTOR(Class *) versions;                /* Of the classes whose files are not what they were. */
} Batch;

static bool is_present_file(const Class *class, TransformedFile file)
{
    const char *base = (const char *)file.bytes + (file.base_length ? file.length : 0);
    return span_equals(version_class_file(class), (const char *)file.bytes, file.length) &&
           span_equals(version_base_file(class), base, file.base_length ?: file.length);
}

/* A class may be listed more than once, and then its last file counts. */
static void forget_earlier_version(Batch *batch, const Class *class)
{
    for (uint32_t i = 0; i < batch->versions.count; i++)
        if (class_original(batch->versions.items[i]) == class) {
            version_discard(batch->versions.items[i]);
            batch->versions.items[i] = batch->versions.items[--batch->versions.count];
        }
}

static bool transform(Thread *t, const Batch *batch, uint32_t index, TransformedFile *file)
{
    HANDLE_SCOPE(t);
    const Class *class = batch->classes[index];
    const jvmtiClassDefinition *given = batch->definitions ? &batch->definitions[index] : NULL;
    Span bytes = given ? (Span){given->class_bytes, (uint32_t)given->class_byte_count}
                       : version_base_file(version_hold(t, class_newest(class)));
    return hook_offer_redefinition(t, class, bytes, !given, file);
}

static RedefineStatus derive(Thread *t, Batch *batch, uint32_t index)
{
    Class *class = batch->classes[index], *version = NULL;
    TransformedFile file;
    if (!transform(t, batch, index, &file)) {
        exception_take(t);
        return REDEFINE_OUT_OF_MEMORY;
    }
    forget_earlier_version(batch, class);
    /* Agents often retransform every class, and change few. */
    if (is_present_file(class, file)) {
        free(file.bytes);
        return version_link_class(t, class);
    }
    RedefineStatus status = version_derive(t, class, file, &version);
    if (status == REDEFINE_OK)
        VECTOR_PUSH(&batch->versions, version);
    return status;
}

static void before_switch(void *context)
{
    const Batch *batch = context;
    for (uint32_t i = 0; i < batch->count; i++)
        debug_class_redefined(thread_current(), batch->classes[i]);
}

static RedefineStatus run_batch(Thread *t, Batch *batch)
{
    ClassLocks locks;
    class_locks_take(t, &locks, batch->classes, batch->count);
    RedefineStatus status = REDEFINE_OK;
    for (uint32_t i = 0; status == REDEFINE_OK && i < batch->count; i++)
        status = derive(t, batch, i);
    if (status == REDEFINE_OK &&
        !redefine_install(t, batch->versions.items, batch->versions.count, before_switch, batch))
        status = REDEFINE_OUT_OF_MEMORY;
    for (uint32_t i = 0; status != REDEFINE_OK && i < batch->versions.count; i++)
        version_discard(batch->versions.items[i]);
    class_locks_release(&locks);
    free((void *)batch->versions.items);
    return status;
}

/* One of the two lists is null. */
static jvmtiError change_classes(Thread *t, jint count, const jvmtiClassDefinition *definitions,
                                 const jclass *objects)
{
    JVMTI_REQUIRE(count >= 0, ILLEGAL_ARGUMENT);
    JVMTI_REQUIRE(definitions || objects, NULL_POINTER);
    HANDLE_SCOPE(t);
    AUTO_FREE Class **classes = xcalloc((size_t)count + 1, sizeof(Class *));
    for (jint i = 0; i < count; i++) {
        classes[i] = jvmti_class_of(t, definitions ? definitions[i].klass : objects[i]);
        JVMTI_REQUIRE(classes[i], INVALID_CLASS);
        JVMTI_REQUIRE(!definitions || definitions[i].class_byte_count > 0, INVALID_CLASS_FORMAT);
        JVMTI_REQUIRE(!definitions || definitions[i].class_bytes, NULL_POINTER);
        JVMTI_REQUIRE(class_is_modifiable(classes[i]), UNMODIFIABLE_CLASS);
        handle_new(t, classes[i]->mirror);
    }
    Handle pending = handle_new(t, exception_take(t));
    RedefineStatus status = run_batch(t, &(Batch){(uint32_t)count, classes, definitions});
    t->exception = *pending;
    return errors[status];
}

JVMTI_FUNCTION(RedefineClasses, jint count, const jvmtiClassDefinition *definitions)
{
    JVMTI_REQUIRE(jvmti_phase == JVMTI_PHASE_LIVE, WRONG_PHASE);
    JVMTI_ENTER();
    JVMTI_NEEDS(can_redefine_classes);
    return change_classes(t, count, definitions, NULL);
}

JVMTI_FUNCTION(RetransformClasses, jint count, const jclass *classes)
{
    JVMTI_REQUIRE(jvmti_phase == JVMTI_PHASE_LIVE, WRONG_PHASE);
    JVMTI_ENTER();
    JVMTI_NEEDS(can_retransform_classes);
    return change_classes(t, count, NULL, classes);
}

JVMTI_FUNCTION(IsModifiableClass, jclass object, jboolean *modifiable)
{
    JVMTI_ENTER();
    const Class *class = jvmti_class_of(t, object);
    JVMTI_REQUIRE(class, INVALID_CLASS);
    JVMTI_REQUIRE(modifiable, NULL_POINTER);
    *modifiable = class_is_modifiable(class);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(IsMethodObsolete, jmethodID method, jboolean *obsolete)
{
    JVMTI_ENTER();
    JVMTI_REQUIRE(method_area_holds(method), INVALID_METHODID);
    JVMTI_REQUIRE(obsolete, NULL_POINTER);
    *obsolete = (((const Method *)method)->flags & METHOD_OBSOLETE) != 0;
    return JVMTI_ERROR_NONE;
}

static unsigned char *result_copy(const uint8_t *bytes, uint32_t length, jint *result_length)
{
    *result_length = (jint)length;
    return memcpy(jvmti_result_new(length), bytes, length);
}

JVMTI_FUNCTION(GetBytecodes, jmethodID id, jint *length, unsigned char **bytecodes)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_get_bytecodes);
    JVMTI_REQUIRE(method_area_holds(id), INVALID_METHODID);
    const Method *method = (const Method *)id;
    JVMTI_REQUIRE(!(method->access & ACC_NATIVE), NATIVE_METHOD);
    JVMTI_REQUIRE(length && bytecodes, NULL_POINTER);
    MethodBody body = method->code_attribute ? method_body(method) : (MethodBody){.bytecode = (uint8_t *)""};
    *bytecodes = result_copy(body.bytecode, body.length, length);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetConstantPool, jclass object, jint *count, jint *length, unsigned char **bytes)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_get_constant_pool);
    const Class *class = jvmti_class_of(t, object);
    JVMTI_REQUIRE(class, INVALID_CLASS);
    JVMTI_REQUIRE(count && length && bytes, NULL_POINTER);
    const ConstantPool *pool = class_newest(class)->pool;
    JVMTI_REQUIRE(pool, ABSENT_INFORMATION);
    uint32_t last = pool->count - 1;
    Span entry = pool_whole_entry_in(pool, pool_tag_in(pool, last) == POOL_INVALID ? last - 1 : last);
    const uint8_t *start = pool->file + POOL_START;
    *bytes = result_copy(start, (uint32_t)(entry.bytes + entry.length - start), length);
    *count = (jint)pool->count;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(SetNativeMethodPrefixes, jint count, char **prefixes)
{
    JVMTI_NEEDS(can_set_native_method_prefix);
    JVMTI_REQUIRE(count >= 0, ILLEGAL_ARGUMENT);
    for (jint i = 0; i < count; i++)
        JVMTI_REQUIRE(prefixes && prefixes[i], NULL_POINTER);
    /* The environments that can retransform change a class last, so their prefixes are outermost. */
    uint32_t rank = environment_of(env)->capabilities.can_retransform_classes ? 1U << 31 : 0;
    for (const Environment *each = jvmti_environments; each && each != environment_of(env); each = each->next)
        rank++;
    prefixes_set(env, rank, (const char *const *)prefixes, (uint32_t)count);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(SetNativeMethodPrefix, const char *prefix)
{
    return jvmti_SetNativeMethodPrefixes(env, prefix != NULL, (char **)&prefix);
}
