#include "loader/load/stock.h"

#include <assert.h>
#include <string.h>

#include "loader/load/boot_classes.h"
#include "loader/load/by_name.h"
#include "loader/registry/module_graph.h"
#include "loader/registry/records.h"
#include "runtime/objects/exception.h"
#include "runtime/upcalls.h"

/* String's intrinsics are bound at start-up, so these are loaded before a Java agent can see them. The JDK
 * itself has loaded them by then, but for StringUTF16 and StringCoding. */
static const char basic_classes[] =
    "java/lang/String java/lang/StringLatin1 java/lang/StringUTF16 java/lang/StringCoding "
    "java/lang/Character java/lang/CharacterData java/lang/CharacterDataLatin1 java/lang/Integer "
    "java/lang/Long java/lang/Float java/lang/Double java/lang/Math java/util/Objects java/util/Arrays "
    "jdk/internal/util/ArraysSupport jdk/internal/util/Preconditions jdk/internal/misc/Unsafe";

/* Some class of java.base that has a name is not stock. */
static _Atomic bool base_is_changed;

/* Loading may run Java, an agent's or an error's, which asks again. That must not load the class again. */
static _Thread_local bool loading;

void stock_note_class(const Class *class)
{
    assert(class->loader->kind == LOADER_BOOT && !(class->flags & CLASS_STOCK));
    if (!(class->flags & CLASS_HIDDEN) && class->package->module == module_java_base())
        base_is_changed = true;
}

static bool is_stock(Thread *t, const Symbol *name)
{
    Class *class = loader_find_boot_class(name);
    if (class || loading)
        return class && class_newest(class)->flags & CLASS_STOCK;
    HANDLE_SCOPE(t);
    Handle pending = handle_new(t, exception_take(t));
    loading = true;
    bool succeeded = loader_try_boot(t, name->text, &class);
    loading = false;
    t->exception = *pending;
    return succeeded && (!class || class_newest(class)->flags & CLASS_STOCK);
}

/* A class that the image lacks counts as stock. */
static bool matches_image(Thread *t, const Module *module, const Symbol *name)
{
    AUTO_FREE uint8_t *copy = NULL;
    Span shipped = boot_read_image(module->name->text, name->text, &copy);
    if (!shipped.bytes)
        return true;
    Class *class = loader_find_loaded(module->loader, name);
    if (!class && !loading) {
        HANDLE_SCOPE(t);
        Handle pending = handle_new(t, exception_take(t));
        loading = true;
        class = loader_load(t, module->loader, name);
        loading = false;
        t->exception = *pending;
    }
    return class && class_newest(class) == class && class->life->file_bytes == shipped.length &&
           memcmp(class->life->file, shipped.bytes, shipped.length) == 0;
}

/* `platform_module` is null for classes of the boot loader. */
static bool all_are_stock(Thread *t, const Module *platform_module, const char *names)
{
    while (names && *names) {
        size_t length = strcspn(names, " ");
        const Symbol *name = symbol_intern(names, length);
        if (!(platform_module ? matches_image(t, platform_module, name) : is_stock(t, name)))
            return false;
        names += length + (names[length] == ' ');
    }
    return true;
}

bool stock_may_change(void)
{
    return base_is_changed || module_java_base()->patch || agents_are_present();
}

bool stock_covers(Thread *t, const char *names)
{
    return likely(!stock_may_change()) ||
           (all_are_stock(t, NULL, basic_classes) && all_are_stock(t, NULL, names));
}

bool stock_covers_platform(Thread *t, const Class *class, const char *names)
{
    assert(class->loader->kind == LOADER_PLATFORM);
    const Module *module = class->package->module;
    return module->name && matches_image(t, module, class->name) && all_are_stock(t, module, names) &&
           stock_covers(t, names);
}

static bool lists(const char *names, const Symbol *name)
{
    while (names && *names) {
        size_t length = strcspn(names, " ");
        if (length == name->length && memcmp(names, name->text, length) == 0)
            return true;
        names += length + (names[length] == ' ');
    }
    return false;
}

bool stock_rests_on(const char *names, const Class *class)
{
    return class->loader->kind <= LOADER_PLATFORM &&
           (lists(basic_classes, class->name) || lists(names, class->name));
}
