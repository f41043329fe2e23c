/* Classes, fields and methods as the running VM holds them. `loader` builds them. Unless a member is atomic
 * or names its lock, it does not change once the class is published. Nothing here collects.
 *
 * An agent may redefine a class. Its Class, Fields and Methods keep their addresses, and the Methods get new
 * bodies while the world is stopped. The pool and the attributes of a Class never change: each later class
 * file has a Class record of its own, a *version*, which no object is an instance of. So an index into a pool
 * is always used with the version that it came from: see class_newest and method_version. */
#pragma once

#include "gc/ref.h"
#include "runtime/base/util.h"
#include "runtime/classes/method_area.h"
#include "runtime/classes/symbol.h"
#include "runtime/classes/value.h"

typedef struct Class Class;
typedef struct Loader Loader;
typedef struct Package Package;
typedef struct Thread Thread;

enum {
    ACC_PUBLIC = 0x0001,
    ACC_PRIVATE = 0x0002,
    ACC_PROTECTED = 0x0004,
    ACC_STATIC = 0x0008,
    ACC_FINAL = 0x0010,
    ACC_SUPER = 0x0020,
    ACC_SYNCHRONIZED = 0x0020,
    ACC_VOLATILE = 0x0040,
    ACC_BRIDGE = 0x0040,
    ACC_TRANSIENT = 0x0080,
    ACC_VARARGS = 0x0080,
    ACC_NATIVE = 0x0100,
    ACC_INTERFACE = 0x0200,
    ACC_ABSTRACT = 0x0400,
    ACC_STRICT = 0x0800,
    ACC_SYNTHETIC = 0x1000,
    ACC_ANNOTATION = 0x2000,
    ACC_ENUM = 0x4000,
    ACC_MODULE = 0x8000,
};

/* Class-file major versions. */
enum {
    VERSION_JAVA_1 = 45,
    VERSION_JAVA_4 = 48,
    VERSION_JAVA_5,
    VERSION_JAVA_6,
    VERSION_JAVA_7,
    VERSION_JAVA_8,
    VERSION_JAVA_9,
    VERSION_JAVA_11 = 55,
    VERSION_JAVA_12,
    VERSION_JAVA_16 = 60,
    VERSION_JAVA_17,
};

/* A stretch of the class file, which lives as long as its class. `bytes` is null for an absent one. */
typedef struct {
    const uint8_t *bytes;
    uint32_t length;
} Span;

enum {
    FIELD_INJECTED = 1, /* Added by the VM; invisible to reflection and resolution. */
    FIELD_STABLE = 2,   /* @Stable, in a trusted class. */
    /* The optimiser's, set atomically: whether a method other than <clinit> writes this static. */
    FIELD_WRITES_KNOWN = 4,
    FIELD_WRITTEN_LATE = 8,
    FIELD_CONTENDED = 16, /* @Contended, in a trusted class. */
};

typedef struct Field {
    Class *holder;
    const Symbol *name, *descriptor;
    const uint8_t *attributes; /* At attributes_count; null if injected. */
    uint32_t offset;           /* In the instance, or for a static in the holder's mirror. */
    uint16_t access;
    uint8_t type; /* BasicType */
    uint8_t flags;
} Field;

enum {
    METHOD_HIDDEN = 1,           /* @Hidden, or in a hidden class: left out of stack traces. */
    METHOD_CALLER_SENSITIVE = 2, /* @CallerSensitive */
    METHOD_LAMBDA_FORM = 4,      /* @LambdaForm.Compiled, or a linker primitive. */
    METHOD_FORCE_INLINE = 8,     /* @ForceInline */
    METHOD_DONT_INLINE = 16,     /* @DontInline */
    METHOD_POLYMORPHIC = 32,     /* Signature polymorphic (JVMS 2.9.3). */
    METHOD_SCOPED = 64,          /* @ScopedMemoryAccess.Scoped */
    METHOD_RESERVED_STACK = 128, /* @ReservedStackAccess */
    METHOD_INHERITED = 256,      /* The engine's stand-in for a method of a superinterface. It never runs. */
    METHOD_REPLACED = 512,       /* Holds a body from before a redefinition, for the frames that run it. */
    METHOD_OBSOLETE = 1024,      /* It is replaced, by a method that does not do the same. */
};

