#include "vm/jvmti/class_file_hook.h"

#include <stdlib.h>

#include "loader/load/define.h"
#include "loader/load/inventory.h"
#include "loader/registry/loaders.h"
#include "loader/registry/module_graph.h"
#include "runtime/base/c_heap.h"
#include "runtime/classes/pool.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"
#include "runtime/objects/release.h"
#include "vm/jvmti/environment.h"
#include "vm/jvmti/events.h"

/* A class file on its way past the agents. */
typedef struct {
    const ClassDefinition *definition;
    const Class *redefined; /* Null if the class is being loaded. */
    Span bytes;
    /* From Allocate: what the agents that cannot retransform made of it, and then the others. */
    unsigned char *changed[2];
} Offer;

static void offer_to(Thread *t, Environment *environment, Offer *offer, unsigned char **changed)
{
    jvmtiEventClassFileLoadHook hook = event_callback(environment, t, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK);
    if (!hook)
        return;
    HANDLE_SCOPE(t);
    const ClassDefinition *definition = offer->definition;
    jclass redefined = jni_local(t, offer->redefined ? offer->redefined->mirror : REF_NULL);
    jobject loader = jni_local(t, loader_object(t, definition->loader));
    jobject domain = jni_local(t, definition->protection_domain ? *definition->protection_domain : REF_NULL);
    jint length = 0;
    unsigned char *replacement = NULL;
    CALLING_AGENT(t);
    hook(&environment->functions, jni_env(t), redefined, loader, definition->name, domain,
         (jint)offer->bytes.length, offer->bytes.bytes, &length, &replacement);
    if (!replacement)
        return;
    process_free(*changed);
    *changed = replacement;
    offer->bytes = (Span){replacement, length > 0 ? (uint32_t)length : 0};
}

static void offer_to_all(Thread *t, Offer *offer, bool can_retransform)
{
    for (Environment *environment = jvmti_environments; environment; environment = environment->next)
        if (environment->capabilities.can_retransform_classes == can_retransform)
            offer_to(t, environment, offer, &offer->changed[can_retransform]);
}

static bool are_same(Span a, Span b)
{
    return a.length == b.length && (a.bytes == b.bytes || span_equals(a, (const char *)b.bytes, b.length));
}

static TransformedFile copy_files(Span file, Span base)
{
    TransformedFile copy = {.length = file.length, .base_length = are_same(file, base) ? 0 : base.length};
    copy.bytes = xmalloc((size_t)copy.length + copy.base_length + 1);
    if (copy.length)
        memcpy(copy.bytes, file.bytes, copy.length);
    if (copy.base_length)
        memcpy(copy.bytes + copy.length, base.bytes, copy.base_length);
    return copy;
}

/* Transformed code calls the agent's classes, which lie in unnamed modules. The VM's graph changes first,
 * since changing Java's may load more classes, and run them transformed. */
static bool let_module_read_agents(Thread *t, const ClassDefinition *definition)
{
    static _Thread_local bool telling_java;
    HANDLE_SCOPE(t);
    Handle module = handle_new(
        t, definition->name ? inventory_named_module(definition->loader, definition->name) : REF_NULL);
    if (!*module)
        return true;
    if (!module_add_reads(t, module, handle_new(t, REF_NULL)))
        return false;
    if (telling_java)
        return true;
    telling_java = true;
    Method *tell =
        KNOWN_METHOD(t, "jdk/internal/module/Modules", "transformedByAgent", "(Ljava/lang/Module;)V");
    bool told = tell && engine_invoke(t, tell, &(Value){.ref = *module}, NULL);
    telling_java = false;
    return told;
}

static bool transform(Thread *t, const ClassDefinition *definition, const Class *redefined, bool retransforms,
                      TransformedFile *result)
{
    Span given = {definition->bytes, (uint32_t)definition->length};
    Offer offer = {definition, redefined, given};
    if (!retransforms)
        offer_to_all(t, &offer, false);
    Span base = offer.bytes;
    offer_to_all(t, &offer, true);
    /* Many transformers return a copy of a class that they have no interest in. */
    bool differs = !are_same(offer.bytes, given) || !are_same(base, given);
    bool is_agents_work = offer.changed[0] || offer.changed[1] || redefined;
    bool succeeded = !is_agents_work || let_module_read_agents(t, definition);
    *result = succeeded && (differs || redefined) ? copy_files(offer.bytes, base) : (TransformedFile){0};
    process_free(offer.changed[0]);
    process_free(offer.changed[1]);
    return succeeded;
}

bool agents_transform(Thread *t, const ClassDefinition *definition, TransformedFile *changed)
{
    *changed = (TransformedFile){0};
    if (likely(!jvmti_environments) ||
        (jvmti_phase != JVMTI_PHASE_START && jvmti_phase != JVMTI_PHASE_LIVE) || !t->object)
        return true;
    /* The class may be one that is needed to wrap or examine an exception. */
    HANDLE_SCOPE(t);
    Handle pending = handle_new(t, exception_take(t));
    if (!transform(t, definition, NULL, false, changed))
        return false;
    t->exception = *pending;
    return true;
}

bool hook_offer_redefinition(Thread *t, const Class *class, Span bytes, bool retransforms,
                             TransformedFile *result)
{
    HANDLE_SCOPE(t);
    Ref domain = object_get_ref(class->mirror, release_protection_domain_offset());
    ClassDefinition definition = {class->loader, class->name->text, bytes.bytes, bytes.length,
                                  .protection_domain = handle_new(t, domain)};
    return transform(t, &definition, class, retransforms, result);
}
