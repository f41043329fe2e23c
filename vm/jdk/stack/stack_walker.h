/* What a StackWalker leaves in the frames that it reports. */
#pragma once

#include "runtime/classes/class.h"

/* Of a filled java.lang.StackFrameInfo. Does not collect. */
const Method *frame_info_method(Ref frame_info);