#define NO_VTABLE_INDEX (-1)

/* Lies in the method area. */
typedef struct Method {
    /* The engine's: method-area offset of the first instruction of the best code, 0 until decoded. */
    _Atomic uint32_t entry;
    /* NO_VTABLE_INDEX for static and private methods, constructors, and all methods of interfaces. */
    int32_t vtable_index;
    Class *holder;
    const Symbol *name, *descriptor;
    const uint8_t *attributes; /* At attributes_count; null for a method that the VM made up. */
    /* The body of the Code attribute, starting at max_stack; null if native or abstract. */
    const uint8_t *code_attribute;
    struct Code *_Atomic code; /* The engine's: first-level code, null until decoded. */
    union {
        struct NativeBinding *_Atomic native; /* vm/native's: null until bound. */
        Class *version;                       /* In its place, if METHOD_REPLACED. */
    };
    uint16_t access;
    uint16_t flags;
    uint16_t argument_count; /* In Values: one each, the receiver included. */
    uint8_t return_type;     /* BasicType */
    /* Some loaded class has another method in one of this method's vtable slots. Set before that class is
     * published, and followed by engine_method_overridden. */
    _Atomic bool overridden;
} Method;

typedef enum {
    CLASS_LOADED,
    CLASS_LINKED,
    CLASS_INITIALIZING,
    CLASS_INITIALIZED,
    CLASS_ERRONEOUS,
} ClassState;

enum {
    CLASS_HIDDEN = 1,
    CLASS_HAS_FINALIZER = 2, /* Selects a finalize() that does more than return. */
    CLASS_CLONEABLE = 4,
    CLASS_RECORD = 8,
    CLASS_TRUSTED = 16,        /* Boot or platform loader, or so defined: the VM's annotations count. */
    CLASS_MAGIC_ACCESSOR = 32, /* Below MagicAccessorImpl: neither verified nor access-checked. */
    CLASS_DECLARES_DEFAULTS = 64,
    CLASS_STOCK = 128,   /* Read from the JDK's image, and changed by no agent. */
    CLASS_VERSION = 256, /* Stands for a later class file of a redefined class. */
};

#define CLASS_DISPLAY_SIZE 8

/* Lies in the method area, and its offset there is its class id. */
struct Class {
    GcLayout layout;
    /* The ids of this class's primary supertypes by depth, itself included if primary, then zeros. A primary
     * type is a class, or an array of a primary or primitive type, less than CLASS_DISPLAY_SIZE deep. */
    uint32_t display[CLASS_DISPLAY_SIZE];
    uint8_t display_index; /* Its depth if primary, else CLASS_DISPLAY_SIZE. */
    _Atomic uint8_t state; /* ClassState; stored with release. Arrays and primitives start initialized. */
    uint8_t primitive;     /* The BasicType of a primitive class, void included; else 0. */
    uint8_t dimensions;
    Ref mirror;       /* Pinned, so this never changes. Holds the static fields. */
    Class *component; /* Null unless an array. */
    /* The engine's: the interface methods selected so far. */
    struct InterfaceTable *_Atomic interface_table;
    /* The ids of all other supertypes, itself included if not primary, and the union of their filter bits. */
    uint64_t secondary_filter;
    const uint32_t *secondaries;
    uint32_t secondary_count;

