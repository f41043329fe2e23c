#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/options/options.h"

#define PARSE(...) parse((const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

static const char *parse(const char *const *arguments, size_t count)
{
    OptionWords words = {0};
    const char *problem = option_words_gather(&words, NULL, arguments, count) ?: options_parse(&words, false);
    option_words_free(&words);
    return problem;
}

static void clear_environment(void)
{
    unsetenv("JAVA_TOOL_OPTIONS");
    unsetenv("_JAVA_OPTIONS");
    cr_redirect_stderr();
}

TestSuite(options, .init = clear_environment);

static void assert_refused(const char *option, const char *reason)
{
    const char *problem = PARSE(option);
    cr_assert(problem && strstr(problem, option) && strstr(problem, reason), "%s gave: %s", option,
              problem ? problem : "no error");
}

Test(options, sizes)
{
    cr_assert_null(PARSE("-Xms4096k", "-Xmx1G", "-Xss2m", "-XX:MaxDirectMemorySize=16m"));
    cr_assert_eq(options.min_heap_bytes, 4 << 20);
    cr_assert_eq(options.max_heap_bytes, 1 << 30);
    cr_assert_eq(options.stack_bytes, 2 << 20);
    cr_assert_str_eq(options_property("sun.nio.MaxDirectMemorySize"), "16777216");
}

Test(options, the_default_heap_is_a_share_of_memory_up_to_the_limit)
{
    cr_assert_null(PARSE("-XX:MaxRAM=4g"));
    cr_assert_eq(options.max_heap_bytes, 1 << 30);
    cr_assert_null(PARSE("-XX:MaxRAM=1g", "-XX:MaxRAMPercentage=75.0"));
    cr_assert_eq(options.max_heap_bytes, 768 << 20);
    cr_assert_null(PARSE("-XX:MaxRAM=128m", "-XX:MaxRAMPercentage=10"));
    cr_assert_eq(options.max_heap_bytes, 64 << 20);
    cr_assert_null(PARSE("-XX:MaxRAM=100m", "-XX:MinRAMPercentage=80"));
    cr_assert_eq(options.max_heap_bytes, 80 << 20);
    cr_assert_null(PARSE("-XX:MaxRAM=1g", "-XX:MaxRAMFraction=2"));
    cr_assert_eq(options.max_heap_bytes, 512 << 20);
    cr_assert_null(PARSE("-XX:MaxRAM=1g", "-XX:InitialRAMPercentage=50"));
    cr_assert(options.min_heap_bytes == 512 << 20 && options.max_heap_bytes == 512 << 20);
    cr_assert_null(PARSE("-XX:MaxRAM=1t"));
    cr_assert_eq(options.max_heap_bytes, (size_t)12 << 30);
    cr_assert_null(PARSE("-XX:MaxRAM=1g", "-Xms512m"));
    cr_assert_eq(options.max_heap_bytes, 512 << 20);
}

Test(options, only_a_large_heap_that_was_asked_for_gets_wide_references)
{
    cr_assert(!PARSE("-Xmx12g") && !options_need_wide_vm());
    cr_assert(!PARSE("-XX:MaxRAM=1t") && !options_need_wide_vm());
    cr_assert(!PARSE("-Xmx20g", "-Xmx1g") && !options_need_wide_vm());
    cr_assert(!PARSE("-Xmx12289m") && options_need_wide_vm());
    cr_assert(!PARSE("-Xms16g") && options_need_wide_vm());
    cr_assert(!PARSE("-Xmx8m", "-Xgc:wide") && options_need_wide_vm());
    cr_assert(!PARSE("-XX:MaxRAM=64g", "-XX:MaxRAMPercentage=25") && options_need_wide_vm());
    cr_assert_eq(options.max_heap_bytes, (size_t)16 << 30);
}

Test(options, errors_name_the_option_and_the_cause)
{
    assert_refused("-Xmx1025g", "1024g");
    assert_refused("-Xmx", "expected a size");
    assert_refused("-Xmx5mb", "expected a size");
    assert_refused("-Xmx99999999999999999999", "too large");
    assert_refused("-Xss1k", "128k");
    assert_refused("-XX:MaxRAMPercentage=nan", "percentage");
    assert_refused("-Xverify:some", "none, remote or all");
    assert_refused("-Xlog:gc+agee=off", "no log tag 'agee'");
    assert_refused("-Xlog:gc=loud", "level 'loud'");
    assert_refused("-Xlog:gc::uptime,colour", "decorator 'colour'");
    assert_refused("-Xlog:gc:stdout::filecount=2", "no option 'filecount'");
    assert_refused("-Xlog:gc:gc.log::filecount=1001", "between 0 and 1000");
    assert_refused("-XX:+PreserveAllAnnotations", "does not do");
    assert_refused("-XX:SelfDestructTimer=1", "does not do");
    assert_refused("-XX:PrintCompilation=true", "+ or -");
    assert_refused("-XX:+NativeMemoryTracking", "a value");
    assert_refused("-XX:hashCode=some", "number");
    assert_refused("-XX:+PrintNMT", "Unrecognized");
    assert_refused("-XX:StartFlightRecordings", "Unrecognized");
    assert_refused("-XX:UseG1GC", "+ or -");
    assert_refused("-XX:NewRatio=two", "number");
    assert_refused("-XX:+UseG1", "Unrecognized");
    assert_refused("-Djava.ext.dirs=lib", "not supported");
    assert_refused("-XX:+UseG2GC", "Unrecognized");
    assert_refused("-XX:+NewRatio", "number");
    cr_assert_not_null(PARSE("-Xms2g", "-Xmx1g"));
}

