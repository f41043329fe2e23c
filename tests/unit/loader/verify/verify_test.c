#include <criterion/criterion.h>
#include <stdlib.h>

#include "loader/load/define.h"
#include "loader/registry/loaders.h"
#include "loader/verify/verification.h"
#include "runtime/classes/bytecode.h"
#include "runtime/classes/pool.h"
#include "runtime/upcalls.h"
#include "tests/unit/loader/verify/bare_vm.h"

#define BYTES(...) ((Span){(const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})})

static Thread *t;

static void start(void)
{
    t = bare_vm_start(TEST_JDK);
}

TestSuite(verify, .init = start);

/* The method `static f` of a class T, with room for 4 slots on the stack and 4 locals. */
typedef struct {
    const char *descriptor;
    Span code, stack_map, handlers;
} Sample;

static void put_numbers(Buffer *file, const uint16_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buffer_append(file, (uint8_t[]){numbers[i] >> 8, numbers[i] & 0xff}, 2);
}

#define PUT(file, ...) put_numbers(file, (uint16_t[]){__VA_ARGS__}, COUNT_OF(((uint16_t[]){__VA_ARGS__})))

static void put_span(Buffer *file, Span span)
{
    if (span.length > 0)
        buffer_append(file, span.bytes, span.length);
}

static Class *define(Sample sample)
{
    enum {
        NAME = 1,
        SUPER_NAME,
        METHOD_NAME,
        DESCRIPTOR,
        CODE,
        STACK_MAP,
        THIS,
        SUPER,
        POOL_COUNT
    };
    const char *texts[] = {"T", "java/lang/Object", "f", sample.descriptor, "Code", "StackMapTable"};
    Buffer file = {0};
    PUT(&file, 0xcafe, 0xbabe, 0, VERSION_JAVA_17, POOL_COUNT);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        put_span(&file, BYTES(POOL_UTF8, 0, strlen(texts[i])));
        buffer_append(&file, texts[i], strlen(texts[i]));
    }
    put_span(&file, BYTES(POOL_CLASS, 0, NAME, POOL_CLASS, 0, SUPER_NAME));
    PUT(&file, ACC_SUPER, THIS, SUPER, 0, 0, 1, ACC_STATIC, METHOD_NAME, DESCRIPTOR, 1);
    PUT(&file, CODE, 0, 18 + sample.code.length + sample.handlers.length + sample.stack_map.length);
    PUT(&file, 4, 4, 0, sample.code.length);
    put_span(&file, sample.code);
    PUT(&file, sample.handlers.length / 8);
    put_span(&file, sample.handlers);
    PUT(&file, 1, STACK_MAP, 0, sample.stack_map.length);
    put_span(&file, sample.stack_map);
    PUT(&file, 0);
    AUTO_FREE char *bytes = file.bytes;
    return loader_define(
        t, &(ClassDefinition){loader_boot(), "T", (uint8_t *)bytes, file.length, .hidden = true});
}

/* `wanted` is part of "ErrorClass: message", or "accepted". */
static void expect(Sample sample, const char *wanted)
{
    Refusal refusal;
    Class *class = define(sample);
    cr_assert_not_null(class);
    bool accepted = verify_by_type_checking(t, class, &refusal);
    AUTO_FREE char *message = refusal.message;
    AUTO_FREE char *actual =
        accepted ? xstrdup("accepted") : xasprintf("%s: %s", refusal.error_class, message);
    cr_expect(strstr(actual, wanted), "expected \"%s\" in \"%s\"", wanted, actual);
}

Test(verify, accepts_the_class_library)
{
    const char *names[] = {"java/lang/Object", "java/lang/String", "java/math/BigDecimal",
                           "java/util/concurrent/ConcurrentHashMap", "java/util/regex/Pattern"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Refusal refusal;
        Class *class = loader_load_boot_class(t, symbol_from(names[i]));
        cr_expect(verify_by_type_checking(t, class, &refusal), "%s", refusal.message);
    }
}

