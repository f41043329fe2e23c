#include "vm/launcher/image_tools.h"

#include <assert.h>
#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "vm/launcher/files.h"
#include "vm/launcher/launcher_util.h"

/* More than any command line here gains. */
#define SPARE_WORDS 16
#define SIGNAL_STATUS_BASE 128

/* Lists of options, each between spaces. */
#define JPACKAGE_LINKING " --add-modules --jlink-options "
#define JPACKAGE_CONTENTS " --input -i --main-class --main-jar --module -m --module-path -p "
#define JPACKAGE_SWITCHES " --help -h -? --launcher-as-service --linux-shortcut --verbose --version "

typedef struct {
    char **items; /* Ends with a null one. */
    int count;
} Words;

/* jpackage's first image, which is removed at exit. */
static char *scratch;
static pid_t scratch_owner;

static bool is_among(const char *list, const char *word)
{
    LAUNCHER_FREE char *spaced = launcher_format(" %s ", word);
    return !strchr(word, ' ') && strstr(list, spaced);
}

static void add(Words *words, const char *word)
{
    words->items[words->count++] = (char *)word;
}

/* A home is not a whole JDK: its VM and commands are Weft's. A jlink that reads its own run-time image, as
 * JDK 25's may, refuses one that has been changed. The tool runs with the pack, so that a wrong
 * one is reported before any image is made. */
static Words begin_command(const ImageTool *tool, Words given)
{
    Words words = {calloc((size_t)given.count + SPARE_WORDS, sizeof(char *))};
    files_require(words.items != NULL, given.items[0]);
    add(&words, given.items[0]);
    add(&words, launcher_format("-J-Djava.home=%s", tool->jdk));
    if (tool->parts.pack)
        add(&words, launcher_format("-J-Xpack:%s", tool->parts.pack));
    return words;
}

/* Frees the list. */
static int run_child(const ImageTool *tool, Words words)
{
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        exit(tool->launch(words.count, words.items, tool->context));
    }
    int status;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        launcher_fail("cannot run %s: %s", tool->tool->name, strerror(errno));
    free((void *)words.items);
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS_BASE + WTERMSIG(status);
}

/* The value of the option at `index`, written "NAME VALUE" or "NAME=VALUE". Null if it is another. */
static const char *value_at(Words words, int index, const char *name)
{
    const char *word = words.items[index];
    assert(word);
    size_t length = strlen(name);
    if (strncmp(word, name, length) != 0)
        return NULL;
    return word[length] == '='                        ? word + length + 1
           : word[length] || index + 1 == words.count ? NULL
                                                      : words.items[index + 1];
}

static const char *last_value(Words words, const char *name)
{
    const char *value = NULL;
    for (int i = 1; i < words.count; i++)
        value = value_at(words, i, name) ?: value;
    return value;
}

/* Returns the value of --pack, which the JDK's tools do not know, and removes it. */
static const char *take_pack(Words *words)
{
    const char *pack = NULL;
    int kept = 1;
    for (int i = 1; i < words->count; i++) {
        const char *value = value_at(*words, i, "--pack");
        if (value)
            i += strcmp(words->items[i], "--pack") == 0;
        else
            words->items[kept++] = words->items[i];
        pack = value ?: pack;
    }
    words->items[kept] = NULL;
    words->count = kept;
    return pack;
}

static int run_as_given(const ImageTool *tool, Words given)
{
    Words words = begin_command(tool, given);
    for (int i = 1; i < given.count; i++)
        add(&words, given.items[i]);
    return run_child(tool, words);
}

static int run_jlink(const ImageTool *tool, Words given)
{
    const char *output = last_value(given, "--output");
    bool existed = output && files_exist(output);
    int status = run_as_given(tool, given);
    if (status == 0 && output && !existed && files_exist(output))
        image_convert(output, tool->parts);
    return status;
}

static int remove_entry(const char *path, __attribute__((unused)) const struct stat *status,
                        __attribute__((unused)) int kind, __attribute__((unused)) struct FTW *place)
{
    return remove(path);
}

static void remove_scratch(void)
{
    if (getpid() == scratch_owner)
        nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void create_scratch(void)
{
    const char *folder = getenv("TMPDIR");
    scratch = launcher_format("%s/weft-image-XXXXXX", folder && *folder ? folder : "/tmp");
    files_require(mkdtemp(scratch) != NULL && atexit(remove_scratch) == 0, scratch);
    scratch_owner = getpid();
}

/* Sorts jpackage's options, with their values, into those for making the runtime and those for the package.
 */
static void share_options(Words given, Words *runtime, Words *package)
{
    for (int i = 1, next; i < given.count; i = next) {
        const char *name = given.items[i];
        bool for_vm = strncmp(name, "-J", 2) == 0, links = is_among(JPACKAGE_LINKING, name);
        next = i + (for_vm || is_among(JPACKAGE_SWITCHES, name) ? 1 : 2);
        for (int j = i; j < next && j < given.count; j++) {
            if (for_vm || links || is_among(JPACKAGE_CONTENTS, name))
                add(runtime, given.items[j]);
            if (!links)
                add(package, given.items[j]);
        }
    }
}

static bool names_a_program(Words given)
{
    return last_value(given, "--main-jar") || last_value(given, "--module") || last_value(given, "-m");
}

/* jpackage links its runtime and seals the package in one go. So it runs twice: for a plain image, whose
 * runtime is converted, and then as it was asked to, with that runtime. */
static int run_jpackage(ImageTool *tool, Words given)
{
    const char *chosen = last_value(given, "--runtime-image");
    if (chosen || !names_a_program(given)) {
        if (tool->parts.pack)
            launcher_fail("--pack is for a runtime that jpackage links itself; give it to jlink");
        if (chosen && !image_runs_weft(chosen))
            launcher_warn("%s is not an image that runs Weft; make it with this home's jlink", chosen);
        return run_as_given(tool, given);
    }
    create_scratch();
    Words runtime = begin_command(tool, given), package = begin_command(tool, given);
    share_options(given, &runtime, &package);
    const char *const plain[] = {"--type", "app-image", "--name", "first", "--dest", scratch};
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        add(&runtime, plain[i]);
    int status = run_child(tool, runtime);
    if (status != 0)
        exit(status);
    LAUNCHER_FREE char *image = launcher_format("%s/first/lib/runtime", scratch);
    image_convert(image, tool->parts);
    add(&package, "--runtime-image");
    add(&package, image);
    return run_child(tool, package);
}

bool image_tool_is(const Tool *tool)
{
    return is_among(" jlink jpackage ", tool->name);
}

int image_tool_run(ImageTool tool, int argc, char **argv)
{
    Words given = {argv, argc};
    files_product = "image";
    /* If it were ignored, as a parent may leave it, there would be no status to wait for. */
    (void)signal(SIGCHLD, SIG_DFL);
    tool.parts.pack = take_pack(&given);
    return strcmp(tool.tool->name, "jlink") == 0 ? run_jlink(&tool, given) : run_jpackage(&tool, given);
}
