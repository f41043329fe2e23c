#include <criterion/criterion.h>
#include <string.h>

#include "loader/find/image.h"

Test(image, finds_a_class_only_in_its_module)
{
    char *error = NULL;
    Image *image = image_open(TEST_JDK, &error);
    cr_assert_not_null(image, "%s", error);
    uint8_t *copy = NULL;
    Span date = image_find_class(image, "java.sql", "java/sql/Date", &copy);
    cr_assert_not_null(date.bytes);
    cr_expect_eq(read_u32(date.bytes), 0xCAFEBABE);
    cr_expect_not_null(memmem(date.bytes, date.length, "Date.java", strlen("Date.java")));
    cr_expect_not_null(image_find_class(image, "java.sql", "module-info", &copy).bytes);
    cr_expect_null(image_find_class(image, "java.base", "java/sql/Date", &copy).bytes);
    for (unsigned i = 0; i < 1000; i++) {
        AUTO_FREE char *name = xasprintf("java/lang/Absent%u", i);
        cr_assert_null(image_find_class(image, "java.base", name, &copy).bytes);
    }
    image_close(image);
}

Test(image, names_a_missing_file)
{
    AUTO_FREE char *error = NULL;
    cr_assert_null(image_open("/no/such/jdk", &error));
    cr_expect_str_eq(error, "cannot read /no/such/jdk/lib/modules: No such file or directory");
}
