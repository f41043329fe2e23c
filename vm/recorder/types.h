/* The events of a flight recording, and the types of their fields. The names, and the order of the fields,
 * are HotSpot's: some readers of the format take both for granted. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The number is the type's id in a file. */
typedef enum {
    JFR_METADATA_ID,
    JFR_CONSTANTS_ID,

    JFR_FIRST_TYPE,
    JFR_BOOLEAN = JFR_FIRST_TYPE,
    JFR_BYTE,
    JFR_INT,
    JFR_LONG,
    JFR_FLOAT,
    JFR_STRING,
    JFR_FRAME,
    JFR_SPACE,

    /* A field of one of these holds the key of a constant, or 0 for null. */
    JFR_FIRST_CONSTANT,
    JFR_SYMBOL = JFR_FIRST_CONSTANT,
    JFR_THREAD,
    JFR_THREAD_GROUP,
    JFR_THREAD_STATE,
    JFR_CLASS,
    JFR_LOADER,
    JFR_PACKAGE,
    JFR_MODULE,
    JFR_METHOD,
    JFR_FRAME_TYPE,
    JFR_STACK,
    JFR_GC_NAME,
    JFR_GC_CAUSE,
    JFR_GC_WHEN,

    JFR_FIRST_EVENT,
    JFR_EXECUTION_SAMPLE = JFR_FIRST_EVENT,
    JFR_NATIVE_SAMPLE,
    JFR_ALLOCATION_SAMPLE,
    JFR_MONITOR_ENTER,
    JFR_MONITOR_WAIT,
    JFR_PARK,
    JFR_SLEEP,
    JFR_THREAD_START,
    JFR_THREAD_END,
    JFR_COLLECTION,
    JFR_YOUNG_COLLECTION,
    JFR_OLD_COLLECTION,
    JFR_PAUSE,
    JFR_HEAP_SUMMARY,
    JFR_CPU_LOAD,
    JFR_THREAD_STATISTICS,
    JFR_CLASS_STATISTICS,
    JFR_VM_INFORMATION,
    JFR_OS_INFORMATION,
    JFR_HEAP_CONFIGURATION,
    JFR_ACTIVE_RECORDING,
    JFR_ACTIVE_SETTING,
    JFR_DATA_LOSS,

    JFR_TYPE_END,
} JfrType;

/* A tick is a nanosecond of the VM's uptime. */
typedef enum {
    UNIT_NONE,
    UNIT_AT_TICKS,
    UNIT_AT_EPOCH_MILLIS,
    UNIT_TICKS,
    UNIT_NANOS,
    UNIT_MILLIS,
    UNIT_BYTES,
    UNIT_SHARE,
    UNIT_ADDRESS,
} JfrUnit;

typedef struct {
    const char *name;
    JfrType type;
    const char *label;
    JfrUnit unit;
    bool is_array;
} JfrField;

typedef struct {
    const char *name, *label;
    const JfrField *fields; /* Ends with a null name. Null for a primitive. */
    const char *category;   /* Of an event: its path in a reader's tree, with slashes. */
} JfrTypeInfo;

extern const JfrTypeInfo jfr_types[JFR_TYPE_END];

/* A value for each field, in order. A struct's fields stand in its place, and an array is its length and then
 * its elements. */
typedef union {
    int64_t number; /* Also a boolean, or a key. */
    float real;
    const char *text; /* In UTF-8, modified or not. May be null. */
} JfrValue;

/* For a time or a limit that there is not. */
#define JFR_NO_VALUE INT64_MIN
