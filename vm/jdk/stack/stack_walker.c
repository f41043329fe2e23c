/* java.lang.StackWalker. callStackWalk runs the program's function from inside itself, so the frames below it
 * stay where they are. The anchor is the address of its Cursor: Java passes that back only on the same
 * thread, and only until callStackWalk returns. */
#include "vm/jdk/stack/stack_walker.h"

#include "runtime/frames/stack_walk.h"
#include "runtime/objects/exception.h"
#include "vm/jdk/invoke/member_name.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/jdk/stack/frame_locks.h"
#include "vm/jdk/stack/live_frame.h"
#include "vm/native/builtin.h"

#define WALKER "java/lang/StackStreamFactory$AbstractStackWalker"
#define FRAME_INFO "java/lang/StackFrameInfo"
#define CLASS_FRAME_INFO "java/lang/ClassFrameInfo"
#define RESOLVED_METHOD "java/lang/invoke/ResolvedMethodName"

enum {
    MODE_CLASSES_ONLY = 0x2,
    MODE_CALLER_CLASS = 0x4,
    MODE_SHOW_HIDDEN = 0x20,
    MODE_LIVE_FRAMES = 0x100,
};

typedef struct {
    StackWalk walk; /* At the next frame to report. */
    bool ended;
    int32_t mode;
    Handle continuation;             /* The suspended one that is walked, if any. */
    uint32_t first_lock, lock_count; /* For live frames: that frame's part of the lock stack. */
} Cursor;

static void cursor_advance(Cursor *cursor)
{
    cursor->ended = !stack_walk_next(&cursor->walk);
    if (cursor->ended || !(cursor->mode & MODE_LIVE_FRAMES))
        return;
    uint32_t count = frame_lock_count(cursor->walk.method, cursor->walk.bci);
    cursor->lock_count = count < cursor->first_lock ? count : cursor->first_lock;
    cursor->first_lock -= cursor->lock_count;
}

const Method *frame_info_method(Ref frame_info)
{
    if (!release_has(FEATURE_CLASS_FRAME_INFO))
        return member_name_method(object_get_ref(frame_info, KNOWN_OFFSET(FRAME_INFO, "memberName")));
    Ref resolved = object_get_ref(frame_info, KNOWN_OFFSET(CLASS_FRAME_INFO, "classOrMemberName"));
    return OBJECT_FIELD(const Method *, resolved, KNOWN_OFFSET(RESOLVED_METHOD, "vmTarget"));
}

static Ref resolved_method_new(Thread *t, const Method *method)
{
    Ref resolved = reflect_new_object(t, KNOWN_CLASS(t, RESOLVED_METHOD));
    if (resolved) {
        OBJECT_FIELD(const Method *, resolved, KNOWN_OFFSET(RESOLVED_METHOD, "vmTarget")) = method;
        object_set_ref(t, resolved, KNOWN_OFFSET(RESOLVED_METHOD, "vmholder"), method->holder->mirror);
    }
    return resolved;
}

/* Java keeps bits of its own among the flags. */
static bool fill_class_frame_info(Thread *t, Handle info, const Method *method, bool class_only)
{
    uint32_t *flags = object_at(*info, KNOWN_OFFSET(CLASS_FRAME_INFO, "flags"));
    *flags = (*flags & ~MEMBER_NAME_METHOD_FLAGS) | member_name_method_flags(method);
    return reflect_store(t, info, KNOWN_OFFSET(CLASS_FRAME_INFO, "classOrMemberName"),
                         class_only ? method->holder->mirror : resolved_method_new(t, method));
}

/* The frame's line is looked up later, when the method may have another body. */
static void note_place(Thread *t, Ref info, const Cursor *cursor)
{
    const Method *method = cursor->walk.method;
    OBJECT_FIELD(uint32_t, info, KNOWN_OFFSET(FRAME_INFO, "bci")) = cursor->walk.bci;
    OBJECT_FIELD(uint32_t, info, KNOWN_OFFSET(FRAME_INFO, "vmRedefinitionCount")) = redefinition_count;
    if (method->flags & METHOD_REPLACED)
        object_set_ref(t, info, KNOWN_OFFSET(FRAME_INFO, "vmOwner"), method->version->layout.owner);
}

static bool fill_frame(Thread *t, const Cursor *cursor, Handle frames, int32_t index)
{
    HANDLE_SCOPE(t);
    Method *method = cursor->walk.method;
    bool class_only = cursor->mode & MODE_CLASSES_ONLY;
    Handle info = handle_new(t, array_get_ref(*frames, index));
    if (!class_only)
        note_place(t, *info, cursor);
    if (cursor->mode & MODE_LIVE_FRAMES &&
        !live_frame_fill(t, info, &cursor->walk, cursor->first_lock, cursor->lock_count))
        return false;
    if (release_has(FEATURE_CLASS_FRAME_INFO))
        return fill_class_frame_info(t, info, method, class_only);
    if (class_only)
        return reflect_store_element(t, frames, index, method->holder->mirror);
    return member_name_init_method(
        t, handle_new(t, object_get_ref(*info, KNOWN_OFFSET(FRAME_INFO, "memberName"))), method);
}

static bool throw_caller_sensitive(Thread *t, const Method *method)
{
    AUTO_FREE char *name = method_external_name(method);
    return throw_new(t, "java/lang/UnsupportedOperationException",
                     "StackWalker::getCallerClass called from @CallerSensitive '%s' method", name);
}

