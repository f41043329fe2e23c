/* The lines of -Xtrace, and the events in them that no bytecode shows. Call these only if `options.trace`.
 * Nothing here collects. */
#pragma once

#include "runtime/options/options.h"
#include "runtime/stacks/thread.h"

typedef enum {
    TRACE_OUTSIDE,    /* No frame on the stack is followed. */
    TRACE_BYTECODE,   /* The top frame is. */
    TRACE_NATIVE,     /* The same, and it is running its native function. */
    TRACE_UNDERNEATH, /* One further down is, and the VM is running Java for its own ends. */
} TraceState;

typedef struct {
    TraceState state;
    uint32_t depth; /* How many frames are followed. */
} TracePlace;

/* The calling thread's. The engine keeps it current. */
extern _Thread_local TracePlace trace_place;

/* What a value looked like when it was made, since the collector does not keep dead locals valid. */
typedef struct {
    char text[76];
    int32_t number; /* Of an int. */
} TraceValue;

/* Whether the option names the method. */
bool trace_selects(const Method *method);

void trace_line(const char *format, ...) PRINTF_LIKE(1);
TraceValue trace_value(Thread *t, BasicType type, Value value);

/* `verb` is what is being done to the class. `detail` ends the line. */
void trace_class(const char *verb, const Class *class, const char *detail);
/* Does nothing for an object that has been shown already. */
void trace_allocation(Thread *t, Ref object);