Test(options, tuning_flags_are_accepted)
{
    cr_assert_null(PARSE("-Xint", "-Xshare:auto", "-Xmn64m", "-XX:+UseG1GC", "-XX:TieredStopAtLevel=1"));
    cr_assert_null(PARSE("-XX:+ZGenerational", "-XX:G1HeapRegionSize=4M", "-XX:CompileThresholdScaling=0.5",
                         "-XX:CompileCommand=quiet", "-XX:-FlightRecorder", "-XX:NativeMemoryTracking=off",
                         "-XX:+BytecodeVerificationRemote", "-Djava.endorsed.dirs="));
    cr_assert_null(PARSE("-XX:+NoSuchFlag", "-XX:+IgnoreUnrecognizedVMOptions"));
}

Test(options, each_diagnostic_that_is_ignored_takes_one_line)
{
    cr_assert_null(PARSE("-XX:NativeMemoryTracking=detail", "-XX:-PrintCompilation", "-XX:+UseG1GC",
                         "-XX:PerfDataSaveFile=a", "-Xlog:GC,heap*=trace,os=off,exceptions"));
    cr_assert(options.log_gc && !options.skip_program);
    cr_assert_stderr_eq_str(
        "Ignoring option -XX:NativeMemoryTracking=detail: Weft has no such feature\n"
        "Ignoring option -XX:PerfDataSaveFile=a: Weft has no such feature\n"
        "Ignoring -Xlog:heap*,exceptions: Weft's logs are gc, class+load, class+init, class+unload and "
        "pack\n");
}

Test(options, the_environment_surrounds_the_command_line)
{
    setenv("JAVA_TOOL_OPTIONS", " -Da=tool  -Db=tool '-Dc=two words' -Dd=\"it's\"", 1);
    setenv("_JAVA_OPTIONS", "-De=last", 1);
    cr_assert_null(PARSE("-Db=line=1", "-De=line", "-Df", "-Djava.class.path=."));
    cr_assert_str_eq(options_property("a"), "tool");
    cr_assert_str_eq(options_property("b"), "line=1");
    cr_assert_str_eq(options_property("c"), "two words");
    cr_assert_str_eq(options_property("d"), "it's");
    cr_assert_str_eq(options_property("e"), "last");
    cr_assert_str_eq(options_property("f"), "");
    cr_assert_eq(options.arguments.count, 8);

    setenv("_JAVA_OPTIONS", "-De='open", 1);
    cr_assert_str_eq(PARSE("-ea"), "Unmatched quote in _JAVA_OPTIONS");
}

Test(options, module_options_are_numbered)
{
    cr_assert_null(PARSE("--add-opens=a/b=c", "--add-modules=m", "--add-opens=d/e=f", "--module-path=mods"));
    cr_assert_str_eq(options_property("jdk.module.addopens.0"), "a/b=c");
    cr_assert_str_eq(options_property("jdk.module.addopens.1"), "d/e=f");
    cr_assert_str_eq(options_property("jdk.module.addmods.0"), "m");
    cr_assert_str_eq(options_property("jdk.module.path"), "mods");
}

Test(options, assertion_rules_keep_their_order)
{
    cr_assert_null(PARSE("-ea", "-da:a.b...", "-ea:a.b.C", "-ea:..."));
    const AssertionRule *rules = options.assertion_rules.items;
    cr_assert(options.user_assertions && !options.system_assertions);
    cr_assert(strcmp(rules[0].name, "a.b") == 0 && rules[0].is_package && !rules[0].enabled);
    cr_assert(strcmp(rules[1].name, "a.b.C") == 0 && !rules[1].is_package && rules[1].enabled);
    cr_assert(strcmp(rules[2].name, "") == 0 && rules[2].is_package);
}

Test(options, log_selections)
{
    cr_assert_null(PARSE("-Xlog:gc*=debug,class*,class+init=off:file=vm.log"));
    cr_assert(options.log_gc && options.log_class_load && options.log_class_unload &&
              !options.log_class_init);
    cr_assert_null(PARSE("-Xlog:load+class", "-Xlog:class=off", "-Xlog:gc+age=trace,safepoint,os=warning"));
    cr_assert(options.log_class_load && !options.log_gc);
    cr_assert_null(PARSE("-verbose:gc", "-Xlog:disable"));
    cr_assert_not(options.log_gc);
}

Test(options, the_user_may_change_defaults_but_not_the_name)
{
    cr_assert_null(PARSE("-Djava.class.path=here", "-Djava.vm.name=Other"));
    cr_assert_str_eq(options_property("java.class.path"), "here");
    cr_assert_str_eq(options_property("java.vm.name"), "Weft 64-Bit Server VM");
}