    uint16_t access; /* From the class file's header. */
    uint16_t flags;
    uint16_t major_version, minor_version;
    uint16_t interface_count, method_count;
    uint32_t field_count; /* Injected fields come last. */
    uint32_t vtable_length;
    _Atomic uint32_t modifiers; /* Class.getModifiers, plus 1; 0 until asked for. */
    /* The id of its newest version, or 0; set with the world stopped. In a version, the id of its class. */
    uint32_t counterpart;
    const Symbol *name; /* "java/lang/String", "[I", "int"; a hidden class's ends in "+0x...". */
    Class *super;       /* Object for interfaces and arrays; null for Object and primitives. */
    Class **interfaces; /* Direct ones, in class-file order. */
    Field *fields;      /* Declared ones, in class-file order; likewise the methods. */
    Method *methods;
    Loader *loader;   /* The defining loader, never null. An array has its element type's, and its package. */
    Package *package; /* One for each run-time package. */
    struct ConstantPool *pool; /* Null for arrays and primitives. */
    const uint8_t *attributes; /* At attributes_count; null for arrays and primitives. */
    Class *_Atomic array_class;
    /* Open addressing over `methods`, for class_declared_method: each is a position plus one, or 0. Every
     * class has one, so it is a quarter of the size of a HashIndex. */
    uint16_t *method_index;
    uint32_t method_index_size;
    uint32_t constants_used;     /* mirror_keep's, under its lock. */
    char *_Atomic external_name; /* class_external_name's; null until asked for. */
    struct ClassLife *life;      /* Private to loader. */
    Method *vtable[];            /* Methods of classes only: those of interfaces are selected on demand. */
};

/* How often agents have redefined classes. Raised with the world stopped. */
extern uint32_t redefinition_count __attribute__((visibility("hidden")));

static inline Class *class_from_id(uint32_t id)
{
    return method_area_at(id);
}

static inline uint32_t class_id(const Class *class)
{
    return method_area_offset(class);
}

/* The record that has the class's present pool and attributes. It is valid until the caller polls, or while
 * something holds its `layout.owner`. A version gives itself. */
static inline Class *class_newest(const Class *class)
{
    bool is_redefined = unlikely(class->counterpart) && !(class->flags & CLASS_VERSION);
    return is_redefined ? class_from_id(class->counterpart) : (Class *)class;
}

/* The class that a version belongs to. A class gives itself. */
static inline Class *class_original(const Class *version)
{
    return unlikely(version->flags & CLASS_VERSION) ? class_from_id(version->counterpart) : (Class *)version;
}

/* The record whose pool the method's bytecode and attributes index. Valid as class_newest is, and while a
 * frame runs that bytecode. */
static inline Class *method_version(const Method *method)
{
    return unlikely(method->flags & METHOD_REPLACED) ? method->version : class_newest(method->holder);
}

static inline bool class_is_array(const Class *class)
{
    return class->component != NULL;
}

static inline bool class_is_interface(const Class *class)
{
    return class->access & ACC_INTERFACE;
}

/* Pairs with the store that ends class_initialize, so that what the initialiser wrote is seen. */
static inline bool class_is_initialized(const Class *class)
{
    return atomic_load_explicit(&class->state, memory_order_acquire) == CLASS_INITIALIZED;
}

/* Whether it may be unloaded. Then every instance keeps its mirror alive. */
static inline bool class_is_mortal(const Class *class)
{
    return class->layout.owner != REF_NULL;
}

/* How a field or element of this type is stored. */
static inline BasicType class_basic_type(const Class *class)
{
    return class->primitive ? (BasicType) class->primitive : TYPE_REF;
}

static inline uint64_t class_filter_bit(uint32_t id)
{
    return (uint64_t)1 << (id * 0x9e3779b1U >> 26);
}

/* Whether the class with that id, which has no place in a display, is among the supertypes. */
static ALWAYS_INLINE bool class_has_secondary(const Class *class, uint32_t id)
{
    if (class->secondary_filter & class_filter_bit(id))
        for (uint32_t i = 0; i < class->secondary_count; i++)
            if (class->secondaries[i] == id)
                return true;
    return false;
}

static ALWAYS_INLINE bool class_is_subtype(const Class *class, const Class *of)
{
    uint32_t id = class_id(of);
    return of->display_index < CLASS_DISPLAY_SIZE ? class->display[of->display_index] == id
                                                  : class_has_secondary(class, id);
}

