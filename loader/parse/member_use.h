/* How an instruction or a method handle uses a field or method. */
#pragma once

/* The numbers are the reference kinds of method handles (JVMS 5.4.3.5). */
typedef enum {
    USE_GET_FIELD = 1,
    USE_GET_STATIC,
    USE_PUT_FIELD,
    USE_PUT_STATIC,
    USE_INVOKE_VIRTUAL,
    USE_INVOKE_STATIC,
    USE_INVOKE_SPECIAL,
    USE_NEW_INVOKE_SPECIAL,
    USE_INVOKE_INTERFACE,
} MemberUse;
