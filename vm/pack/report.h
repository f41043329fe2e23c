/* What -Xlog:pack and jcmd's Pack.report say: where the engine's time has gone, and why. */
#pragma once

#include "runtime/base/util.h"

/* Appends whole lines. Accounts are kept. */
void pack_report(Buffer *text);
/* Forgets the time so far, unless a record needs it. */
void pack_report_reset(void);
/* At the VM's end: logs that, if the option asks for it. */
void pack_report_finish(void);
