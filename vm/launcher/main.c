/* The `weft` command, and every command of a home that it made. The JDK's own launcher library, libjli, reads
 * the command line as `java` would; this file only makes it load Weft's libjvm.so. */
#include <dlfcn.h>
#include <errno.h>
#include <jni.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vm/launcher/home.h"
#include "vm/launcher/image_tools.h"
#include "vm/launcher/jdk.h"
#include "vm/launcher/jdk_commands.h"
#include "vm/launcher/launcher_util.h"

#ifdef __SANITIZE_ADDRESS__
/* Neither libjli nor the class library frees its memory before the process ends. */
EXPORT const char *__asan_default_options(void)
{
    return "detect_leaks=0";
}

EXPORT const char *__ubsan_default_options(void)
{
    return "halt_on_error=1:print_stacktrace=1";
}
#endif

/* The JDK ships no header for libjli. This is its list of strings. */
typedef struct {
    char **items;
    size_t count, capacity;
} JliList;

typedef struct {
    void (*init_argument_processing)(jboolean is_tool, jboolean disable_argument_files);
    JliList *(*list_new)(size_t capacity);
    void (*list_add)(JliList *list, char *item);
    jboolean (*add_arguments_from_variable)(JliList *list, const char *name);
    /* Null if the argument stands for itself. */
    JliList *(*expand_argument)(const char *argument, jboolean expand_source_option);
    /* Where the program's own arguments begin; negative if no program has been named. */
    int (*program_arguments_index)(void);
    int (*launch)(int argc, char **argv, int tool_argc, const char **tool_argv, int class_path_count,
                  const char **class_path, const char *full_version, const char *dot_version,
                  const char *program_name, const char *launcher_name, jboolean is_tool,
                  jboolean expand_class_path_wildcards, jboolean is_javaw, jint ergonomics);
} Jli;

static void *require_symbol(void *library, const char *name)
{
    void *address = dlsym(library, name);
    if (!address)
        launcher_fail("the JDK's launcher library is not supported: %s", dlerror());
    return address;
}

static Jli jli_open(const char *home)
{
    char *path = launcher_format("%s/lib/libjli.so", home);
    /* Global, because the VM derives java.home from the address of JLI_Launch. */
    void *library = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
    if (!library)
        launcher_fail("cannot load the JDK's launcher library: %s", dlerror());
    free(path);
    return (Jli){
        .init_argument_processing = require_symbol(library, "JLI_InitArgProcessing"),
        .list_new = require_symbol(library, "JLI_List_new"),
        .list_add = require_symbol(library, "JLI_List_add"),
        .add_arguments_from_variable = require_symbol(library, "JLI_AddArgsFromEnvVar"),
        .expand_argument = require_symbol(library, "JLI_PreprocessArg"),
        .program_arguments_index = require_symbol(library, "JLI_GetAppArgIndex"),
        .launch = require_symbol(library, "JLI_Launch"),
    };
}

static void add_expanded(const Jli *jli, JliList *arguments, char *argument, jboolean expand_source_option)
{
    JliList *expansion = jli->expand_argument(argument, expand_source_option);
    if (!expansion)
        jli->list_add(arguments, argument);
    for (size_t i = 0; expansion && i < expansion->count; i++)
        jli->list_add(arguments, expansion->items[i]);
}

/* The command line with JDK_JAVA_OPTIONS in front and every @file replaced by its contents. */
static JliList *expand_arguments(const Jli *jli, int argc, char **argv)
{
    jli->init_argument_processing(JNI_FALSE, JNI_FALSE);
    JliList *arguments = jli->list_new((size_t)argc + 1);
    jli->list_add(arguments, argv[0]);
    jli->add_arguments_from_variable(arguments, "JDK_JAVA_OPTIONS");
    for (int i = 1; i < argc; i++)
        add_expanded(jli, arguments, argv[i], JNI_TRUE);
    return arguments;
}

/* libjli obeys the last option that names a VM, so any such option would quietly run HotSpot. Scripts pass
 * -server and -client out of habit, and those are dropped. */
static bool keeps_option(const char *option)
{
    if (strcmp(option, "-zero") == 0 || strcmp(option, "-dcevm") == 0)
        launcher_fail("%s selects another VM; use `java` for that", option);
    return strcmp(option, "-server") != 0 && strcmp(option, "-client") != 0;
}

static JliList *select_weft(const Jli *jli, const JliList *given, const char *executable)
{
    LAUNCHER_FREE char *folder = launcher_parent(executable);
    int program_index = jli->program_arguments_index();
    size_t options_end = program_index < 0 ? given->count : (size_t)program_index;
    JliList *arguments = jli->list_new(given->count + 2);
    jli->list_add(arguments, given->items[0]);
    jli->list_add(arguments, launcher_format("-XXaltjvm=%s/", folder));
    for (size_t i = 1; i < given->count; i++) {
        if (i >= options_end || keeps_option(given->items[i]))
            jli->list_add(arguments, given->items[i]);
    }
    return arguments;
}

static int launch_java(const Jli *jli, JliList *arguments, const char *version, const char *program_name,
                       const char *launcher_name)
{
    int count = (int)arguments->count;
    jli->list_add(arguments, NULL);
    return jli->launch(count, arguments->items, 0, NULL, 0, NULL, version, "0.0", program_name, launcher_name,
                       JNI_FALSE, JNI_TRUE, JNI_FALSE, 0);
}

