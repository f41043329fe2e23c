/* Chooses a class's verifier, and takes the type checker through its methods. */
#include <stdlib.h>

#include "loader/registry/linkage_errors.h"
#include "loader/verify/type_checker.h"
#include "loader/verify/verification.h"
#include "runtime/upcalls.h"

#define MIN_CAPACITY 64
#define LOCAL_VARIABLE_BYTES 10

void *verifier_grow(void *items, uint32_t *capacity, uint32_t wanted, size_t item_bytes)
{
    size_t old = *capacity;
    size_t doubled = old ? old * 2 : MIN_CAPACITY;
    *capacity = wanted > doubled ? wanted : (uint32_t)doubled;
    uint8_t *grown = xrealloc(items, *capacity * item_bytes);
    memset(grown + old * item_bytes, 0, (*capacity - old) * item_bytes);
    return grown;
}

/* The parser has checked that the ranges lie inside the code. */
static bool check_local_variable_ranges(TypeChecker *v, Span table)
{
    for (uint32_t at = 2; at < table.length; at += LOCAL_VARIABLE_BYTES) {
        uint32_t start = read_u16(table.bytes + at);
        uint32_t end = start + read_u16(table.bytes + at + 2);
        if (!v->positions.items[start].length || (end < v->body.length && !v->positions.items[end].length))
            return refuse_format(v, "Illegal local variable table range %u to %u", start, end);
    }
    return true;
}

static bool check_method(TypeChecker *v, const Method *method)
{
    v->method = method;
    v->body = method_body(method);
    VECTOR_RESERVE(&v->locals, v->body.max_locals + 1U);
    VECTOR_RESERVE(&v->expanded, v->body.max_locals + 1U);
    VECTOR_RESERVE(&v->stack, v->body.max_stack + 1U);
    if (!flow_begin(v))
        return false;

    Span stack_map = {0};
    for (AttributeWalk walk = attribute_walk_begin(v->body.attributes); attribute_walk_next(&walk);) {
        Span name = pool_text_in(v->pool, walk.name_index);
        if (SPAN_IS(name, "StackMapTable"))
            stack_map = walk.body;
        else if (SPAN_IS(name, "LocalVariableTable") && !check_local_variable_ranges(v, walk.body))
            return false;
    }
    /* In a method_info, descriptor_index comes just before attributes_count. */
    const MethodTypes *signature = signature_of(v, read_u16(method->attributes - 2));
    return stack_map_read(v, signature, stack_map) && check_instructions(v) &&
           (!v->too_many_names || refuse(v, "The class names too many classes"));
}

static void release(TypeChecker *v)
{
    free(v->pool_facts);
    free(v->names.items);
    hash_index_free(&v->name_index);
    free(v->signatures.items);
    free(v->positions.items);
    free(v->lists.items);
    free(v->frames.items);
    free(v->frame_stacks.items);
    free(v->handlers.items);
    free(v->active_handlers.items);
    free(v->expanded.items);
    free(v->locals.items);
    free(v->stack.items);
}

bool verify_by_type_checking(Thread *t, Class *class, Refusal *refusal)
{
    *refusal = (Refusal){0};
    TypeChecker v = {.t = t, .class = class, .pool = class->pool, .refusal = refusal};
    bool sound = true;
    /* Another thread may link the class meanwhile, and then an agent may give its methods other bodies. */
    for (uint32_t i = 0; sound && i < class->method_count && class_newest(class) == class; i++) {
        const Method *declared = &class->methods[i];
        Method method = {.holder = declared->holder,
                         .name = declared->name,
                         .descriptor = declared->descriptor,
                         .attributes = declared->attributes,
                         .code_attribute = declared->code_attribute,
                         .access = declared->access};
        if (!method.code_attribute)
            continue;
        if (!v.pool_facts)
            types_begin(&v);
        sound = check_method(&v, &method);
    }
    release(&v);
    return sound;
}

bool verify_class(Thread *t, Class *class)
{
    if (class->major_version < VERSION_JAVA_6)
        return verify_by_inference(t, class);
    Refusal refusal;
    if (verify_by_type_checking(t, class, &refusal))
        return true;
    AUTO_FREE char *message = refusal.message;
    if (!refusal.error_class)
        return false;
    /* Stack maps were optional in the version that brought them. */
    if (class->major_version == VERSION_JAVA_6 && !refusal.unreadable)
        return verify_by_inference(t, class);
    return loader_throw(t, refusal.error_class, "%s", message);
}
