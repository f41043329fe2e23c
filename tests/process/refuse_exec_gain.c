/* refuse_exec_gain COMMAND...: runs the command in a process where no memory can become executable. */
#include <errno.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

/* From Linux 6.3; older headers lack the names. */
enum {
    SET_MDWE = 65,
    MDWE_REFUSE_EXEC_GAIN = 1,
};

enum {
    STATUS_KERNEL_TOO_OLD = 77,
};

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: refuse_exec_gain COMMAND...\n", stderr);
        return 1;
    }
    if (prctl(SET_MDWE, (unsigned long)MDWE_REFUSE_EXEC_GAIN, 0UL, 0UL, 0UL) != 0) {
        int status = errno == EINVAL ? STATUS_KERNEL_TOO_OLD : 1;
        perror("prctl(PR_SET_MDWE)");
        return status;
    }
    execv(argv[1], argv + 1);
    perror(argv[1]);
    return 1;
}
