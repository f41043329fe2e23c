/* What a pack's functions need of the CPU beyond C. They are compiled with no red zone, and use no vector
 * registers wider than 16 bytes. */
#pragma once

register unsigned long STACK_POINTER __asm__("rsp");

/* A sequentially consistent load. The CPU keeps loads in order, and the compiler keeps volatile ones so.
 * Unlike an atomic load, this does not make it forget what else it has read. */
#define LOAD_IN_ORDER(Type, at) (*(volatile Type *)(at))

/* `value = function(pointer, value)`, with every register kept. A real call on each barrier's slow path would
 * cost the fast path all the registers that calls destroy. */
#define CALL_PRESERVING(function, pointer, value)                                      \
    __asm__ volatile("push %q0\n\tpush %1\n\tcall " #function "_preserving\n\tpop %q0" \
                     : "+r"(value)                                                     \
                     : "r"(pointer)                                                    \
                     : "cc")

#define EACH_SCRATCH(verb, ...) ".irp r," #__VA_ARGS__ "\n" verb " %\\r\n.endr\n"
#define EACH_VECTOR(move) ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n" move "\n.endr\n"

// clang-format off
#define DEFINE_PRESERVING(function)                                       \
    __asm__(".text\n.globl " #function "_preserving\n"                    \
            ".hidden " #function "_preserving\n"                          \
            #function "_preserving:\n"                                    \
            "push %rbp\nmov %rsp,%rbp\n"                                  \
            EACH_SCRATCH("push", rax,rcx,rdx,rsi,rdi,r8,r9,r10,r11)       \
            "sub $256,%rsp\nand $-16,%rsp\n"                              \
            EACH_VECTOR("movaps %xmm\\n,16*\\n(%rsp)")                    \
            "mov 16(%rbp),%rdi\nmov 24(%rbp),%rsi\n"                      \
            "call " #function "\n"                                        \
            "mov %rax,24(%rbp)\n"                                         \
            EACH_VECTOR("movaps 16*\\n(%rsp),%xmm\\n")                    \
            "lea -72(%rbp),%rsp\n"                                        \
            EACH_SCRATCH("pop", r11,r10,r9,r8,rdi,rsi,rdx,rcx,rax)        \
            "pop %rbp\nret $8\n")
// clang-format on

/* An access that may fault is listed in a section, with the address after it. The signal handler goes on
 * there with the carry flag set. */
#define MAY_FAULT(instruction) \
    "clc\n1:\t" instruction "\n2:\n.pushsection weft_faults,\"a\"\n.long 1b-.,2b-.\n.popsection"

#define LOAD_UNLESS_FAULT(Type, at, on_fault)                                                          \
    ({                                                                                                 \
        Type loaded;                                                                                   \
        _Bool failed;                                                                                  \
        __asm__ volatile(MAY_FAULT("mov %2,%0") : "=r"(loaded), "=@ccc"(failed) : "m"(*(Type *)(at))); \
        if (unlikely(failed))                                                                          \
            on_fault;                                                                                  \
        loaded;                                                                                        \
    })

#define STORE_UNLESS_FAULT(Type, at, value, on_fault)           \
    do {                                                        \
        _Bool failed;                                           \
        __asm__ volatile(MAY_FAULT("mov %2,%0")                 \
                         : "=m"(*(Type *)(at)), "=@ccc"(failed) \
                         : "r"((Type)(value)));                 \
        if (unlikely(failed))                                   \
            on_fault;                                           \
    } while (0)

#define CONTEXT_PC(context) ((context)->uc_mcontext.gregs[REG_RIP])
#define CONTEXT_NOTE_FAULT(context) ((context)->uc_mcontext.gregs[REG_EFL] |= 1)
