/* What a pack's functions need of the CPU beyond C. */
#pragma once

register unsigned long STACK_POINTER __asm__("sp");

/* A sequentially consistent load. */
#define LOAD_IN_ORDER(Type, at) __atomic_load_n((Type *)(at), __ATOMIC_SEQ_CST)

/* `value = function(pointer, value)`, with every register kept. A real call on each barrier's slow path would
 * cost the fast path all the registers that calls destroy. `value` may itself be in x30. */
#define CALL_PRESERVING(function, pointer, value)                              \
    __asm__ volatile("stp %x1, %x0, [sp, -32]!\n\tstr x30, [sp, 16]\n\t"       \
                     "bl " #function "_preserving\n\t"                         \
                     "ldr x30, [sp, 16]\n\tldr %x0, [sp, 8]\n\tadd sp, sp, 32" \
                     : "+r"(value)                                             \
                     : "r"(pointer)                                            \
                     : "cc")

/* These take 160 and 512 bytes. Calls keep only half of each of the vectors that they keep. */
#define EACH_SCRATCH(move)                                                                            \
    ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18\n" move " x\\n, [sp, 8*\\n]\n.endr\n" move \
    " x30, [sp, 152]\n"
#define EACH_VECTOR(move)                                                                                 \
    ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n" move \
    " q\\n, [sp, 160+16*\\n]\n.endr\n"

// clang-format off
#define DEFINE_PRESERVING(function)                                  \
    __asm__(".text\n.p2align 2\n.globl " #function "_preserving\n"   \
            ".hidden " #function "_preserving\n"                     \
            #function "_preserving:\n"                               \
            "sub sp, sp, 672\n"                                      \
            EACH_SCRATCH("str") EACH_VECTOR("str")                   \
            "ldr x0, [sp, 672]\nldr x1, [sp, 680]\n"                 \
            "bl " #function "\n"                                     \
            "str x0, [sp, 680]\n"                                    \
            EACH_SCRATCH("ldr") EACH_VECTOR("ldr")                   \
            "add sp, sp, 672\nret\n")
// clang-format on

/* An access that may fault is listed in a section, with the address after it. The signal handler goes on
 * there with the carry flag set. */
#define MAY_FAULT(instruction) \
    "cmn xzr, xzr\n1:\t" instruction "\n2:\n.pushsection weft_faults,\"a\"\n.long 1b-.,2b-.\n.popsection"

/* Each width has an instruction of its own. */
#define BY_WIDTH(Type, ACCESS, verb, ...) \
    if (sizeof(Type) == 1)                \
        ACCESS(verb "b %w", __VA_ARGS__); \
    else if (sizeof(Type) == 2)           \
        ACCESS(verb "h %w", __VA_ARGS__); \
    else if (sizeof(Type) == 4)           \
        ACCESS(verb " %w", __VA_ARGS__);  \
    else                                  \
        ACCESS(verb " %x", __VA_ARGS__)

#define LOAD_NOTING_FAULT(start, place) \
    __asm__ volatile(MAY_FAULT(start "0, %2") : "=r"(bits), "=@cccs"(failed) : "Q"(place))
#define STORE_NOTING_FAULT(start, place) \
    __asm__ volatile(MAY_FAULT(start "2, %0") : "=Q"(place), "=@cccs"(failed) : "r"(bits))

#define LOAD_UNLESS_FAULT(Type, at, on_fault)                    \
    ({                                                           \
        unsigned long bits;                                      \
        _Bool failed;                                            \
        BY_WIDTH(Type, LOAD_NOTING_FAULT, "ldr", *(Type *)(at)); \
        if (unlikely(failed))                                    \
            on_fault;                                            \
        (Type) bits;                                             \
    })

#define STORE_UNLESS_FAULT(Type, at, value, on_fault)             \
    do {                                                          \
        unsigned long bits = (unsigned long)(value);              \
        _Bool failed;                                             \
        BY_WIDTH(Type, STORE_NOTING_FAULT, "str", *(Type *)(at)); \
        if (unlikely(failed))                                     \
            on_fault;                                             \
    } while (0)

#define CONTEXT_PC(context) ((context)->uc_mcontext.pc)
#define CONTEXT_NOTE_FAULT(context) ((context)->uc_mcontext.pstate |= 1UL << 29)
