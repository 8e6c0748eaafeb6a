/* Faults that reading went on after. Each kind is counted, so that nothing is skipped or repaired silently. */

#pragma once

#include "base/sl-vec.h"

typedef struct
{
  const char *message;    /* a sentence, translated where it is shown */
  gboolean is_loss;       /* data is missing, as against merely odd */
  gboolean counts_events; /* the count is one of events that were lost */
} SlDiagnosticType;

typedef struct
{
  const SlDiagnosticType *type;
  guint64 count;
  gint64 first_time;
} SlDiagnostic;

typedef SL_VEC (SlDiagnostic) SlDiagnostics;

extern const SlDiagnosticType sl_diagnostic_misnested;
extern const SlDiagnosticType sl_diagnostic_stray_end;
extern const SlDiagnosticType sl_diagnostic_late_parents;
extern const SlDiagnosticType sl_diagnostic_state_jump;
extern const SlDiagnosticType sl_diagnostic_lost_events;
extern const SlDiagnosticType sl_diagnostic_many_tasks;
extern const SlDiagnosticType sl_diagnostic_many_symbols;
extern const SlDiagnosticType sl_diagnostic_reused_address;
extern const SlDiagnosticType sl_diagnostic_async_without_ids;
extern const SlDiagnosticType sl_diagnostic_deep_async_spans;

void sl_diagnostics_add (SlDiagnostics *self, const SlDiagnosticType *type, guint64 count, gint64 time);
char *sl_diagnostic_describe (const SlDiagnostic *self);

/* A real program has a few for each thread or request in flight. */
#define SL_MAX_OPEN_SPANS 4000000
/* Of more tasks that are open at once, the older half is given up. A program may well never end any. */
#define SL_MAX_OPEN_TASKS 500000

/* For whatever holds more than that. */
void sl_set_open_spans_error (GError **error);
