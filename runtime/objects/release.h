/* How the supported releases of the JDK differ.
 *
 * The number of a release decides only what no member of a class shows: see `release`. For everything else
 * the VM asks whether the class library has a certain member, because update releases move these too. A
 * native method whose name or descriptor changed needs nothing here: its builtin is listed under each form.
 */
#pragma once

#include "runtime/classes/class.h"

/* Oldest first. */
#define SUPPORTED_RELEASES 17, 21, 25
#define SUPPORTED_RELEASES_TEXT "17, 21 or 25"

#define CLASS_VERSION_OF(number) ((number) + 44)

static inline bool release_is_supported(long number)
{
    static const long supported[] = {SUPPORTED_RELEASES};
    for (size_t i = 0; i < COUNT_OF(supported); i++)
        if (supported[i] == number)
            return true;
    return false;
}

typedef struct {
    int number;
    unsigned class_version; /* The newest major version of class files. */
    int32_t jni_version;
    bool describes_missing_fields; /* A NoSuchFieldError gives the class and the type. */
    bool decimal_kernel_ids;       /* A thread dump gives each in decimal, and twice. */
    bool numbers_lambdas;          /* Their classes are named Caller$$Lambda$1, and not Caller$$Lambda. */
    bool verifies_redefinitions;   /* Those of the boot loader's classes too. */
} Release;

/* The oldest one until release_select is called, before any class is loaded. */
extern Release release;

/* `number` is supported. */
void release_select(long number);

typedef enum {
    /* 17: a ThreadGroup lists its threads. */
    FEATURE_GROUP_LISTS_THREADS,
    /* 17 and 21 */
    FEATURE_SECURITY_MANAGER,
    /* From 21 on. Then some fields of a platform thread are in its `holder`, and reflection uses handles. */
    FEATURE_VIRTUAL_THREADS,
    /* 25: java.lang.Class has fields for its modifiers and protection domain, and for being primitive. */
    FEATURE_MIRROR_FIELDS,
    /* 25: StackWalker reports ClassFrameInfos, which hold no MemberName. */
    FEATURE_CLASS_FRAME_INFO,
    /* From 21.0.2 on, StringUTF16.compress returns how many characters fitted. Before, it is all or none. */
    FEATURE_COMPRESS_COUNTS,
    /* 25: a continuation may be suspended while it holds a lock, and a virtual thread while it waits for one.
     */
    FEATURE_UNPINNED_MONITORS,
    FEATURE_COUNT,
} Feature;

/* The class that tells is loaded by the time that anything depends on the answer. Does not collect. */
bool release_has(Feature feature);

/* Whether the field tells a @Scoped method that its memory is still there. */
bool release_is_scope_state(const Field *field);

/* Where a mirror holds its class's protection domain. */
uint32_t release_protection_domain_offset(void);

typedef enum {
    THREAD_FIELD_DAEMON,     /* bool */
    THREAD_FIELD_GROUP,      /* RefSlot */
    THREAD_FIELD_PRIORITY,   /* int32_t */
    THREAD_FIELD_STACK_SIZE, /* int64_t */
    THREAD_FIELD_STATUS,     /* int32_t */
    THREAD_FIELD_COUNT,
} ThreadField;

/* The address of that field of a java.lang.Thread, until the next collection. Null for a virtual thread, and
 * perhaps for one whose constructor has not returned. */
void *release_thread_field(Ref thread, ThreadField field);

#define THREAD_FIELD(Type, thread, name) (*(Type *)release_thread_field(thread, THREAD_FIELD_##name))

/* Methods whose parameters differ, each with the arguments of its longest form. */
typedef enum {
    UPCALL_FIND_NATIVE,           /* loader, class, symbol, method name */
    UPCALL_LINK_CALL_SITE,        /* caller, pool index, bootstrap, name, type, static arguments, appendix */
    UPCALL_LINK_DYNAMIC_CONSTANT, /* The same, with no appendix. */
    UPCALL_NEW_DIRECT_BUFFER,     /* this, address, capacity in `bits` */
    UPCALL_NEW_THREAD_GROUP,      /* this, null, parent, name */
    UPCALL_COUNT,
} Upcall;

/* This release's form, with its class initialised. Can throw. */
MUST_USE Method *release_prepare_upcall(Thread *t, Upcall upcall);
/* engine_invoke for a prepared upcall, which gets those of `arguments` that it takes. */
MUST_USE bool release_upcall(Thread *t, Upcall upcall, const Value *arguments, Value *result);