Test(verify, names_the_method_the_offset_and_the_cause)
{
    Sample sample = {"([[J)I", BYTES(BC_NOP, BC_ALOAD_0, BC_IRETURN)};
    expect(sample, "VerifyError: Bad type on operand stack");
    expect(sample, ".f([[J)I @2: ireturn");
    expect(sample, "Type '[[J' (current frame, stack[0]) is not assignable to integer");
}

Test(verify, knows_the_subtypes_of_arrays)
{
    Span code = BYTES(BC_ALOAD_0, BC_ARETURN);
    expect((Sample){"([[I)[Ljava/lang/Cloneable;", code}, "accepted");
    expect((Sample){"([Ljava/lang/Long;)[Ljava/lang/Number;", code}, "accepted");
    expect((Sample){"([Ljava/lang/Number;)[Ljava/lang/Long;", code}, "Bad return type");
    expect((Sample){"([I)[Ljava/lang/Object;", code}, "Bad return type");
    expect((Sample){"([I)Ljava/lang/Runnable;", code}, "Bad return type");
    expect((Sample){"([Z)[B", code}, "Bad return type");
}

Test(verify, keeps_longs_whole)
{
    expect((Sample){"(JI)J", BYTES(BC_LLOAD_0, BC_ILOAD_2, BC_DUP_X2, BC_POP, BC_LRETURN)}, "accepted");
    expect((Sample){"(JI)V", BYTES(BC_LLOAD_0, BC_ILOAD_2, BC_DUP_X1)}, "@2: dup_x1");
    expect((Sample){"(JI)V", BYTES(BC_LLOAD_0, BC_ILOAD_2, BC_POP2)}, "@2: pop2");
    expect((Sample){"(JJ)V", BYTES(BC_LCONST_0, BC_LSTORE_1, BC_LLOAD_0)},
           "Type top (current frame, locals[0])");
    expect((Sample){"(JJ)V", BYTES(BC_LCONST_0, BC_LSTORE_1, BC_LLOAD_2)}, "@2: lload_2");
}

Test(verify, compares_a_frame_again_after_a_store)
{
    Span same_at_0 = BYTES(0, 1, 0);
    expect((Sample){"(I)V", BYTES(BC_ICONST_0, BC_ISTORE_0, BC_GOTO, 0xff, 0xfe), same_at_0}, "accepted");
    expect((Sample){"(I)V", BYTES(BC_FCONST_0, BC_FSTORE_0, BC_GOTO, 0xff, 0xfe), same_at_0},
           "Inconsistent stackmap frames at branch target 0");
}

Test(verify, checks_a_handler_only_within_its_range)
{
    Span code = BYTES(BC_FCONST_0, BC_FSTORE_0, BC_RETURN, BC_RETURN);
    Span object_on_stack_at_3 = BYTES(0, 1, 64 + 3, 7, 0, 8);
    expect((Sample){"(I)V", code, object_on_stack_at_3, BYTES(0, 0, 0, 2, 0, 3, 0, 0)}, "accepted");
    expect((Sample){"(I)V", code, object_on_stack_at_3, BYTES(0, 0, 0, 3, 0, 3, 0, 0)},
           "exception handler 3");
}

Test(verify, refuses_a_damaged_stack_map)
{
    Span code = BYTES(BC_BIPUSH, 0, BC_RETURN);
    expect((Sample){"()V", code, BYTES(0, 1)}, "ClassFormatError: StackMapTable format error: access beyond");
    expect((Sample){"()V", code, BYTES(0, 0, 0)}, "wrong attribute size");
    expect((Sample){"()V", code, BYTES(0, 1, 200)}, "reserved frame type");
    expect((Sample){"(J)V", code, BYTES(0, 1, 249, 0, 0)}, "bad chop");
    expect((Sample){"()V", code, BYTES(0, 1, 64, 8, 0, 0)}, "bad offset for Uninitialized");
    expect((Sample){"()V", code, BYTES(0, 1, 1)}, "VerifyError: StackMapTable error: bad offset 1");
}
