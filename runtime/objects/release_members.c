/* The members of the class library that come, go or change between releases. Each is looked for at its first
 * use; racing threads find the same. */
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"
#include "runtime/objects/release.h"

#define THREAD "java/lang/Thread"

typedef enum {
    ANSWER_UNKNOWN,
    ANSWER_NO,
    ANSWER_YES,
} Answer;

/* A feature is there if a field or method of this name is. */
static const struct {
    const char *class_name, *member_name;
} signs[FEATURE_COUNT] = {
    [FEATURE_GROUP_LISTS_THREADS] = {"java/lang/ThreadGroup", "threads"},
    [FEATURE_SECURITY_MANAGER] = {"java/lang/System", "security"},
    [FEATURE_VIRTUAL_THREADS] = {THREAD, "holder"},
    [FEATURE_MIRROR_FIELDS] = {"java/lang/Class", "modifiers"},
    [FEATURE_CLASS_FRAME_INFO] = {"java/lang/StackWalker$Option", "DROP_METHOD_INFO"},
    [FEATURE_COMPRESS_COUNTS] = {"java/lang/StringUTF16", "coderFromArrayLen"},
    [FEATURE_UNPINNED_MONITORS] = {"jdk/internal/vm/Continuation$Pinned", "EXCEPTION"},
};

static COLD Answer look_for(Feature feature)
{
    const Class *class = loader_find_boot_class(symbol_from(signs[feature].class_name));
    if (!class)
        fatal("%s is needed before it is loaded", signs[feature].class_name);
    const Symbol *name = symbol_from(signs[feature].member_name);
    return class_declared_field(class, name, NULL) || class_declared_method(class, name, NULL) ? ANSWER_YES
                                                                                               : ANSWER_NO;
}

bool release_has(Feature feature)
{
    static _Atomic uint8_t answers[FEATURE_COUNT];
    Answer answer = atomic_load_explicit(&answers[feature], memory_order_relaxed);
    if (unlikely(answer == ANSWER_UNKNOWN)) {
        answer = look_for(feature);
        atomic_store_explicit(&answers[feature], answer, memory_order_relaxed);
    }
    return answer == ANSWER_YES;
}

bool release_is_scope_state(const Field *field)
{
    return field->name == SYMBOL("state") &&
           (field->holder->name == SYMBOL("jdk/internal/foreign/MemorySessionImpl") ||
            field->holder->name == SYMBOL("jdk/internal/foreign/SharedScope"));
}

uint32_t release_protection_domain_offset(void)
{
    return KNOWN_OFFSET("java/lang/Class",
                        release_has(FEATURE_MIRROR_FIELDS) ? "protectionDomain" : "vmProtectionDomain");
}

void *release_thread_field(Ref thread, ThreadField field)
{
    static const char *const names[THREAD_FIELD_COUNT] = {
        [THREAD_FIELD_DAEMON] = "daemon",       [THREAD_FIELD_GROUP] = "group",
        [THREAD_FIELD_PRIORITY] = "priority",   [THREAD_FIELD_STACK_SIZE] = "stackSize",
        [THREAD_FIELD_STATUS] = "threadStatus",
    };
    static _Atomic uint32_t offsets[THREAD_FIELD_COUNT];
    bool held = release_has(FEATURE_VIRTUAL_THREADS);
    Ref owner = held ? object_get_ref(thread, KNOWN_OFFSET(THREAD, "holder")) : thread;
    if (!owner)
        return NULL;
    uint32_t offset = atomic_load_explicit(&offsets[field], memory_order_relaxed);
    if (unlikely(!offset)) {
        offset = known_field_offset(held ? THREAD "$FieldHolder" : THREAD, names[field]);
        atomic_store_explicit(&offsets[field], offset, memory_order_relaxed);
    }
    return object_at(owner, offset);
}

#define MAX_UPCALL_ARGUMENTS 7

#define OBJECT "Ljava/lang/Object;"
#define STRING "Ljava/lang/String;"
#define LOADER "Ljava/lang/ClassLoader;"
#define GROUP "Ljava/lang/ThreadGroup;"
#define BOOTSTRAP OBJECT OBJECT OBJECT OBJECT
#define APPENDIX_AND_INVOKER "[" OBJECT ")Ljava/lang/invoke/MemberName;"

/* Each has a long form, and a short one that lacks the arguments whose bits are in `omitted`. */
static const struct {
    const char *class_name, *name, *long_form, *short_form;
    unsigned omitted;
} upcalls[UPCALL_COUNT] = {
    [UPCALL_FIND_NATIVE] = {"java/lang/ClassLoader", "findNative",
                            "(" LOADER "Ljava/lang/Class;" STRING STRING ")J", "(" LOADER STRING ")J",
                            1 << 1 | 1 << 3},
    [UPCALL_LINK_CALL_SITE] = {"java/lang/invoke/MethodHandleNatives", "linkCallSite",
                               "(" OBJECT "I" BOOTSTRAP APPENDIX_AND_INVOKER,
                               "(" OBJECT BOOTSTRAP APPENDIX_AND_INVOKER, 1 << 1},
    [UPCALL_LINK_DYNAMIC_CONSTANT] = {"java/lang/invoke/MethodHandleNatives", "linkDynamicConstant",
                                      "(" OBJECT "I" BOOTSTRAP ")" OBJECT, "(" OBJECT BOOTSTRAP ")" OBJECT,
                                      1 << 1},
    [UPCALL_NEW_DIRECT_BUFFER] = {"java/nio/DirectByteBuffer", "<init>", "(JJ)V", "(JI)V", 0},
    [UPCALL_NEW_THREAD_GROUP] = {"java/lang/ThreadGroup", "<init>", "(Ljava/lang/Void;" GROUP STRING ")V",
                                 "(" GROUP STRING ")V", 1 << 1},
};

static Method *_Atomic prepared[UPCALL_COUNT];
/* Stored before the method is. */
static _Atomic unsigned omissions[UPCALL_COUNT];

static Method *find_upcall(Thread *t, Upcall upcall)
{
    const Class *class = loader_load_boot_class(t, symbol_from(upcalls[upcall].class_name));
    if (!class)
        return NULL;
    Method *method = class_declared_method(class, symbol_from(upcalls[upcall].name),
                                           symbol_from(upcalls[upcall].long_form));
    if (!method) {
        method =
            known_method(t, upcalls[upcall].class_name, upcalls[upcall].name, upcalls[upcall].short_form);
        omissions[upcall] = upcalls[upcall].omitted;
    }
    prepared[upcall] = method;
    return method;
}

Method *release_prepare_upcall(Thread *t, Upcall upcall)
{
    Method *method = prepared[upcall];
    return known_method_initialized(t, method ? method : find_upcall(t, upcall));
}

bool release_upcall(Thread *t, Upcall upcall, const Value *arguments, Value *result)
{
    Method *method = prepared[upcall];
    unsigned omitted = omissions[upcall];
    Value taken[MAX_UPCALL_ARGUMENTS];
    for (unsigned i = 0, count = 0; count < method->argument_count; i++)
        if (!(omitted & 1U << i))
            taken[count++] = arguments[i];
    return engine_invoke(t, method, taken, result);
}