/* A tool reads its own @files, and takes no options from JDK_JAVA_OPTIONS. */
static int launch_tool(const Jli *jli, const Tool *tool, const char *version, int argc, char **argv)
{
    const char *fixed[COUNT_OF(tool->options) + 2];
    size_t count = 0;
    for (; count < COUNT_OF(tool->options) && tool->options[count]; count++)
        fixed[count] = tool->options[count];
    fixed[count++] = "-m";
    fixed[count++] = tool->program;
    jli->init_argument_processing(JNI_TRUE, JNI_TRUE);
    return jli->launch(argc, argv, (int)count, fixed, 0, NULL, version, "0.0", tool->name, "openjdk",
                       JNI_TRUE, tool->takes_class_path, JNI_FALSE, 0);
}

typedef struct {
    const Jli *jli;
    const Tool *tool;
    const char *version;
} ToolLaunch;

static int launch_tool_later(int argc, char **argv, const void *context)
{
    const ToolLaunch *launch = context;
    return launch_tool(launch->jli, launch->tool, launch->version, argc, argv);
}

/* The tool's options are read here too, so its @files are expanded first. */
static int make_image(ToolLaunch launch, const char *home, const char *jdk, int argc, char **argv)
{
    const Jli *jli = launch.jli;
    JliList *arguments = jli->list_new((size_t)argc + 1);
    jli->init_argument_processing(JNI_TRUE, JNI_FALSE);
    for (int i = 0; i < argc; i++)
        add_expanded(jli, arguments, argv[i], JNI_FALSE);
    int count = (int)arguments->count;
    jli->list_add(arguments, NULL);
    LAUNCHER_FREE char *vm = launcher_format("%s/lib/server/libjvm.so", home);
    ImageTool tool = {launch.tool, jdk, {"/proc/self/exe", vm}, launch_tool_later, &launch};
    return image_tool_run(tool, count, arguments->items);
}

/* For a home, or an image, which is its own `jdk`. Weft is its VM, so libjli needs no steering. */
static int run_in_home(const char *home, const char *jdk, const Tool *tool, int argc, char **argv)
{
    Jli jli = jli_open(home);
    LAUNCHER_FREE char *version =
        jdk_release_value(home, "JAVA_RUNTIME_VERSION") ?: jdk_release_value(home, "JAVA_VERSION") ?: launcher_format("unknown");
    if (image_tool_is(tool))
        return make_image((ToolLaunch){&jli, tool, version}, home, jdk, argc, argv);
    if (tool->program)
        return launch_tool(&jli, tool, version, argc, argv);
    return launch_java(&jli, expand_arguments(&jli, argc, argv), version, "java", "openjdk");
}

static int create_home(const char *executable, int argc, char **argv)
{
    if (argc != 3 || !*argv[2] || *argv[2] == '-')
        launcher_fail("usage: weft --create-home FOLDER");
    LAUNCHER_FREE char *found = jdk_find();
    LAUNCHER_FREE char *source = home_source(found);
    home_create(argv[2], source ?: found, executable);
    printf("%s is a JAVA_HOME that runs %s on Weft.\n", argv[2], source ?: found);
    return 0;
}

static int convert_image(const char *executable, int argc, char **argv)
{
    if ((argc != 3 && (argc != 5 || strcmp(argv[3], "--pack") != 0)) || *argv[2] == '-')
        launcher_fail("usage: weft --convert-image FOLDER [--pack FILE]");
    /* A JDK has a release file like an image's, and must not lose its VM. */
    LAUNCHER_FREE char *vendor = jdk_release_value(argv[2], "IMPLEMENTOR");
    if (vendor)
        launcher_fail("%s is a JDK, and not an image that jlink made; use --create-home", argv[2]);
    LAUNCHER_FREE char *folder = launcher_parent(executable);
    LAUNCHER_FREE char *vm = launcher_format("%s/libjvm.so", folder);
    image_convert(argv[2], (ImageParts){executable, vm, argc == 5 ? argv[4] : NULL});
    printf("%s runs on Weft.\n", argv[2]);
    return 0;
}

static int print_help(void)
{
    static const char text[] =
#include "help.inc"
        ;
    return fputs(text, stdout) < 0 || fflush(stdout) != 0;
}

static bool asks_for_help(const char *option)
{
    return !strcmp(option, "--help") || !strcmp(option, "-help") || !strcmp(option, "-h") ||
           !strcmp(option, "-?");
}

static int run_weft(const char *executable, int argc, char **argv)
{
    if (argc == 2 && asks_for_help(argv[1]))
        return print_help();
    if (argc > 1 && strcmp(argv[1], "--create-home") == 0)
        return create_home(executable, argc, argv);
    if (argc > 1 && strcmp(argv[1], "--convert-image") == 0)
        return convert_image(executable, argc, argv);
    LAUNCHER_FREE char *home = jdk_find();
    Jli jli = jli_open(home);
    JliList *arguments = select_weft(&jli, expand_arguments(&jli, argc, argv), executable);
    return launch_java(&jli, arguments, WEFT_VERSION, "weft", "weft");
}

int main(int argc, char **argv)
{
    LAUNCHER_FREE char *executable = launcher_read_link("/proc/self/exe");
    if (!executable)
        launcher_fail("cannot find libjvm.so: /proc/self/exe: %s", strerror(errno));
    const Tool *tool = tool_find(basename(executable));
    if (!tool)
        return run_weft(executable, argc, argv);
    LAUNCHER_FREE char *commands = launcher_parent(executable);
    LAUNCHER_FREE char *home = launcher_parent(commands);
    LAUNCHER_FREE char *source = home_source(home);
    if (source)
        home_check(home);
    else if (!image_runs_weft(home))
        return run_weft(executable, argc, argv);
    return run_in_home(home, source ?: home, tool, argc, argv);
}
