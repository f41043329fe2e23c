/* A Latin-1 string with some characters changed: by replace, or for ASCII by toLowerCase and toUpperCase. */
#include "vm/jdk/intrinsics/text.h"

#define LOCALE "java/util/Locale"
#define BASE_LOCALE "sun/util/locale/BaseLocale"
/* A longer result would seldom fit in the thread's allocation buffer. */
#define MAX_LENGTH 4096

/* A new Latin-1 string that takes over the array. */
static Value string_result(Ref bytes)
{
    Ref string = object_new_quickly(thread_current(), KNOWN_LOADED_CLASS("java/lang/String"));
    if (!string)
        return DECLINED;
    gc_store_fresh(object_at(string, STRING_VALUE_OFFSET), bytes);
    atomic_thread_fence(memory_order_release); /* As at the end of a constructor that sets final fields. */
    return ref_result(string);
}

/* Turkish, Azerbaijani and Lithuanian have rules of their own for the letter I. */
static bool has_usual_cases(Ref locale)
{
    Ref base = object_get_ref(locale, KNOWN_OFFSET(LOCALE, "baseLocale"));
    Text name;
    if (!base || !text_of_string(object_get_ref(base, KNOWN_OFFSET(BASE_LOCALE, "language")), &name) ||
        name.coder)
        return false;
    return name.length != 2 || (memcmp(name.bytes, "tr", 2) != 0 && memcmp(name.bytes, "az", 2) != 0 &&
                                memcmp(name.bytes, "lt", 2) != 0);
}

/* Changes the case of the 26 letters from `first_letter` on. */
static ALWAYS_INLINE Value change_case(Ref string, Ref bytes, Ref locale, uint8_t first_letter)
{
    if (!bytes || !locale || array_length(bytes) > MAX_LENGTH)
        return DECLINED;
    Text text = text_in_bytes(bytes, CODER_LATIN1);
    uint8_t all_bits = 0, changes = 0;
    for (int32_t i = 0; i < text.length; i++) {
        all_bits |= text.bytes[i];
        changes |= (uint8_t)(text.bytes[i] - first_letter) < 26;
    }
    if (all_bits & 0x80 || (changes && !has_usual_cases(locale)))
        return DECLINED;
    if (!changes)
        return ref_result(string);
    Ref changed = array_new_quickly(thread_current(), object_class(bytes), text.length);
    if (!changed)
        return DECLINED;
    uint8_t *to = array_data(changed);
    for (int32_t i = 0; i < text.length; i++)
        to[i] = text.bytes[i] ^ ((uint8_t)(text.bytes[i] - first_letter) < 26 ? 'a' ^ 'A' : 0);
    return string_result(changed);
}

/* Null if nothing is replaced. */
LEAF(replace, bytes, old, new)
{
    if (!bytes.ref || array_length(bytes.ref) > MAX_LENGTH || new.i > UINT8_MAX)
        return DECLINED;
    Text text = text_in_bytes(bytes.ref, CODER_LATIN1);
    if (old.i > UINT8_MAX || !memchr(text.bytes, old.i, (size_t)text.length))
        return ref_result(REF_NULL);
    Ref changed = array_new_quickly(thread_current(), object_class(bytes.ref), text.length);
    if (!changed)
        return DECLINED;
    uint8_t *to = array_data(changed);
    for (int32_t i = 0; i < text.length; i++)
        to[i] = text.bytes[i] == old.i ? (uint8_t) new.i : text.bytes[i];
    return string_result(changed);
}

LEAF(to_lower_case, string, bytes, locale)
{
    return change_case(string.ref, bytes.ref, locale.ref, 'A');
}

LEAF(to_upper_case, string, bytes, locale)
{
    return change_case(string.ref, bytes.ref, locale.ref, 'a');
}

static const Intrinsic latin1[] = {
    {"replace", "([BCC)" STRING, WRITING(replace)},
    {"toLowerCase", "(" STRING "[BL" LOCALE ";)" STRING, WRITING(to_lower_case)},
    {"toUpperCase", "(" STRING "[BL" LOCALE ";)" STRING, WRITING(to_upper_case)},
    {0},
};

const IntrinsicClass string_mapping_intrinsics[] = {
    {"java/lang/StringLatin1", latin1, LOCALE " " BASE_LOCALE},
    {0},
};
