/* Which code a native method runs. */
#pragma once

#include "vm/native/builtin.h"
#include "vm/native/c_call.h"

/* A method has at most one, for as long as its class lives. Only `function` changes. */
typedef struct NativeBinding {
    Builtin builtin;        /* If set, nothing else is used. */
    void *_Atomic function; /* The JNI function, or null until it is found or registered. */
    CCall call;
    uint16_t count;  /* Of C arguments: the JNIEnv, the class of a static method, and the method's own. */
    uint8_t types[]; /* Their BasicTypes. */
} NativeBinding;

/* Loads libjava, whose natives boot classes need first. Returns null, or the reason for failing. */
MUST_USE const char *binding_init(void);
/* Makes the record if there is none. Does not collect. */
NativeBinding *binding_of(Method *method);
/* Searches the libraries and sets the binding's function. Throws UnsatisfiedLinkError. */
MUST_USE void *binding_find_function(Thread *t, Method *method);
void binding_set_function(Method *method, void *function);
/* Makes the next call search again. */
void binding_clear_function(Method *method);

/* Null until binding_of has made it. The acquire pairs with the compare-and-swap there. */
static inline NativeBinding *binding_if_made(Method *method)
{
    return atomic_load_explicit(&method->native, memory_order_acquire);
}
