#include <criterion/criterion.h>
#include <stdlib.h>

#include "loader/find/image.h"
#include "loader/parse/class_file.h"

static Image *image;

static void open_image(void)
{
    char *error = NULL;
    image = image_open(TEST_JDK, &error);
    cr_assert_not_null(image, "%s", error);
}

static void close_image(void)
{
    image_close(image);
}

TestSuite(class_file, .init = open_image, .fini = close_image);

static Span jdk_class(const char *name)
{
    uint8_t *copy = NULL;
    Span bytes = image_find_class(image, "java.base", name, &copy);
    cr_assert_not_null(bytes.bytes, "%s", name);
    return bytes;
}

/* Exactly as long as asked, so that a sanitizer sees any read past the end. */
static uint8_t *copy_of(Span bytes, size_t length)
{
    uint8_t *copy = xcalloc(length, 1);
    memcpy(copy, bytes.bytes, length < bytes.length ? length : bytes.length);
    return copy;
}

/* "ErrorClass: message", or "accepted". The caller frees it. */
static char *verdict(const uint8_t *bytes, size_t length, CheckLevel level)
{
    ClassFile file;
    ParseError error = class_file_parse(&file, (Span){bytes, (uint32_t)length}, &(ParseOptions){"T", level});
    AUTO_FREE char *message = error.message;
    free(file.pool);
    return error.error_class ? xasprintf("%s: %s", strrchr(error.error_class, '/') + 1, message)
                             : xstrdup("accepted");
}

static void expect_verdict(const uint8_t *bytes, size_t length, CheckLevel level, const char *start)
{
    AUTO_FREE char *actual = verdict(bytes, length, level);
    cr_assert(strncmp(actual, start, strlen(start)) == 0, "expected \"%s\", got \"%s\"", start, actual);
}

Test(class_file, finds_the_parts)
{
    ClassFile file;
    cr_assert_null(class_file_parse(&file, jdk_class("java/lang/Runnable"), &(ParseOptions){0}).error_class);
    cr_expect(SPAN_IS(class_file_class_name(&file, file.this_index), "java/lang/Runnable"));
    cr_expect(SPAN_IS(class_file_class_name(&file, file.super_index), "java/lang/Object"));
    cr_expect_eq(file.access, ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT);
    cr_expect_eq(file.field_count, 0);
    cr_assert_eq(file.method_count, 1);
    MemberInfo run = class_file_method(&file, file.methods);
    cr_expect_eq(pool_symbol_in(file.pool, run.name_index), SYMBOL("run"));
    cr_expect_eq(run.access, ACC_PUBLIC | ACC_ABSTRACT);
    free(file.pool);
}

Test(class_file, accepts_the_classes_of_the_jdk)
{
    const char *names[] = {"java/lang/Object",
                           "java/lang/String",
                           "java/lang/Math",
                           "java/util/Comparator",
                           "java/lang/constant/ConstantDesc",
                           "java/util/concurrent/TimeUnit",
                           "jdk/internal/misc/Unsafe"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Span bytes = jdk_class(names[i]);
        expect_verdict(bytes.bytes, bytes.length, CHECK_NAMES, "accepted");
    }
}

Test(class_file, refuses_any_other_length)
{
    Span bytes = jdk_class("java/lang/Boolean");
    for (size_t length = 1; length < bytes.length; length++) {
        AUTO_FREE uint8_t *cut = copy_of(bytes, length);
        expect_verdict(cut, length, CHECK_OUTLINE, "ClassFormatError: Truncated class file");
    }
    AUTO_FREE uint8_t *longer = copy_of(bytes, bytes.length + 1);
    expect_verdict(longer, bytes.length + 1, CHECK_OUTLINE,
                   "ClassFormatError: Extra bytes at the end of class file T");
}

Test(class_file, refuses_a_module_descriptor)
{
    Span bytes = jdk_class("module-info");
    expect_verdict(bytes.bytes, bytes.length, CHECK_NAMES, "NoClassDefFoundError: T is not a class");
}