/* Reports up to `count` frames in `*frames`, from `start` on, and sets `*end` to the index after the last. */
static bool fill_batch(Thread *t, Cursor *cursor, Handle frames, int32_t start, int32_t count, int32_t *end)
{
    if (count > array_length(*frames) - start)
        return throw_new(t, ILLEGAL_ARGUMENT, "not enough space in buffers");
    int32_t index = start;
    for (; !cursor->ended && index - start < count; cursor_advance(cursor)) {
        const Method *method = cursor->walk.method;
        if (method->flags & METHOD_HIDDEN && !(cursor->mode & MODE_SHOW_HIDDEN))
            continue;
        if (cursor->mode & MODE_CALLER_CLASS && index == start && method->flags & METHOD_CALLER_SENSITIVE)
            return throw_caller_sensitive(t, method);
        if (!fill_frame(t, cursor, frames, index))
            return false;
        index++;
    }
    *end = index;
    return true;
}

static bool is_walker_class(const Class *class, const Class *abstract_walker)
{
    return class_is_subtype(class, abstract_walker) || class == KNOWN_LOADED_CLASS("java/lang/StackWalker");
}

/* The arguments of callStackWalk. A batch's `size` is a count of frames, or with ClassFrameInfos the index at
 * which it must end. */
typedef struct {
    Handle walker, frames;
    int32_t mode, skip, size, start;
    Ref continuation;
} WalkRequest;

static bool start_walk(Thread *t, WalkRequest request, Value *result)
{
    Cursor cursor = {.mode = request.mode, .continuation = handle_new(t, request.continuation)};
    cursor.walk = request.continuation ? stack_walk_begin_frozen(cursor.continuation) : stack_walk_begin(t);
    cursor.first_lock = request.continuation ? 0 : (uint32_t)(t->locks.top - t->locks.base);
    Method *consume = KNOWN_METHOD(t, WALKER, "doStackWalk", "(JIIII)Ljava/lang/Object;");
    if (!consume)
        return false;
    do
        cursor_advance(&cursor);
    while (!cursor.ended && is_walker_class(cursor.walk.method->holder, consume->holder));
    for (int32_t skip = request.skip; skip > 0 && !cursor.ended; skip--)
        cursor_advance(&cursor);
    bool counts = release_has(FEATURE_CLASS_FRAME_INFO);
    int32_t end = 0;
    if (!fill_batch(t, &cursor, request.frames, request.start,
                    counts ? request.size - request.start : request.size, &end))
        return false;
    Value arguments[] = {{.ref = *request.walker}, {.bits = (uintptr_t)&cursor},
                         {.i = request.skip},      {.i = counts ? end - request.start : request.size},
                         {.i = request.start},     {.i = end}};
    return engine_invoke(t, consume, arguments, result);
}

/* (this, long mode, int skip, int size, int start, Object[] frames) */
BUILTIN(call_stack_walk)
{
    return start_walk(
        t, (WalkRequest){&args[0].ref, &args[5].ref, (int32_t)args[1].j, args[2].i, args[3].i, args[4].i},
        result);
}

/* (this, mode, int skip, ContinuationScope, Continuation, int size, int start, Object[] frames) */
BUILTIN(call_scoped_stack_walk)
{
    int32_t mode = release_has(FEATURE_CLASS_FRAME_INFO) ? args[1].i : (int32_t)args[1].j;
    return start_walk(
        t, (WalkRequest){&args[0].ref, &args[7].ref, mode, args[2].i, args[5].i, args[6].i, args[4].ref},
        result);
}

/* (this, long mode, long anchor, int size, int start, Object[] frames) returns the index after the last. */
BUILTIN(fetch_frames_to_index)
{
    Cursor *cursor = (Cursor *)(uintptr_t)args[2].bits;
    return fill_batch(t, cursor, &args[5].ref, args[4].i, args[3].i, &result->i);
}

/* (this, int mode, long anchor, int lastCount, int size, int start, Object[] frames) returns a count. */
BUILTIN(fetch_counted_frames)
{
    Cursor *cursor = (Cursor *)(uintptr_t)args[2].bits;
    int32_t start = args[5].i, end = 0;
    if (!fill_batch(t, cursor, &args[6].ref, start, args[4].i - start, &end))
        return false;
    result->i = end - start;
    return true;
}

/* (this, long anchor, Object[] frames, Continuation): the walk goes on in the parent of the one it has ended.
 */
BUILTIN(set_continuation)
{
    Cursor *cursor = (Cursor *)(uintptr_t)args[1].bits;
    *cursor->continuation = args[3].ref;
    cursor->walk = stack_walk_begin_frozen(cursor->continuation);
    cursor_advance(cursor);
    return true;
}

/* Java turns the descriptor into a MethodType, which it may have done already. */
BUILTIN(expand_frame_info)
{
    Handle info = &args[0].ref;
    const Method *method = frame_info_method(*info);
    uint32_t type = KNOWN_OFFSET(FRAME_INFO, "type");
    return reflect_store(t, info, KNOWN_OFFSET(FRAME_INFO, "name"), reflect_intern(t, method->name)) &&
           (object_get_ref(*info, type) ||
            reflect_store(t, info, type, reflect_intern(t, method->descriptor)));
}

const BuiltinEntry stack_walker_builtins[] = {
    {WALKER, "callStackWalk", "(JIII[Ljava/lang/Object;)Ljava/lang/Object;", call_stack_walk},
    {WALKER, "callStackWalk", NULL, call_scoped_stack_walk},
    {WALKER, "fetchStackFrames", "(JJII[Ljava/lang/Object;)I", fetch_frames_to_index},
    {WALKER, "fetchStackFrames", "(IJIII[Ljava/lang/Object;)I", fetch_counted_frames},
    {WALKER, "setContinuation", NULL, set_continuation},
    {FRAME_INFO, "expandStackFrameInfo", NULL, expand_frame_info},
    {NULL},
};
