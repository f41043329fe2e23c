/* Flight recordings. docs/recordings.md says what they hold. Until one starts there is no thread, timer or
 * listener. Each of these may collect, and none throws. */
#pragma once

#include "runtime/stacks/thread.h"

/* jcmd's commands. `words` are their arguments, and end with a null one. Each appends its answer, or returns
 * false after appending what is wrong. */
MUST_USE bool recorder_start(Thread *t, const char *const *words, Buffer *text);
MUST_USE bool recorder_dump(Thread *t, const char *const *words, Buffer *text);
MUST_USE bool recorder_stop(Thread *t, const char *const *words, Buffer *text);
MUST_USE bool recorder_check(Thread *t, const char *const *words, Buffer *text);

/* Starts those that -XX:StartFlightRecording asks for. Returns false after printing what is wrong. */
MUST_USE bool recorder_start_from_options(Thread *t);
/* Ends all recordings, and writes those that are to be written at exit. */
void recorder_finish(Thread *t);
