/* jdk.internal.vm.ThreadContainers has a set of the threads that were started alone, and a set of weak
 * references to containers, each with a set of its own. All are views of a ConcurrentHashMap's keys. */
#include "vm/inspect/virtual_threads.h"

#include "gc/barrier.h"
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"
#include "runtime/threads/thread_view.h"

#define MAP "java/util/concurrent/ConcurrentHashMap"
#define CONTAINERS "jdk/internal/vm/ThreadContainers"

typedef struct {
    void (*visit)(Ref thread, void *context);
    void *context;
} Visitor;

typedef void KeyVisitor(Ref key, const Visitor *visitor);

static void visit_table(Ref table, KeyVisitor *visit_key, const Visitor *visitor)
{
    for (int32_t i = 0; table && i < array_length(table); i++) {
        Ref node = array_get_ref(table, i);
        if (node && object_class(node) == KNOWN_LOADED_CLASS(MAP "$TreeBin"))
            node = object_get_ref(node, KNOWN_OFFSET(MAP "$TreeBin", "first"));
        for (; node; node = object_get_ref(node, KNOWN_OFFSET(MAP "$Node", "next"))) {
            /* A node without a key only marks its bin, as one that has moved to the next table. */
            Ref key = object_get_ref(node, KNOWN_OFFSET(MAP "$Node", "key"));
            if (key)
                visit_key(key, visitor);
        }
    }
}

/* Of each such set that the class declares, among the statics or the fields of `holder`. */
static void visit_sets(const Class *class, Ref holder, KeyVisitor *visit_key, const Visitor *visitor)
{
    for (uint32_t i = 0; i < class->field_count; i++) {
        const Field *field = &class->fields[i];
        bool is_static = field->access & ACC_STATIC;
        if (field->descriptor != SYMBOL("Ljava/util/Set;") || is_static != (holder == class->mirror))
            continue;
        Ref set = object_get_ref(holder, field->offset);
        if (!set || object_class(set) != KNOWN_LOADED_CLASS(MAP "$KeySetView"))
            continue;
        Ref map = object_get_ref(set, KNOWN_OFFSET(MAP "$CollectionView", "map"));
        visit_table(object_get_ref(map, KNOWN_OFFSET(MAP, "table")), visit_key, visitor);
        visit_table(object_get_ref(map, KNOWN_OFFSET(MAP, "nextTable")), visit_key, visitor);
    }
}

static void visit_thread(Ref thread, const Visitor *visitor)
{
    if (virtual_thread_is_alive(thread))
        visitor->visit(thread, visitor->context);
}

static void visit_container(Ref reference, const Visitor *visitor)
{
    Ref container = gc_load_weak(&thread_current()->mutator,
                                 object_at(reference, KNOWN_OFFSET("java/lang/ref/Reference", "referent")));
    if (container)
        visit_sets(object_class(container), container, visit_thread, visitor);
}

void virtual_threads_visit(void (*visit)(Ref thread, void *context), void *context)
{
    const Visitor visitor = {visit, context};
    const Class *root = KNOWN_LOADED_CLASS(CONTAINERS "$RootContainer$TrackingRootContainer");
    const Class *containers = KNOWN_LOADED_CLASS(CONTAINERS);
    if (root)
        visit_sets(root, root->mirror, visit_thread, &visitor);
    if (containers)
        visit_sets(containers, containers->mirror, visit_container, &visitor);
}
