/* The heap as JVMTI describes it: the references and the primitive fields of each object, and the roots. What
 * the VM keeps for itself is left out. The world is stopped, and nothing here collects. */
#pragma once

#include <jvmti.h>

#include "runtime/stacks/thread.h"

typedef struct {
    jvmtiHeapReferenceKind kind;
    jvmtiHeapReferenceInfo info; /* All but a thread's tag, which is each environment's own. */
    Ref referrer;                /* Null for a root. */
    Ref object;
    Ref thread; /* Of a root on a stack. */
} HeapEdge;

typedef struct {
    jvmtiHeapReferenceKind kind;
    jvmtiHeapReferenceInfo info;
    jvmtiPrimitiveType type;
    jvalue value;
} PrimitiveField;

typedef void EdgeVisitor(HeapEdge *edge, void *context);

void graph_visit_roots(Thread *t, EdgeVisitor *visit, void *context);
void graph_visit_edges(Thread *t, Ref object, EdgeVisitor *visit, void *context);
/* Those of a java.lang.Class are the statics of its class. */
void graph_visit_primitives(Ref object, void (*visit)(const PrimitiveField *field, void *context),
                            void *context);
