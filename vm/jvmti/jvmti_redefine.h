/* JVMTI: changing loaded classes. */
#pragma once

/* When an agent gets a capability that lets it change them. In native state, or before any thread runs. */
void jvmti_expect_redefinitions(void);
