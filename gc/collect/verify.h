/* The heap verifier: an independent walk of everything reachable, with the world stopped. */
#pragma once

typedef enum {
    VERIFY_BETWEEN_CYCLES, /* Old objects are marked, and cards cover what the next minor must see. */
    VERIFY_MARKED,         /* Everything reachable survives, and no stale name is left. */
} VerifyPoint;

/* Aborts with a description at the first fault. Does nothing unless GcConfig.verify is set. */
void verify_heap(VerifyPoint point);
