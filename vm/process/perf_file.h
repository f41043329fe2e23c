/* The file through which jps and jcmd find a VM: /tmp/hsperfdata_USER/PID. */
#pragma once

#include <stddef.h>
#include <sys/types.h>

/* Tools look for a VM's files here whatever java.io.tmpdir says. */
#define TOOLS_FOLDER "/tmp"

/* Writes this process's file, and removes those of the user's VMs that died. A VM runs as well without one,
 * so a failure is silent. */
void perf_file_publish(void);
void perf_file_withdraw(void);

/* Maps the file of any VM, read-only. Null, with errno set, if there is none that can be read. */
void *perf_file_map(pid_t pid, size_t *size_bytes);
