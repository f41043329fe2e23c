/* Throwing while classes are being loaded, and the phrases that linkage errors are made of. */
#pragma once

#include "runtime/objects/exception.h"

#define ILLEGAL_ACCESS_ERROR "java/lang/IllegalAccessError"
#define INCOMPATIBLE_CHANGE_ERROR "java/lang/IncompatibleClassChangeError"
#define LINKAGE_ERROR "java/lang/LinkageError"
#define NO_CLASS_DEF_ERROR "java/lang/NoClassDefFoundError"

/* Exceptions cannot be built before the first classes exist. Between these two calls a failure is noted
 * instead; the second returns that note, or null. */
void errors_begin_early(void);
const char *errors_end_early(void);

/* As throw_new and throw_out_of_memory, for code that also runs that early. */
bool loader_throw(Thread *t, const char *class_name, const char *format, ...) PRINTF_LIKE(3) COLD;
bool loader_throw_out_of_memory(Thread *t, const char *message) COLD;

/* The detail message of a throwable, which the caller frees, or null. Does not collect. */
char *throwable_message(Ref throwable);

/* "class", "abstract class" or "interface". */
const char *describe_kind(const Class *class);

/* The caller frees each of these. None collects. */

/* "'app'" */
char *describe_loader(const Loader *loader);
/* "p.C is in module m of loader 'app'" */
char *describe_place(const Class *class);
/* The same for two classes, said once if they share a module. */
char *describe_places(const Class *first, const Class *second);
/* The same for one class, naming the loader's parent too. */
char *describe_place_with_parent(const Class *class);

/* ClassCastException, with HotSpot's account of both classes' modules and loaders. */
bool throw_class_cast(Thread *t, const Class *actual, const Class *wanted) COLD;
