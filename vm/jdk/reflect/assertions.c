/* What -ea and -da mean for a class, as Class and ClassLoader ask it. A later rule beats an earlier one. */
#include <string.h>

#include "loader/registry/loaders.h"
#include "runtime/objects/jstring.h"
#include "runtime/options/options.h"
#include "runtime/stacks/handle.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/native/builtin.h"

#define DIRECTIVES "java/lang/AssertionStatusDirectives"

/* The rule for the first `length` bytes of `name`, or null. */
static const AssertionRule *find_rule(const char *name, size_t length, bool is_package)
{
    for (uint32_t i = options.assertion_rules.count; i-- > 0;) {
        const AssertionRule *rule = &options.assertion_rules.items[i];
        if (rule->is_package == is_package && strlen(rule->name) == length &&
            memcmp(rule->name, name, length) == 0)
            return rule;
    }
    return NULL;
}

/* The rule for the class itself, else that for the nearest package around it. The unnamed package is around
 * no other. */
static const AssertionRule *most_specific_rule(const char *name)
{
    size_t length = strlen(name);
    const AssertionRule *rule = find_rule(name, length, false);
    if (!rule && !strchr(name, '.'))
        return find_rule(name, 0, true);
    while (!rule && length-- > 0)
        if (name[length] == '.')
            rule = find_rule(name, length, true);
    return rule;
}

BUILTIN(desired_assertion_status)
{
    const Class *class = mirror_class(args[0].ref);
    const AssertionRule *rule =
        options.assertion_rules.count ? most_specific_rule(class_external_name(class)) : NULL;
    bool by_default = class->loader == loader_boot() ? options.system_assertions : options.user_assertions;
    result->i = class->pool && (rule ? rule->enabled : by_default);
    return true;
}

/* Sets the two parallel arrays that list the rules of one kind. */
static bool store_rules(Thread *t, Handle directives, bool is_package, uint32_t names_offset,
                        uint32_t enabled_offset)
{
    uint32_t total = options.assertion_rules.count;
    AUTO_FREE const char **names = (const char **)xcalloc(total + 1, sizeof(*names));
    AUTO_FREE bool *enabled = xcalloc(total + 1, sizeof(*enabled));
    int32_t count = 0;
    for (uint32_t i = 0; i < total; i++) {
        const AssertionRule *rule = &options.assertion_rules.items[i];
        if (rule->is_package == is_package) {
            names[count] = rule->name;
            enabled[count++] = rule->enabled;
        }
    }
    if (!reflect_store(t, directives, names_offset, string_array_new(t, names, count)))
        return false;
    Ref flags = array_new_primitive(t, TYPE_BOOLEAN, count);
    if (flags)
        memcpy(array_data(flags), enabled, (size_t)count);
    return reflect_store(t, directives, enabled_offset, flags);
}

BUILTIN(retrieve_directives)
{
    Handle directives = handle_new(t, reflect_new_object(t, KNOWN_CLASS(t, DIRECTIVES)));
    if (!*directives)
        return false;
    OBJECT_FIELD(bool, *directives, KNOWN_OFFSET(DIRECTIVES, "deflt")) = options.user_assertions;
    return store_rules(t, directives, false, KNOWN_OFFSET(DIRECTIVES, "classes"),
                       KNOWN_OFFSET(DIRECTIVES, "classEnabled")) &&
           store_rules(t, directives, true, KNOWN_OFFSET(DIRECTIVES, "packages"),
                       KNOWN_OFFSET(DIRECTIVES, "packageEnabled")) &&
           reflect_return(t, result, *directives);
}

const BuiltinEntry assertion_builtins[] = {
    {"java/lang/Class", "desiredAssertionStatus0", NULL, desired_assertion_status},
    {"java/lang/ClassLoader", "retrieveDirectives", NULL, retrieve_directives},
    {NULL},
};
