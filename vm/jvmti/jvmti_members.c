/* JVMTI: fields and methods. Their ids are the addresses of their records, as in JNI. */
#include "runtime/classes/code_tables.h"
#include "vm/jvmti/environment.h"

#define LINE_ENTRY_BYTES 4

/* Declare `field` or `method`, for a function whose results must not be null. */
#define ENTER_FIELD(class, id, results)                     \
    JVMTI_ENTER();                                          \
    JVMTI_REQUIRE(jvmti_class_of(t, class), INVALID_CLASS); \
    const Field *field = (const Field *)(id);               \
    JVMTI_REQUIRE(field, INVALID_FIELDID);                  \
    JVMTI_REQUIRE(results, NULL_POINTER)

#define ENTER_METHOD(id, results)                \
    JVMTI_ENTER();                               \
    const Method *method = (const Method *)(id); \
    JVMTI_REQUIRE(method, INVALID_METHODID);     \
    JVMTI_REQUIRE(results, NULL_POINTER)

#define ENTER_JAVA_METHOD(id, results) \
    ENTER_METHOD(id, results);         \
    JVMTI_REQUIRE(!(method->access & ACC_NATIVE), NATIVE_METHOD)

static void give_text(char **result, const Symbol *text)
{
    if (result)
        *result = jvmti_result_text(text->text);
}

static bool is_synthetic(const Class *version, uint16_t access, const uint8_t *attributes)
{
    return access & ACC_SYNTHETIC || class_find_attribute(version, attributes, "Synthetic").bytes;
}

JVMTI_FUNCTION(GetFieldName, jclass class, jfieldID id, char **name, char **signature, char **generic)
{
    ENTER_FIELD(class, id, true);
    give_text(name, field->name);
    give_text(signature, field->descriptor);
    if (generic)
        *generic = jvmti_result_generic(field_newest(field)->holder, field_newest(field)->attributes);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetFieldDeclaringClass, jclass class, jfieldID id, jclass *holder)
{
    ENTER_FIELD(class, id, holder);
    *holder = jni_local(t, field->holder->mirror);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetFieldModifiers, jclass class, jfieldID id, jint *modifiers)
{
    ENTER_FIELD(class, id, modifiers);
    *modifiers = field->access;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(IsFieldSynthetic, jclass class, jfieldID id, jboolean *synthetic)
{
    JVMTI_NEEDS(can_get_synthetic_attribute);
    ENTER_FIELD(class, id, synthetic);
    *synthetic = is_synthetic(field->holder, field->access, field->attributes);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetMethodName, jmethodID id, char **name, char **signature, char **generic)
{
    ENTER_METHOD(id, true);
    give_text(name, method->name);
    give_text(signature, method->descriptor);
    if (generic)
        *generic = jvmti_result_generic(method_version(method), method->attributes);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetMethodDeclaringClass, jmethodID id, jclass *holder)
{
    ENTER_METHOD(id, holder);
    *holder = jni_local(t, method->holder->mirror);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetMethodModifiers, jmethodID id, jint *modifiers)
{
    ENTER_METHOD(id, modifiers);
    *modifiers = method->access;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(IsMethodNative, jmethodID id, jboolean *native)
{
    ENTER_METHOD(id, native);
    *native = (method->access & ACC_NATIVE) != 0;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(IsMethodSynthetic, jmethodID id, jboolean *synthetic)
{
    JVMTI_NEEDS(can_get_synthetic_attribute);
    ENTER_METHOD(id, synthetic);
    *synthetic = is_synthetic(method_version(method), method->access, method->attributes);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetMaxLocals, jmethodID id, jint *count)
{
    ENTER_JAVA_METHOD(id, count);
    *count = method->code_attribute ? method_body(method).max_locals : 0;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetArgumentsSize, jmethodID id, jint *count)
{
    ENTER_JAVA_METHOD(id, count);
    *count = method->argument_count;
    for (const char *p = method->descriptor->text + 1; *p != ')'; p = descriptor_skip(p))
        *count += *p == TYPE_LONG || *p == TYPE_DOUBLE;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetMethodLocation, jmethodID id, jlocation *start, jlocation *end)
{
    ENTER_JAVA_METHOD(id, start && end);
    *start = method->code_attribute ? 0 : -1;
    *end = method->code_attribute ? (jlocation)method_body(method).length - 1 : -1;
    return JVMTI_ERROR_NONE;
}

static jint count_entries(const Method *method, const char *name, size_t entry_bytes)
{
    jint count = 0;
    for (TableWalk walk = table_walk_begin(method, name, entry_bytes); table_walk_next(&walk);)
        count++;
    return count;
}

JVMTI_FUNCTION(GetLineNumberTable, jmethodID id, jint *count, jvmtiLineNumberEntry **table)
{
    JVMTI_NEEDS(can_get_line_numbers);
    ENTER_JAVA_METHOD(id, count && table);
    *count = count_entries(method, "LineNumberTable", LINE_ENTRY_BYTES);
    JVMTI_REQUIRE(*count, ABSENT_INFORMATION);
    jvmtiLineNumberEntry *next = *table = jvmti_result_new((size_t)*count * sizeof *next);
    for (TableWalk walk = table_walk_begin(method, "LineNumberTable", LINE_ENTRY_BYTES);
         table_walk_next(&walk);)
        *next++ = (jvmtiLineNumberEntry){read_u16(walk.entry), read_u16(walk.entry + 2)};
    return JVMTI_ERROR_NONE;
}

static char *result_generic_local(const Method *method, LocalVariable local)
{
    for (TableWalk walk = table_walk_begin(method, "LocalVariableTypeTable", LOCAL_ENTRY_BYTES);
         table_walk_next(&walk);) {
        LocalVariable typed = local_variable_at(method, walk.entry);
        if (typed.start == local.start && typed.length == local.length && typed.index == local.index)
            return jvmti_result_text(typed.descriptor->text);
    }
    return NULL;
}

/* javac gives a method without variables no table, so only its class tells whether the names were kept. */
static bool has_local_tables(const Class *version)
{
    for (const Method *method = version->methods; method < version->methods + version->method_count; method++)
        if (method_has_local_table(method))
            return true;
    return false;
}

JVMTI_FUNCTION(GetLocalVariableTable, jmethodID id, jint *count, jvmtiLocalVariableEntry **table)
{
    JVMTI_NEEDS(can_access_local_variables);
    ENTER_JAVA_METHOD(id, count && table);
    JVMTI_REQUIRE(has_local_tables(method_version(method)), ABSENT_INFORMATION);
    *count = count_entries(method, LOCAL_TABLE, LOCAL_ENTRY_BYTES);
    jvmtiLocalVariableEntry *next = *table = jvmti_result_new((size_t)*count * sizeof *next);
    for (TableWalk walk = table_walk_begin(method, LOCAL_TABLE, LOCAL_ENTRY_BYTES); table_walk_next(&walk);) {
        LocalVariable local = local_variable_at(method, walk.entry);
        *next++ = (jvmtiLocalVariableEntry){local.start,
                                            local.length,
                                            jvmti_result_text(local.name->text),
                                            jvmti_result_text(local.descriptor->text),
                                            result_generic_local(method, local),
                                            local.index};
    }
    return JVMTI_ERROR_NONE;
}