/* Of an instance method: whether a class could ever select another in its place. */
static inline bool method_can_be_overridden(const Method *method)
{
    return !(method->access & (ACC_PRIVATE | ACC_FINAL) || method->holder->access & ACC_FINAL);
}

/* The innermost component of an array; any other class itself. */
static inline const Class *class_element(const Class *class)
{
    while (class->component)
        class = class->component;
    return class;
}

/* How many entries `method_index` needs. */
uint32_t class_method_index_size(uint16_t method_count);
/* Fills the zeroed `method_index`, before the class is published. */
void class_index_methods(Class *class);

/* Among declared members only; null if absent. A null descriptor matches any. */
Field *class_declared_field(const Class *class, const Symbol *name, const Symbol *descriptor);
Method *class_declared_method(const Class *class, const Symbol *name, const Symbol *descriptor);

/* What calls run in place of a replaced method. Any other gives itself. */
static inline Method *method_current(const Method *method)
{
    return unlikely(method->flags & METHOD_REPLACED)
               ? class_declared_method(method->holder, method->name, method->descriptor)
               : (Method *)method;
}

/* The field as the newest version declares it. Its holder is that version. */
static inline const Field *field_newest(const Field *field)
{
    return &class_newest(field->holder)->fields[field - field->holder->fields];
}

/* Use as: for (AttributeWalk walk = attribute_walk_begin(attributes); attribute_walk_next(&walk);) */
typedef struct {
    uint16_t name_index;
    Span body;
    const uint8_t *next; /* After the last attribute, the end of the table. */
    uint32_t remaining;
} AttributeWalk;

/* `attributes` is at the attributes_count of a table whose lengths are checked, or is null. */
static inline AttributeWalk attribute_walk_begin(const uint8_t *attributes)
{
    return attributes ? (AttributeWalk){.next = attributes + 2, .remaining = read_u16(attributes)}
                      : (AttributeWalk){0};
}

static inline bool attribute_walk_next(AttributeWalk *walk)
{
    if (walk->remaining == 0)
        return false;
    walk->remaining--;
    walk->name_index = read_u16(walk->next);
    walk->body = (Span){walk->next + 6, read_u32(walk->next + 2)};
    walk->next = walk->body.bytes + walk->body.length;
    return true;
}

/* An attribute means nothing, and is not checked, in a class file older than itself (JVMS 4.7). */
bool attribute_exists_in(const char *name, unsigned major_version);
/* Finds an attribute's body in a table of `class` that starts at `attributes`, which may be null. One that
 * does not exist in the class's version is absent. */
Span class_find_attribute(const Class *class, const uint8_t *attributes, const char *name);
/* The SourceFile attribute, or null. */
const Symbol *class_source_file(const Class *class);

/* Turns slashes into dots, in place. */
void name_to_external(char *name);
/* "int", "void": for any type but TYPE_REF. */
const char *type_keyword(BasicType type);
/* The type that `descriptor` starts with, as in Java source: "java.lang.String[]". */
void append_external_type(Buffer *out, const char *descriptor);
/* As Class.getName gives it: "java.lang.String", "[I", "p.Hidden/0x...". Lives as long as the class. */
const char *class_external_name(const Class *class);
/* As HotSpot's messages give it: "int p.C.m(java.lang.String, int[])". The caller frees it. */
char *method_external_name(const Method *method);
/* The same for a method that need not exist. With a null `class` the name is not qualified. */
char *method_external_name_of(const Class *class, const Symbol *name, const Symbol *descriptor);

/* Whether nothing may change the field after construction: static finals, and finals of records and hidden
 * classes. */
bool field_is_trusted_final(const Field *field);

typedef struct {
    uint16_t max_stack, max_locals, handler_count;
    uint32_t length;
    const uint8_t *bytecode;
    const uint8_t *handlers;   /* 8 bytes each, as in the class file. */
    const uint8_t *attributes; /* At attributes_count. */
} MethodBody;

/* `method` has a Code attribute. */
MethodBody method_body(const Method *method);
/* -1 if unknown, -2 for a native method. */
int32_t method_line_number(const Method *method, uint32_t bci);
