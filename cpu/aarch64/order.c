/* The costly half of a fence whose other half costs nothing. */
#include <linux/membarrier.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cpu_order.h"

static bool is_registered;

/* A launcher loads the VM before it starts a second thread. After that, registering takes milliseconds. */
__attribute__((constructor)) static void register_process(void)
{
    is_registered = syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
}

bool cpu_can_publish_to_all(void)
{
    return is_registered;
}

void cpu_publish_to_all(void)
{
    if (syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) != 0) {
        perror("Weft cannot go on without the system call membarrier");
        abort();
    }
}
