/* The VM's settings under the names of HotSpot's flags, for the programs and tools that read them. Each value
 * is what Weft does, whatever was asked: UseG1GC is false even if it was given. All is for any thread state.
 */
#pragma once

#include <stdbool.h>

#include "runtime/base/util.h"

typedef enum {
    FLAG_BOOLEAN,
    FLAG_INTEGER,
    FLAG_SIZE,
    FLAG_REAL,
    FLAG_TEXT,
} FlagType;

typedef enum {
    FLAG_DEFAULT,
    FLAG_ERGONOMIC, /* The VM worked it out. */
    FLAG_GIVEN,     /* Among the options that the VM started with. */
    FLAG_MANAGED,   /* By flag_set. */
} FlagOrigin;

typedef union {
    int64_t number; /* Also for a boolean, and unsigned for a size. */
    double real;
    const char *text; /* Not null. */
} FlagValue;

typedef struct {
    const char *name;
    FlagType type;
    FlagValue value;
    FlagOrigin origin;
    const char *synonym; /* The start of another option that sets it, or null. */
    bool is_fixed;       /* No option changes it. */
    void *setting;       /* If it can be changed while the VM runs: a bool, an unsigned or a text. */
} Flag;

unsigned flag_count(void);
/* In the order of their names. */
Flag flag_at(unsigned index);
MUST_USE bool flag_named(const char *name, Flag *flag);

/* For a flag that has a `setting`. Returns null, or what is wrong with the value. */
MUST_USE const char *flag_set(const Flag *flag, FlagValue value);
MUST_USE const char *flag_set_from_text(const Flag *flag, const char *text);

/* "-XX:+Name" or "-XX:Name=value" */
void flag_describe(const Flag *flag, Buffer *text);
/* The same in one line for all that are not FLAG_DEFAULT. */
void flags_describe_changed(Buffer *text);
/* The table of -XX:+PrintFlagsFinal. */
void flags_describe_all(Buffer *text);
void flags_print(void);
