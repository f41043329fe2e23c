/* Building the list of system properties in `options`. Keys and values are copied. */
#pragma once

/* Scripts and libraries take a VM whose name lacks "64-Bit" for a 32-bit one. */
#define VM_NAME "Weft 64-Bit Server VM"

void properties_set(const char *key, const char *value);
/* Sets it unless it is set already. */
void properties_default(const char *key, const char *value);
/* Sets the first of `prefix`.0, `prefix`.1 and so on that is not set. */
void properties_add_numbered(const char *prefix, const char *value);
/* Appends to a colon-separated path. */
void properties_extend_path(const char *key, const char *path);
/* Adds what the VM says of itself. */
void properties_describe_vm(void);
