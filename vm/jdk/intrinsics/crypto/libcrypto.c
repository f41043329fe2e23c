#include "vm/jdk/intrinsics/crypto/libcrypto.h"

#include <dlfcn.h>
#include <pthread.h>

#define TEXT_OF(number) #number
#define SONAME(version) "libcrypto.so." TEXT_OF(version)
#define OPENING_NANOS 1000000

struct Libcrypto libcrypto;

typedef enum {
    LIBRARY_UNTRIED,
    LIBRARY_OPEN,
    LIBRARY_MISSING,
} LibraryState;

/* Its store publishes `libcrypto`. */
static _Atomic LibraryState state;
static OSSL_LIB_CTX *context;

static bool bind_functions(void *library)
{
    bool complete = true;
#define BIND(name) complete &= (libcrypto.name = dlsym(library, #name)) != NULL;
    LIBCRYPTO_FUNCTIONS(BIND)
#undef BIND
    return complete;
}

static void open_library(void)
{
    void *library = dlopen(SONAME(OPENSSL_SHLIB_VERSION), RTLD_LAZY);
    /* Daemon threads may still be in the library while the process exits. */
    bool opened =
        library && bind_functions(library) && libcrypto.OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, NULL);
    state = opened ? LIBRARY_OPEN : LIBRARY_MISSING;
}

bool libcrypto_is_open(void)
{
    return state == LIBRARY_OPEN;
}

bool libcrypto_open(Thread *t)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (unlikely(state == LIBRARY_UNTRIED)) {
        thread_enter_native(t);
        pthread_once(&once, open_library);
        thread_leave_native(t);
    }
    return libcrypto_is_open();
}

bool libcrypto_open_if_worthwhile(Thread *t, int64_t java_nanos)
{
    static _Atomic int64_t lost_nanos;
    if (likely(state != LIBRARY_UNTRIED))
        return libcrypto_is_open();
    return atomic_fetch_add(&lost_nanos, java_nanos) + java_nanos >= OPENING_NANOS && libcrypto_open(t);
}

static void create_context(void)
{
    context = libcrypto.OSSL_LIB_CTX_new();
}

OSSL_LIB_CTX *libcrypto_context(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_context);
    return context;
}

void libcrypto_enter(Thread *t)
{
    thread_enter_native(t);
    libcrypto.ERR_set_mark();
}

void libcrypto_leave(Thread *t)
{
    libcrypto.ERR_pop_to_mark();
    thread_leave_native(t);
}
