/* The formats of threaded code's side tables and of frames. `vm` fills them.
 *
 * A frame is `frame_slots` Values from `fp`: the arguments, the other locals and temporaries, and last the
 * return pc of the call in progress, so that a callee finds its own at fp[-1]. The four bytes before a return
 * pc are the call's result slot and the caller's `frame_slots`. Frames hold no stack addresses.
 *
 * A frame's pc is the start of the instruction that it is at, or lies inside a call whose callee has the
 * arguments. */
#pragma once

#include "runtime/classes/class.h"

/* One instruction. Instructions without size share the offset of the next one. */
typedef struct {
    uint32_t offset; /* From Code.instructions. */
    _Atomic uint16_t op;
    uint16_t bci;
    /* 0 for none. In first-level code, its span of the handlers; in optimised code, its exit state. */
    uint32_t link : 24;
    uint32_t ref_arguments : 8; /* A bit for each argument operand that is a reference. */
} Site;

/* A method's place in optimised code. */
typedef struct Scope {
    Method *method;
    const struct Scope *caller; /* Null for the outermost. */
    uint32_t caller_bci;
    uint32_t code; /* The method-area offset of its first-level code. */
} Scope;

/* Lies in the code part of the method area. Once it is published, only cells, operands and Site.op change. */
typedef struct Code {
    Method *method; /* Null for the code of entry frames. */
    /* Pinned objects that its frames keep alive, or null: the owner of its method's version, and for
     * optimised code an Object[] from which all else that it names is reachable. */
    Ref owner, constants;
    Site *sites;
    const struct Liveness *_Atomic liveness; /* See runtime/frames/live_slots.h. */
    /* First-level code. */
    const struct Liveness *_Atomic reads; /* See vm/decode/liveness.h. */
    struct Catches *catches;              /* Null if it has no handlers. */
    struct Points *points;                /* Null unless a debugger may stop it: see vm/code/points.h. */
    struct Entrance *_Atomic entrances;   /* See vm/tier/entrance.h. */
    _Atomic uint8_t *_Atomic lessons;     /* For each site, or null: see vm/optimize/build/lessons.h. */
    uint32_t fallback_offset;             /* Where an intrinsic that declines goes on, or 0. */
    bool selected;                        /* Its handlers may be fused. Under the patch lock. */
    bool barred; /* From being optimised or inlined. Changed with the world stopped: see vm/tier/installed.h.
                  */
    /* Optimised code. */
    const Scope **scopes; /* For each site. */
    struct Optimized *optimized;
    /* The C function by which a pack's functions call it (vm/pack/format.h). Null without a pack. */
    void *_Atomic pack_call;

    uint32_t size_bytes; /* Of the whole block. */
    uint32_t site_count;
    uint32_t frame_slots;
    uint8_t instructions[];
} Code;

/* Where C calls Java, an entry frame stands between the two. */
enum {
    ENTRY_SAVED_PC,
    ENTRY_SAVED_DISTANCE, /* In slots, down to the frame that was on top. */
    ENTRY_RESULT,
    ENTRY_RETURN_PC,
    ENTRY_FRAME_SLOTS,
};

static inline Code *code_at(const uint8_t *pc)
{
    return method_area_code_block(pc);
}

/* The instruction that `pc` is at or in. */
Site *code_site_at(const Code *code, const uint8_t *pc);
/* The index of the first site at `offset`, counting those without size. */
uint32_t code_first_site(const Code *code, uint32_t offset);

static inline const uint8_t *frame_return_pc(const Value *fp)
{
    return (const uint8_t *)fp[-1].bits;
}

static inline uint16_t return_result_slot(const uint8_t *return_pc)
{
    return ((const uint16_t *)return_pc)[-2];
}

static inline uint16_t return_frame_slots(const uint8_t *return_pc)
{
    return ((const uint16_t *)return_pc)[-1];
}

/* Steps from a frame to the one beneath it. */
static inline void frame_pop(const Code *code, const uint8_t **pc, Value **fp)
{
    if (code->method) {
        const uint8_t *return_pc = frame_return_pc(*fp);
        *pc = return_pc - 1;
        *fp -= return_frame_slots(return_pc);
    } else {
        *pc = (const uint8_t *)(*fp)[ENTRY_SAVED_PC].bits;
        *fp -= (*fp)[ENTRY_SAVED_DISTANCE].j;
    }
}