static size_t offset_of(Span bytes, const char *text)
{
    const uint8_t *found = memmem(bytes.bytes, bytes.length, text, strlen(text));
    cr_assert_not_null(found, "%s", text);
    return (size_t)(found - bytes.bytes);
}

/* Each fault must pass the level below the one that refuses it. */
Test(class_file, refuses_each_fault_at_its_level)
{
    Span bytes = jdk_class("java/lang/Boolean");
    ClassFile file;
    cr_assert_null(class_file_parse(&file, bytes, &(ParseOptions){0}).error_class);
    free(file.pool);
    size_t header = (size_t)(file.interfaces - bytes.bytes) - 8;
    size_t field = (size_t)(file.fields - bytes.bytes);
    const struct {
        size_t offset;
        uint16_t value;
        CheckLevel level;
        const char *verdict;
    } faults[] = {
        {2, 0, CHECK_OUTLINE, "ClassFormatError: Incompatible magic value 3405643776 in class file T"},
        {4, 1, CHECK_OUTLINE, "UnsupportedClassVersionError: T (class file version 61.1) was compiled with"},
        {4, 0xffff, CHECK_OUTLINE, "UnsupportedClassVersionError: Preview features are not enabled for T"},
        {6, 62, CHECK_OUTLINE, "UnsupportedClassVersionError: T has been compiled by a more recent version"},
        {8, 0, CHECK_OUTLINE, "ClassFormatError: Illegal constant pool size 0"},
        {10, 0x0200, CHECK_OUTLINE, "ClassFormatError: Unknown constant tag 2"},
        {header + 2, 0x7f00, CHECK_STRUCTURE, "ClassFormatError: Invalid this class index 32512"},
        {header + 4, 0, CHECK_STRUCTURE, "ClassFormatError: Invalid superclass index 0"},
        {offset_of(bytes, "(Z)V"), '(' << 8 | 'V', CHECK_STRUCTURE,
         "ClassFormatError: Illegal method signature"},
        {offset_of(bytes, "parseBoolean"), 0, CHECK_STRUCTURE, "ClassFormatError: Illegal UTF8 string"},
        {header, ACC_FINAL | ACC_ABSTRACT, CHECK_RULES, "ClassFormatError: Illegal class modifiers 0x410"},
        {field, ACC_PUBLIC | ACC_PRIVATE, CHECK_RULES, "ClassFormatError: Illegal field modifiers 0x3"},
        {header + 10, read_u16(file.interfaces), CHECK_RULES, "ClassFormatError: Duplicate interface name"},
        {offset_of(bytes, "parseBoolean"), '.' << 8 | 'a', CHECK_NAMES,
         "ClassFormatError: Illegal method name \".arseBoolean\" in class file T"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        AUTO_FREE uint8_t *damaged = copy_of(bytes, bytes.length);
        damaged[faults[i].offset] = (uint8_t)(faults[i].value >> 8);
        damaged[faults[i].offset + 1] = (uint8_t)faults[i].value;
        expect_verdict(damaged, bytes.length, faults[i].level, faults[i].verdict);
        if (faults[i].level > CHECK_OUTLINE)
            expect_verdict(damaged, bytes.length, faults[i].level - 1, "accepted");
    }
}

Test(class_file, gives_a_verdict_whichever_byte_is_damaged)
{
    Span bytes = jdk_class("java/util/function/Predicate");
    unsigned refused = 0;
    for (size_t at = 0; at < bytes.length; at++) {
        AUTO_FREE uint8_t *damaged = copy_of(bytes, bytes.length);
        for (unsigned bit = 0; bit < 8; bit++) {
            damaged[at] = bytes.bytes[at] ^ (uint8_t)(1U << bit);
            AUTO_FREE char *actual = verdict(damaged, bytes.length, CHECK_NAMES);
            refused += strcmp(actual, "accepted") != 0;
        }
    }
    /* The top bit of any byte of text or of an index is enough. */
    cr_expect_gt(refused, bytes.length);
}
