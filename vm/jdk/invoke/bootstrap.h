/* What a class's constant pool says of method handles and bootstrap methods. Nothing here collects. */
#pragma once

#include "loader/parse/member_use.h"
#include "runtime/base/util.h"
#include "runtime/classes/pool.h"

/* A MethodHandle entry. */
typedef struct {
    MemberUse use;
    uint16_t member_index;
    PoolMember member;
} HandleEntry;

static inline HandleEntry handle_entry_at(const Class *class, uint32_t index)
{
    const uint8_t *entry = pool_entry(class, index);
    uint16_t member_index = read_u16(entry + 1);
    return (HandleEntry){(MemberUse)entry[0], member_index, pool_member(class, member_index)};
}

/* Whether the entry is an InterfaceMethodref just when `named`, the class of its method, is an interface. */
static inline bool handle_entry_suits(const Class *class, const HandleEntry *entry, const Class *named)
{
    return (pool_tag(class, entry->member_index) == POOL_INTERFACE_METHODREF) == class_is_interface(named);
}

/* The text of a MethodType or String entry. */
static inline const Symbol *entry_symbol(const Class *class, uint32_t index)
{
    return pool_symbol(class, read_u16(pool_entry(class, index)));
}

/* A Dynamic or InvokeDynamic entry. */
typedef struct {
    Class *caller; /* The version that has the entry. */
    const Symbol *name, *descriptor;
    uint16_t index;
    uint16_t method_index; /* Of the bootstrap method's MethodHandle entry. */
    uint16_t argument_count;
    const uint8_t *arguments;
} Bootstrap;

static inline Bootstrap bootstrap_at(Class *caller, uint32_t index)
{
    PoolMember member = pool_member(caller, index);
    const uint8_t *entry = pool_bootstrap_method(caller, member.owner);
    return (Bootstrap){
        .caller = caller,
        .name = member.name,
        .descriptor = member.descriptor,
        .index = (uint16_t)index,
        .method_index = read_u16(entry),
        .argument_count = read_u16(entry + 2),
        .arguments = entry + 4,
    };
}

/* The pool index of a static argument. */
static inline uint16_t bootstrap_argument(const Bootstrap *bootstrap, size_t position)
{
    return read_u16(bootstrap->arguments + 2 * position);
}

/* The same, but 0 if there is no such argument or it has another tag. */
static inline uint16_t bootstrap_tagged_argument(const Bootstrap *bootstrap, size_t position, PoolTag tag)
{
    if (position >= bootstrap->argument_count)
        return 0;
    uint16_t index = bootstrap_argument(bootstrap, position);
    return pool_tag(bootstrap->caller, index) == tag ? index : 0;
}

/* The text of a static argument that is a String. Its `bytes` are null for any other. */
static inline Span bootstrap_string_argument(const Bootstrap *bootstrap, size_t position)
{
    uint16_t index = bootstrap_tagged_argument(bootstrap, position, POOL_STRING);
    return index ? pool_text(bootstrap->caller, read_u16(pool_entry(bootstrap->caller, index))) : (Span){0};
}
