/* How much time a busy machine added to a run's spans, as far as the trace shows it: work that was ready had to wait
 * for a processor. A tail that is no longer than that is no evidence against the program. */

#pragma once

#include "store/sl-pass.h"

SlReducer *sl_machine_delay_reducer_new (SlRange starts);
/* In nanoseconds; 0 if the trace has no such waits. */
gint64 sl_machine_delay_reducer_get (SlReducer *reducer);
