/* C can neither pass nor receive x8 as a value, so both directions are in assembly. */
#include <stdlib.h>

#include "cpu_foreign.h"

#define TRAMPOLINE_BYTES 8

_Static_assert(PLACE_RESULT_ADDRESS == 8 && PLACE_FLOATS == 9 && PLACE_FUNCTION == 17 && PLACE_STACK == 21 &&
                   sizeof(Result) == 48 && TRAMPOLINE_COUNT == 4096,
               "the assembly has these as numbers");

/* Each opens a frame of so many bytes, whose first two words are the frame record. */
#define BEGIN(name, bytes)                                                                         \
    ".text\n.p2align 4\n.globl " name "\n.hidden " name "\n.type " name ", %function\n" name ":\n" \
    ".cfi_startproc\nstp x29, x30, [sp, -" #bytes "]!\n.cfi_def_cfa_offset " #bytes "\n"           \
    ".cfi_offset x29, -" #bytes "\n.cfi_offset x30, 8 - " #bytes                                   \
    "\nmov x29, sp\n.cfi_def_cfa_register x29\n"
#define END(name, bytes)                                                                                    \
    "mov sp, x29\nldp x29, x30, [sp], " #bytes "\n.cfi_def_cfa sp, 0\n.cfi_restore x29\n.cfi_restore x30\n" \
    "ret\n.cfi_endproc\n.size " name ", . - " name "\n"

/* These move the registers to or from the places, or the Result, at x9. */
#define MOVE_ARGUMENTS(pair, one)                                                     \
    pair " x0, x1, [x9]\n" pair " x2, x3, [x9, 16]\n" pair " x4, x5, [x9, 32]\n" pair \
         " x6, x7, [x9, 48]\n" one " x8, [x9, 64]\n" pair " d0, d1, [x9, 72]\n" pair  \
         " d2, d3, [x9, 88]\n" pair " d4, d5, [x9, 104]\n" pair " d6, d7, [x9, 120]\n"
#define MOVE_RESULT(pair) pair " x0, x1, [x9]\n" pair " d0, d1, [x9, 16]\n" pair " d2, d3, [x9, 32]\n"

// clang-format off
__asm__(BEGIN("cpu_call_words", 32)
        "str x8, [x29, 16]\n"       /* Where our own Result goes. */
        "mov x9, x0\n"
        "cbz x1, 2f\n"
        "sub x10, sp, x1, lsl 3\n"
        "and sp, x10, -16\n"
        "add x10, x9, 168\n"        /* PLACE_STACK */
        "1: subs x1, x1, 1\n"
        "ldr x11, [x10, x1, lsl 3]\n"
        "str x11, [sp, x1, lsl 3]\n"
        "b.ne 1b\n"
        "2: ldr x10, [x9, 136]\n"   /* PLACE_FUNCTION */
        MOVE_ARGUMENTS("ldp", "ldr")
        "blr x10\n"
        "ldr x9, [x29, 16]\n"
        MOVE_RESULT("stp")
        END("cpu_call_words", 32));

/* A trampoline jumps here with its number in w10. The frame has a Result at 16, and the places at 64. */
__asm__(BEGIN("cpu_gather_upcall", 240)
        "add x9, sp, 64\n"
        MOVE_ARGUMENTS("stp", "str")
        "mov w0, w10\n"
        "mov x1, x9\n"
        "add x2, sp, 240\n"
        "add x8, sp, 16\n"
        "bl upcall_run\n"
        "add x9, sp, 16\n"
        MOVE_RESULT("ldp")
        END("cpu_gather_upcall", 240)

        ".globl cpu_trampolines\n.hidden cpu_trampolines\ncpu_trampolines:\n.cfi_startproc\n"
        ".set .Lnumber, 0\n"
        ".rept 4096\n"
        "mov w10, .Lnumber\n"
        "b cpu_gather_upcall\n"
        ".set .Lnumber, .Lnumber + 1\n"
        ".endr\n.cfi_endproc\n");
// clang-format on

extern const char cpu_trampolines[] __attribute__((visibility("hidden")));

uintptr_t cpu_trampoline_address(uint32_t number)
{
    return (uintptr_t)cpu_trampolines + (uintptr_t)number * TRAMPOLINE_BYTES;
}

ResultKind cpu_result_parts(const bool *is_vector, unsigned count, uint8_t *parts)
{
    for (unsigned i = 0; i < count; i++)
        parts[i] = (uint8_t)(is_vector[i] ? RESULT_INTEGER_PARTS + i : i);
    return RESULT_ANY;
}

StackCall *cpu_prepare_stack_call(uint32_t stack_words, __attribute__((unused)) ResultKind kind)
{
    StackCall *call = malloc(sizeof *call);
    if (call)
        call->stack_words = stack_words;
    return call;
}
