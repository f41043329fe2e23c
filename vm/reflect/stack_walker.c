/* java.lang.StackWalker. callStackWalk runs the program's function from inside itself, so the frames below it
 * stay where they are. The anchor is the address of its Cursor: Java passes that back only on the same
 * thread, and only until callStackWalk returns. */
#include "runtime/exception.h"
#include "runtime/stack_walk.h"
#include "vm/invoke/member_name.h"
#include "vm/reflect/support.h"
#include "vm/reflect/tables.h"

#define WALKER "java/lang/StackStreamFactory$AbstractStackWalker"
#define FRAME_INFO "java/lang/StackFrameInfo"

enum {
    MODE_CLASSES_ONLY = 0x2,
    MODE_CALLER_CLASS = 0x4,
    MODE_SHOW_HIDDEN = 0x20,
    MODE_LIVE_FRAMES = 0x100,
};

typedef struct {
    StackWalk walk; /* At the next frame to report. */
    bool ended;
    int64_t mode;
} Cursor;

static void cursor_advance(Cursor *cursor)
{
    cursor->ended = !stack_walk_next(&cursor->walk);
}

static bool fill_frame_info(Thread *t, Ref frame_info, const StackWalk *walk)
{
    HANDLE_SCOPE(t);
    OBJECT_FIELD(uint32_t, frame_info, KNOWN_OFFSET(FRAME_INFO, "bci")) = walk->bci;
    Handle member_name = handle_new(t, object_get_ref(frame_info, KNOWN_OFFSET(FRAME_INFO, "memberName")));
    return member_name_init_method(t, member_name, walk->method);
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
        if (cursor->mode & MODE_CLASSES_ONLY)
            array_set_ref(t, *frames, index, method->holder->mirror);
        else if (!fill_frame_info(t, array_get_ref(*frames, index), &cursor->walk))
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

/* (this, long mode, int skip, int count, int start, Object[] frames) */
BUILTIN(call_stack_walk)
{
    Cursor cursor = {.walk = stack_walk_begin(t), .mode = args[1].j};
    if (cursor.mode & MODE_LIVE_FRAMES)
        return throw_unimplemented(t, "LiveStackFrame");
    Method *consume = KNOWN_METHOD(t, WALKER, "doStackWalk", "(JIIII)Ljava/lang/Object;");
    if (!consume)
        return false;
    do
        cursor_advance(&cursor);
    while (!cursor.ended && is_walker_class(cursor.walk.method->holder, consume->holder));
    for (int32_t skip = args[2].i; skip > 0 && !cursor.ended; skip--)
        cursor_advance(&cursor);
    int32_t end = 0;
    if (!fill_batch(t, &cursor, &args[5].ref, args[4].i, args[3].i, &end))
        return false;
    Value arguments[] = {args[0], {.bits = (uintptr_t)&cursor}, args[2], args[3], args[4], {.i = end}};
    return engine_invoke(t, consume, arguments, result);
}

/* (this, long mode, long anchor, int count, int start, Object[] frames) */
BUILTIN(fetch_stack_frames)
{
    Cursor *cursor = (Cursor *)(uintptr_t)args[2].bits;
    return fill_batch(t, cursor, &args[5].ref, args[4].i, args[3].i, &result->i);
}

const BuiltinEntry stack_walker_builtins[] = {
    {WALKER, "callStackWalk", NULL, call_stack_walk},
    {WALKER, "fetchStackFrames", NULL, fetch_stack_frames},
    {NULL},
};
