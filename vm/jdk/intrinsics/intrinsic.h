/* Methods of the class library whose body the decoder replaces with one instruction, or with a call of C. */
#pragma once

#include "runtime/classes/class.h"
#include "vm/code/upcalls.h"

/* The intrinsics of one class of the boot or platform loader, ending with a null name. A list of these ends
 * with a null class name. */
typedef struct {
    const char *class_name;
    const Intrinsic *intrinsics;
    const char *helpers; /* Other classes whose code the replaced bodies run, as stock_covers takes them. */
} IntrinsicClass;

/* Whether it is used even under -Xopt:-intrinsics: it is essential, or it is a native method's only
 * implementation, as any instruction is that never declines. */
bool intrinsic_is_indispensable(const Intrinsic *intrinsic, const Method *method);

/* With the world stopped, before a class is redefined: ends the use of the intrinsics that stand in for
 * methods of other classes which run its code. `decode_again` gets each method that has one in its code, and
 * may fail. */
MUST_USE bool intrinsics_give_way(const Class *changed, bool (*decode_again)(Method *method));

/* Whether the bodies that the intrinsics of `holder` have replaced may run code of `class`. Does not collect.
 */
bool intrinsics_rest_on(const Class *holder, const Class *class);

extern const IntrinsicClass aes_intrinsics[];
extern const IntrinsicClass accessor_intrinsics[]; /* In vm/jdk/invoke. */
extern const IntrinsicClass archive_intrinsics[];
extern const IntrinsicClass array_intrinsics[];
extern const IntrinsicClass base64_intrinsics[];
extern const IntrinsicClass big_integer_intrinsics[];
extern const IntrinsicClass builder_intrinsics[];
extern const IntrinsicClass chacha20_intrinsics[];
extern const IntrinsicClass checksum_intrinsics[];
extern const IntrinsicClass curve_intrinsics[];
extern const IntrinsicClass decimal_intrinsics[];
extern const IntrinsicClass digest_intrinsics[];
extern const IntrinsicClass edwards_intrinsics[];
extern const IntrinsicClass element_intrinsics[];
extern const IntrinsicClass gcm_intrinsics[];
extern const IntrinsicClass ghash_intrinsics[];
extern const IntrinsicClass handle_intrinsics[];
extern const IntrinsicClass instruction_intrinsics[];
extern const IntrinsicClass math_intrinsics[];
extern const IntrinsicClass modular_power_intrinsics[];
extern const IntrinsicClass native_intrinsics[];
extern const IntrinsicClass parse_intrinsics[];
extern const IntrinsicClass poly1305_intrinsics[];
extern const IntrinsicClass sort_intrinsics[];
extern const IntrinsicClass string_coding_intrinsics[];
extern const IntrinsicClass string_compare_intrinsics[];
extern const IntrinsicClass string_mapping_intrinsics[];
extern const IntrinsicClass string_search_intrinsics[];
extern const IntrinsicClass utf8_intrinsics[];
extern const IntrinsicClass utility_intrinsics[];
