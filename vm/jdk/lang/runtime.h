/* What java.lang.Runtime shares with the folders above. */
#pragma once

/* Follows changes of the affinity and of the control group's quota. From any thread; may read files. */
unsigned runtime_available_processors(void);
