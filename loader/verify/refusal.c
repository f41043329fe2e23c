/* The type checker's messages. */
#include <stdlib.h>

#include "loader/verify/type_checker.h"
#include "runtime/stacks/thread.h"

static char *describe_method(const TypeChecker *v)
{
    return xasprintf("%s.%s%s", v->class->name->text, v->method->name->text, v->method->descriptor->text);
}

static char *describe_reference(const TypeChecker *v, VerifyType type)
{
    static const char letters[] = {[VT_LONG] = 'J',    [VT_DOUBLE] = 'D', [VT_INT] = 'I',  [VT_FLOAT] = 'F',
                                   [VT_BOOLEAN] = 'Z', [VT_BYTE] = 'B',   [VT_CHAR] = 'C', [VT_SHORT] = 'S'};
    Buffer text = {0};
    buffer_printf(&text, "'");
    for (uint32_t i = vt_dimensions(type); i > 0; i--)
        buffer_printf(&text, "[");
    if (type % VT_DIMENSION < VT_OBJECT) {
        buffer_printf(&text, "%c'", letters[type % VT_DIMENSION]);
    } else {
        Span name = type_name(v, type)->text;
        buffer_printf(&text, vt_is_array(type) ? "L%.*s;'" : "%.*s'", (int)name.length, name.bytes);
    }
    return text.bytes;
}

static char *describe_type(const TypeChecker *v, VerifyType type)
{
    static const char *const words[] = {[VT_TOP] = "top",
                                        [VT_HALF] = "half of a long or double",
                                        [VT_LONG] = "long",
                                        [VT_DOUBLE] = "double",
                                        [VT_INT] = "integer",
                                        [VT_FLOAT] = "float",
                                        [VT_UNINITIALIZED_THIS] = "uninitializedThis"};
    if (type < VT_UNINITIALIZED)
        return xstrdup(words[type]);
    if (type < VT_NULL)
        return xasprintf("uninitialized %u", type - VT_UNINITIALIZED);
    return type == VT_NULL ? xstrdup("null") : describe_reference(v, type);
}

/* `reason` may be null. */
static bool record(TypeChecker *v, const char *cause, const char *reason)
{
    AUTO_FREE char *method = describe_method(v);
    uint8_t opcode = v->body.bytecode[v->bci];
    Buffer text = {0};
    buffer_printf(&text, "%s\nException Details:\n  Location:\n    %s @%u: %s\n", cause, method, v->bci,
                  opcode < BYTECODE_COUNT ? bytecode_name(opcode) : "<illegal>");
    if (reason)
        buffer_printf(&text, "  Reason:\n    %s\n", reason);
    *v->refusal = (Refusal){"java/lang/VerifyError", text.bytes};
    return false;
}

bool refuse(TypeChecker *v, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *cause = xvasprintf(format, arguments);
    va_end(arguments);
    return record(v, cause, NULL);
}

bool refuse_type(TypeChecker *v, const char *cause, const char *place, uint32_t index, VerifyType actual,
                 const char *wanted)
{
    AUTO_FREE char *found = describe_type(v, actual);
    AUTO_FREE char *reason =
        xasprintf("Type %s (current frame, %s[%u]) is not assignable to %s", found, place, index, wanted);
    return record(v, cause, reason);
}

bool refuse_assignment(TypeChecker *v, const char *cause, const char *place, uint32_t index,
                       VerifyType actual, VerifyType wanted)
{
    if (v->t->exception)
        return false;
    AUTO_FREE char *expected = describe_type(v, wanted);
    return refuse_type(v, cause, place, index, actual, expected);
}

bool refuse_format(TypeChecker *v, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *cause = xvasprintf(format, arguments);
    va_end(arguments);
    AUTO_FREE char *method = describe_method(v);
    *v->refusal = (Refusal){"java/lang/ClassFormatError", xasprintf("%s in method %s", cause, method)};
    return false;
}
