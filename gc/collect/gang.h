/* The collector's threads: one for each four processors, and at least one. */
#pragma once

/* Runs `job` on the calling thread, the collector's own, and on the others. Returns when all are done. */
void gang_run(void (*job)(void));
