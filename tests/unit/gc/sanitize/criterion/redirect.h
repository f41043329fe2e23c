#pragma once

#include <stdio.h>
#include <stdlib.h>

static inline void cr_redirect_stderr(void)
{
    if (!freopen("/dev/null", "w", stderr))
        abort();
}
