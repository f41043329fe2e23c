#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "loader/find/class_path.h"

#define JDK_JAR TEST_JDK "/lib/jrt-fs.jar"
#define CLASS_IN_JAR "jdk/internal/jimage/ImageLocation"

static char directory[] = "/tmp/weft-class-path-XXXXXX";

static void enter_directory(void)
{
    cr_assert_not_null(mkdtemp(directory));
    cr_assert_eq(chdir(directory), 0);
    cr_redirect_stderr();
}

static void remove_directory(void)
{
    unlink("A.class");
    unlink("a.jar");
    rmdir(directory);
}

TestSuite(class_path, .init = enter_directory, .fini = remove_directory);

/* Writes `text`, and then the file `then` if that is not null. */
static void write_file(const char *path, const char *text, const char *then)
{
    FILE *out = fopen(path, "wb");
    cr_assert_geq(fputs(text, out), 0);
    if (then) {
        FILE *in = fopen(then, "rb");
        for (int byte = getc(in); byte != EOF; byte = getc(in))
            putc(byte, out);
        fclose(in);
    }
    cr_assert_eq(fclose(out), 0);
}

/* A class path is never freed. Holding it here tells a leak checker so. */
static ClassPath *new_class_path(const char *paths)
{
    static VECTOR(ClassPath *) kept;
    ClassPath *class_path = class_path_new(paths);
    VECTOR_PUSH(&kept, class_path);
    return class_path;
}

static void expect_class(const char *paths, const char *name, const char *start, const char *expected_source)
{
    ClassPath *class_path = new_class_path(paths);
    const char *source = NULL;
    Span bytes = class_path_read(class_path, name, &source);
    cr_assert_not_null(bytes.bytes);
    cr_expect_arr_eq(bytes.bytes, start, strlen(start));
    cr_expect_str_eq(source, expected_source);
    cr_expect_null(class_path_read(class_path, "Absent", &source).bytes);
    free((void *)bytes.bytes);
}

Test(class_path, searches_directories_and_jars)
{
    write_file("A.class", "contents", NULL);
    expect_class("missing::" JDK_JAR ":.", "A", "contents", ".");
    expect_class("missing::.:" JDK_JAR, CLASS_IN_JAR, "\xca\xfe\xba\xbe", JDK_JAR);
}

Test(class_path, reads_a_jar_with_a_script_in_front)
{
    write_file("a.jar", "#!/bin/sh\nexec java -jar \"$0\"\n", JDK_JAR);
    expect_class("a.jar", CLASS_IN_JAR, "\xca\xfe\xba\xbe", "a.jar");
}

Test(class_path, names_a_damaged_jar_once_and_goes_on)
{
    write_file("a.jar", "This is no archive, although it is long enough to be one.", NULL);
    write_file("A.class", "contents", NULL);
    expect_class("a.jar:.", "A", "contents", ".");
    fflush(stderr);
    cr_expect_stderr_eq_str(
        "Warning: cannot read a.jar: it has no directory of entries, so it is damaged or is not a jar\n");
}

/* The jar has one stored entry, A.class, which holds "contents". Each test spoils one byte of it. */
static void expect_damage(size_t at, char byte, const char *warning)
{
    char jar[] = "PK\3\4\12\0\0\0\0\0\0\0\0\0"
                 "\167\21\372\264"
                 "\10\0\0\0\10\0\0\0\7\0\0\0A.classcontents"
                 "PK\1\2\12\0\12\0\0\0\0\0\0\0\0\0"
                 "\167\21\372\264"
                 "\10\0\0\0\10\0\0\0\7\0\0\0\0\0\0\0\0\0\0\0\0\0"
                 "\0\0\0\0A.class"
                 "PK\5\6\0\0\0\0\1\0\1\0\65\0\0\0\55\0\0\0\0\0";
    jar[at] = byte;
    FILE *file = fopen("a.jar", "wbe");
    cr_assert(file && fwrite(jar, sizeof jar - 1, 1, file) == 1 && fclose(file) == 0);
    write_file("A.class", "elsewhere", NULL);
    expect_class("a.jar:.", "A", "elsewhere", ".");
    fflush(stderr);
    cr_expect_stderr_eq_str(warning);
}

Test(class_path, names_a_wrong_checksum)
{
    expect_damage(37, 'C', "Warning: cannot read a.jar: CRC error\n");
}

Test(class_path, names_an_entry_shorter_than_it_claims)
{
    expect_damage(69, 9, "Warning: cannot read a.jar: it is damaged\n");
}

Test(class_path, names_a_lost_comment)
{
    expect_damage(118, 1, "Warning: cannot read a.jar: its end is cut off\n");
}
