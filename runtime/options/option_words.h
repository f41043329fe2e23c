/* Gathering the VM's options from all the places where they may be written. */
#pragma once

#include "runtime/base/util.h"

typedef VECTOR(char *) OptionWords;

/* In the order in which they apply: the file of -XX:Flags, `built_in` if any, JAVA_TOOL_OPTIONS, `arguments`,
 * _JAVA_OPTIONS. Each -XX:VMOptionsFile is replaced by what the file holds. Returns null, or what is wrong.
 */
MUST_USE const char *option_words_gather(OptionWords *words, const char *built_in,
                                         const char *const *arguments, size_t count);
void option_words_free(OptionWords *words);
